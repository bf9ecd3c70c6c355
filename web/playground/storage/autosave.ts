import type { ModelDocument } from '../document/document.ts';
import { type Draft, openDraftChannel, writeDraft } from './drafts.ts';

/** 'outdated' and 'deleted' mean that the stored draft was edited or deleted from elsewhere. */
export type SaveStatus = 'unedited' | 'saving' | 'saved' | 'failed' | 'outdated' | 'deleted';

/** Persists one open document as a draft. Never overwrites another tab's edits: a conflict forks the draft. */
export class Autosave {
  status: SaveStatus;
  /** The draft as it was last read or written. */
  draft: Draft | undefined;
  /** Resolves when every earlier `saveDocument` has finished or failed. */
  pendingWrites: Promise<void> = Promise.resolve();
  #requestCount = 0;
  readonly #channel = openDraftChannel();
  readonly #onChange: (hasForked: boolean) => void;

  /** `onChange` is called when `status` or `draft` changes asynchronously. */
  constructor(draft: Draft | undefined, onChange: (hasForked: boolean) => void) {
    this.draft = draft;
    this.status = draft ? 'saved' : 'unedited';
    this.#onChange = onChange;
    this.#channel.onmessage = ({ data }) => {
      if (data.id !== this.draft?.id || this.hasUnsavedEdits) return;
      this.status = data.status;
      onChange(false);
    };
  }

  get hasUnsavedEdits(): boolean {
    return this.status === 'saving' || this.status === 'failed';
  }

  /** Queues a write. A change that is not an edit, such as the run's position, never creates or forks a draft. */
  saveDocument(document: ModelDocument, isApproved: boolean, isEdit: boolean): void {
    if (isEdit && this.status !== 'failed') this.status = 'saving';
    const requestNumber = ++this.#requestCount;
    const isLatest = () => requestNumber === this.#requestCount;
    this.pendingWrites = this.pendingWrites.then(async () => {
      if (!isLatest()) return;
      const { draft: oldDraft, hasUnsavedEdits } = this;
      try {
        await this.#writeContents({ name: document.name, document, isApproved }, hasUnsavedEdits);
        if (hasUnsavedEdits && isLatest()) this.status = 'saved';
      } catch {
        if (hasUnsavedEdits) this.status = 'failed';
      }
      this.#onChange(oldDraft !== undefined && oldDraft.id !== this.draft?.id);
    });
  }

  close(): void {
    void this.pendingWrites.then(() => this.#channel.close());
  }

  async #writeContents(contents: Omit<Draft, 'id' | 'savedAt'>, isEdit: boolean): Promise<void> {
    const oldDraft = this.draft;
    const savedAt = isEdit || !oldDraft ? Math.max(Date.now(), (oldDraft?.savedAt ?? 0) + 1) : oldDraft.savedAt;
    if (oldDraft && (await writeDraft({ ...contents, id: oldDraft.id, savedAt }, oldDraft))) {
      this.draft = { ...contents, id: oldDraft.id, savedAt };
      if (isEdit) this.#channel.postMessage({ id: oldDraft.id, status: 'outdated' });
    } else if (isEdit) {
      const draft = { ...contents, id: crypto.getRandomValues(new BigUint64Array(1))[0].toString(36), savedAt };
      await writeDraft(draft);
      this.draft = draft;
    }
  }
}
