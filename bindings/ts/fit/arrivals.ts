import { createArgumentError } from '../core/validation.ts';
import { validateOptions } from '../csv/options.ts';
import { type TimeUnit, UNIT_NANOSECONDS } from '../csv/timestamps.ts';
import { useFitInstance } from './fit-instance.ts';
import { copyNumberList, MAX_MAGNITUDE } from './number-list.ts';
import type { ArrivalFit, ArrivalOptions } from './types.ts';

/** Returns the length of a day in `timeUnit`, or 0 if that is undefined. */
export const getDayLength = (timeUnit: TimeUnit | undefined): number =>
  timeUnit ? UNIT_NANOSECONDS.d / UNIT_NANOSECONDS[timeUnit] : 0;

/**
 * Returns the arrival process that `times`, in any order, support: a constant rate, a rate by time of day or of week,
 * bursts, or independent interarrival times. Throws `INVALID_ARGUMENT` unless there are two different finite times.
 */
export function fitArrivals(times: ArrayLike<number>, options: ArrivalOptions = {}): ArrivalFit {
  const numbers = copyNumberList(times, 'times', -MAX_MAGNITUDE);
  validateOptions(options, ['timeUnit'], 'fitArrivals');
  if (numbers.every((time) => time === numbers[0]))
    throw createArgumentError('times must have at least two different values', numbers[0]);
  return useFitInstance((wasm) => wasm.fitArrivals(numbers, getDayLength(options.timeUnit)));
}
