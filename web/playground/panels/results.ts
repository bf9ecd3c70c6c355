import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { formatCount, formatTime } from '../../elements/format.ts';
import { appState } from '../app-state.ts';
import type { SavedResult } from '../document/document.ts';
import { computeModelHash } from '../document/model-hash.ts';
import { intervalStyle, renderIntervalChart, renderIntervalTable } from './intervals.ts';
import { Panel } from './panel.ts';

const DEFAULT_METRIC_PATTERNS = [
  /^(system|stations\..*)\.serviceLevel$/,
  /^metrics\./,
  /^tallies\..*\.mean$/,
  /^(stations|resources)\..*\.wait\.mean$/,
  /\.mean$/,
];

/** Shows one of the document's experiment results, the latest by default, as intervals of any metric. */
class ResultsPanel extends Panel {
  static override styles = [Panel.styles, intervalStyle];

  #results: SavedResult[] = [];
  #resultIndex = -1;
  #metric = '';

  protected override willUpdate(): void {
    const { results } = appState.document;
    if (results === this.#results) return;
    if (results.at(-1)?.parameter !== this.#results[this.#resultIndex]?.parameter) this.#metric = '';
    this.#results = results;
    this.#resultIndex = results.length - 1;
  }

  protected override render(): TemplateResult | typeof nothing {
    const result = this.#results[this.#resultIndex];
    this.hidden = !result;
    if (!result) return nothing;
    const { scenarios, parameter, seed, until, warmup, modelHash } = result;
    const metrics = [...new Set(scenarios.flatMap((scenario) => Object.keys(scenario.metrics)))];
    if (!metrics.includes(this.#metric)) this.#metric = chooseDefaultMetric(result, metrics);
    const view = { scenarios, parameter, metric: this.#metric };
    const estimates = scenarios.map((scenario) => scenario.metrics[view.metric]);
    const labels = this.#results.map(({ parameter, seed }, index) => `${index + 1}. ${parameter}, seed ${seed}`);
    const summary = [
      `${formatCount(scenarios[0].replications)} replications each, seed ${seed}`,
      until !== null && `until ${formatTime(until)}`,
      warmup > 0 && `after a warm-up of ${formatTime(warmup)}`,
      estimates.some((estimate) => estimate?.count > 1 && estimate.mean !== null && estimate.low === null) &&
        'no interval where all are equal',
    ];
    const isOutdated = modelHash !== computeModelHash(appState.document);
    const deleteResult = () =>
      confirm(`Delete result ${labels[this.#resultIndex]}? This cannot be undone.`) &&
      appState.updateDocument({ results: this.#results.filter((savedResult) => savedResult !== result) });
    return html`
      <div class="head" @change=${() => this.requestUpdate()}>
        <h2 class="title">Results</h2>
        ${renderSelect('Result', labels, this.#resultIndex, (index) => (this.#resultIndex = index))}
        ${renderSelect('Metric', metrics, metrics.indexOf(this.#metric), (index) => (this.#metric = metrics[index]))}
        <button class="small" @click=${deleteResult}>Delete result</button>
      </div>
      <p class="hint" role="status">${summary.filter(Boolean).join(', ')}</p>
      ${isOutdated ? html`<p class="error" role="status">These results are from an earlier version of the model or its logs.</p>` : nothing}
      <div class="intervals">${guard([result, view.metric], () => [renderIntervalChart(view), renderIntervalTable(view)])}</div>
    `;
  }
}

function renderSelect(
  label: string,
  options: string[],
  selectedIndex: number,
  onSelect: (index: number) => void,
): TemplateResult {
  return html`<div class="group"><label class="hint" for=${label}>${label}</label>
    <select id=${label} @change=${(event: Event) => onSelect((event.target as HTMLSelectElement).selectedIndex)}>
      ${options.map((name, index) => html`<option value=${name} .selected=${live(index === selectedIndex)}>${name}</option>`)}
    </select></div>`;
}

/** Chooses the metric that varies most across the sweep, from the first of `DEFAULT_METRIC_PATTERNS` that matches any. */
function chooseDefaultMetric({ scenarios }: SavedResult, metrics: string[]): string {
  const computeVariation = (metric: string) => {
    const magnitudes = scenarios.map((scenario) => Math.abs(scenario.metrics[metric]?.mean ?? 0));
    return 1 - Math.min(...magnitudes) / Math.max(...magnitudes) || 0;
  };
  const candidates = DEFAULT_METRIC_PATTERNS.flatMap((pattern) =>
    metrics.filter((name) => pattern.test(name)).sort((a, b) => computeVariation(b) - computeVariation(a)),
  );
  return candidates[0] ?? metrics[0] ?? '';
}

customElements.define('playground-results', ResultsPanel);
