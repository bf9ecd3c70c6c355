import { html, nothing, type TemplateResult } from 'lit';
import { renderIcon } from '../../elements/icons.ts';
import { appState, type Notice } from '../app-state.ts';
import { runController } from '../run-controller.ts';
import { readDraft } from '../storage/drafts.ts';
import { Panel } from './panel.ts';

/** Only a message with a `topic` can be dismissed. Other messages are derived from the current state. */
type Message = Notice & { heading?: string; topic?: string };

/** Shows the state of the run and the draft, and the notices. Dispatches 'reveal' to show an error in the editor. */
class Banner extends Panel {
  protected override render(): TemplateResult {
    const notices = [...appState.notices].map(([topic, notice]) => ({ ...notice, topic }));
    const messages = [this.#getRunMessage(), getDraftMessage(), ...notices].filter((message) => message !== undefined);
    return html`
      <div role="alert">${messages.filter(({ kind }) => kind === 'error').map(renderMessage)}</div>
      <div role="status">${messages.filter(({ kind }) => kind === 'info').map(renderMessage)}</div>
    `;
  }

  #getRunMessage(): Message | undefined {
    const { phase, diagnostic, activeRun } = runController;
    const resumeRun = () => runController.resumeRun();
    if (runController.isUnresponsive) {
      const actions = { 'Stop the model': () => runController.stopRun() };
      return { kind: 'error', heading: 'The model is not responding.', text: 'Check for an infinite loop.', actions };
    }
    if (diagnostic?.line) {
      const actions = { 'Show in the editor': () => this.dispatchEvent(new Event('reveal')) };
      return { kind: 'error', heading: `Line ${diagnostic.line}:`, text: diagnostic.message, actions };
    }
    // While the model runs, the controls show its errors.
    if (diagnostic && !activeRun) return { kind: 'error', heading: 'The model failed:', text: diagnostic.message };
    if (phase === 'unapproved') {
      const { text: code, run } = appState.document;
      const detail = run && run.text !== code ? ' The saved run uses the earlier text shown below the editor.' : '';
      const text = `The code will run in a sandbox, with no network and no storage.${detail}`;
      return { kind: 'info', heading: 'This code has not run yet.', text, actions: { 'Run this code': resumeRun } };
    }
    if (phase === 'stopped' || phase === 'failed') {
      const text = 'The model text, commands and results are unchanged.';
      return { kind: 'info', heading: 'The model is stopped.', text, actions: { 'Run again': resumeRun } };
    }
    if (!activeRun?.isTheoryOutdated) return undefined;
    const showTheory = () => runController.restartRun({ theoryBaseline: undefined, run: appState.document.run });
    const text = 'The model’s parameters have changed, and about.theory has not.';
    return {
      kind: 'info',
      heading: 'The theory values are hidden.',
      text,
      actions: { 'Show them anyway': showTheory },
    };
  }
}

function getDraftMessage(): Message | undefined {
  const { status, draft } = appState.autosave ?? {};
  const saveDraft = () => appState.updateDocument({});
  if (status === 'failed') {
    const text = 'Browser storage is full or disabled, so a reload would lose your changes. Export the document.';
    return { kind: 'error', text, actions: { 'Try again': saveDraft } };
  }
  if (status === 'deleted')
    return { kind: 'error', text: 'This draft was deleted.', actions: { 'Save again': saveDraft } };
  if (status !== 'outdated' || !draft) return undefined;
  const loadDraft = () =>
    readDraft(draft.id).then((latest) => appState.openDocument(latest.document, latest.isApproved, latest));
  const text = 'This draft was edited in another tab. An edit here saves this version as a separate draft.';
  return { kind: 'info', text, actions: { 'Load the other tab’s version': loadDraft } };
}

function renderMessage(message: Message): TemplateResult {
  const { heading, text, actions = {}, topic } = message;
  const dismissNotice = () => topic && appState.setNotice(topic, undefined);
  const renderButton = ([label, action]: [string, () => unknown], index: number) => {
    const handleClick = async () => {
      dismissNotice();
      // After a failure the notice returns, so that the user can correct the cause and retry.
      if (!(await appState.runAction(action)) && topic) appState.setNotice(topic, message);
    };
    return html`<button class=${index === 0 && !topic ? 'primary' : ''} @click=${handleClick}>${label}</button>`;
  };
  return html`<div class="message">
    <p>${heading ? html`<strong>${heading}</strong> ` : nothing}${text}</p>
    ${Object.entries(actions).map(renderButton)}
    ${topic ? html`<button class="icon" aria-label="Dismiss" @click=${dismissNotice}>${renderIcon('cancel')}</button>` : nothing}
  </div>`;
}

customElements.define('playground-banner', Banner);
