import type { Scenario } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { VERSION } from '../version.ts';
import { appendUnit, formatCell, renderCharts } from './chart.ts';
import type { Cell } from './columns.ts';
import { renderFlowFigure } from './figures.ts';
import { getNotes, MARKS } from './footnotes.ts';
import { html, type Markup } from './markup.ts';
import { getHeadingLines, type ReportData } from './report-data.ts';
import type { ReportTable } from './report-table.ts';
import { REPORT_STYLE } from './style.ts';
import { buildTables, getLegend } from './tables.ts';

function renderBadges({ failures, precise }: Scenario): Markup[] {
  const texts = [
    failures.length > 0 && `${MARKS.failed} ${formatCount(failures.length)} failed`,
    precise === false && `${MARKS.imprecise} imprecise`,
  ];
  return texts.filter(Boolean).map((text) => html` <span class="badge">${text}</span>`);
}

/** Pads the suffixes with figure spaces, so that the values of a column align. */
function renderCells(cells: Cell[]): Markup[] {
  const parts = cells.map(formatCell);
  const width = Math.max(...parts.map(([, suffix]) => suffix.length));
  return parts.map(
    ([value, suffix]) => html`${value}${width > 0 && html` <small>${suffix.padEnd(width, '\u2007')}</small>`}`,
  );
}

function renderSection(table: ReportTable, index: number): Markup {
  const { title, caption, rows, columns, figures } = table;
  // A marked row requires a cell for its badges, even when it has no label.
  const keys = table.keys.length === 0 && rows.some(({ mark }) => mark) ? ['note'] : table.keys;
  const headerCells = [
    keys.map((key) => html`<th scope="col" class="label">${key}</th>`),
    columns.map(({ title, unit }) => html`<th scope="col">${appendUnit(title, unit)}</th>`),
  ];
  const cellsByColumn = columns.map(({ cells }) => renderCells(cells));
  const bodyRows = rows.map(({ labels, scenario }, rowIndex) => {
    const headers = keys.map(
      (_, columnIndex) =>
        html`<th scope="row" class="label">${labels[columnIndex]}${columnIndex === keys.length - 1 && renderBadges(scenario)}</th>`,
    );
    return html`<tr>${headers}${cellsByColumn.map((texts) => html`<td>${texts[rowIndex]}</td>`)}</tr>\n`;
  });
  return html`<section>
<h2 id="table-${index}">${title}</h2>${caption && html`<p class="caption">${caption}</p>`}
<div class="scroll" role="group" aria-labelledby="table-${index}" tabindex="0"><table>
<thead><tr>${headerCells}</tr></thead>
<tbody>${bodyRows}</tbody>
</table></div>
<div class="charts">${figures ? figures.map(renderFlowFigure) : renderCharts(table)}</div>
</section>\n`;
}

/** Returns the report as one HTML page with tables and charts. */
export function renderHtml(data: ReportData): string {
  const tables = buildTables(data);
  const notes = [...getNotes(data), ...getLegend(tables)];
  return renderPage(data.name, getHeadingLines(data), notes, tables.map(renderSection));
}

/** Returns an HTML page that runs no script and loads no resource. A note that starts with a space is a detail. */
export function renderPage(name: string, headingLines: string[], notes: string[], sections: Markup[]): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${name} · tickless</title>
${REPORT_STYLE}
</head>
<body>
<main>
<h1>${name}</h1>
${headingLines.map((line) => html`<p>${line}</p>`)}
${notes.length > 0 && html`<ul class="notes">${notes.map((note) => html`<li class="${note.startsWith(' ') ? 'detail' : 'note'}">${note}</li>`)}</ul>`}
${sections}
<p><small>Made by tickless ${VERSION}</small></p>
</main>
</body>
</html>
`.html;
}
