// Validation and sampling of the items and weights of `Random.choice`.

import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError, createOutOfMemoryError, type TimeSource } from '../core/validation.ts';
import { toNumberOrNaN } from './distributions.ts';

const MAX_WEIGHT_COUNT = 10_000_000;

const isArrayOrTypedArray = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

/** Returns the length of `items`. Throws unless `items` is a non-empty array or typed array. */
export function checkItems(items: unknown, name: string, timeSource: TimeSource): number {
  if (!isArrayOrTypedArray(items)) throw createArgumentError(`${name} must be an array`, items, timeSource);
  if (items.length === 0) throw createArgumentError(`${name} must have a length of 1 or more`, 0, timeSource);
  return items.length;
}

function checkWeightCount(weights: ArrayLike<number>, count: number, context: SimulationContext): void {
  if (checkItems(weights, 'choice: weights', context) !== count) {
    throw createArgumentError(
      `choice: weights.length must equal items.length, which is ${count}`,
      weights.length,
      context,
    );
  }
  if (count > MAX_WEIGHT_COUNT)
    throw context.createError('LIMIT_EXCEEDED', `choice: weights.length must be at most 10,000,000; got ${count}`);
}

/** Returns the prefix sums of `weights`. Throws unless it has `count` non-negative elements and a finite sum above 0. */
export function computePrefixSums(weights: ArrayLike<number>, count: number, context: SimulationContext): Float64Array {
  checkWeightCount(weights, count, context);
  const prefixSums = new Float64Array(count);
  let weightSum = 0;
  for (let index = 0; index < count; index++) {
    const weight = weights[index];
    if (!(Number.isFinite(weight) && weight >= 0)) {
      throw createArgumentError(`choice: weights[${index}] must be a finite number, 0 or more`, weight, context);
    }
    weightSum += weight;
    prefixSums[index] = weightSum;
  }
  if (!(weightSum > 0 && weightSum < Infinity))
    throw createArgumentError('choice: weights must have a finite sum above 0', weightSum, context);
  return prefixSums;
}

/** Returns the index of the first prefix sum above `threshold`: the index that the engine would select, in O(log n). */
export function findUpperBound(prefixSums: Float64Array, threshold: number): number {
  let lowIndex = 0;
  for (let highIndex = prefixSums.length - 1; lowIndex < highIndex; ) {
    const middleIndex = (lowIndex + highIndex) >>> 1;
    if (prefixSums[middleIndex] <= threshold) lowIndex = middleIndex + 1;
    else highIndex = middleIndex;
  }
  return lowIndex;
}

/** Returns an index below `count`, sampled in proportion to `weights` in O(n). Throws if `weights` is invalid. */
export function sampleWeightedIndex(
  context: SimulationContext,
  streamIndex: number,
  weights: ArrayLike<number>,
  count: number,
): number {
  checkWeightCount(weights, count, context);
  const bufferOffset = context.wasm._resize_weight_buffer(count) >>> 3;
  if (bufferOffset === 0) throw createOutOfMemoryError(context);
  const heap = context.wasm.HEAPF64;
  for (let index = 0; index < count; index++) heap[bufferOffset + index] = toNumberOrNaN(weights[index]);
  context.checkNotDisposed();
  const index = context.wasm._draw_weighted(context.pointer, streamIndex);
  if (index < 0) computePrefixSums(weights, count, context); // Throws the error that identifies the invalid weight.
  return index;
}
