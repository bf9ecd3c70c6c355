import { Observers } from '../core/observers.ts';
import { runSimulation, stepSimulation } from '../core/run.ts';
import { runAsync } from '../core/run-async.ts';
import type { AsyncRunOptions, RunOptions, RunResult, SimulationOptions } from '../core/types.ts';
import { checkFunction, checkOptions, checkSignal, createArgumentError } from '../core/validation.ts';
import { Simulation } from '../simulation.ts';
import type { Command, RecordedCommand } from './commands.ts';
import { checkModelFunction } from './model-function.ts';
import { RECORDING_VERSION, type Recording, readRecording } from './recording.ts';
import { type ReplayEndState, ReplayLog } from './replay-log.ts';
import { ReplayRunner } from './replay-runner.ts';
import { replayToPosition, type SeekOptions, type SeekStrategy } from './seek.ts';
import { computeHash } from './state-hash.ts';

export interface ReplayOptions extends SimulationOptions {
  /** A result of `toJSON` or `getRecording`, which excludes the other settings. The replay starts at position 0. */
  recording?: Recording;
  /** The handler of the events that commands schedule. The default does nothing. */
  handler?: (data: unknown, sim: Simulation) => unknown;
}

/**
 * A run that can seek backwards without snapshots: a seek sets the model up again, reruns it with the same commands,
 * and verifies the result. Memory grows with the number of commands, and not with the number of events.
 */
export class Replay {
  readonly #model: (sim: Simulation) => unknown;
  readonly #settings: SimulationOptions;
  readonly #handler: NonNullable<ReplayOptions['handler']>;
  readonly #createListeners = new Observers<Simulation>();
  readonly #strategy: SeekStrategy | undefined;
  #runner: ReplayRunner;
  #isSeeking = false;

  /** `model` sets up an empty simulation, and is called now, and again for each seek. */
  constructor(model: (sim: Simulation) => unknown, options?: ReplayOptions);
  /** @internal */
  constructor(model: (sim: Simulation) => unknown, options: ReplayOptions, strategy: SeekStrategy);
  constructor(model: (sim: Simulation) => unknown, options: ReplayOptions = {}, strategy?: SeekStrategy) {
    checkModelFunction(model);
    checkOptions(options, ['seed', 'replication', 'startTime', 'recording', 'handler'], 'Replay');
    const { recording, handler = () => {}, ...settings } = options;
    checkFunction(handler, 'handler');
    this.#model = model;
    this.#strategy = strategy;
    this.#handler = handler;
    this.#settings = settings;
    let log = new ReplayLog();
    if (recording !== undefined) {
      const conflict = Object.entries(settings).find(([, value]) => value !== undefined);
      if (conflict) throw createArgumentError('recording excludes seed, replication and startTime', conflict[0]);
      const { seed, replication, startTime, position, now, fingerprint, ...history } = readRecording(recording);
      this.#settings = { seed, replication, startTime };
      log = new ReplayLog(history.commands, { position, now, fingerprint }, history.drainTime);
    }
    this.#runner = this.#createRunner(log, true);
    this.#runner.isCurrent = true;
    this.#runner.completePosition();
  }

  /** The current simulation, to read and observe. `seek` and `reset` dispose of it and replace it. */
  get sim(): Simulation {
    return this.#runner.sim;
  }

  /** The number of events that have run. */
  get position(): number {
    return this.sim.eventCount;
  }

