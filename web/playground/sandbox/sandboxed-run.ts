import { type Remote, wrap } from 'comlink';
import { Session } from 'tickless/elements';
import type { ModelDocument } from '../document/document.ts';
import type { Guest } from './guest.ts';
import { Sandbox } from './sandbox.ts';

const PING_INTERVAL_MS = 500;
const MAX_MISSED_PINGS = 5;

/** The page's proxy for a run in a sandbox. */
export class SandboxedRun {
  readonly #sandbox = new Sandbox({ type: 'run' });
  /**
   * A call never settles if the run is terminated first. Never pass it a `Comlink.proxy`: the model's code could then
   * reach any property of the proxied object, including its `constructor`.
   */
  readonly guest: Remote<Guest> = wrap<Guest>(this.#sandbox);
  readonly session = new Session({
    send: (command) => this.guest.send(command),
    snapshot: (queries, revision) => this.guest.snapshot(queries, revision),
  });
  readonly #pingTimer: ReturnType<typeof setInterval>;
  #missedPingCount = 0;

  /** `onChange` is called when `isUnresponsive` changes. */
  constructor(onChange: () => void) {
    this.#pingTimer = setInterval(async () => {
      if (++this.#missedPingCount === MAX_MISSED_PINGS) onChange();
      if (this.#missedPingCount > 1) return;
      await this.guest.ping();
      const wasUnresponsive = this.isUnresponsive;
      this.#missedPingCount = 0;
      if (wasUnresponsive) onChange();
    }, PING_INTERVAL_MS);
  }

  /** Whether the worker has stopped responding, as in an endless loop. A long run or replay still responds. */
  get isUnresponsive(): boolean {
    return this.#missedPingCount >= MAX_MISSED_PINGS;
  }

  terminate(): void {
    clearInterval(this.#pingTimer);
    this.session.close();
    this.#sandbox.terminate();
  }
}

/** Sets the document's model up in a temporary sandbox, and returns the error message if that fails. */
export async function findStartError(document: ModelDocument): Promise<string | undefined> {
  const sandbox = new Sandbox({ type: 'run' });
  const result = await wrap<Guest>(sandbox).startRun({ ...document, run: undefined, results: [] });
  sandbox.terminate();
  return 'diagnostic' in result ? result.diagnostic.message : undefined;
}
