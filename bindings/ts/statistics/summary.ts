// The summaries that tallies, levels, resources and networks share.
import type * as engine from '../../wasm/generated/engine.js';
import { checkOptions, createArgumentError, type TimeSource } from '../core/validation.ts';

/** Statistics of a series of values. All but `count` are null if it is empty. Quantiles are within 1%, and exact at zero. */
export interface Summary {
  count: number;
  mean: number | null;
  /** The sample standard deviation, which requires two values. */
  sd: number | null;
  min: number | null;
  max: number | null;
  p50: number | null;
  p90: number | null;
  p95: number | null;
  p99: number | null;
}

/** Statistics of a piecewise-constant quantity. */
export interface LevelSummary {
  /** The time-weighted mean; null until time has elapsed. */
  mean: number | null;
  /** `min` and `max` include values that were held for zero time. */
  min: number;
  max: number;
}

/** The number of values in the half-open interval [`from`, `to`). */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

export interface HistogramOptions {
  /** The maximum number of bins, from 2 to 10,000. Default: 40. */
  bins?: number | undefined;
}

/** @internal The engine represents an undefined statistic as NaN. */
export const nanToNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

/** @internal */
export function toSummary({ count, mean, sd, min, max, p50, p90, p95, p99 }: engine.Summary): Summary {
  if (count > 0) return { count, mean, sd: nanToNull(sd), min, max, p50, p90, p95, p99 };
  return { count, mean: null, sd: null, min: null, max: null, p50: null, p90: null, p95: null, p99: null };
}

/** @internal */
export function toLevelSummary({ mean, min, max }: engine.LevelSummary): LevelSummary {
  return { mean: nanToNull(mean), min, max };
}

/** @internal */
export function getMaxBinCount(options: HistogramOptions | undefined = {}, timeSource?: TimeSource): number {
  checkOptions(options, ['bins'], 'a histogram', timeSource);
  const { bins = 40 } = options;
  if (Number.isInteger(bins) && bins >= 2 && bins <= 10_000) return bins;
  throw createArgumentError('bins must be an integer from 2 to 10,000', bins, timeSource);
}
