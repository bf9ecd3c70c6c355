import { EventSimulation } from '../core/event-simulation.ts';
import { ALL, type AllResult, createCombinator, RACE, type RaceResult } from './combinators.ts';
import { Container, type ContainerOptions } from './container.ts';
import { createJointRequest, type ResourceAmount } from './joint-request.ts';
import type { JointRequestOptions } from './options.ts';
import type { Process, ProcessGenerator, Yieldable } from './process.ts';
import { ProcessRuntime } from './process-runtime.ts';
import type { Claim } from './resource.ts';
import type { Servers } from './resource-base.ts';
import { Signal, type SignalOptions } from './signal.ts';
import {
  type ProcessBody,
  type ProcessOptions,
  type ProcessOptionsWithArgs,
  startProcess,
  startWithOptions,
} from './start-process.ts';
import { Store, type StoreOptions } from './store.ts';
import { createDeadline, createTimeout } from './timers.ts';
import type { Wait } from './wait.ts';
import { getWarnings, type SimulationWarning } from './warnings.ts';

/** The clock and its event queue, with processes and the objects that they wait for. */
export class ProcessSimulation extends EventSimulation {
  #runtime: ProcessRuntime | undefined;

  /**
   * Starts a generator as a process, in an event at the current time. An uncaught error is annotated with the
   * `ProcessError` fields, and propagates to the joining processes, or else out of `run`.
   */
  process<T>(body: ProcessBody<T>, options?: ProcessOptions): Process<T>;
  process<T, Args extends readonly unknown[]>(
    body: (...args: Args) => ProcessGenerator<T>,
    options: ProcessOptionsWithArgs<Readonly<NoInfer<Args>>>,
  ): Process<T>;
  process(body: unknown, options?: ProcessOptions): Process {
    const runtime = this.#getRuntime();
    const process = options === undefined ? startProcess(runtime, body) : startWithOptions(runtime, body, options);
    runtime.context.notifyObservers();
    return process;
  }

  /** The running process, or undefined in a handler and between events. */
  get currentProcess(): Process | undefined {
    return this.#getRuntime().activeProcess as Process | undefined;
  }

  /** Waits for `delay`, which is 0 or more, through the event queue. The result is `value`. Infinity never expires. */
  timeout<T = void>(delay: number, value?: T): Wait<T> {
    return createTimeout(this.#getRuntime(), delay, value);
  }

  /** Waits until `time`, which is not in the past, through the event queue. The result is `value`. */
  until<T = void>(time: number, value?: T): Wait<T> {
    return createDeadline(this.#getRuntime(), time, value);
  }

  /**
   * Waits for the first of `entries`, and withdraws the others; a process that loses keeps running. Among entries that
   * are ready at the start the first listed wins, and a timeout loses to any other entry at the same time.
   */
  race<const Entries extends readonly Yieldable[]>(entries: Entries): Wait<RaceResult<Entries>> {
    return createCombinator(this.#getRuntime(), RACE, entries);
  }

  /** Waits for all of `entries`. A withdrawal or a failed entry releases the acquired units and items. */
  all<const Entries extends readonly Yieldable[]>(entries: Entries): Wait<AllResult<Entries>> {
    return createCombinator(this.#getRuntime(), ALL, entries);
  }

  /**
   * Waits until all of `resources` are available, and acquires them together. It holds nothing while it waits, and
   * delays only equal requests. The result has a claim for each item, in order, or is undefined on timeout.
   */
  acquireAll(
    resources: readonly ResourceAmount[],
    options?: JointRequestOptions & { patience?: undefined },
  ): Wait<Claim[]>;
  acquireAll(resources: readonly ResourceAmount[], options: JointRequestOptions | undefined): Wait<Claim[] | undefined>;
  acquireAll(resources: readonly ResourceAmount[], options?: JointRequestOptions): Wait<Claim[] | undefined> {
    return createJointRequest(this.#getRuntime(), false, resources, options);
  }

  /**
   * Waits until one of `resources` is available, and acquires the first such item. It evicts a holder only if no item
   * is free. The result is the claim, or undefined on timeout.
   */
  acquireAny(
    resources: readonly ResourceAmount[],
    options?: JointRequestOptions & { patience?: undefined },
  ): Wait<Claim>;
  acquireAny(resources: readonly ResourceAmount[], options: JointRequestOptions | undefined): Wait<Claim | undefined>;
  acquireAny(resources: readonly ResourceAmount[], options?: JointRequestOptions): Wait<Claim | undefined> {
    return createJointRequest(this.#getRuntime(), true, resources, options);
  }

  /** Creates a store of items, which exists until `reset`. */
  store<Item = unknown>(options: StoreOptions<Item> = {}): Store<Item> {
    return new Store(this.#getRuntime(), options);
  }

  /** Creates a container of a quantity, which exists until `reset`. */
  container(options: ContainerOptions = {}): Container {
    return new Container(this.#getRuntime(), options);
  }

  /** Creates a signal that processes can wait for. */
  signal<Value = void>(options: SignalOptions = {}): Signal<Value> {
    return new Signal(this.#getRuntime(), options);
  }

  /** The resources, and the stations of attached networks, in order of creation. */
  get resources(): readonly Servers[] {
    return this.#getRuntime().resources.filter((resource) => resource !== undefined) as Servers[];
  }

  /** The stores, in order of creation. */
  get stores(): readonly Store[] {
    return [...this.#getRuntime().stores] as Store[];
  }

  /** The containers, in order of creation. */
  get containers(): readonly Container[] {
    return [...this.#getRuntime().containers] as Container[];
  }

  /** Returns a warning for a current deadlock, and for each overloaded resource. O(processes + waits + resources). */
  warnings(): SimulationWarning[] {
    return getWarnings(this.#getRuntime());
  }

  /** Returns the names of the resources that processes hold and wait for in a cycle. Same cost as `warnings`. */
  deadlock(): string[] {
    return this.warnings().flatMap((warning) => (warning.code === 'DEADLOCK' ? warning.resources : []));
  }

  /** The runtime is cached, because a plugin lookup would cost as much as the rest of a timeout. */
  #getRuntime(): ProcessRuntime {
    if (this.#runtime === undefined || this.#runtime.isStale) this.#runtime = this.context.getPlugin(ProcessRuntime);
    return this.#runtime;
  }
}
