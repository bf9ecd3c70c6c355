import { DUTY_STATES } from '../../chart/duty-states.ts';
import { createDutyChart, createSeriesChart, getSeriesColor, getStateColor } from '../../chart/flow-charts.ts';
import { chartDocument } from './chart.ts';
import { html, type Markup, serializeNode } from './markup.ts';
import { formatPercentage } from './number-format.ts';
import type { Figure } from './report-table.ts';

type LegendEntry = [label: string, color: string];

const CHART_OPTIONS = { width: 430, document: chartDocument };

function createFigureParts(figure: Figure): { chart: Element; legend: LegendEntry[] } {
  const heading = `${figure.title} ${figure.subtitle}`.trim();
  if ('bars' in figure) {
    const states = DUTY_STATES.filter((state) => figure.bars.some(({ fractions }) => fractions[state] > 0));
    const texts = figure.bars.map(({ label, fractions }) => {
      return `${label}: ${states.map((state) => `${formatPercentage(fractions[state])} ${state}`).join(', ')}`;
    });
    const chart = createDutyChart(figure.bars, { ...CHART_OPTIONS, description: `${heading}. ${texts.join('; ')}` });
    return { chart, legend: states.map((state) => [state, getStateColor(state)]) };
  }
  const { series, isFraction } = figure;
  const formatValue = (value: number) => (isFraction ? formatPercentage(value) : Number(value.toPrecision(3)));
  const texts = series.map(({ label, points }) => {
    const means = points.flatMap(({ mean }) => mean ?? []);
    const range = means.length > 0 && [Math.min(...means), Math.max(...means)].map(formatValue).join(' to ');
    return `${label}: ${range || 'no values'}`;
  });
  const chart = createSeriesChart(figure, { ...CHART_OPTIONS, description: `${heading}. ${texts.join('; ')}` });
  const legend = series.map(({ label }, index): LegendEntry => [label, getSeriesColor(index)]);
  return { chart, legend: legend.filter(([label]) => !figure.title.startsWith(label) || series.length > 1) };
}

/** Returns a chart with its caption and its legend. */
export function renderFlowFigure(figure: Figure): Markup {
  const { chart, legend } = createFigureParts(figure);
  const entries = legend.map(([label, color]) => html`<span><i style="background: ${color}"></i>${label}</span>`);
  return html`<figure><figcaption>${figure.title} <small>${figure.subtitle}</small></figcaption>${serializeNode(chart)}<p class="legend">${entries}</p></figure>`;
}
