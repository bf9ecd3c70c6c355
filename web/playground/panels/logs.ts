import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { formatCount } from '../../elements/format.ts';
import { appState } from '../app-state.ts';
import { getLogPaths } from '../import-files.ts';
import { runController } from '../run-controller.ts';
import { Panel } from './panel.ts';

/** Lists the logs that the network names or that the document contains, and the file that each was loaded from. */
class LogsPanel extends Panel {
  protected override render(): TemplateResult {
    const { text, logs } = appState.document;
    return html`<ul aria-label="Logs">${guard([text, logs], () => this.#renderItems())}</ul>`;
  }

  #renderItems(): TemplateResult[] {
    const { logs } = appState.document;
    let namedPaths = logs.map(({ path }) => path);
    try {
      namedPaths = getLogPaths(appState.document);
    } catch {
      // The editor reports an invalid network. Until it is valid, every loaded log counts as named.
    }
    const paths = new Set([...namedPaths, ...logs.map(({ path }) => path)]);
    this.hidden = paths.size === 0 || appState.document.language !== 'json';
    return [...paths].map((path) => {
      const log = logs.find((candidate) => candidate.path === path);
      const sourceText = log ? `loaded from ${log.fileName}, ${formatCount(log.bytes.length)} bytes` : 'not loaded';
      const removeLog = () =>
        runController.restartRun({ logs: logs.filter((otherLog) => otherLog !== log) }, `Removed ${path}.`);
      const removeButton = html`, not used <button class="small" aria-label="Remove ${path}" @click=${removeLog}>Remove</button>`;
      return html`<li class="group"><span>Log <b>${path}</b>: ${sourceText}${namedPaths.includes(path) ? '' : removeButton}</span></li>`;
    });
  }
}

customElements.define('playground-logs', LogsPanel);
