import { appState } from './app-state.ts';
import type { ModelDocument } from './document/document.ts';
import { examples } from './examples.ts';
import { runController } from './run-controller.ts';
import { type Draft, readDraft } from './storage/drafts.ts';
import { decodeLink } from './storage/link.ts';
import { fetchServedModel } from './storage/served-model.ts';

/** The URL's fragment identifies the open document. Browsers never send the fragment to a server. */
export const formatFragment = (kind: 'example' | 'draft' | 'model', value: string): string =>
  `#/${kind}/${encodeURIComponent(value)}`;

/** Saves the open document. Resolves to whether it may be closed, and asks the user if that would lose work. */
export async function confirmClose(): Promise<boolean> {
  await runController.flushRun();
  await appState.autosave?.pendingWrites;
  return !appState.hasUnsavedWork || confirm('An unsaved change or an unfinished experiment would be lost. Continue?');
}

/** Opens the document that the fragment identifies, now and when it changes, and updates it for each new draft. */
export function startRouting(): void {
  let navigationCount = 0;
  let draftId: string | undefined;
  const openFragment = async (previousUrl?: string) => {
    const { hash, href } = location;
    const navigationNumber = ++navigationCount;
    if (!(await confirmClose())) return history.replaceState(null, '', previousUrl);
    const { document, isApproved, draft } = await resolveFragment(hash).catch((error) => {
      // The URL must identify the document that stays open, or a reload would not reopen it.
      if (appState.autosave) history.replaceState(null, '', previousUrl);
      else appState.openDocument(examples[0].document, true);
      throw error;
    });
    if (navigationNumber !== navigationCount) return;
    history.replaceState(null, '', href);
    appState.openDocument(document, isApproved, draft);
  };
  addEventListener('hashchange', ({ oldURL }) => appState.runAction(() => openFragment(oldURL)));
  addEventListener('beforeunload', (event) => appState.hasUnsavedWork && event.preventDefault());
  appState.addEventListener('change', () => {
    const id = appState.autosave?.draft?.id;
    if (id && id !== draftId) history.replaceState(null, '', formatFragment('draft', id));
    draftId = id;
  });
  void appState.runAction(openFragment);
}

async function resolveFragment(hash: string): Promise<{ document: ModelDocument; isApproved: boolean; draft?: Draft }> {
  const [, kind, value = ''] = hash.split('/');
  if (kind === 'model') return { document: await decodeLink(value), isApproved: false };
  if (kind === 'draft') return readDraft(value).then((draft) => ({ ...draft, draft }));
  if (kind !== 'example') return { document: (await fetchServedModel()) ?? examples[0].document, isApproved: true };
  const example = examples.find(({ document }) => encodeURIComponent(document.name) === value);
  if (!example) throw new Error(`There is no example named ${value}.`);
  return { document: example.document, isApproved: true };
}
