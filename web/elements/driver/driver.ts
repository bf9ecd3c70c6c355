import type { AsyncRunOptions, Command, EventRecord, Replay, SeekOptions, Simulation } from 'tickless';
import { formatCount, formatEvent, getErrorMessage } from '../format.ts';
import { applyCommand, checkCommand } from './commands.ts';
import { Lanes } from './lanes.ts';
import type { Connection, Notice, Query, SessionCommand, Snapshot, Status } from './protocol.ts';
import { Recorder, toEventRow } from './recorder.ts';
import type { StatisticsOptions } from './statistics-view.ts';
import { ViewSource } from './view-source.ts';

/** The displayed model. Only a `Replay` supports seeking and undo, and sets the model up again on reset. */
export type SimulationOrReplay = Simulation | Replay;

export interface DriverOptions extends StatisticsOptions {
  /** Simulated time per second; `Infinity` is unpaced. The default is 1. */
  speed?: number;
  /** The unit displayed after times, such as 'min'. */
  timeUnit?: string;
  /** The time at which Play pauses. Playing again continues from there. */
  until?: number;
  /** Receives each error that ends a run or a seek. The controls also display its message. */
  onError?: (error: unknown) => void;
}

/** A run or seek in progress. A driver has at most one task. */
interface Task {
  kind: 'play' | 'run' | 'step' | 'seek';
  /** The id of the event after which the run pauses. */
  targetId?: number;
  controller: AbortController;
  completion?: Promise<void>;
  progress?: number;
}

const RATE_WINDOW_MS = 500;
const MAX_UNDO_DEPTH = 100;

/** Executes session commands on a simulation, and describes it in plain data. Uses no DOM. */
export class Driver implements Connection {
  readonly #source: SimulationOrReplay;
  readonly #replay: Replay | undefined;
  readonly #options: DriverOptions;
  /** A seek creates another simulation, and may discard it, so each simulation has its own recorder. */
  readonly #recorders = new WeakMap<Simulation, Recorder>();
  readonly #viewSource: ViewSource;
  readonly #undoStack: { label: string; restoreSavepoint: (options: SeekOptions) => Promise<void> }[] = [];
  readonly #unsubscribe: (() => void) | undefined;
  #task: Task | undefined;
  #commandQueue: Promise<unknown> = Promise.resolve();
  #interruptCount = 0;
  #changeCount = 0;
  #editCount = 0;
  #speed: number;
  #breakLabel = '';
  #notice: Notice | undefined;
  #eventRate = { sampleTime: 0, eventCount: 0, perSecond: 0 };

