import { TicklessError } from '../core/errors.ts';
import { createArgumentError } from '../core/validation.ts';
import { formatCount } from '../messages/message-format.ts';
import { LIMITS } from '../network/limits.ts';

/** The largest magnitude of a value or a time. Sums of squares of such numbers do not overflow. */
export const MAX_MAGNITUDE = 1e100;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

/** Returns a copy of the argument `name`. Throws unless it is a non-empty list of numbers from `min` to `MAX_MAGNITUDE`. */
export function copyNumberList(list: unknown, name: string, min: number): Float64Array {
  if (!isList(list) || list.length === 0)
    throw createArgumentError(`${name} must be a non-empty array of numbers`, list);
  if (list.length > LIMITS.maxListLength) {
    const message = `${name} has ${formatCount(list.length)} numbers; the limit is ${formatCount(LIMITS.maxListLength)}`;
    throw new TicklessError('LIMIT_EXCEEDED', message);
  }
  const numbers = new Float64Array(list.length);
  for (let index = 0; index < numbers.length; index++) {
    const value = list[index];
    if (typeof value !== 'number' || !(value >= min && value <= MAX_MAGNITUDE))
      throw createArgumentError(`${name}[${index}] must be a number from ${min} to ${MAX_MAGNITUDE}`, value);
    numbers[index] = value;
  }
  return numbers;
}
