import { renderPage } from '../report/html.ts';
import { html, type Markup } from '../report/markup.ts';
import { renderPlanCharts } from './report-charts.ts';
import { buildPlanTables, getSummaryLines, type OptimizationReport, type PlanTable } from './report-tables.ts';

function renderSection({ title, header: [labelTitle, ...titles], rows }: PlanTable, index: number): Markup {
  const bodyRows = rows.map(
    ([label, ...texts]) =>
      html`<tr><th scope="row" class="label">${label}</th>${texts.map((text) => html`<td>${text}</td>`)}</tr>\n`,
  );
  return html`<section>
<h2 id="table-${index}">${title}</h2>
<div class="scroll" role="group" aria-labelledby="table-${index}" tabindex="0"><table>
<thead><tr><th scope="col" class="label">${labelTitle}</th>${titles.map((text) => html`<th scope="col">${text}</th>`)}</tr></thead>
<tbody>${bodyRows}</tbody>
</table></div>
</section>\n`;
}

/** Returns the report as one HTML page with charts and tables. */
export async function renderPlanHtml(report: OptimizationReport): Promise<string> {
  const charts = await renderPlanCharts(report);
  const chartSection = html`<section><h2>Charts</h2><div class="charts">${charts}</div></section>\n`;
  const sections = [...(charts.length > 0 ? [chartSection] : []), ...buildPlanTables(report).map(renderSection)];
  return renderPage(report.name, getSummaryLines(report), report.result.warnings, sections);
}
