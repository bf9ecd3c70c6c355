import { parseHTML } from 'linkedom';
import { createBarChart } from '../../chart/charts.ts';
import { type Cell, createCells } from './columns.ts';
import { html, type Markup, serializeNode } from './markup.ts';
import type { ReportTable } from './report-table.ts';

const PERCENTILE_KEYS = ['p50', 'p90', 'p95', 'p99', 'max'];
/** The maximum row count of a table that is also rendered as charts. */
const MAX_BAR_COUNT = 60;

export const chartDocument = parseHTML('<html></html>').document;

export const appendUnit = (title: string, unit: string): string => (unit ? `${title} (${unit})` : title);

/** Returns a cell's value with its footnote mark, and the margin or fraction that follows it. */
export const formatCell = ({ value, mark, margin, fraction }: Cell): [value: string, suffix: string] => [
  value.replace(/^-/, '−') + mark,
  margin ? `± ${margin}` : fraction && `(${fraction})`,
];

type BarLabel = [label: string, mark: string];

function renderFigure(title: string, subtitle: string, rows: BarLabel[], cells: Cell[], axisEnd = 0): Markup {
  const bars = cells.map((cell, index) => {
    const { mean = null, low = null, high = null } = cell.interval ?? {};
    const [label, text] = [rows[index], formatCell(cell)].map((parts) => parts.join(' ').trim());
    return { mean, low, high, label, text, isFlagged: rows[index][1] !== '' };
  });
  const description = `${title} ${subtitle}. ${bars.map(({ label, text }) => `${label}: ${text}`).join('; ')}`;
  const chart = serializeNode(createBarChart(bars, axisEnd, { width: 380, description, document: chartDocument }));
  return html`<figure><figcaption>${title} <small>${subtitle}</small></figcaption>${chart}</figure>`;
}

/** Returns a chart of each charted column that varies across the rows, and of each row's percentiles. */
export function renderCharts({ keys, rows, columns, percentiles }: ReportTable): Markup[] {
  if (rows.length > MAX_BAR_COUNT) return [];
  const labels = rows.map(({ labels, mark }): BarLabel => [labels.join(', '), mark]);
  const subtitle = keys.length > 0 ? `by ${keys.join(', ')}` : '';
  const columnCharts = columns
    .filter(({ isCharted, cells }) => isCharted && cells.some(({ value }) => value !== cells[0].value))
    .map(({ title, unit, kind, cells }) =>
      renderFigure(
        appendUnit(title, unit),
        subtitle,
        labels,
        cells,
        kind === 'fraction' || kind === 'probability' ? 1 : 0,
      ),
    );
  if (!percentiles) return columnCharts;
  const percentileCharts = rows.flatMap(({ scenario, path, mark }, index) => {
    const intervals = PERCENTILE_KEYS.map((name) => scenario.metrics[path + percentiles.path + name]);
    if (rows.length > 1 && intervals.every((interval) => !interval?.mean)) return [];
    const title = appendUnit(`${labels[index][0]} ${percentiles.title}`.trim(), percentiles.unit);
    const percentileLabels = PERCENTILE_KEYS.map((name): BarLabel => [name, mark]);
    return renderFigure(title, 'by percentile', percentileLabels, createCells('number', intervals));
  });
  return [...columnCharts, ...percentileCharts];
}
