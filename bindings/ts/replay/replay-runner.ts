import { StopReason } from '../core/engine-enums.ts';
import { TicklessError } from '../core/errors.ts';
import { type AdvanceFunction, advanceToEnd, runSimulation } from '../core/run.ts';
import { runAsync } from '../core/run-async.ts';
import type { AsyncRunOptions, Handler, RunOptions, RunResult } from '../core/types.ts';
import type { Simulation } from '../simulation.ts';
import { type Command, CommandExecutor, type RecordedCommand } from './commands.ts';
import type { ReplayLog } from './replay-log.ts';

const DETERMINISM_HINT =
  'A model must draw from sim.random and not Math.random, read no real clock, keep all state inside the model function, ' +
  'and be changed only by commands';
const NO_COMMAND = { at: Infinity, now: Infinity };

/** Runs one simulation against a log: applies the recorded commands and verifies the checkpoints. */
export class ReplayRunner {
  readonly sim: Simulation;
  log: ReplayLog;
  appliedCommandCount = 0;
  /** Whether `sim` is exposed as `Replay.sim`. If so, a divergence truncates the log. */
  isCurrent = false;
  /** Whether an event or a command is executing. */
  isExecuting = false;
  readonly #executor: CommandExecutor;
  readonly #epoch: number;
  #verifiedPosition = 0;
  #hasDiverged = false;
  /** The end time of the run in progress. */
  #endTime: number | undefined;

  /** The model must already be set up in `sim`. */
  constructor(sim: Simulation, log: ReplayLog, handler: Handler<unknown>) {
    this.sim = sim;
    this.log = log;
    this.#executor = new CommandExecutor(sim, handler);
    this.#epoch = sim.context.epoch;
  }

