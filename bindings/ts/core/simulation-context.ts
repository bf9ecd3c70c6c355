import type { Kernel, Queue } from '../../wasm/generated/engine.js';
import { ChangeType, EventKind, isUserEvent, PHASE_NAMES, SLOT_MASK } from './engine-enums.ts';
import { type ErrorCode, TicklessError } from './errors.ts';
import { Observers } from './observers.ts';
import type { SlotTable } from './slot-table.ts';
import type { EventRecord, Handler, Notice, SimulationOptions } from './types.ts';
import { checkListener } from './validation.ts';
import { acquireInstance, freeObject, ResultField, readResultField, registerFinalizer } from './wasm-instance.ts';

/** The state that a feature stores for one simulation, until the next reset. */
export interface SimulationPlugin {
  /** Returns the label of an engine event if this plugin owns it. `targetIndex` may already have been freed. */
  getLabel?(kind: number, targetIndex: number): string | undefined;
  /** Returns the number of waiting processes. */
  countWaiting?(): number;
  /** Called before a run or a step returns. May call user code, and may throw. */
  onRunEnd?(): void;
  /** Called after the simulation is reset or disposed. */
  onReset?(): void;
}

const CHANGE_NAMES = {
  [ChangeType.schedule]: 'schedule',
  [ChangeType.cancel]: 'cancel',
  [ChangeType.reschedule]: 'reschedule',
} as Record<number, Notice['type']>;

// Errors are constructed outside the per-event checks, because V8 inlines a limited amount of code into a handler.
const createDisposedError = (context: SimulationContext) =>
  context.createError('DISPOSED', 'the simulation has been disposed');

/** A simulation's kernel, and the JavaScript values that belong to its events. Features extend it with plugins. */
export class SimulationContext {
  readonly settings: Required<SimulationOptions>;
  readonly wasm = acquireInstance();
  readonly kernel: Kernel;
  /** The kernel's address, for the plain exports. Valid unless `isDisposed`. */
  declare readonly pointer: number;
  readonly queuePointer: number;

  handlers: SlotTable<Handler<unknown>> = [];
  /** `data` and `labels` are stored only for `EventKind.detailed` and `EventKind.series`. */
  data: SlotTable<unknown> = [];
  labels: SlotTable<string> = [];
  /** The handler for each kind of engine event that requires JavaScript, indexed by kind. */
  eventHandlers: ((subject: number, kind: number) => void)[] = [];
  /** Performs the actions of the process events that `_dispatch_next` executes. */
  processHost: { runActions(action: number): void } | undefined = undefined;
  readonly plugins = new Map<unknown, SimulationPlugin>();

  readonly observers = new Observers<Notice>();
  readonly resetObservers = new Observers<void>();
  readonly betweenEventsObservers = new Observers<void>();
  isObserved = false;

  /** Incremented by each reset and by disposal. Compare the epoch again after calling any user code. */
  epoch = 0;
  isDisposed = false;
  isRunning = false;
  isStopped = false;
  /** Whether an event is being executed. */
  isDispatching = false;
  /** Never read: the store prevents the compiler from eliminating a prefetch. */
  prefetchedCount = 0;
  readonly #objectKey: number;
  #queue: Queue | undefined;
  #eventCountBeforeReset = 0;
  #finalTime = 0;

  constructor(settings: Required<SimulationOptions>) {
    const { seed, replication, startTime } = settings;
    this.settings = settings;
    this.kernel = new this.wasm.Kernel(seed, replication, startTime);
    this.#objectKey = registerFinalizer(this.wasm, this, this.kernel);
    this.pointer = this.kernel.address();
    this.queuePointer = this.wasm._get_queue_address(this.pointer);
  }

  /** The kernel's queue. Its embind handle is created on first use, because most simulations never access the queue. */
  get queue(): Queue {
    this.#queue ??= this.kernel.queue();
    return this.#queue;
  }

  /** The simulated time. Valid after disposal. */
  get time(): number {
    return this.isDisposed ? this.#finalTime : this.wasm._now(this.pointer);
  }

  /** The number of events dispatched since construction, across resets. Valid after disposal. */
  get totalEventCount(): number {
    return this.#eventCountBeforeReset + (this.isDisposed ? 0 : this.wasm._event_count(this.pointer));
  }

