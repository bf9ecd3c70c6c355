import { html, nothing, type TemplateResult } from 'lit';
import { appState } from '../app-state.ts';
import type { Language } from '../document/document.ts';
import { type Example, examples } from '../examples.ts';
import { type DraftHeader, deleteDraft, listDrafts } from '../storage/drafts.ts';
import { formatFragment } from '../url-routing.ts';
import { Panel } from './panel.ts';

const HEADINGS: Record<Language, string> = { javascript: 'Written in JavaScript', json: 'Networks, written as JSON' };
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** A dialog with a link to each example and each draft. */
export class Gallery extends Panel {
  #drafts: DraftHeader[] = [];

  openDialog(): void {
    void this.#loadDrafts();
    this.findElement<HTMLDialogElement>('dialog').showModal();
  }

  protected override render(): TemplateResult {
    const drafts = this.#drafts.map((draft) => this.#renderDraft(draft));
    return html`<dialog aria-labelledby="title" closedby="any">
      <form class="head" method="dialog">
        <h2 class="title" id="title">Examples</h2>
        <button class="small">Close</button>
      </form>
      ${Object.entries(HEADINGS).map(([language, heading]) => html`<h3>${heading}</h3>${this.#renderExamples(language)}`)}
      ${drafts.length > 0 ? html`<h3>Your drafts</h3><ul>${drafts}</ul>` : nothing}
    </dialog>`;
  }

  #renderExamples(language: string): TemplateResult {
    const renderExample = ({ title, summary, document: { name } }: Example) => html`<li>
      <a href=${formatFragment('example', name)} @click=${this.#closeDialog}>${title ?? name}</a>
      <p>${summary}</p>
    </li>`;
    return html`<ul>${examples.filter(({ document }) => document.language === language).map(renderExample)}</ul>`;
  }

  #renderDraft({ id, name, savedAt }: DraftHeader): TemplateResult {
    const confirmDelete = async () => {
      if (!confirm(`Delete your draft of ${name}? This cannot be undone.`)) return;
      await appState.runAction(() => deleteDraft(id));
      await this.#loadDrafts();
      this.findElement<HTMLElement>('.head button').focus();
    };
    return html`<li>
      <a href=${formatFragment('draft', id)} @click=${this.#closeDialog}>${name}</a>
      <div class="group">
        <p>Edited ${dateFormat.format(savedAt)}</p>
        <button class="small" aria-label="Delete ${name}" @click=${confirmDelete}>Delete</button>
      </div>
    </li>`;
  }

  async #loadDrafts(): Promise<void> {
    this.#drafts = await listDrafts();
    this.requestUpdate();
  }

  #closeDialog(): void {
    this.findElement<HTMLDialogElement>('dialog').close();
  }
}

customElements.define('playground-gallery', Gallery);
