// Connects the static parts of index.html to the application's state.
import type { Session } from 'tickless/elements';
import type { SimulationElement } from '../elements/simulation-element.ts';
import { appState } from './app-state.ts';
import type { Editor } from './panels/editor.ts';
import type { Toolbar } from './panels/toolbar.ts';
import { runController } from './run-controller.ts';

const findElement = <E extends HTMLElement>(selector: string): E => document.querySelector(selector) as E;

/** While the model is not running, the views of its last run stay visible, and are inert. */
export function connectViews(): void {
  const viewContainer = findElement('#views');
  const elements = [...viewContainer.querySelectorAll<SimulationElement>('*')].filter(({ localName }) =>
    localName.startsWith('tickless-'),
  );
  appState.addEventListener('open', () => {
    viewContainer.hidden = true;
    for (const element of elements) element.simulation = undefined;
    updateHeading();
  });
  appState.addEventListener('change', () => {
    const session = runController.activeRun?.sandbox.session;
    viewContainer.inert = !session?.status;
    if (!session || elements[0].simulation === session) return;
    viewContainer.hidden = false;
    for (const element of elements) element.simulation = session;
    session.addEventListener('status', () => viewContainer.removeAttribute('inert'), { once: true });
    updateHeading();
    void updateNetworkSize(session);
  });
}

/** A small network shares a row with the charts, and a large network has its own row. */
async function updateNetworkSize(session: Session): Promise<void> {
  const { length } = (await session.executeQuery({ view: 'network' })).nodes;
  findElement('tickless-network').dataset.size = length <= 2 ? 'small' : length <= 5 ? 'medium' : 'large';
}

function updateHeading(): void {
  const { title = appState.document.name, summary = '' } = runController.activeRun?.metadata ?? {};
  document.title = `${title} · tickless`;
  findElement('#title').textContent = title;
  findElement('#summary').textContent = summary;
}

/** Loads the editor on first use. The editor opens for a draft, unapproved code, or text that has not run. */
export function connectEditor(): void {
  const toolbar = findElement<Toolbar>('playground-toolbar');
  const editor = findElement<Editor>('playground-editor');
  const setEditorOpen = async (isOpen: boolean) => {
    toolbar.isEditing = isOpen;
    editor.hidden = !isOpen;
    if (isOpen) await import('./panels/editor.ts').then(() => editor.updateComplete);
  };
  toolbar.addEventListener('edit', () => appState.runAction(() => setEditorOpen(!toolbar.isEditing)));
  findElement('playground-banner').addEventListener('reveal', () =>
    appState.runAction(() => setEditorOpen(true).then(() => editor.revealDiagnostic())),
  );
  appState.addEventListener('open', () => {
    const { text, run = { text } } = appState.document;
    const shouldOpenEditor = appState.autosave?.draft || !appState.isApproved || run.text !== text;
    if (shouldOpenEditor) void appState.runAction(() => setEditorOpen(true));
  });
}
