import { runSimulation } from '../../core/run.ts';
import type { ReplayLog } from '../../replay/replay-log.ts';
import { ReplayRunner } from '../../replay/replay-runner.ts';
import type { SeekOptions } from '../../replay/seek.ts';
import type { Simulation } from '../../simulation.ts';
import { CheckpointStore, type ObserverState } from './checkpoint-store.ts';

/** An observer whose records follow the simulation through a seek. */
export interface CheckpointObserver<State extends ObserverState = ObserverState> {
  saveState(): State;
  stopRecording(): void;
  /** `state` is that of the current position or, if `isFromLaterPosition` is set, of a later one in the same run. */
  resumeRecording(state: State | undefined, isFromLaterPosition: boolean): void;
}

export interface CheckpointOptions {
  /** The memory of all checkpoints. */
  maxByteCount: number;
  /** The number of events between new checkpoints. It is multiplied by a power of two for a large Wasm memory. */
  interval: number;
  /** The minimum number of events before a seek's target that the observer receives. */
  observedEventCount: number;
  getObserver(sim: Simulation): CheckpointObserver | undefined;
}

/** The memory size up to which the interval is not increased. A checkpoint takes time in proportion to the memory. */
const BASE_MEMORY_BYTE_COUNT = 2 ** 22;
const STEP_BACK_INTERVAL_DIVISOR = 16;
/** A seek that would run more events than this is asynchronous. */
const MAX_SYNCHRONOUS_EVENT_COUNT = 2 ** 23;

/** Saves checkpoints as it runs, and seeks by restoring one into the same simulation. */
export class CheckpointRunner extends ReplayRunner {
  readonly #store: CheckpointStore;
  readonly #options: CheckpointOptions;
  readonly #epoch: number;
  /** The next position at which to save a checkpoint. */
  #savePosition = 0;

  /** `sim` must contain only networks. Commands schedule events that do nothing. */
  constructor(sim: Simulation, log: ReplayLog, options: CheckpointOptions) {
    super(sim, log, () => {});
    this.#store = new CheckpointStore(sim.context, options.maxByteCount);
    this.#options = options;
    this.#epoch = sim.context.epoch;
    this.verifyPosition();
  }

  override verifyPosition(): number {
    const position = super.verifyPosition();
    if (position !== this.#savePosition) return position;
    this.#updateSavePosition();
    const { commands } = this.log;
    if (this.#isImageComplete && this.#store.findNeighbors(position, commands)[0]?.position !== position) {
      const observerState = this.#options.getObserver(this.sim)?.saveState();
      this.#store.saveCheckpoint(position, commands, this.appliedCommandCount, observerState);
    }
    return position;
  }

  /**
   * Moves to `position` of `log` synchronously. Returns false, with no effect, if no checkpoint is near enough. An
   * observed event costs about twenty times as much as another, so the observer is suspended over a long gap.
   */
  trySeek(log: ReplayLog, position: number): boolean {
    const observedPosition = Math.max(0, position - this.#options.observedEventCount);
    const [checkpoint, laterCheckpoint] = this.#store.findNeighbors(observedPosition, log.commands);
    if (!checkpoint || !this.#isImageComplete) return false;
    const gap = observedPosition - checkpoint.position;
    const { interval } = this.#options;
    // Only a later state has the observer's records of the events that run without the observer.
    const hasLaterState = laterCheckpoint !== undefined || (log === this.log && position <= this.sim.eventCount);
    if (gap > (hasLaterState ? MAX_SYNCHRONOUS_EVENT_COUNT : this.#interval)) return false;

    // A new checkpoint at `nearPosition` makes the next `stepBackCount` steps back short.
    const stepBackCount = Math.floor(interval / STEP_BACK_INTERVAL_DIVISOR);
    const nearPosition = observedPosition - stepBackCount;
    const shouldSkip = hasLaterState && gap > interval;
    const observer = this.#options.getObserver(this.sim);
    const state = shouldSkip ? (laterCheckpoint?.observerState ?? observer?.saveState()) : checkpoint.observerState;
    observer?.stopRecording();
    try {
      this.#store.restoreCheckpoint(checkpoint);
      this.log = log;
      this.appliedCommandCount = checkpoint.commandCount;
      this.#savePosition = Infinity;
      if (shouldSkip) this.#runSynchronously(nearPosition - 1);
    } finally {
      this.#updateSavePosition();
      if (gap > 2 * stepBackCount) this.#savePosition = nearPosition;
      observer?.resumeRecording(state, shouldSkip);
    }
    this.#runSynchronously(position);
    this.finishRun();
    this.completePosition();
    return true;
  }

  /** Runs to `position`, which is beyond the checkpoints. On failure, returns to the current position and throws. */
  async seekForward(position: number, { signal, onProgress }: SeekOptions): Promise<void> {
    const startPosition = this.sim.eventCount;
    const lastPosition = this.#store.findNeighbors(position, this.log.commands)[0]?.position ?? 0;
    if (lastPosition > startPosition) this.trySeek(this.log, lastPosition);
    const reportProgress = () => onProgress?.({ done: this.sim.eventCount, total: position });
    try {
      await this.runToPosition(position, { signal, onProgress: reportProgress });
    } catch (error) {
      if (!this.sim.context.isDisposed && this.log.endState) this.trySeek(this.log, startPosition);
      throw error;
    }
  }

  protected override getNextPause(position: number): number {
    return Math.min(super.getNextPause(position), this.#savePosition);
  }

  /** Whether the Wasm memory contains this simulation and no other object. */
  get #isImageComplete(): boolean {
    const { wasm, epoch } = this.sim.context;
    return wasm.objects.size === 1 && epoch === this.#epoch;
  }

  get #interval(): number {
    const sizeRatio = this.sim.context.wasm.HEAP32.byteLength / BASE_MEMORY_BYTE_COUNT;
    return this.#options.interval * 2 ** Math.max(0, Math.ceil(Math.log2(sizeRatio)));
  }

  #updateSavePosition(): void {
    const interval = this.#interval;
    this.#savePosition = (Math.floor(this.sim.eventCount / interval) + 1) * interval;
  }

  #runSynchronously(position: number): void {
    while (this.sim.eventCount < position)
      this.checkReplayedRun(runSimulation(this.sim.context, this.getLimits(position), this.advanceIgnoringErrors));
  }
}