  constructor(source: SimulationOrReplay, options: DriverOptions = {}) {
    this.#source = source;
    this.#replay = 'seek' in source ? source : undefined;
    this.#options = options;
    this.#viewSource = new ViewSource(options);
    this.#speed = options.speed ?? 1;
    checkCommand({ type: 'speed', speed: this.#speed }, this.#sim, this.#replay);
    this.getRecorder(this.#sim);
    this.#unsubscribe = this.#replay?.onCreate((sim) => this.getRecorder(sim));
  }

  /** Commands execute in order. `pause`, `reset` and `seek` also abort the current task and drop the queued seeks. */
  async send(command: SessionCommand): Promise<void> {
    if (command.type === 'seek') checkCommand(command, this.#sim, this.#replay);
    if (command.type === 'pause' || command.type === 'reset' || command.type === 'seek') {
      this.#interruptCount++;
      this.#task?.controller.abort();
    }
    const interruptCount = this.#interruptCount;
    const completion = this.#commandQueue.then(async () => {
      if ((command.type === 'seek' || command.type === 'stepBack') && interruptCount !== this.#interruptCount) return;
      checkCommand(command, this.#sim, this.#replay);
      await this.#executeCommand(command);
      this.#changeCount++;
    });
    this.#commandQueue = completion.catch(() => {});
    return completion;
  }

  /** Applies `commands` as one undo step. Throws at the first invalid command; earlier commands stay applied. */
  edit(commands: Command[]): void {
    const replay = this.#replay;
    const discardedCount = replay ? replay.length - replay.position : 0;
    let commitEdit: (() => void) | undefined = this.#beginEdit(this.#describeEdit(commands));
    for (const command of commands) {
      if (!(replay ? replay.apply(command) : applyCommand(this.#sim, command))) continue;
      commitEdit?.();
      commitEdit = undefined;
    }
    if (commitEdit || discardedCount === 0) return;
    this.#showInfo(`This edit discarded the later run (events: ${formatCount(discardedCount)}). Undo restores it.`);
  }

  async snapshot(queries: Query[], knownRevision?: string): Promise<Snapshot | undefined> {
    const status = this.#getStatus();
    if (status.revision === knownRevision) return undefined;
    return { status, results: this.#viewSource.getResults(queries, this.getRecorder(this.#sim), status, !this.#task) };
  }

  close(): void {
    this.send({ type: 'pause' });
    this.#unsubscribe?.();
    this.#recorders.get(this.#sim)?.stopRecording();
  }

  /** Returns the recorder of `sim`, which the first call creates. */
  getRecorder(sim: Simulation): Recorder {
    const recorder = this.#recorders.get(sim) ?? new Recorder(sim, this.#checkBreakpoints);
    this.#recorders.set(sim, recorder);
    return recorder;
  }

  get #sim(): Simulation {
    return this.#replay?.sim ?? (this.#source as Simulation);
  }

  async #executeCommand(command: SessionCommand): Promise<void> {
    switch (command.type) {
      case 'schedule':
      case 'cancel':
      case 'reschedule':
        return this.edit([command]);
      case 'breakOn':
        this.#breakLabel = command.label;
        return;
      case 'speed':
        this.#speed = command.speed;
        return this.#task?.kind === 'play' ? this.#executeCommand({ type: 'play' }) : undefined;
    }
    this.#task?.controller.abort();
    await this.#task?.completion;
    if (command.type === 'pause') return;
    this.#notice = undefined;
    const sim = this.#sim;
    switch (command.type) {
      case 'play': {
        const { until = -Infinity } = this.#options;
        return void this.#startRun('play', { speed: this.#speed, until: sim.now < until ? until : undefined });
      }
      case 'step':
        return this.#startRun('step', { maxEvents: 1 });
      case 'nextInstant':
        return void this.#startTask('run', async (signal) => {
          // A run of no events applies the commands that are recorded at the current position.
          this.#replay?.run({ maxEvents: 0 });
          await this.#runEvents('run', { until: sim.peek()?.time, signal });
          if (this.#replay?.sim === sim) this.#replay.run({ maxEvents: 0 });
        });
      case 'runUntil':
        return void this.#startRun('run', { until: command.time });
      case 'runTo':
        return void this.#startRun('run', {}, command.id);
      case 'stepBack':
        return this.#startSeek((options) => this.#replay?.stepBack(options));
      case 'seek':
        return this.#startSeek((options) => this.#replay?.seek(command.position, options));
      case 'undo':
        return this.#startSeek(async (options) => {
          await this.#undoStack.at(-1)?.restoreSavepoint(options);
          if (this.#undoStack.pop()) this.#editCount++;
        });
      case 'reset': {
        // Repeated resets, as from a key that is held down, must not evict the undo step that stores the run.
        const isEmpty = this.#replay?.length === 0 && this.#replay.getRecording().commands.length === 0;
        const commitEdit = isEmpty ? undefined : this.#beginEdit('reset');
        this.#source.reset();
        this.#viewSource.lanes = new Lanes();
        commitEdit?.();
      }
    }
  }

  #describeEdit(commands: Command[]): string {
    if (commands.length !== 1) return `${formatCount(commands.length)} edits`;
    const [command] = commands;
    const targetEvent = command.type !== 'schedule' && this.#sim.get(command.id);
    return `${command.type} ${targetEvent ? formatEvent(toEventRow(targetEvent)) : 'an event'}`;
  }

  /** Saves the state before an edit. Returns the function to call once the edit has had an effect. */
  #beginEdit(label: string): () => void {
    const restoreSavepoint = this.#replay?.createSavepoint();
    return () => {
      if (restoreSavepoint && this.#undoStack.push({ label, restoreSavepoint }) > MAX_UNDO_DEPTH)
        this.#undoStack.shift();
      this.#editCount++;
      this.#notice = undefined;
    };
  }

  #startRun(kind: Task['kind'], options: AsyncRunOptions, targetId?: number): Promise<void> {
    return this.#startTask(kind, (signal) => this.#runEvents(kind, { ...options, signal }), targetId);
  }

  async #runEvents(kind: Task['kind'], options: AsyncRunOptions): Promise<void> {
    this.#eventRate = { sampleTime: performance.now(), eventCount: this.#sim.eventCount, perSecond: 0 };
    const { reason, events, now } = await this.#source.runAsync(options);
    if (reason === 'empty' && (kind === 'play' || events === 0)) this.#showInfo('Nothing is left to run.');
    if (reason === 'until' && kind === 'play')
      this.#showInfo(`The run has reached its end, at ${now}. Play continues from here.`);
  }

  #startSeek(runSeek: (options: SeekOptions) => unknown): Promise<void> {
    const onProgress: SeekOptions['onProgress'] = ({ done, total }) => {
      if (this.#task && done < total) this.#task.progress = done / total;
    };
    return this.#startTask('seek', async (signal) => void (await runSeek({ signal, onProgress })));
  }

  #startTask(kind: Task['kind'], runTask: (signal: AbortSignal) => Promise<void>, targetId?: number): Promise<void> {
    const task: Task = { kind, targetId, controller: new AbortController() };
    const { signal } = task.controller;
    this.#task = task;
    task.completion = runTask(signal)
      .catch((error) => {
        if (signal.aborted && error === signal.reason) return;
        this.#notice = { kind: 'error', text: getErrorMessage(error) };
        this.#options.onError?.(error);
      })
      .finally(() => {
        this.#task = undefined;
        this.#changeCount++;
      });
    return task.completion;
  }

