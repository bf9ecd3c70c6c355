import type { DocumentSection, ReportDocument } from './document.ts';
import { renderPage } from './html.ts';
import { html, type Markup } from './markup.ts';

function renderSection({ title, columns = [], code }: DocumentSection, index: number, figures: Markup[] = []): Markup {
  const getClass = (isNumeric?: boolean) => (isNumeric ? 'number' : 'label');
  const headerCells = columns.map(
    ({ title, isNumeric }) => html`<th scope="col" class="${getClass(isNumeric)}">${title}</th>`,
  );
  const rows = (columns[0]?.cells ?? []).map((label, rowIndex) => {
    const cells = columns
      .slice(1)
      .map(({ cells, isNumeric }) => html`<td class="${getClass(isNumeric)}">${cells[rowIndex]}</td>`);
    return html`<tr><th scope="row" class="label">${label}</th>${cells}</tr>\n`;
  });
  const table = rows.length > 0 && html`<table><thead><tr>${headerCells}</tr></thead><tbody>${rows}</tbody></table>`;
  return html`<section>
<h2 id="section-${index}">${title}</h2>
<div class="scroll" role="group" aria-labelledby="section-${index}" tabindex="0">${table}${code && html`<pre>${code}</pre>`}</div>
<div class="charts">${figures}</div>
</section>\n`;
}

/** Returns `report` as an HTML page. `figuresByTitle` has the charts of each section. */
export function renderDocumentHtml(report: ReportDocument, figuresByTitle: Record<string, Markup[]>): string {
  const sections = report.sections.map((section, index) =>
    renderSection(section, index, figuresByTitle[section.title]),
  );
  return renderPage(report.title, report.summaryLines, report.notes, sections);
}
