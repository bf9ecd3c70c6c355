// Drafts in IndexedDB. The header is under the key `id`, and each field of the document is under `[id, field]`, so a
// keystroke does not rewrite the logs. A version 1 draft stays in localStorage until it has been saved here.
import { createStore, delMany, getMany, promisifyRequest } from 'idb-keyval';
import * as v from 'valibot';
import { documentSchema, type ModelDocument } from '../document/document.ts';
import { checkVersion, FORMAT_VERSION, migrateVersion1, readStoredData } from './stored-format.ts';

const VERSION_1_PREFIX = 'tickless.draft.';
const DOCUMENT_FIELDS = Object.keys(documentSchema.entries) as (keyof ModelDocument)[];
const draftStore = createStore('tickless', 'drafts');

/** `savedAt` increases with each edit. `isApproved` is false until the user has chosen to run imported code. */
const headerSchema = v.object({ id: v.string(), name: v.string(), savedAt: v.number(), isApproved: v.boolean() });

export type DraftHeader = v.InferOutput<typeof headerSchema>;
export type Draft = DraftHeader & { document: ModelDocument };

const getKeys = (id: string): IDBValidKey[] => [id, ...DOCUMENT_FIELDS.map((field) => [id, field])];

/** Reading `localStorage` throws if the user has disabled it. */
function getLocalStorage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

function parseVersion1Draft(id: string): Draft | undefined {
  const record = JSON.parse(getLocalStorage()?.getItem(VERSION_1_PREFIX + id) ?? 'null');
  if (record === null) return undefined;
  checkVersion(record, 1);
  const document = migrateVersion1(record.model);
  return { ...v.parse(headerSchema, { ...record, id, name: document.name, isApproved: record.approved }), document };
}

/** Rejects with an error for the user if the draft is absent or unreadable. */
export async function readDraft(id: string): Promise<Draft> {
  const [header, ...values] = await getMany(getKeys(id), draftStore).catch(() => []);
  const draft = await readStoredData('The draft', () => {
    if (!header) return parseVersion1Draft(id);
    checkVersion(header, FORMAT_VERSION);
    const fields = Object.fromEntries(DOCUMENT_FIELDS.map((field, index) => [field, values[index]]));
    return { ...v.parse(headerSchema, header), document: v.parse(documentSchema, fields) };
  });
  if (!draft) throw new Error('The requested draft is not in this browser. To move a document, use Share or Export.');
  return draft;
}

/** Lists the drafts, most recently edited first. An unreadable draft is omitted, and stays in storage. */
export async function listDrafts(): Promise<DraftHeader[]> {
  // String keys sort before array keys, so this range contains only the headers.
  const readHeaders = (store: IDBObjectStore) => promisifyRequest(store.getAll(IDBKeyRange.upperBound([], true)));
  const version1Drafts = Object.keys(getLocalStorage() ?? {})
    .filter((key) => key.startsWith(VERSION_1_PREFIX))
    .map((key) => readDraft(key.slice(VERSION_1_PREFIX.length)).catch(() => undefined));
  const storedHeaders = await draftStore('readonly', readHeaders).catch(() => []);
  const headers = [...storedHeaders, ...(await Promise.all(version1Drafts))];
  return headers.filter((header) => v.is(headerSchema, header)).sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * Atomically replaces `oldDraft` with `draft`, or creates `draft` if `oldDraft` is undefined. Resolves to false, with
 * nothing written, if the stored draft was edited or deleted after `oldDraft`. Rejects if storage is full or disabled.
 */
export function writeDraft({ document, ...header }: Draft, oldDraft?: Draft): Promise<boolean> {
  return draftStore('readwrite', async (store) => {
    const { id } = header;
    const storedHeader = await promisifyRequest<DraftHeader | undefined>(store.get(id));
    if ((storedHeader ?? parseVersion1Draft(id))?.savedAt !== oldDraft?.savedAt) return false;
    for (const field of DOCUMENT_FIELDS) {
      if (!storedHeader || document[field] !== oldDraft?.document[field]) store.put(document[field], [id, field]);
    }
    store.put({ version: FORMAT_VERSION, ...header }, id);
    await promisifyRequest(store.transaction);
    getLocalStorage()?.removeItem(VERSION_1_PREFIX + id);
    return true;
  });
}

/** Opens the channel that broadcasts `{ id, status }` to every tab when a draft is edited or deleted. */
export const openDraftChannel = (): BroadcastChannel => new BroadcastChannel('tickless.drafts');

export async function deleteDraft(id: string): Promise<void> {
  getLocalStorage()?.removeItem(VERSION_1_PREFIX + id);
  await delMany(getKeys(id), draftStore);
  openDraftChannel().postMessage({ id, status: 'deleted' });
}
