import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Progress } from 'tickless/experiment';
import { type FieldErrors, FormReader, renderField } from '../../elements/fields.ts';
import { formatCount, getErrorMessage } from '../../elements/format.ts';
import { appState } from '../app-state.ts';
import { type ActiveRun, runController } from '../run-controller.ts';
import type { ParameterValue } from '../sandbox/model-metadata.ts';
import { Panel } from './panel.ts';
import { runSweep } from './sweep.ts';
import { readSweepFields } from './sweep-form.ts';
import { findParameters, suggestValues } from './sweep-parameters.ts';

/** The second click of a double click would cancel the experiment that the first one started. */
export const ignoreRepeatedClick = (event: MouseEvent) => event.detail > 1 && event.preventDefault();

/** Sweeps one parameter of the document's model, and adds the result to the document. */
class ExperimentPanel extends Panel {
  /** The most recent active run, retained across a restart, so that the form retains its entries. */
  #run: ActiveRun | undefined;
  #parameters = new Map<string, ParameterValue>();
  #fieldErrors: FieldErrors = {};
  #progress: Progress | undefined;
  #errorMessage = '';

  protected override willUpdate(): void {
    const { activeRun } = runController;
    if (!activeRun || activeRun === this.#run) return;
    this.#run = activeRun;
    this.#parameters = findParameters(activeRun);
    this.#fieldErrors = {};
    this.#errorMessage = '';
    this.toggleAttribute('empty', this.#parameters.size === 0);
  }

  protected override render(): TemplateResult {
    const { done, total } = this.#progress ?? { done: 0, total: 0 };
    return html`
      <div class="head">
        <h2 class="title">Experiment</h2>
        <p class="hint">Runs the model many times for each value, without your commands.</p>
      </div>
      ${keyed(appState.autosave, this.#renderForm())}
      <div class="group progress" ?hidden=${!this.#progress}>
        ${this.#progress && html`<progress aria-label="Replications done" max=${total} value=${done}></progress>`}
        <span class="hint number">${formatCount(done)} of ${formatCount(total)}</span>
      </div>
      ${this.#errorMessage ? html`<p class="error failure" role="alert">${this.#errorMessage}</p>` : nothing}
    `;
  }

  #renderForm(): TemplateResult {
    const [firstValue = 0] = this.#parameters.values();
    const fillValues = (event: Event) => {
      const value = this.#parameters.get((event.target as HTMLSelectElement).value) ?? 0;
      this.findElement<HTMLInputElement>('#values').value = suggestValues(value).join(', ');
    };
    const until = String(this.#run?.metadata.until ?? '');
    return html`<form aria-label="Experiment" novalidate @submit=${this.#handleSubmit}>
      <div class="field parameter">
        <label for="parameter">Parameter</label>
        <select id="parameter" name="parameter" @change=${fillValues}>
          ${repeat(this.#parameters.keys(), String, (name) => html`<option value=${name}>${name}</option>`)}
        </select>
      </div>
      ${renderField({ name: 'values', label: 'Values', value: suggestValues(firstValue).join(', ') }, this.#fieldErrors)}
      ${renderField({ name: 'replications', label: 'Replications', value: '20' }, this.#fieldErrors)}
      ${renderField({ name: 'until', label: 'Each ends at', value: until, placeholder: 'the last event' }, this.#fieldErrors)}
      <button class=${this.#progress ? '' : 'primary'} @click=${ignoreRepeatedClick}>${this.#progress ? 'Cancel experiment' : 'Run experiment'}</button>
    </form>`;
  }

  async #handleSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (appState.experimentController) return appState.experimentController.abort();
    const form = new FormReader(event.target as HTMLFormElement);
    const selectedParameter = form.getInput('parameter').value;
    // An edit may have changed the parameters and the default end time, so the form is read after the restart.
    if (!runController.isUpToDate) await runController.restartRun().then(() => this.updateComplete);
    if (!runController.activeRun || !runController.isUpToDate) return;
    const fields = readSweepFields(form);
    this.#fieldErrors = form.errors;
    this.#errorMessage = fields.parameter === selectedParameter ? '' : `The model no longer has ${selectedParameter}.`;
    this.requestUpdate();
    if (!form.validateFields() || this.#errorMessage) return;

    appState.experimentController = new AbortController();
    const { signal } = appState.experimentController;
    const onProgress = (progress: Progress | undefined) => {
      this.#progress = progress;
      this.requestUpdate();
    };
    onProgress({ done: 0, total: fields.values.length * fields.replications, failed: 0 });
    try {
      const result = await runSweep(appState.document, runController.activeRun, { ...fields, onProgress, signal });
      appState.updateDocument({ results: [...appState.document.results, result] });
    } catch (error) {
      if (!signal.aborted) this.#errorMessage = getErrorMessage(error);
    }
    appState.experimentController = undefined;
    onProgress(undefined);
  }
}

customElements.define('playground-experiment', ExperimentPanel);
