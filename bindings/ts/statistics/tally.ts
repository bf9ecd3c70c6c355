import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError, createCapacityError, createOutOfMemoryError, formatValue } from '../core/validation.ts';
import { type Bin, getMaxBinCount, type HistogramOptions, nanToNull, type Summary, toSummary } from './summary.ts';

/**
 * Statistics of a series of values, in memory that does not grow with their number. Reading has no side effect. Using a
 * tally created before `sim.reset()` throws a `TicklessError`.
 */
export class Tally {
  readonly name: string;
  readonly #context: SimulationContext;
  readonly #epoch: number;
  readonly #index: number;

  /** @internal */
  constructor(context: SimulationContext, name: string) {
    const index = context.wasm.addTally(context.kernel);
    if (index < 0) throw createCapacityError(-index, '100,000 tallies', context);
    this.name = name;
    this.#context = context;
    this.#epoch = context.epoch;
    this.#index = index;
  }

  /** Records a value, in O(1). Throws a `TicklessError` unless `value` is a finite number. */
  add(value: number): void {
    if (typeof value === 'number' && this.#context.wasm._add_to_tally(this.#getContext().pointer, this.#index, value))
      return;
    if (Number.isFinite(value)) throw createOutOfMemoryError(this.#context);
    const constraint = `a value for the tally ${formatValue(this.name)} must be a finite number`;
    throw createArgumentError(constraint, value, this.#context);
  }

  /** The number of values added since the start, or `sim.resetStats()`. */
  get count(): number {
    return this.#context.wasm._get_tally_count(this.#getContext().pointer, this.#index);
  }

  summary(): Summary {
    return toSummary(this.#context.wasm.getTallySummary(this.#getContext().kernel, this.#index));
  }

  /** Returns the smallest value that a fraction `p` (0 to 1) of the values do not exceed, within 1%; null if empty. */
  quantile(p: number): number | null {
    if (!(typeof p === 'number' && p >= 0 && p <= 1))
      throw createArgumentError('p must be from 0 to 1', p, this.#context);
    return nanToNull(this.#context.wasm.getTallyQuantile(this.#getContext().kernel, this.#index, p));
  }

  /** Returns equal bins that cover the values, with exact counts; none if empty. The width is a power of two. */
  histogram(options?: HistogramOptions): Bin[] {
    const maxBinCount = getMaxBinCount(options, this.#context);
    return this.#context.wasm.getTallyHistogram(this.#getContext().kernel, this.#index, maxBinCount);
  }

  #getContext(): SimulationContext {
    this.#context.checkEpoch(this.#epoch, 'this tally');
    return this.#context;
  }
}