  /** Returns this simulation's instance of `pluginClass`, which is created on first use. */
  getPlugin<Plugin extends object>(pluginClass: new (context: SimulationContext) => Plugin): Plugin {
    this.checkNotDisposed();
    if (!this.plugins.has(pluginClass)) this.plugins.set(pluginClass, new pluginClass(this));
    return this.plugins.get(pluginClass) as Plugin;
  }

  createError(code: ErrorCode, message: string): TicklessError {
    return new TicklessError(code, message, { time: this.time });
  }

  checkNotDisposed(): void {
    if (this.isDisposed === true) throw createDisposedError(this);
  }

  /** Throws `STALE_OBJECT` if `epoch` precedes the last reset. `description` names the object in the message. */
  checkEpoch(epoch: number, description: string): void {
    if (epoch === this.epoch) return;
    this.checkNotDisposed();
    throw this.createError(
      'STALE_OBJECT',
      `${description} was created before the simulation was reset; create it again`,
    );
  }

  /** Returns the event that the engine last wrote to the result buffer. */
  readEventRecord(): EventRecord {
    const id = readResultField(this.wasm, ResultField.id);
    const kind = readResultField(this.wasm, ResultField.kind);
    const isDetailed = kind === EventKind.detailed || kind === EventKind.series;
    const record: EventRecord = {
      id,
      time: readResultField(this.wasm, ResultField.time),
      priority: readResultField(this.wasm, ResultField.priority),
      label: isDetailed ? this.labels[id & SLOT_MASK] : undefined,
      data: isDetailed ? this.data[id & SLOT_MASK] : undefined,
    };
    if (isUserEvent(kind)) return record;
    const [phase, targetIndex] = [
      PHASE_NAMES[readResultField(this.wasm, ResultField.phase)],
      readResultField(this.wasm, ResultField.target),
    ];
    for (const plugin of this.plugins.values()) record.label ??= plugin.getLabel?.(kind, targetIndex);
    return phase ? Object.defineProperty(record, 'phase', { value: phase }) : record;
  }

  /** Queues a notice for each entry of the kernel's journal. Calls no user code. */
  readJournal(): void {
    for (let index = 0; ; index++) {
      const changeType = this.wasm._read_journal(this.pointer, index);
      if (changeType < 0) return;
      this.observers.enqueueMessage({ type: CHANGE_NAMES[changeType], event: this.readEventRecord() });
    }
  }

  /** Notifies observers of the changes to the queue. An observer may modify the simulation, and may throw. */
  notifyObservers(): void {
    if (this.isObserved === false) return;
    this.readJournal();
    this.observers.flushMessages();
  }

  /** Adds `listener`, which enables single-event dispatch. Returns the unsubscribe function. */
  subscribe<Message>(observers: Observers<Message>, listener: (message: Message) => void): () => void {
    this.checkNotDisposed();
    checkListener(listener, this);
    const unsubscribe = observers.addListener(listener);
    this.updateObservedFlag();
    return () => {
      unsubscribe();
      this.updateObservedFlag();
    };
  }

  /** Enables the journal only while there is a listener. */
  updateObservedFlag(): void {
    if (this.isDisposed) return;
    if (!this.observers.hasListeners) this.wasm._read_journal(this.pointer, -1);
    this.isObserved = this.observers.hasListeners || this.betweenEventsObservers.hasListeners;
    this.kernel.observe(this.isObserved);
  }

  stop(): void {
    this.isStopped = true;
    if (!this.isDisposed) this.kernel.stop();
  }

  reset(): void {
    this.#eventCountBeforeReset = this.totalEventCount;
    this.epoch++;
    this.isStopped = true;
    this.kernel.reset();
    this.releaseTables();
    this.eventHandlers = [];
    this.processHost = undefined;
    for (const plugin of this.plugins.values()) plugin.onReset?.();
    this.plugins.clear();
  }

  /** Releases the slot tables. No event may be pending. */
  releaseTables(): void {
    this.handlers = [];
    this.data = [];
    this.labels = [];
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.#finalTime = this.time;
    this.reset();
    this.isDisposed = true;
    this.isObserved = false;
    this.observers.clear();
    this.resetObservers.clear();
    this.betweenEventsObservers.clear();
    // A run in progress still calls the kernel, and frees the kernel in `endRun`.
    if (!this.isRunning) this.freeKernel();
  }

  freeKernel(): void {
    freeObject(this.wasm, this.#objectKey);
  }
}
