import { INSPECT } from './inspect.ts';
import { countEventsByInterval, listPendingEvents, peekEvent } from './queue-queries.ts';
import { runSimulation, stepSimulation } from './run.ts';
import { runAsync } from './run-async.ts';
import { cancelEvent, rescheduleEvent, scheduleEvent, scheduleWithoutOptions } from './scheduling.ts';
import { SimulationContext } from './simulation-context.ts';
import type {
  AsyncRunOptions,
  EventOptions,
  EventRecord,
  Handler,
  Notice,
  PendingOptions,
  Rescheduling,
  RunOptions,
  RunResult,
  SimulationOptions,
} from './types.ts';
import { checkListener, checkOptions, createArgumentError, isEventId } from './validation.ts';

/**
 * The clock and its event queue. Events run by time, then priority, then scheduling order. Scheduling, cancelling and
 * dispatching are O(1) amortised on typical workloads, and O(log n) in the worst case. An invalid argument throws a
 * `TicklessError`.
 */
export class EventSimulation {
  /** @internal */
  readonly context: SimulationContext;

  constructor(options: SimulationOptions = {}) {
    checkOptions(options, ['seed', 'replication', 'startTime'], 'Simulation');
    const { seed = 0, replication = 0, startTime = 0 } = options;
    if (!Number.isSafeInteger(seed)) throw createArgumentError('seed must be an integer', seed);
    if (!Number.isSafeInteger(replication) || replication < 0) {
      throw createArgumentError('replication must be an integer, 0 or more', replication);
    }
    if (!Number.isFinite(startTime)) throw createArgumentError('startTime must be a finite number', startTime);
    this.context = new SimulationContext({ seed, replication, startTime });
  }

  /** The simulated time. */
  get now(): number {
    this.context.checkNotDisposed();
    return this.context.wasm._now(this.context.pointer);
  }

  /** The number of pending events. */
  get size(): number {
    this.context.checkNotDisposed();
    return this.context.wasm._get_queue_size(this.context.queuePointer);
  }

  /** The number of events dispatched since construction or the last reset. */
  get eventCount(): number {
    this.context.checkNotDisposed();
    return this.context.wasm._event_count(this.context.pointer);
  }

  /** The id of the event that is running; undefined between events. */
  get currentId(): number | undefined {
    this.context.checkNotDisposed();
    return (this.context.isDispatching && this.context.wasm._get_current_event_id(this.context.pointer)) || undefined;
  }

  /** A hash of the time, priority and scheduling order of every dispatched event; equal for identical runs. */
  get fingerprint(): string {
    this.context.checkNotDisposed();
    return BigInt.asUintN(64, this.context.kernel.fingerprint()).toString(16).padStart(16, '0');
  }

  /** Runs `handler` after `delay`, which is 0 or more. Returns the event's id, which is never reused. */
  schedule<Data = undefined>(delay: number, handler: Handler<Data>, options?: EventOptions<Data>): number {
    if (options === undefined) return scheduleWithoutOptions(this.context, delay, handler);
    return scheduleEvent(this.context, 'schedule', delay, handler, options);
  }

  /** Runs `handler` at `time`, which is now or later. Returns the event's id. */
  scheduleAt<Data = undefined>(time: number, handler: Handler<Data>, options?: EventOptions<Data>): number {
    return scheduleEvent(this.context, 'scheduleAt', time, handler, options);
  }

  /**
   * Runs `handler` at now + k × `period` for k = 1, 2, …, with no drift. Returns one id for the whole series, whose
   * next occurrence is already pending when the handler runs.
   */
  every<Data = undefined>(period: number, handler: Handler<Data>, options?: EventOptions<Data>): number {
    return scheduleEvent(this.context, 'every', period, handler, options);
  }

  /** Removes the event or series `id`. Returns false if it was not pending. */
  cancel(id: number | undefined): boolean {
    return cancelEvent(this.context, id);
  }

  /** Changes the time or priority of the event `id`, and orders it last among ties. Returns false if not pending. */
  reschedule(id: number, change: Rescheduling): boolean {
    return rescheduleEvent(this.context, id, change);
  }

  /** Returns the next event, or undefined if none is pending. */
  peek(): EventRecord | undefined {
    return peekEvent(this.context);
  }

  /** Returns the event `id`, or undefined if it is not pending. */
  get(id: number): EventRecord | undefined {
    const { context } = this;
    context.checkNotDisposed();
    return isEventId(id, context) && context.wasm._find_queue_event(context.queuePointer, id)
      ? context.readEventRecord()
      : undefined;
  }

  /** Returns pending events in dispatch order. Only the buckets that contain the requested range are sorted. */
  pending(options: PendingOptions = {}): EventRecord[] {
    return listPendingEvents(this.context, options);
  }

  /** Returns the number of pending events in each interval [edges[i], edges[i + 1]). `edges` must be ascending. */
  density(edges: readonly number[]): number[] {
    return countEventsByInterval(this.context, edges);
  }

  /** Dispatches one event. Returns false if no pending event would continue a run. */
  step(): boolean {
    return stepSimulation(this.context);
  }

  /** Dispatches events until the queue is empty or a limit in `options` is reached. Handler errors propagate. */
  run(options: RunOptions = {}): RunResult {
    return runSimulation(this.context, options);
  }

  /** Equivalent to `run`, but yields to the event loop periodically and awaits promises from handlers. */
  runAsync(options: AsyncRunOptions = {}): Promise<RunResult> {
    return runAsync(this.context, options);
  }

  /** Ends the run after the current handler. Has no effect outside a run. */
  stop(): void {
    this.context.checkNotDisposed();
    this.context.stop();
  }

  /**
   * Empties the queue, rewinds the clock and the random streams, discards processes and stops a run in progress.
   * Observers remain subscribed. Resources, stores, containers and statistics must be created again.
   */
  reset(): void {
    this.context.checkNotDisposed();
    this.context.reset();
    this.context.resetObservers.enqueueMessage();
    this.context.resetObservers.flushMessages();
  }

  /**
   * Sets the end of the warm-up: statistics restart at `time`, after every event at that time, once the clock passes
   * `time`. The reset is not an event, so the fingerprint is unchanged. Replaces an earlier warm-up time.
   */
  resetStatsAt(time: number): void {
    this.context.checkNotDisposed();
    if (typeof time !== 'number' || !this.context.kernel.setWarmupTime(time)) {
      throw createArgumentError('time must be a finite number, and not in the past', time, this.context);
    }
  }

  /** Calls `listener` for every change to the queue. Returns the function that unsubscribes. */
  observe(listener: (notice: Notice) => void): () => void {
    return this.context.subscribe(this.context.observers, listener);
  }

  /**
   * Calls `listener` during a run, at least once between consecutive events and before the clock advances, which is
   * when a model's state can be sampled. The overhead equals that of an observer. Returns the unsubscribe function.
   */
  betweenEvents(listener: () => void): () => void {
    return this.context.subscribe(this.context.betweenEventsObservers, listener);
  }

  /** Calls `listener` after each `reset`. Returns the function that unsubscribes. */
  onReset(listener: () => void): () => void {
    this.context.checkNotDisposed();
    checkListener(listener, this.context);
    return this.context.resetObservers.addListener(listener);
  }

  /** Frees the simulation's memory immediately instead of on garbage collection. Any later use throws `DISPOSED`. */
  dispose(): void {
    this.context.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  [INSPECT](): object {
    return this.context.isDisposed
      ? { disposed: true }
      : { now: this.now, size: this.size, eventCount: this.eventCount };
  }
}
