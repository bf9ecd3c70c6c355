import type * as engine from '../../wasm/generated/engine.js';
import { Status } from '../core/engine-enums.ts';
import type { TicklessError } from '../core/errors.ts';
import { INSPECT } from '../core/inspect.ts';
import { storeValue } from '../core/slot-table.ts';
import { checkCount, createArgumentError, createCapacityError, EVENT_LIMIT } from '../core/validation.ts';
import { readResultField } from '../core/wasm-instance.ts';
import {
  type Bin,
  getMaxBinCount,
  type HistogramOptions,
  nanToNull,
  type Summary,
  toSummary,
} from '../statistics/summary.ts';
import type { ProcessRuntime } from './process-runtime.ts';

/** A resource's statistics since the start, or since the latest `resetStats`. An undefined value is null. */
export interface ResourceStats {
  /** Busy time divided by available time, which includes overtime. Null for an unlimited capacity. */
  utilization: number | null;
  /** The fraction of available time during which units had failed. Null for an unlimited capacity. */
  down: number | null;
  /** The time for which units were held beyond the capacity, summed over the units. */
  overtime: number;
  /** The time-weighted mean of the units held. */
  meanInUse: number | null;
  /** The time-weighted mean of the queue length. */
  meanQueue: number | null;
  /** The maximum of the current queue length and all lengths of positive duration. */
  maxQueue: number;
  /** The current queue length. */
  waiting: number;
  arrived: number;
  /** Completed `use` requests, and released claims. */
  served: number;
  /** Requests whose `patience` expired. */
  reneged: number;
  /** Requests that were cancelled: by a lost race, an interrupt, an evicted claim, or another `acquireAny` choice. */
  withdrawn: number;
  /** The number of evictions. */
  preempted: number;
  /** The time until service first started, over the requests whose service started. */
  wait: Summary;
  /** The time waited by the requests that reneged. */
  renegedWait: Summary;
}

/** The engine's `UnitTable::kMaxUnitCount`. @internal */
export const MAX_UNIT_COUNT = 100_000;

/** @internal */
export const createUnitLimitError = (runtime: ProcessRuntime, capacity: number): TicklessError =>
  createArgumentError('capacity must be at most 100,000 with failures or setups', capacity, runtime);

function toResourceStats(
  stats: engine.ResourceStats,
  wait: engine.Summary,
  renegedWait: engine.Summary,
): ResourceStats {
  return {
    ...stats,
    utilization: nanToNull(stats.utilization),
    down: nanToNull(stats.down),
    meanInUse: nanToNull(stats.meanInUse),
    meanQueue: nanToNull(stats.meanQueue),
    wait: toSummary(wait),
    renegedWait: toSummary(renegedWait),
  };
}

/** A pool of units and its wait queue: a resource of processes, or a station of a network. Its getters are O(1). */
export class Servers {
  readonly name: string;
  readonly preemptive: boolean;
  /** @internal */
  readonly id: number;
  readonly #runtime: ProcessRuntime;

  /** Lists the engine's resource `id` in `sim.resources`, where `name` must be unique. @internal */
  constructor(runtime: ProcessRuntime, id: number, name: string, preemptive: boolean) {
    this.name = name;
    this.preemptive = preemptive;
    this.#runtime = runtime;
    this.id = id;
    storeValue(runtime.resources, id, this);
    runtime.resourceNames.add(name);
  }

  /** The current capacity, in units. */
  get capacity(): number {
    return this.#runtime.wasm._get_capacity(this.#getPointer(), this.id);
  }

  /** The number of units held, which exceeds the capacity while service continues after a decrease. */
  get inUse(): number {
    return this.#runtime.wasm._get_units_in_use(this.#getPointer(), this.id);
  }

  /** The queue length. */
  get waiting(): number {
    return this.#runtime.wasm._get_queue_length(this.#getPointer(), this.id);
  }

  /** @internal `blocked` and `setup` are parts of `inUse`, and `down` is not. */
  countUnitsByState(): Record<'blocked' | 'setup' | 'down', number> {
    const { wasm } = this.#runtime;
    wasm._read_unit_states(this.#getPointer(), this.id);
    return { blocked: readResultField(wasm, 0), setup: readResultField(wasm, 1), down: readResultField(wasm, 2) };
  }

  /**
   * Sets the capacity until the next step of a schedule. After a decrease, a preemptive resource evicts its excess
   * holders after the ordinary events at the current time; any other resource allows them to finish.
   */
  setCapacity(capacity: number): void {
    const runtime = this.#runtime;
    runtime.checkMutable('this resource');
    checkCount(capacity, 'capacity', runtime);
    const status = runtime.wasm._set_capacity(runtime.pointer, this.id, capacity + 0);
    if (status === Status.invalidTime) throw createUnitLimitError(runtime, capacity);
    if (status) throw createCapacityError(status, EVENT_LIMIT, runtime);
    runtime.commitChanges();
  }

  /** Returns the statistics. Has no side effect. */
  stats(): ResourceStats {
    this.#runtime.checkNotStale('this resource');
    const [{ wasm, kernel }, id] = [this.#runtime.context, this.id];
    return toResourceStats(
      wasm.resourceStats(kernel, id),
      wasm.waitSummary(kernel, id),
      wasm.renegedWaitSummary(kernel, id),
    );
  }

  /** Returns the values of `stats().wait` in bins of equal width. */
  waitHistogram(options?: HistogramOptions): Bin[] {
    const maxBinCount = getMaxBinCount(options, this.#runtime);
    this.#runtime.checkNotStale('this resource');
    return this.#runtime.wasm.waitHistogram(this.#runtime.context.kernel, this.id, maxBinCount);
  }

  /** After a reset, the result has only the name. */
  toJSON(): { name: string; capacity?: number; inUse?: number; waiting?: number } {
    const { name } = this;
    return this.#runtime.isStale
      ? { name }
      : { name, capacity: this.capacity, inUse: this.inUse, waiting: this.waiting };
  }

  /** @internal */
  [INSPECT](): object {
    return this.toJSON();
  }

  /** @internal */
  get runtime(): ProcessRuntime {
    return this.#runtime;
  }

  #getPointer(): number {
    this.#runtime.checkNotStale('this resource');
    return this.#runtime.pointer;
  }
}