  /** Whether the log has no entry after the simulation's current state. */
  get isAtEnd(): boolean {
    const { endState } = this.log;
    return (
      !endState || (!this.#nextCommand && this.sim.eventCount >= endState.position && this.sim.now >= endState.now)
    );
  }

  readonly advanceRun: AdvanceFunction = (context, until, maxEvents, horizon) => {
    let position = this.verifyPosition();
    const finalPosition = position + maxEvents;
    const timeLimit = Math.min(until, horizon);
    this.#endTime = until;
    for (; ; position = this.verifyPosition()) {
      // A paced run continues in another call, so only `finishRun` may advance the clock past the final event.
      const isLastIteration = context.isStopped || position === finalPosition;
      if (this.#nextCommand) this.#applyRecordedCommands(isLastIteration ? context.time : timeLimit);
      if (context.isStopped) return StopReason.stopped;
      if (position === finalPosition) return StopReason.maxEvents;

      const { at: commandPosition, now: commandTime } = this.#nextCommand ?? NO_COMMAND;
      // If an event runs before a command that is recorded at this position, the next `verifyPosition` throws.
      const pausePosition = Math.min(this.getNextPause(position), Math.max(commandPosition, position + 1));
      const eventLimit = Math.min(finalPosition, pausePosition) - position;
      const result = this.#advanceClockExclusive(context, Math.min(until, commandTime), eventLimit, horizon);
      if (typeof result !== 'number') {
        this.isExecuting = true;
        return Promise.resolve(result).finally(() => (this.isExecuting = false));
      }
      if (result === StopReason.until && commandTime <= timeLimit) throw this.createDivergenceError();
      if (result === StopReason.empty) this.log.drainTime ??= context.time;
      if (result !== StopReason.maxEvents) return result;
    }
  };

  /** Completes the position at which a run has ended, up to that run's end time. */
  finishRun(): void {
    const { isRunning: running, isDisposed: disposed } = this.sim.context;
    if (running || disposed || this.#endTime === undefined) return;
    const endTime = this.#endTime;
    this.#endTime = undefined;
    this.completePosition(endTime);
  }

  /**
   * Applies the commands recorded at the current position, and at the log's end also restores the clock, both up to
   * `timeLimit`. Every run and seek calls this method last, so equal positions have equal states.
   */
  completePosition(timeLimit = Infinity): void {
    const { endState } = this.log;
    if (!endState) return;
    const { context, eventCount } = this.sim;
    if (this.#nextCommand?.at !== eventCount && endState.position !== eventCount) return;
    runSimulation(context, {}, () => {
      this.verifyPosition();
      this.#applyRecordedCommands(timeLimit);
      if (endState.position === eventCount && endState.now >= context.time && endState.now <= timeLimit)
        this.#advanceClock(endState.now);
      return StopReason.maxEvents;
    });
  }

  /** Executes a new command. If `command` has an effect, truncates the log at the current state. */
  applyCommand(command: Command): number | boolean {
    this.verifyPosition();
    const record = this.#executor.createRecord(command);
    if (!record) return false;
    return this.#executeCommand(record, () => {
      this.log.truncateAfter(record.at, record.now, this.appliedCommandCount);
      this.log.commands.push(record);
    });
  }

  /** Runs to `position`. Errors from the model's handlers are suppressed, because the first run has thrown them. */
  async runToPosition(position: number, options: Pick<AsyncRunOptions, 'signal' | 'onProgress'>): Promise<void> {
    while (this.sim.eventCount < position) {
      const runOptions = { ...options, ...this.getLimits(position) };
      this.checkReplayedRun(await runAsync(this.sim.context, runOptions, this.advanceIgnoringErrors));
    }
    this.#endTime = undefined;
    this.completePosition();
  }

  /** Returns the position, or throws `REPLAY_DIVERGED` on a mismatch with the log. Must precede any change. */
  verifyPosition(): number {
    const position = this.sim.eventCount;
    if (this.sim.context.epoch !== this.#epoch || position > (this.#nextCommand?.at ?? Infinity))
      throw this.createDivergenceError();
    if (position === this.#verifiedPosition) return position;
    this.#verifiedPosition = position;
    if (!this.log.matchCheckpoint(this.sim, position)) throw this.createDivergenceError();
    return position;
  }

  /** Marks the simulation as diverged from the log, and returns the error to throw. */
  createDivergenceError(cause?: unknown): TicklessError {
    const position = this.sim.eventCount;
    this.#hasDiverged = true;
    if (this.isCurrent) this.log.truncateAfter(position - 1, this.sim.now, this.appliedCommandCount);
    const message = `this model does not replay the same: it diverged at or before event ${position}. ${DETERMINISM_HINT}`;
    return new TicklessError('REPLAY_DIVERGED', message, cause === undefined ? {} : { cause });
  }

  /** Returns the first position after `position` at which a run must call `verifyPosition`. */
  protected getNextPause(position: number): number {
    return this.log.getNextCheckpoint(position);
  }

  /** Without `until`, a run to `position` would end when only idle shift changes are pending. */
  protected getLimits(position: number): RunOptions {
    return { until: Number.MAX_VALUE, maxEvents: position - this.sim.eventCount };
  }

  /** Throws `REPLAY_DIVERGED` if a run with the limits of `getLimits` had too few events, or does not match the log. */
  protected checkReplayedRun({ reason }: RunResult): void {
    if (reason === 'until') throw this.createDivergenceError();
    this.verifyPosition();
  }

  protected readonly advanceIgnoringErrors: AdvanceFunction = (...limits) => {
    const startPosition = this.sim.eventCount;
    try {
      const result = this.advanceRun(...limits);
      return typeof result === 'number' ? result : result.then(undefined, () => {});
    } catch (error) {
      if (this.#hasDiverged || this.sim.eventCount === startPosition) throw error;
      return StopReason.maxEvents;
    }
  };

  get #nextCommand(): RecordedCommand | undefined {
    // Only a log that has an end state can contain commands that have not been applied.
    return this.log.endState && this.log.commands[this.appliedCommandCount];
  }

  #applyRecordedCommands(timeLimit: number): void {
    while (this.#nextCommand?.at === this.sim.eventCount && this.#nextCommand.now <= timeLimit) {
      const [command, previousCount] = [this.#nextCommand, this.appliedCommandCount];
      this.#advanceClock(command.now);
      // The commands of a stopped run are applied by `finishRun`.
      if (this.sim.now < command.now) return;
      try {
        this.#executeCommand(command, () => {});
      } catch (error) {
        throw this.appliedCommandCount === previousCount ? this.createDivergenceError(error) : error;
      }
      if (this.appliedCommandCount === previousCount) throw this.createDivergenceError();
    }
  }

  /** A command counts as applied once it has changed the queue, even if another observer then throws. */
  #executeCommand(command: RecordedCommand, onApplied: () => void): number | boolean {
    const unsubscribe = this.sim.observe(() => {
      unsubscribe();
      onApplied();
      this.appliedCommandCount++;
    });
    this.isExecuting = true;
    try {
      return this.#executor.executeCommand(command);
    } finally {
      this.isExecuting = false;
      unsubscribe();
    }
  }

  /** Advances the clock without running an event. Must be called inside a run. */
  #advanceClock(time: number): void {
    const { sim } = this;
    if (sim.context.isStopped) return;
    if (time === this.log.drainTime && sim.size === 0) advanceToEnd(sim.context, Infinity, 1, Infinity);
    if (time === sim.now) return;
    if (time < sim.now || (sim.peek()?.time ?? Infinity) <= time) throw this.createDivergenceError();
    advanceToEnd(sim.context, time, 1, Infinity);
  }

  readonly #advanceClockExclusive: AdvanceFunction = (context, until, maxEvents, horizon) => {
    this.isExecuting = true;
    try {
      return advanceToEnd(context, until, maxEvents, horizon);
    } finally {
      this.isExecuting = false;
    }
  };
}
