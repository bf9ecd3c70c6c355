import { css, html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { type FieldErrors, FormReader, parseNumber, renderField } from '../../elements/fields.ts';
import { formatCount, formatTime, getErrorMessage } from '../../elements/format.ts';
import { getNiceStep } from '../../elements/scale.ts';
import { ignoreRepeatedClick } from '../panels/experiment.ts';
import { Panel } from '../panels/panel.ts';
import { findParameters } from '../panels/sweep-parameters.ts';
import { type ActiveRun, runController } from '../run-controller.ts';
import type { ParameterValue } from '../sandbox/model-metadata.ts';
import { chooseDefaultGauge, comparisonStyle, formatGauge, renderDifferences, renderFans } from './comparison-view.ts';
import { compareFutures, MAX_CHARTED_FUTURE_COUNT, type WhatIfFields, type WhatIfResult } from './futures.ts';

const MAX_FUTURE_COUNT = 10_000;
const DEFAULT_DURATIONS: Record<string, number | undefined> = { min: 240, h: 4 };

const panelStyle = css`
  .result { margin-top: 14px; padding-top: 12px; border-top: 1px solid var(--_border); }
  .result .group, .result select { min-width: 0; max-width: 100%; }
  .result [role='status'] { flex: 1 1 30ch; }
`;

/** Returns the values that a fork can change, by path. A capacity that follows a schedule has no single value. */
function findForkParameters(run: ActiveRun): Map<string, ParameterValue | undefined> {
  const { resources = {}, stations = {} } = run.network ?? {};
  const capacities = [
    ...Object.entries(resources).map(([name, { capacity }]) => [`resources.${name}.capacity`, capacity] as const),
    ...Object.entries(stations).map(([name, { servers }]) => [`stations.${name}.servers`, servers] as const),
  ];
  const schedules = capacities.flatMap(([path, value]) =>
    typeof value === 'object' ? [[path, undefined] as const] : [],
  );
  return new Map<string, ParameterValue | undefined>([...schedules, ...findParameters(run)]);
}

function suggestValue(value: ParameterValue | undefined): string {
  if (typeof value !== 'number') return value === undefined ? '' : String(!value);
  return String(Number.isInteger(value) ? value + 1 : Number((0.9 * value).toPrecision(3)));
}

/** Forks the network's paused run, and compares its futures with and without a change of one value. */
class WhatIfPanel extends Panel {
  static override styles = [Panel.styles, panelStyle, comparisonStyle];

  #run: ActiveRun | undefined;
  #parameters = new Map<string, ParameterValue | undefined>();
  #fieldErrors: FieldErrors = {};
  #errorMessage = '';
  #controller: AbortController | undefined;
  #progress = 0;
  #result: WhatIfResult | undefined;
  #gauge = '';
  #width = 0;

  constructor() {
    super();
    new ResizeObserver(([{ contentRect }]) => {
      this.#width = Math.floor(contentRect.width);
      requestAnimationFrame(() => this.requestUpdate());
    }).observe(this);
  }

  /** A result belongs to one run, and is removed with it. */
  protected override willUpdate(): void {
    const { activeRun } = runController;
    if (activeRun === this.#run) return;
    this.#run = activeRun;
    this.#controller?.abort();
    [this.#result, this.#fieldErrors, this.#errorMessage] = [undefined, {}, ''];
    if (!activeRun) return;
    this.#parameters = activeRun.network ? findForkParameters(activeRun) : new Map();
    this.toggleAttribute('empty', this.#parameters.size === 0);
    activeRun.sandbox.session.addEventListener('status', () => this.#result && this.requestUpdate());
  }

  protected override render(): TemplateResult | typeof nothing {
    if (this.#parameters.size === 0) return nothing;
    return html`
      <div class="head">
        <h2 class="title">What if, from here</h2>
        <p class="hint">Pauses the run, and compares many of its futures with and without one change.</p>
      </div>
      ${keyed(this.#parameters, this.#renderForm())}
      <div class="group progress" ?hidden=${!this.#controller}>
        <progress aria-label="Futures done" .value=${this.#progress}></progress>
      </div>
      ${this.#errorMessage ? html`<p class="error failure" role="alert">${this.#errorMessage}</p>` : nothing}
      ${this.#result ? this.#renderResult(this.#result) : nothing}
    `;
  }

  #renderForm(): TemplateResult {
    const [firstValue] = this.#parameters.values();
    const { timeUnit = '', until = 600 } = this.#run?.metadata ?? {};
    const duration = Math.min(until, DEFAULT_DURATIONS[timeUnit] ?? getNiceStep(until / 6));
    const fillValue = (event: Event) => {
      const value = this.#parameters.get((event.target as HTMLSelectElement).value);
      this.findElement<HTMLInputElement>('#value').value = suggestValue(value);
    };
    return html`<form aria-label="What if" novalidate @submit=${this.#handleSubmit}>
      <div class="field parameter">
        <label for="parameter">Change</label>
        <select id="parameter" name="parameter" @change=${fillValue}>
          ${Array.from(this.#parameters, ([path, value]) => html`<option value=${path}>${path} (${value ?? 'a schedule'})</option>`)}
        </select>
      </div>
      ${renderField({ name: 'value', label: 'New value', value: suggestValue(firstValue) }, this.#fieldErrors)}
      ${renderField({ name: 'duration', label: `Look ahead${timeUnit && ` (${timeUnit})`}`, value: String(duration) }, this.#fieldErrors)}
      ${renderField({ name: 'futures', label: 'Futures', value: '40' }, this.#fieldErrors)}
      <button class=${this.#controller ? '' : 'primary'} @click=${ignoreRepeatedClick}>${this.#controller ? 'Stop comparing' : 'Compare futures'}</button>
    </form>`;
  }

  #renderResult(result: WhatIfResult): TemplateResult {
    const { forkPoint, times, futureCount } = result;
    const { now, fingerprint } = forkPoint.recording;
    const { status } = this.#run?.sandbox.session ?? {};
    const sentences = [
      `${formatCount(futureCount)} pairs of futures, from time ${formatTime(now)} to ${formatTime(times[times.length - 1])}.`,
      futureCount > MAX_CHARTED_FUTURE_COUNT && `The charts show the first ${MAX_CHARTED_FUTURE_COUNT}.`,
      forkPoint.hasDueEvents && 'They start after the events that were still due at that time.',
      forkPoint.recording.commands.length > 0 && 'The events that you scheduled do not affect the network.',
      (status?.now !== now || status.fingerprint !== fingerprint) && 'The run has since left that point.',
    ];
    const selectGauge = (event: Event) => {
      this.#gauge = (event.target as HTMLSelectElement).value;
      this.requestUpdate();
    };
    const [gauge, width] = [this.#gauge, this.#width];
    return html`<div class="result">
      <div class="head">
        <p class="hint" role="status">${sentences.filter(Boolean).join(' ')}</p>
        <div class="group">
          <label class="hint" for="gauge">Plot</label>
          <select id="gauge" @change=${selectGauge}>
            ${Object.keys(forkPoint.gauges).map((path) => html`<option value=${path} .selected=${live(path === gauge)}>${formatGauge(path)}</option>`)}
          </select>
        </div>
      </div>
      ${guard([result, gauge, width], () => [renderFans(result, gauge, width), renderDifferences(result, gauge)])}
    </div>`;
  }

  #readFields(form: FormReader): WhatIfFields {
    const parameter = form.getInput('parameter').value;
    const oldValue = this.#parameters.get(parameter);
    const text = form.readText('value');
    const isBoolean = typeof oldValue === 'boolean';
    if (isBoolean ? text !== String(!oldValue) : parseNumber(text) === oldValue)
      form.errors.value = isBoolean ? `Enter ${!oldValue}.` : `Enter a value other than the model’s ${oldValue}.`;
    const isFutureCount = (count: number) => Number.isInteger(count) && count >= 2 && count <= MAX_FUTURE_COUNT;
    return {
      parameter,
      value: isBoolean ? !oldValue : form.readNumber('value', () => true, ''),
      duration: form.readNumber('duration', (duration) => duration > 0, 'Enter a duration above 0.'),
      futureCount: form.readNumber(
        'futures',
        isFutureCount,
        `Enter an integer from 2 to ${formatCount(MAX_FUTURE_COUNT)}.`,
      ),
    };
  }

  async #handleSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (this.#controller) return this.#controller.abort();
    const form = new FormReader(event.target as HTMLFormElement);
    const fields = this.#readFields(form);
    const { network, sandbox } = this.#run ?? {};
    [this.#fieldErrors, this.#errorMessage] = [form.errors, ''];
    this.requestUpdate();
    if (!form.validateFields() || !network || !sandbox) return;

    const run = this.#run;
    const forkPoint = await sandbox.guest.pauseAtForkPoint();
    if (this.#controller || run !== this.#run) return;
    sandbox.session.refresh();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    const onProgress = (fraction: number) => {
      this.#progress = fraction;
      this.requestUpdate();
    };
    onProgress(0);
    try {
      this.#result = await compareFutures(network, forkPoint, fields, { signal, onProgress });
      this.#gauge = chooseDefaultGauge(this.#result);
    } catch (error) {
      if (!signal.aborted) [this.#result, this.#errorMessage] = [undefined, getErrorMessage(error)];
    }
    this.#controller = undefined;
    this.requestUpdate();
  }
}

customElements.define('playground-what-if', WhatIfPanel);
