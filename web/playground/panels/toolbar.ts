import { html, type TemplateResult } from 'lit';
import { appState } from '../app-state.ts';
import { exportDocument, exportHistory, exportModelText, exportSnapshot } from '../export-files.ts';
import { importFiles } from '../import-files.ts';
import { runController } from '../run-controller.ts';
import { encodeLink } from '../storage/link.ts';
import { formatFragment } from '../url-routing.ts';
import type { Gallery } from './gallery.ts';
import { Panel } from './panel.ts';

/** The page's top-level actions. Dispatches 'edit' to toggle the editor. */
export class Toolbar extends Panel {
  static override properties = { isEditing: { type: Boolean } };
  declare isEditing: boolean;
  #link = '';
  #isCopied = false;

  protected override render(): TemplateResult {
    const renderExportButton = (label: string, action: () => unknown) =>
      html`<button popovertarget="export" @click=${() => appState.runAction(action)}>${label}</button>`;
    return html`
      <nav aria-label="Playground">
        <button aria-haspopup="dialog" @click=${() => this.findElement<Gallery>('playground-gallery').openDialog()}>Examples</button>
        <button aria-pressed=${this.isEditing ?? false} @click=${() => this.dispatchEvent(new Event('edit'))}>Edit model</button>
        <button @click=${() => this.findElement<HTMLElement>('#files').click()}>Import</button>
        <button id="export-button" popovertarget="export">Export</button>
        <div id="export" popover>
          ${renderExportButton('Document, with logs, seed, run and results', exportDocument)}
          ${renderExportButton('Model text only', exportModelText)}
          ${runController.activeRun?.network && renderExportButton('Snapshot of the paused run', exportSnapshot)}
          ${renderExportButton('History as CSV', () => exportHistory('csv'))}
          ${renderExportButton('History as a Perfetto trace', () => exportHistory('trace'))}
        </div>
        <button aria-haspopup="dialog" @click=${() => appState.runAction(() => this.#openShareDialog())}>Share</button>
      </nav>
      <input id="files" type="file" accept=".csv,.tsv,.txt,.js,.mjs,.json,.zip,.snapshot" multiple hidden @change=${this.#importSelectedFiles} />
      <playground-gallery></playground-gallery>
      <dialog id="share" aria-labelledby="share-title" closedby="any">
        <form class="head" method="dialog">
          <h2 class="title" id="share-title">Share this run</h2>
          <button class="small">Close</button>
        </form>
        <p class="hint">
          The link holds the model, its logs, the seed, your commands, the run’s position and the results. Nothing is uploaded.
        </p>
        <div class="group">
          <input type="text" aria-label="Link" readonly .value=${this.#link} />
          <button class="primary" autofocus @click=${this.#copyLink}>${this.#isCopied ? 'Copied' : 'Copy link'}</button>
        </div>
      </dialog>
    `;
  }

  #importSelectedFiles(event: Event): void {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = '';
    void appState.runAction(() => importFiles(files));
  }

  async #openShareDialog(): Promise<void> {
    await runController.flushRun();
    this.#link = new URL(formatFragment('model', encodeLink(appState.document)), location.href).href;
    this.#isCopied = false;
    this.requestUpdate();
    await this.updateComplete;
    this.findElement<HTMLDialogElement>('#share').showModal();
  }

  /** If the page has no clipboard access, the link stays selected for the user to copy. */
  async #copyLink(): Promise<void> {
    this.findElement<HTMLInputElement>('#share input').select();
    this.#isCopied = await navigator.clipboard?.writeText(this.#link).then(
      () => true,
      () => false,
    );
    this.requestUpdate();
  }
}

customElements.define('playground-toolbar', Toolbar);
