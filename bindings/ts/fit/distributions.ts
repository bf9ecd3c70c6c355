import { TicklessError } from '../core/errors.ts';
import { checkOptions, createArgumentError } from '../core/validation.ts';
import { useFitInstance } from './fit-instance.ts';
import { copyNumberList, isList } from './number-list.ts';
import type { DistributionFit, FitOptions, SampleAnalysis } from './types.ts';

function copyCensoringFlags(censored: unknown, valueCount: number): Uint8Array {
  if (!isList(censored)) throw createArgumentError('censored must be an array of booleans', censored);
  if (censored.length !== valueCount)
    throw createArgumentError(`censored.length must equal values.length, ${valueCount}`, censored.length);
  const flags = new Uint8Array(valueCount).map((_, index) => {
    const flag = censored[index];
    if (typeof flag === 'boolean' || flag === 0 || flag === 1) return Number(flag);
    throw createArgumentError(`censored[${index}] must be true, false, 1 or 0`, flag);
  });
  if (flags.includes(0)) return flags;
  throw new TicklessError(
    'INVALID_ARGUMENT',
    `all ${valueCount} values are censored; a fit requires an uncensored value`,
  );
}

/**
 * Fits distributions to durations like `fitDistributions`, and also returns the one to use, warnings about the data,
 * and the data of plots.
 */
export function analyzeSample(values: ArrayLike<number>, options: FitOptions = {}): SampleAnalysis {
  const numbers = copyNumberList(values, 'values', 0);
  checkOptions(options, ['censored'], 'a distribution fit');
  const flags = options.censored === undefined ? [] : copyCensoringFlags(options.censored, numbers.length);
  return useFitInstance((wasm) => wasm.analyzeSample(numbers, flags));
}

/**
 * Returns the maximum-likelihood fit to `values` of the exponential, gamma, lognormal, Weibull, normal, uniform,
 * triangular and Pareto families, lowest AIC first. A family that cannot produce the values is omitted. Throws
 * `INVALID_ARGUMENT` for a value that is negative or not finite, and if every value is censored. O(n log n).
 */
export function fitDistributions(values: ArrayLike<number>, options: FitOptions = {}): DistributionFit[] {
  return analyzeSample(values, options).fits;
}
