import { EditorView } from '@codemirror/view';
import { html, nothing, type TemplateResult } from 'lit';
import { renderIcon } from '../../elements/icons.ts';
import { appState } from '../app-state.ts';
import { runController } from '../run-controller.ts';
import type { SourceDiagnostic } from '../sandbox/syntax.ts';
import type { SaveStatus } from '../storage/autosave.ts';
import { createEditorState, diagnosticChangeEffect, locateDiagnostic } from './code-view.ts';
import { Panel } from './panel.ts';

const SAVE_STATUS_TEXTS: Record<SaveStatus, string> = {
  unedited: 'Edits are saved in this browser.',
  saving: 'Saving…',
  saved: 'Saved in this browser.',
  failed: 'Not saved.',
  outdated: 'Not saved: another tab has edited this draft.',
  deleted: 'Not saved: this draft was deleted.',
};

/** Edits the model's text and seed, and has Run and Stop. This module and CodeMirror load on first display. */
export class Editor extends Panel {
  readonly #view = new EditorView({ state: createEditorState() });
  #shownDiagnostic: SourceDiagnostic | undefined;
  #seedError = '';

  /** Moves the cursor to the model's last error. */
  revealDiagnostic(): void {
    const [range] = locateDiagnostic(runController.diagnostic, this.#view.state.doc);
    if (range) this.#view.dispatch({ selection: { anchor: range.from }, scrollIntoView: true });
    this.#view.focus();
  }

  protected override render(): TemplateResult {
    const { document, autosave } = appState;
    const { phase, activeRun, isUpToDate } = runController;
    const isActive = phase === 'starting' || phase === 'running';
    const savedText = document.run?.text ?? document.text;
    const runHint = `${activeRun ? 'The run uses an earlier version. ' : ''}Ctrl+Enter runs the model.`;
    return html`
      <div class="head">
        <h2 class="title">${document.name}</h2>
        <div class="group">
          <label class="hint" for="seed">Seed</label>
          <input id="seed" type="text" inputmode="numeric" .value=${String(document.seed)} @change=${this.#setSeed} />
          <button aria-disabled=${!isActive} @click=${() => isActive && runController.stopRun()}>Stop</button>
          <button class="primary" aria-keyshortcuts="Control+Enter" title="Ctrl+Enter" @click=${() => runController.restartRun()}>
            ${renderIcon('play')}Run model
          </button>
        </div>
      </div>
      ${this.#seedError ? html`<p class="error" role="alert">${this.#seedError}</p>` : nothing}
      <div class="code">${this.#view.dom}</div>
      <details class="foot" ?hidden=${savedText === document.text} ?open=${!appState.isApproved}>
        <summary class="hint">The saved run uses this earlier text of the model</summary>
        <pre tabindex="0">${savedText === document.text ? '' : savedText}</pre>
      </details>
      <p class="foot hint">${autosave && SAVE_STATUS_TEXTS[autosave.status]} ${isUpToDate ? '' : runHint}</p>
    `;
  }

  protected override firstUpdated(): void {
    this.#view.setRoot(this.renderRoot as ShadowRoot);
    appState.addEventListener('open', () => {
      this.#seedError = '';
      this.#view.setState(createEditorState());
    });
  }

  protected override updated(): void {
    if (this.#shownDiagnostic === runController.diagnostic) return;
    this.#shownDiagnostic = runController.diagnostic;
    this.#view.dispatch({ effects: diagnosticChangeEffect.of(null) });
  }

  /** Sets the document's seed from the input. Invalid input is replaced by the current seed. */
  #setSeed(event: Event): void {
    const input = event.target as HTMLInputElement;
    const seed = /^\s*\d+\s*$/.test(input.value) ? Number(input.value) : Number.NaN;
    const isValid = Number.isSafeInteger(seed);
    const error = `The seed must be an integer from 0 to ${Number.MAX_SAFE_INTEGER}; got "${input.value}".`;
    this.#seedError = isValid ? '' : `${error} It is still ${appState.document.seed}.`;
    input.value = String(isValid ? seed : appState.document.seed);
    if (!isValid || seed === appState.document.seed) this.requestUpdate();
    else if (appState.isApproved) void runController.restartRun({ seed });
    else appState.updateDocument({ seed });
  }
}

customElements.define('playground-editor', Editor);
