import { css, html, nothing, type TemplateResult } from 'lit';
import type { Interval, Scenario } from 'tickless/experiment';
import { createIntervalChart } from '../../../bindings/ts/chart/charts.ts';
import { formatCount, formatValue } from '../../elements/format.ts';

type SweepScenario = Pick<Scenario, 'params' | 'replications' | 'warnings'> & {
  failures: { message: string }[];
  metrics: Record<string, Pick<Interval, 'mean' | 'low' | 'high' | 'count'>>;
};

/** One metric of a sweep whose parameter values ascend. */
export interface SweepView {
  scenarios: SweepScenario[];
  parameter: string;
  metric: string;
}

export const intervalStyle = css`
  .intervals { display: grid; grid-template-columns: minmax(0, 1fr); align-items: start; gap: 12px 32px; margin-top: 8px; }
  @container (width >= 720px) { .intervals { grid-template-columns: repeat(2, minmax(0, 1fr)); } }
  figure { display: grid; justify-items: center; margin: 16px 0 0; overflow-wrap: anywhere; }
  .intervals table { table-layout: auto; }
  .intervals td.note { padding-block: 6px; color: var(--_muted); font-size: 12.5px; white-space: normal; }
`;

/** Plots the means and their 95% intervals against the swept value. */
export function renderIntervalChart({ scenarios, parameter, metric }: SweepView): TemplateResult {
  const points = scenarios.map(({ params, metrics }) => {
    const { mean = null, low = null, high = null } = metrics[metric] ?? {};
    return { value: Number(params[parameter]), label: String(params[parameter]), mean, low, high };
  });
  const description = `${metric} against ${parameter}, with 95% intervals`;
  const chart = createIntervalChart(points, { width: Math.min(520, innerWidth - 64), height: 250, description });
  return html`<figure>${chart}<figcaption class="hint">${parameter}</figcaption></figure>`;
}

/** Lists the plotted values, with each scenario's failures and warnings. */
export function renderIntervalTable({ scenarios, parameter, metric }: SweepView): TemplateResult {
  const renderRows = (scenario: SweepScenario) => {
    const { mean, low = null, high, count = 0 } = scenario.metrics[metric] ?? {};
    const notes = formatNotes(scenario, count);
    return html`<tr>
        <th class="number" scope="row">${scenario.params[parameter]}</th>
        <td class="number">${formatValue(mean)}</td>
        <td class="number">${low === null ? 'no interval' : `${formatValue(low)} to ${formatValue(high)}`}</td>
      </tr>
      ${notes ? html`<tr><td class="note" colspan="3">At ${scenario.params[parameter]}: ${notes}</td></tr>` : nothing}`;
  };
  return html`<table aria-label="Experiment results">
    <thead><tr><th class="number">Value</th><th class="number">Mean</th><th class="number">95% interval</th></tr></thead>
    <tbody>${scenarios.map(renderRows)}</tbody>
  </table>`;
}

function formatNotes({ failures, warnings, replications }: SweepScenario, valueCount: number): string {
  const formatFraction = (count: number) => `${formatCount(count)} of ${formatCount(replications)} replications`;
  const failureNote = `failed, so there is no mean: the others would be a biased sample. ${failures[0]?.message}`;
  if (failures.length > 0) return [formatFraction(failures.length), failureNote, ...warnings].join(' ');
  const missingNote = `${formatFraction(replications - valueCount)} had no value for this metric.`;
  return [...(valueCount < replications ? [missingNote] : []), ...warnings].join(' ');
}