  /** Stops the run at its target event or at a breakpoint. Called when an event is dispatched or cancelled. */
  readonly #checkBreakpoints = (event: EventRecord, isDispatched: boolean): void => {
    const task = this.#task;
    if (task?.kind !== 'play' && task?.kind !== 'run') return;
    if (event.id === task.targetId) {
      if (!isDispatched) this.#showInfo('Paused: that event was cancelled before it could run.');
    } else if (isDispatched && this.#breakLabel && event.label?.includes(this.#breakLabel)) {
      this.#showInfo(`Paused after “${event.label}”.`);
    } else return;
    this.#sim.stop();
  };

  #showInfo(text: string): void {
    this.#notice = { kind: 'info', text };
  }

  #getStatus(): Status {
    const { now, size, eventCount, fingerprint } = this.#sim;
    const recorder = this.getRecorder(this.#sim);
    const task = this.#task;
    const sampleTime = performance.now();
    const elapsedMs = sampleTime - this.#eventRate.sampleTime;
    if (elapsedMs >= RATE_WINDOW_MS)
      this.#eventRate = {
        sampleTime,
        eventCount,
        perSecond: (1000 * (eventCount - this.#eventRate.eventCount)) / elapsedMs,
      };
    return {
      revision: [this.#changeCount, recorder.revision, now, size, task?.progress].join(),
      now,
      pending: size,
      events: eventCount,
      historySize: recorder.history.length,
      fingerprint,
      playing: task?.kind === 'play' || task?.kind === 'run',
      speed: this.#speed,
      eventsPerSecond: this.#eventRate.perSecond,
      breakOn: this.#breakLabel,
      timeUnit: this.#options.timeUnit ?? '',
      length: this.#replay?.length,
      seeking: task?.progress,
      editCount: this.#editCount,
      undoLabel: this.#undoStack.at(-1)?.label,
      notice: this.#notice,
    };
  }
}
