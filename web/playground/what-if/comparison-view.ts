import { css, html, nothing, type TemplateResult } from 'lit';
import { createFanChart } from '../../../bindings/ts/chart/fan-chart.ts';
import { formatCount, formatValue } from '../../elements/format.ts';
import { SYSTEM_GAUGE } from './fork-point.ts';
import type { Futures, WhatIfResult } from './futures.ts';

/** The panel's width from which the two charts share a row. */
const TWO_COLUMN_WIDTH = 640;
const COLUMN_GAP = 24;

const SYSTEM_METRICS = {
  'system.serviceLevel': 'Service level',
  'system.time.mean': 'Mean time in the network',
  'system.inSystem': 'In the network at the end',
  'system.completed': 'Completed',
  'system.reneged': 'Abandoned',
  'system.rejected': 'Rejected',
  cost: 'Cost',
};
const POOL_METRICS = {
  serviceLevel: 'Service level',
  meanQueue: 'Mean queue',
  'wait.mean': 'Mean wait',
  utilization: 'Utilization',
};

export const comparisonStyle = css`
  .fans { display: flex; flex-wrap: wrap; gap: 12px ${COLUMN_GAP}px; margin: 8px 0; }
  figure { flex: 1 1 0; margin: 0; }
  @container (width < ${TWO_COLUMN_WIDTH}px) { figure { flex-basis: 100%; } }
  figcaption { margin-bottom: 4px; font-weight: 500; overflow-wrap: anywhere; }
  table { margin-top: 8px; table-layout: auto; }
  th, td { padding: 4px; white-space: normal; }
  tbody th { overflow-wrap: anywhere; }
  td .hint { display: block; }
  @container (width < 420px) { table { font-size: 12.5px; } }
`;

const getPoolName = (gauge: string): string => gauge.slice(gauge.indexOf('.') + 1);

export const formatGauge = (gauge: string): string =>
  gauge === SYSTEM_GAUGE ? 'Customers in the network' : `Queue at ${getPoolName(gauge)}`;

/** Returns the queue whose mean length the change affects most, or `SYSTEM_GAUGE` if it affects none. */
export function chooseDefaultGauge({ forkPoint, changed }: WhatIfResult): string {
  const getEffect = (gauge: string) => Math.abs(changed.differences[`${gauge}.meanQueue`]?.mean ?? 0);
  return Object.keys(forkPoint.gauges).reduce((best, gauge) => (getEffect(gauge) > getEffect(best) ? gauge : best));
}

/** Plots `gauge` in the unchanged and the changed futures, on equal axes. `width` is that of both charts together. */
export function renderFans(result: WhatIfResult, gauge: string, width: number): TemplateResult {
  const { times, parameter, value } = result;
  // The futures that did not fail would be a biased sample.
  const readValues = ({ trajectories, failures }: Futures) =>
    failures.length > 0 || trajectories.includes(undefined)
      ? []
      : trajectories.map((trajectory = []) => trajectory.map((gauges) => gauges[gauge]));
  const [unchangedValues, changedValues] = [readValues(result.unchanged), readValues(result.changed)];
  const maxValue = Math.max(0, ...unchangedValues.flat(), ...changedValues.flat());
  const chartWidth = width < TWO_COLUMN_WIDTH ? width : Math.floor((width - COLUMN_GAP) / 2);
  const renderFan = (
    caption: string,
    { failures, replications, warnings }: Futures,
    futures: number[][],
    index: number,
  ) => {
    const fan = { times, futures, maxValue, seriesIndex: index, baseline: index > 0 ? unchangedValues : [] };
    const description = `${formatGauge(gauge)} in ${futures.length} futures: ${caption}`;
    const failureText = `${formatCount(failures.length)} of ${formatCount(replications)} futures failed, so there is no chart and no mean: the others would be a biased sample. ${failures[0]?.message}`;
    return html`<figure>
      <figcaption>${caption}</figcaption>
      ${futures.length > 0 ? createFanChart(fan, { width: chartWidth, description }) : html`<p class="error">${failureText}</p>`}
      ${warnings.map((warning) => html`<p class="hint">${warning}</p>`)}
    </figure>`;
  };
  return html`<div class="fans">
      ${renderFan('Unchanged', result.unchanged, unchangedValues, 0)}
      ${renderFan(`With ${parameter} = ${value}`, result.changed, changedValues, 1)}
    </div>
    <p class="hint">
      Each thin line is one future. The thick line is their median, the band holds the middle 80%, and the dashed line is the unchanged median.
    </p>`;
}

const formatDifference = (value: number | null): string => `${(value ?? 0) > 0 ? '+' : ''}${formatValue(value)}`;

/** Lists the main metrics of the network and of the station or resource `gauge`, with their paired differences. */
export function renderDifferences({ unchanged, changed }: WhatIfResult, gauge: string): TemplateResult {
  const labelsByPath = [
    ...Object.entries(gauge === SYSTEM_GAUGE ? {} : POOL_METRICS).map(([key, label]) => [
      `${gauge}.${key}`,
      `${label} at ${getPoolName(gauge)}`,
    ]),
    ...Object.entries(SYSTEM_METRICS),
    ...Object.keys(unchanged.metrics).flatMap((path) =>
      path.startsWith('metrics.') ? [[path, getPoolName(path)]] : [],
    ),
  ];
  const renderRow = ([path, label]: string[]) => {
    const [unchangedMean, changedMean] = [unchanged.metrics[path]?.mean, changed.metrics[path]?.mean];
    if (!unchangedMean && !changedMean) return nothing;
    const { mean = null, low = null, high = null, count = 0 } = changed.differences[path] ?? {};
    const intervalText =
      low === null || low === high ? 'no interval' : `${formatDifference(low)} to ${formatDifference(high)}`;
    const countText = mean !== null && count < changed.replications ? `, from ${formatCount(count)} pairs` : '';
    return html`<tr>
      <th scope="row">${label}</th>
      <td class="number">${formatValue(unchangedMean)}</td>
      <td class="number">${formatValue(changedMean)}</td>
      <td class="number">${formatDifference(mean)} <span class="hint">${intervalText}${countText}</span></td>
    </tr>`;
  };
  return html`<table aria-label="Paired differences">
    <thead><tr><th>Metric</th><th class="number">Unchanged</th><th class="number">Changed</th><th class="number">Difference, 95% interval</th></tr></thead>
    <tbody>${labelsByPath.map(renderRow)}</tbody>
  </table>`;
}