  /** The largest position that `seek` accepts. */
  get length(): number {
    return Math.max(this.position, this.#runner.log.endState?.position ?? 0);
  }

  /** Runs one event, and applies the commands recorded up to the next. Returns false if no event is pending. */
  step(): boolean {
    const runner = this.#getRunner();
    try {
      return stepSimulation(runner.sim.context, runner.advanceRun);
    } finally {
      runner.finishRun();
    }
  }

  /** Runs events as `Simulation.run` does, and applies the commands recorded up to the next event or `until`. */
  run(options: RunOptions = {}): RunResult {
    const runner = this.#getRunner();
    let result: RunResult;
    try {
      result = runSimulation(runner.sim.context, options, runner.advanceRun);
    } finally {
      runner.finishRun();
    }
    return { ...result, now: runner.sim.context.time };
  }

  /** Runs events as `Simulation.runAsync` does, with the recorded commands. `apply` may be called meanwhile. */
  async runAsync(options: AsyncRunOptions = {}): Promise<RunResult> {
    const runner = this.#getRunner();
    const result = await runAsync(runner.sim.context, options, runner.advanceRun).finally(() => runner.finishRun());
    return { ...result, now: runner.sim.context.time };
  }

  /**
   * Executes and records `command` in amortised O(1). Returns the new event's id, or whether the target was pending.
   * A command that has an effect discards the rest of the recorded run; see `createSavepoint`.
   */
  apply(command: Command): number | boolean {
    if (!this.#getRunner().isExecuting) return this.#runner.applyCommand(command);
    throw this.sim.context.createError('REPLAY_BUSY', 'apply cannot be called during an event');
  }

  /**
   * Moves to the state after `position` events and the commands that follow them. Costs two runs to `position`, and one
   * to a new end. Rejects with `REPLAY_DIVERGED` if the model diverges; any rejection leaves the replay unchanged.
   */
  async seek(position: number, options: SeekOptions = {}): Promise<void> {
    const { sim, log } = this.#getRunner();
    if (!Number.isInteger(position) || position < 0 || position > this.length) {
      throw createArgumentError(`position must be an integer from 0 to ${this.length}`, position, sim.context);
    }
    await this.#seekInLog(log, position, options);
  }

  /** Seeks one event back. Returns false at position 0. */
  async stepBack(options: SeekOptions = {}): Promise<boolean> {
    if (this.position === 0) return false;
    await this.seek(this.position - 1, options);
    return true;
  }

  /**
   * Saves the commands, the length and the position in O(1). Returns a function that restores them, and so undoes
   * every later `apply` and `reset`. That function has the cost and the failures of `seek`.
   */
  createSavepoint(): (options?: SeekOptions) => Promise<void> {
    const { commands, drainTime } = this.#getRunner().log;
    const [commandCount, end, position] = [commands.length, this.#getEndState(), this.position];
    const createLog = () => new ReplayLog(commands.slice(0, commandCount), { ...end, isVerified: false }, drainTime);
    return (options = {}) => this.#seekInLog(createLog(), position, options);
  }

  /**
   * Calls `listener`, before the model, with each later simulation that may become `sim`, so that it can attach
   * observers. Returns a function that unsubscribes.
   */
  onCreate(listener: (sim: Simulation) => void): () => void {
    checkFunction(listener, 'listener', this.sim.context);
    return this.#createListeners.addListener(listener);
  }

  /** Sets the model up again with no commands. Ends a run in progress. */
  reset(): void {
    this.#getRunner();
    this.#replaceRunner(this.#createRunner(new ReplayLog(), true));
  }

  /** Returns the run up to `position`, for the option `recording`. */
  toJSON(): Recording {
    const { eventCount: position, now, fingerprint } = this.sim;
    const commands = this.#runner.log.commands.slice(0, this.#runner.appliedCommandCount);
    return this.#createRecording(commands, { position, now, fingerprint });
  }

  /** Returns the entire run up to `length`, including the commands after `position`, for the option `recording`. */
  getRecording(): Recording {
    return this.#createRecording(this.#runner.log.commands, this.#getEndState());
  }

  /** Frees the simulation, and ends a run or a seek. Any later call throws `DISPOSED`. */
  dispose(): void {
    this.sim.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** Throws if the replay is disposed of or seeking. */
  #getRunner(): ReplayRunner {
    const { context } = this.sim;
    context.checkNotDisposed();
    if (this.#isSeeking) throw context.createError('REPLAY_BUSY', 'a seek is in progress; await or abort that seek');
    return this.#runner;
  }

  #getEndState(): ReplayEndState {
    const { eventCount: position, now, fingerprint } = this.sim;
    return this.#runner.isAtEnd ? { position, now, fingerprint } : (this.#runner.log.endState as ReplayEndState);
  }

  #createRecording(commands: RecordedCommand[], { position, now, fingerprint }: ReplayEndState): Recording {
    const { drainTime = Infinity } = this.#runner.log;
    const header = { version: RECORDING_VERSION, ...this.sim.context.settings, position, now, fingerprint };
    return { ...header, commands: structuredClone(commands), ...(drainTime <= now && { drainTime }) };
  }

  async #seekInLog(log: ReplayLog, position: number, options: SeekOptions): Promise<void> {
    const { context } = this.#getRunner().sim;
    checkOptions(options, ['signal', 'onProgress'], 'seek', context);
    const { signal, onProgress = () => {} } = options;
    checkFunction(onProgress, 'onProgress', context);
    checkSignal(signal, context);
    if (context.isRunning) throw context.createError('REPLAY_BUSY', 'seek cannot be called while a run is in progress');
    this.#isSeeking = true;
    try {
      if (log === this.#runner.log) this.#updateEndState();
      const reportProgress: SeekOptions['onProgress'] = (progress) => {
        onProgress(progress);
        context.checkNotDisposed();
      };
      const createRunner = (shouldNotify: boolean) => this.#createRunner(log, shouldNotify);
      const seekOptions = { signal, onProgress: reportProgress };
      const seekFromStart = () => replayToPosition(log, position, createRunner, seekOptions);
      const runner = await (this.#strategy?.seekRunner(this.#runner, log, position, seekOptions, seekFromStart) ??
        seekFromStart());
      if (context.isDisposed) runner.sim.dispose();
      context.checkNotDisposed();
      this.#replaceRunner(runner);
    } finally {
      this.#isSeeking = false;
    }
  }

  #createRunner(log: ReplayLog, shouldNotify: boolean): ReplayRunner {
    const strategy = shouldNotify ? this.#strategy : undefined;
    const sim = strategy?.createSimulation(this.#settings) ?? new Simulation(this.#settings);
    const [model, handler] = [this.#model, this.#handler];
    try {
      if (shouldNotify) this.#createListeners.enqueueMessage(sim);
      this.#createListeners.flushMessages();
      if (model(sim) instanceof Promise) {
        throw sim.context.createError('INVALID_ARGUMENT', 'the model of a Replay cannot be an async function');
      }
      return strategy?.createRunner(sim, log) ?? new ReplayRunner(sim, log, (data) => handler(data, sim));
    } catch (error) {
      sim.dispose();
      throw error;
    }
  }

  #replaceRunner(runner: ReplayRunner): void {
    if (runner !== this.#runner) this.sim.dispose();
    this.#runner = runner;
    runner.isCurrent = true;
  }

  /** Records the end state before a seek leaves the last position. */
  #updateEndState(): void {
    const { sim, log } = this.#runner;
    this.#runner.verifyPosition();
    if (!this.#runner.isAtEnd) return;
    const hash = computeHash(sim, Infinity);
    if (log.endState?.hash !== hash) log.endState = { ...this.#getEndState(), hash };
  }
}
