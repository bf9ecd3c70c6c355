import * as v from 'valibot';
import { formatCount } from '../elements/format.ts';
import { appState } from './app-state.ts';
import {
  countCommands,
  type ModelDocument,
  type SavedRun,
  savedRunSchema,
  theoryBaselineSchema,
} from './document/document.ts';
import type { StartResult } from './sandbox/guest.ts';
import { SandboxedRun } from './sandbox/sandboxed-run.ts';
import type { SourceDiagnostic } from './sandbox/syntax.ts';

type RunInputs = Pick<ModelDocument, 'text' | 'seed'>;

/** A model that has been set up in a sandbox. */
export type ActiveRun = StartResult & RunInputs & { sandbox: SandboxedRun };

const MIN_SAVE_INTERVAL_MS = 250;
const MAX_SAVE_INTERVAL_MS = 10_000;

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const matchesDocument = (inputs?: RunInputs): boolean =>
  inputs?.text === appState.document.text && inputs.seed === appState.document.seed;

/** Runs the open document's model in a sandbox, and records the run's commands and position in the document. */
class RunController {
  phase: 'unapproved' | 'starting' | 'running' | 'failed' | 'stopped' = 'starting';
  activeRun: ActiveRun | undefined;
  #sandbox: SandboxedRun | undefined;
  #failure: { text: string; diagnostic: SourceDiagnostic | undefined } | undefined;
  #initialDocument = appState.document;

  constructor() {
    appState.addEventListener('open', () => {
      this.#initialDocument = appState.document;
      this.#endRun('unapproved');
      if (appState.isApproved) void this.resumeRun();
    });
  }

  /** The model's last error. Undefined after an edit, which may have moved the error's line. */
  get diagnostic(): SourceDiagnostic | undefined {
    return this.#failure?.text === appState.document.text ? this.#failure.diagnostic : undefined;
  }

  get isUnresponsive(): boolean {
    return this.#sandbox?.isUnresponsive ?? false;
  }

  /** Whether the active run has the document's current text and seed. */
  get isUpToDate(): boolean {
    return matchesDocument(this.activeRun);
  }

  /** Replays the document's saved run; or starts a new one, if the user has edited the model since. */
  resumeRun(): Promise<void> {
    const { run } = appState.document;
    const isUnedited = matchesDocument(this.phase === 'unapproved' ? this.#initialDocument : run);
    return isUnedited ? this.#startRun(run) : this.restartRun();
  }

  /**
   * Applies `change` to the document and starts a new run, or `change.run`. Offers to revert both if the previous run had
   * commands, or if there is a `description` of the change. A model that fails to start leaves the saved run in place.
   */
  async restartRun(change?: Partial<ModelDocument>, description = ''): Promise<void> {
    const { seed, logs, run, theoryBaseline } = appState.document;
    appState.notices.delete('action');
    if (change) appState.updateDocument(change);
    await this.#startRun(change?.run);
    const commandCount = appState.document.run === run ? 0 : countCommands(run);
    const commandText = commandCount === 1 ? 'command' : `${formatCount(commandCount)} commands`;
    const text = commandCount
      ? `${description} This run does not have the previous run’s ${commandText}.`
      : description;
    const actions = { Revert: () => this.restartRun({ seed, logs, run, theoryBaseline }, 'Reverted the change.') };
    if (text) appState.setNotice('revert', { kind: 'info', text: text.trim(), actions });
  }

  /** Terminates the model's code, even in an endless loop. The document retains the run. */
  async stopRun(): Promise<void> {
    const sandbox = this.#sandbox;
    appState.experimentController?.abort();
    await this.flushRun(500);
    if (sandbox === this.#sandbox) this.#endRun('stopped');
  }

  /** Saves the current run to the document. After `timeoutMs` with no response, retains the last saved state. */
  async flushRun(timeoutMs = 5000): Promise<void> {
    if (!this.isUnresponsive) await Promise.race([this.#saveRun(false), sleep(timeoutMs)]);
  }

  async #saveRun(isEdit: boolean): Promise<void> {
    const { activeRun } = this;
    const message = await activeRun?.sandbox.guest.getSavedRun();
    // The model's code can write the message, and an invalid run would make the draft unreadable.
    const run = v.parse(v.fallback(v.optional(savedRunSchema), appState.document.run), message);
    const hasCommands = countCommands(run) + countCommands(appState.document.run) > 0;
    if (activeRun && activeRun === this.activeRun) appState.updateDocument({ run }, isEdit && hasCommands);
  }

  /** Never settles if another run starts, or the run is stopped, before the model is set up. */
  async #startRun(run: SavedRun | undefined): Promise<void> {
    this.#endRun('starting');
    appState.isApproved = true;
    appState.updateDocument({}, false);
    const { text, seed } = run ?? appState.document;
    const sandbox = new SandboxedRun(() => appState.notifyChange());
    this.#sandbox = sandbox;
    const result = await sandbox.guest.startRun({ ...appState.document, text, seed, run, results: [] });
    if ('diagnostic' in result) return this.#endRun('failed', { text, diagnostic: result.diagnostic });
    this.phase = 'running';
    this.activeRun = { ...result, text, seed, sandbox };
    this.#observeErrors(this.activeRun);
    void this.#saveRunPeriodically(this.activeRun);
    const theoryBaseline = v.parse(v.fallback(theoryBaselineSchema, undefined), result.theoryBaseline);
    const isEdit = run !== appState.document.run && countCommands(appState.document.run) > 0;
    appState.updateDocument({ run, theoryBaseline }, isEdit);
  }

  #endRun(phase: RunController['phase'], failure?: { text: string; diagnostic: SourceDiagnostic }): void {
    this.#sandbox?.terminate();
    this.#sandbox = undefined;
    this.activeRun = undefined;
    this.#failure = failure;
    this.phase = phase;
    appState.notifyChange();
  }

  /** Saves each edit immediately. The position is polled, less often when the recording is slow to save. */
  async #saveRunPeriodically(activeRun: ActiveRun): Promise<void> {
    const { session } = activeRun.sandbox;
    session.addEventListener('edit', () => this.#saveRun(true));
    let savedRevision: string | undefined;
    while (activeRun === this.activeRun) {
      const startTime = performance.now();
      const revision = session.status?.revision;
      if (revision !== savedRevision) await this.#saveRun(false).then(() => appState.autosave?.pendingWrites);
      savedRevision = revision;
      await sleep(Math.min(MIN_SAVE_INTERVAL_MS + 9 * (performance.now() - startTime), MAX_SAVE_INTERVAL_MS));
    }
  }

  /** The controls show the message of an error that ends the run. Only the guest has the error's line number. */
  #observeErrors({ sandbox: { session, guest }, text }: ActiveRun): void {
    let lastError: string | undefined;
    session.addEventListener('status', async () => {
      const notice = session.status?.notice;
      const error = notice?.kind === 'error' ? notice.text : undefined;
      if (error === lastError) return;
      lastError = error;
      this.#failure = { text, diagnostic: error === undefined ? undefined : await guest.getLastDiagnostic() };
      appState.notifyChange();
    });
  }
}

export const runController = new RunController();
