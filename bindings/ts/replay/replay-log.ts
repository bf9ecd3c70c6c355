import type { Simulation } from '../simulation.ts';
import type { RecordedCommand } from './commands.ts';
import { computeHash } from './state-hash.ts';

const MAX_CHECKPOINT_COUNT = 256;
/** The number of pending events that a checkpoint's hash covers. */
const CHECKPOINT_EVENT_COUNT = 32;

/** The state at the last position of a run. */
export interface ReplayEndState {
  position: number;
  now: number;
  fingerprint: string;
  /** Covers the entire queue. A stored recording omits it, and so stays valid across changes to labels and reports. */
  hash?: string;
  /** Whether a replay has reached this state and matched it. */
  isVerified?: boolean;
}

/** The commands of a run and the checkpoints that every replay of it must match. */
export class ReplayLog {
  /** Savepoints share this array, which is therefore append-only: truncation replaces the array. */
  commands: RecordedCommand[];
  /** Set by the first seek, and cleared by the next new command. */
  endState: ReplayEndState | undefined;
  /** See `Recording.drainTime`. */
  drainTime: number | undefined;
  /** State hashes by position, taken directly after the event: before the clock advances or a command is applied. */
  readonly #checkpoints = new Map<number, string>();
  /** The distance between checkpoints, which doubles whenever their count exceeds `MAX_CHECKPOINT_COUNT`. */
  #stride = 1;

  constructor(commands: RecordedCommand[] = [], endState?: ReplayEndState, drainTime?: number) {
    this.commands = commands;
    this.endState = endState;
    this.drainTime = drainTime;
  }

  /** Returns the first position after `position` at which a simulation must pause for `matchCheckpoint`. */
  getNextCheckpoint(position: number): number {
    const nextMultiple = (Math.floor(position / this.#stride) + 1) * this.#stride;
    return this.endState && this.endState.position > position
      ? Math.min(nextMultiple, this.endState.position)
      : nextMultiple;
  }

  /** Returns whether `sim` matches the checkpoint at `position`. Records the checkpoint if it is new. */
  matchCheckpoint(sim: Simulation, position: number): boolean {
    if (position === this.endState?.position && sim.fingerprint !== this.endState.fingerprint) return false;
    if (position % this.#stride !== 0) return true;
    const hash = computeHash(sim, CHECKPOINT_EVENT_COUNT);
    const expectedHash = this.#checkpoints.get(position);
    if (expectedHash !== undefined) return expectedHash === hash;
    this.#checkpoints.set(position, hash);
    if (this.#checkpoints.size > MAX_CHECKPOINT_COUNT) {
      this.#stride *= 2;
      this.#deleteCheckpoints((checkpoint) => checkpoint % this.#stride !== 0);
    }
    return true;
  }

  /** Discards the state after `position` and `time`, and all but the first `commandCount` commands. */
  truncateAfter(position: number, time: number, commandCount: number): void {
    if (commandCount < this.commands.length) this.commands = this.commands.slice(0, commandCount);
    if (this.endState) this.#deleteCheckpoints((checkpoint) => checkpoint > position);
    if (time < (this.drainTime ?? time)) this.drainTime = undefined;
    this.endState = undefined;
  }

  #deleteCheckpoints(predicate: (position: number) => boolean): void {
    for (const position of this.#checkpoints.keys()) if (predicate(position)) this.#checkpoints.delete(position);
  }
}
