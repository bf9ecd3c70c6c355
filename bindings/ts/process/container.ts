import { checkOptions, createArgumentError, createCapacityError } from '../core/validation.ts';
import { type LevelSummary, toLevelSummary } from '../statistics/summary.ts';
import { checkName, type PriorityOptions, readPriority } from './options.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { Wait, type WaitType } from './wait.ts';

export interface ContainerOptions {
  /** Appears in the labels of events and in `sim.report()`. The default is "container 1", and so on. */
  name?: string | undefined;
  /** The maximum level; unlimited by default. */
  capacity?: number | undefined;
  /** The initial level; 0 by default. */
  level?: number | undefined;
}

/**
 * A quantity with strictly ordered put and get queues. Tolerates rounding error: 0.3 serves three gets of 0.1. An
 * operation is O(1), or O(log n) among mixed priorities. An amount outside [0, capacity] throws a `TicklessError`.
 */
export class Container {
  readonly name: string;
  readonly capacity: number;
  readonly #runtime: ProcessRuntime;
  readonly #id: number = 0;
  /** `Wait.quantity` is the change in level, and `Wait.detail` is the priority. */
  readonly #putType: WaitType<number>;
  readonly #getType: WaitType<number>;

  /** @internal */
  constructor(runtime: ProcessRuntime, options: ContainerOptions) {
    checkOptions(options, ['name', 'capacity', 'level'], 'container', runtime);
    const { name, capacity = Infinity, level = 0 } = options;
    checkName(name, runtime);
    if (!(typeof capacity === 'number' && capacity > 0))
      throw createArgumentError('capacity must be above 0', capacity, runtime);
    if (!(Number.isFinite(level) && level >= 0 && level <= capacity)) {
      throw createArgumentError(`level must be a finite number from 0 to the capacity (${capacity})`, level, runtime);
    }
    runtime.checkMutable('this container');
    const id = runtime.wasm.addContainer(runtime.context.kernel, capacity, level + 0);
    if (id < 0) throw createCapacityError(-id, '100,000 containers', runtime);
    this.name = name ?? `container ${id + 1}`;
    this.capacity = capacity;
    this.#runtime = runtime;
    this.#id = id;
    const addNode: WaitType<number>['addNode'] = ({ quantity, detail }, processId, parentId) =>
      runtime.wasm._add_transfer(runtime.pointer, processId, parentId, id, quantity, detail);
    this.#putType = { getLabel: () => `put in ${this.name}`, addNode };
    this.#getType = { getLabel: () => `get from ${this.name}`, addNode };
    runtime.containers.push(this);
  }

  /** The current quantity. */
  get level(): number {
    return this.#runtime.wasm._get_container_level(this.#getLiveRuntime().pointer, this.#id);
  }

  get waitingToPut(): number {
    return this.#runtime.wasm._count_container_waiters(this.#getLiveRuntime().pointer, this.#id, 1);
  }

  get waitingToGet(): number {
    return this.#runtime.wasm._count_container_waiters(this.#getLiveRuntime().pointer, this.#id, 0);
  }

  /** Waits until `amount` fits within the capacity, and adds it. */
  put(amount: number, options?: PriorityOptions): Wait<void> {
    const priority = readPriority(this.#runtime, options, 'put');
    return new Wait(this.#runtime, this.#putType, this.#checkAmount(amount), priority);
  }

  /** Waits until the level is at least `amount`, and subtracts it. */
  get(amount: number, options?: PriorityOptions): Wait<void> {
    const priority = readPriority(this.#runtime, options, 'get');
    return new Wait(this.#runtime, this.#getType, -this.#checkAmount(amount), priority);
  }

  /** Adds `amount` if no wait is required, and returns whether the level was updated. */
  tryPut(amount: number, options?: PriorityOptions): boolean {
    return this.#tryTransferAmount(readPriority(this.#runtime, options, 'tryPut'), this.#checkAmount(amount));
  }

  /** Subtracts `amount` if no wait is required, and returns whether the level was updated. */
  tryGet(amount: number, options?: PriorityOptions): boolean {
    return this.#tryTransferAmount(readPriority(this.#runtime, options, 'tryGet'), -this.#checkAmount(amount));
  }

  /** Returns the time-weighted statistics of `level`. */
  stats(): LevelSummary {
    return toLevelSummary(this.#runtime.wasm.getContainerSummary(this.#getLiveRuntime().context.kernel, this.#id));
  }

  #getLiveRuntime(): ProcessRuntime {
    this.#runtime.checkNotStale('this container');
    return this.#runtime;
  }

  #checkAmount(amount: number): number {
    const runtime = this.#runtime;
    runtime.checkMutable('this container');
    if (typeof amount === 'number' && runtime.wasm._is_valid_transfer_amount(runtime.pointer, this.#id, amount))
      return amount;
    const constraint = `amount must be a finite number from 0 to the capacity (${this.capacity})`;
    throw runtime.createArgumentError(constraint, amount);
  }

  #tryTransferAmount(priority: number, delta: number): boolean {
    const action = this.#runtime.wasm._try_transfer(this.#runtime.pointer, this.#id, delta, priority);
    if (action >= 0) this.#runtime.commitChanges(action);
    return action >= 0;
  }
}
