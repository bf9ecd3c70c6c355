import { getErrorMessage } from '../elements/format.ts';
import { createDocument, type ModelDocument } from './document/document.ts';
import { Autosave } from './storage/autosave.ts';
import type { Draft } from './storage/drafts.ts';

/** A message in the banner, with a button for each of its `actions`. */
export interface Notice {
  kind: 'info' | 'error';
  text: string;
  actions?: Record<string, () => unknown>;
}

const FORK_TEXT = 'The draft was changed or deleted elsewhere, so this version is now saved as a separate draft.';

/**
 * The open document, its draft, and the notices about it.
 * Events: 'open' when another document replaces it, and 'change' after any change that a panel may show.
 */
class AppState extends EventTarget {
  document = createDocument('', '');
  /** False for code from a link or a file until the user chooses to run it. */
  isApproved = false;
  autosave: Autosave | undefined;
  /** Aborts the experiment that is in progress, if there is one. */
  experimentController: AbortController | undefined;
  /** The current notice on each topic. */
  readonly notices = new Map<string, Notice>();

  /** Whether closing the document now would lose an edit or an unfinished experiment. */
  get hasUnsavedWork(): boolean {
    return Boolean(this.autosave?.hasUnsavedEdits || this.experimentController);
  }

  /** Replaces the open document. `draft` is the stored draft of `document`, if any. */
  openDocument(document: ModelDocument, isApproved: boolean, draft?: Draft): void {
    this.document = document;
    this.isApproved = isApproved || document.language === 'json';
    this.experimentController?.abort();
    this.notices.clear();
    this.autosave?.close();
    this.autosave = new Autosave(draft, (hasForked) => {
      if (hasForked) this.notices.set('fork', { kind: 'info', text: FORK_TEXT });
      this.notifyChange();
    });
    this.dispatchEvent(new Event('open'));
    this.notifyChange();
  }

  /** Replaces some of the document's fields and saves it. Only an edit can create a draft. */
  updateDocument(changedFields: Partial<ModelDocument>, isEdit = true): void {
    this.document = { ...this.document, ...changedFields };
    this.autosave?.saveDocument(this.document, this.isApproved, isEdit);
    this.notifyChange();
  }

  /** Replaces the notice for `topic` with `notice`, or removes the notice if `notice` is undefined. */
  setNotice(topic: string, notice: Notice | undefined): void {
    if (notice) this.notices.set(topic, notice);
    else this.notices.delete(topic);
    this.notifyChange();
  }

  /** Runs `action`, and shows any error as a notice. Resolves to whether `action` succeeded. */
  async runAction(action: () => unknown): Promise<boolean> {
    this.setNotice('action', undefined);
    try {
      await action();
      return true;
    } catch (error) {
      this.setNotice('action', { kind: 'error', text: getErrorMessage(error) });
      return false;
    }
  }

  notifyChange(): void {
    this.dispatchEvent(new Event('change'));
  }
}

export const appState = new AppState();
