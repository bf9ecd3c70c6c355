import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError, createCapacityError } from '../core/validation.ts';
import { type Distribution, type DistributionName, findParameterError, toNumberOrNaN } from './distributions.ts';
import { createSampler } from './sampler.ts';
import { checkItems, sampleWeightedIndex } from './weighted-choice.ts';

// Cached because in a `vm` context, such as Jest's, one global lookup costs as much as twenty draws.
const isNotANumber = Number.isNaN;

/**
 * A random number stream, determined by the simulation's seed and replication and by the stream's name. The values are
 * identical on every platform, and `sim.reset()` restores its initial state. Each sample is finite and takes O(1)
 * expected time. An invalid parameter throws a `TicklessError` and does not advance the stream.
 */
export class Random {
  readonly name: string;
  readonly #context: SimulationContext;
  readonly #index: number;

  /** @internal */
  constructor(context: SimulationContext, name: string) {
    if (typeof name !== 'string' || name.length > 1000) {
      throw createArgumentError('name must be a string of at most 1,000 characters', name, context);
    }
    const index = context.wasm.addStream(context.kernel, name);
    if (index < 0) throw createCapacityError(-index, '1,000,000 random streams', context);
    this.name = name;
    this.#context = context;
    this.#index = index;
  }

  /** The index of the engine's stream. @internal */
  get index(): number {
    return this.#index;
  }

  /** Returns a uniform sample from [0, 1). */
  uniform(): number;
  /** Returns a uniform sample from [`min`, `max`). */
  uniform(min: number, max: number): number;
  uniform(min?: number, max?: number): number {
    const { wasm } = this.#context;
    // biome-ignore lint/complexity/noArguments: uniform(undefined, undefined) must throw, unlike uniform().
    if (arguments.length === 0) return wasm._draw_uniform(this.#getKernel(), this.#index, 0, 1);
    const value = wasm._draw_uniform(this.#getKernel(), this.#index, toNumberOrNaN(min), toNumberOrNaN(max));
    return this.#checkSample(value, 'uniform', min, max);
  }

  /** Returns a uniform integer from `min` to `max` inclusive. */
  int(min: number, max: number): number {
    const { wasm } = this.#context;
    const value = wasm._draw_int(this.#getKernel(), this.#index, toNumberOrNaN(min), toNumberOrNaN(max));
    return this.#checkSample(value, 'int', min, max);
  }

  /** Returns an exponential sample. `mean` is 1 / rate. */
  exponential(mean: number): number {
    const value = this.#context.wasm._draw_exponential(this.#getKernel(), this.#index, toNumberOrNaN(mean));
    return this.#checkSample(value, 'exponential', mean);
  }

  /** Returns a normal sample, which can be negative. `min` truncates the distribution, which raises its mean. */
  normal(mean: number, sd: number, min?: number): number {
    const value =
      min === undefined
        ? this.#context.wasm._draw_normal(this.#getKernel(), this.#index, toNumberOrNaN(mean), toNumberOrNaN(sd))
        : this.#context.wasm._draw_truncated_normal(
            this.#getKernel(),
            this.#index,
            toNumberOrNaN(mean),
            toNumberOrNaN(sd),
            toNumberOrNaN(min),
          );
    return this.#checkSample(value, 'normal', mean, sd, min);
  }

  /** Returns a lognormal sample. `mean` and `sd` are the moments of the samples, not of their logarithm. */
  lognormal(mean: number, sd: number): number {
    const { wasm } = this.#context;
    const value = wasm._draw_lognormal(this.#getKernel(), this.#index, toNumberOrNaN(mean), toNumberOrNaN(sd));
    return this.#checkSample(value, 'lognormal', mean, sd);
  }

  /** Returns a triangular sample from [`min`, `max`], whose density peaks at `mode`. */
  triangular(min: number, mode: number, max: number): number {
    const value = this.#context.wasm._draw_triangular(
      this.#getKernel(),
      this.#index,
      toNumberOrNaN(min),
      toNumberOrNaN(mode),
      toNumberOrNaN(max),
    );
    return this.#checkSample(value, 'triangular', min, mode, max);
  }

  /** Returns a gamma sample. The mean is `shape` × `scale`. */
  gamma(shape: number, scale: number): number {
    const { wasm } = this.#context;
    const value = wasm._draw_gamma(this.#getKernel(), this.#index, toNumberOrNaN(shape), toNumberOrNaN(scale));
    return this.#checkSample(value, 'gamma', shape, scale);
  }

  /** Returns a Weibull sample with the given `shape` and `scale`. */
  weibull(shape: number, scale: number): number {
    const { wasm } = this.#context;
    const value = wasm._draw_weibull(this.#getKernel(), this.#index, toNumberOrNaN(shape), toNumberOrNaN(scale));
    return this.#checkSample(value, 'weibull', shape, scale);
  }

  /** Returns a Pareto sample of at least `min`. The mean is infinite unless `shape` is above 1. */
  pareto(shape: number, min: number): number {
    const { wasm } = this.#context;
    const value = wasm._draw_pareto(this.#getKernel(), this.#index, toNumberOrNaN(shape), toNumberOrNaN(min));
    return this.#checkSample(value, 'pareto', shape, min);
  }

  /** Returns a Poisson-distributed integer with the given `mean`. */
  poisson(mean: number): number {
    const value = this.#context.wasm._draw_poisson(this.#getKernel(), this.#index, toNumberOrNaN(mean));
    return this.#checkSample(value, 'poisson', mean);
  }

  /** Returns true with probability `p`. */
  bernoulli(p: number): boolean {
    const value = this.#context.wasm._draw_bernoulli(this.#getKernel(), this.#index, toNumberOrNaN(p));
    return this.#checkSample(value, 'bernoulli', p) === 1;
  }

  /** Returns an element of `items`: uniformly, or in O(n) in proportion to `weights`, which need not sum to 1. */
  choice<Item>(items: ArrayLike<Item>, weights?: ArrayLike<number>): Item {
    const count = checkItems(items, 'choice: items', this.#context);
    return items[
      weights === undefined ? this.int(0, count - 1) : sampleWeightedIndex(this.#context, this.#index, weights, count)
    ];
  }

  /** Shuffles `items` in place, in O(n), and returns it. */
  shuffle<Item>(items: Item[]): Item[] {
    this.#context.checkNotDisposed();
    if (!Array.isArray(items) || Object.isFrozen(items)) {
      throw createArgumentError('shuffle: items must be a mutable array', items, this.#context);
    }
    for (let lastIndex = items.length - 1; lastIndex > 0; lastIndex--) {
      const swapIndex = this.int(0, lastIndex);
      const item = items[swapIndex];
      items[swapIndex] = items[lastIndex];
      items[lastIndex] = item;
    }
    return items;
  }

  /** Validates and copies `distribution`, and returns a function that samples it. A number denotes a constant. */
  sampler(distribution: number | Distribution): () => number;
  sampler(distribution: { type: 'bernoulli'; p: number }): () => boolean;
  sampler<Item>(distribution: { type: 'choice'; items: ArrayLike<Item>; weights?: ArrayLike<number> }): () => Item;
  sampler(distribution: unknown): () => unknown {
    this.#context.checkNotDisposed();
    return createSampler(this, distribution, this.#context);
  }

  #getKernel(): number {
    this.#context.checkNotDisposed();
    return this.#context.pointer;
  }

  #checkSample(value: number, type: DistributionName, a: unknown, b?: unknown, c?: unknown): number {
    if (isNotANumber(value)) throw findParameterError(type, [a, b, c], this.#context);
    return value;
  }
}
