// Validation of user arguments. Each `timeSource` supplies the simulated time for the error message.

import { Status } from './engine-enums.ts';
import { TicklessError } from './errors.ts';

export interface TimeSource {
  readonly time: number;
}

/** Formats any value briefly, without calling its getters or methods. */
export function formatValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  return String(value);
}

/** Returns `Symbol.toStringTag`, which identifies promises, generators and their functions in any realm. */
export const getTypeTag = (value: unknown): unknown =>
  (value as { [Symbol.toStringTag]?: unknown } | null | undefined)?.[Symbol.toStringTag];

/** Creates the error for a `value` that violates `constraint`, such as "delay must be 0 or more". */
export function createArgumentError(constraint: string, value: unknown, timeSource?: TimeSource): TicklessError {
  return new TicklessError('INVALID_ARGUMENT', `${constraint}; got ${formatValue(value)}`, { time: timeSource?.time });
}

export function createOutOfMemoryError(timeSource?: TimeSource): TicklessError {
  const message =
    'the engine is out of memory; reduce the pending events, waiting requests or statistics in this simulation';
  return new TicklessError('OUT_OF_MEMORY', message, { time: timeSource?.time });
}

/** Creates the error for `Status.limit` or `Status.outOfMemory`. `EVENT_LIMIT` is a sample `limitText`. */
export function createCapacityError(status: number, limitText: string, timeSource?: TimeSource): TicklessError {
  if (status !== Status.limit) return createOutOfMemoryError(timeSource);
  return new TicklessError('LIMIT_EXCEEDED', `the limit of ${limitText} has been reached`, { time: timeSource?.time });
}

export const EVENT_LIMIT = '16,000,000 pending events';

/** Throws unless `options` is an object. Used on hot paths, where validating every key is too slow. */
export function checkObject(options: unknown, methodName: string, timeSource?: TimeSource): asserts options is object {
  if (typeof options !== 'object' || options === null)
    throw createArgumentError(`${methodName} requires an options object`, options, timeSource);
}

/** Throws unless `options` is an object whose keys are all in `allowedKeys`. */
export function checkOptions(
  options: unknown,
  allowedKeys: readonly string[],
  methodName: string,
  timeSource?: TimeSource,
): void {
  checkObject(options, methodName, timeSource);
  for (const key of Object.keys(options)) {
    if (!allowedKeys.includes(key))
      throw createArgumentError(`the options of ${methodName} are ${allowedKeys.join(', ')}`, key, timeSource);
  }
}

export function checkFunction(value: unknown, name: string, timeSource?: TimeSource): void {
  if (typeof value !== 'function') throw createArgumentError(`${name} must be a function`, value, timeSource);
}

/** Throws unless `listener` is a function other than a generator function, whose body would never run. */
export function checkListener(listener: unknown, timeSource?: TimeSource): void {
  checkFunction(listener, 'listener', timeSource);
  if (String(getTypeTag(listener)).endsWith('GeneratorFunction')) {
    throw createArgumentError(
      'listener cannot be a generator function, though it may start one with sim.process()',
      listener,
      timeSource,
    );
  }
}

export function checkSignal(signal: AbortSignal | undefined, timeSource?: TimeSource): void {
  if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
    throw createArgumentError('signal must be an AbortSignal', signal, timeSource);
  }
}

export function checkPriority(value: unknown, timeSource?: TimeSource): void {
  if (typeof value !== 'number' || (value | 0) !== value)
    throw createArgumentError('priority must be a 32-bit integer', value, timeSource);
}

/** Throws unless `value` is a non-negative integer or Infinity. */
export function checkCount(value: unknown, name: string, timeSource?: TimeSource): void {
  if (!(typeof value === 'number' && value >= 0 && Math.floor(value) === value)) {
    throw createArgumentError(`${name} must be an integer, 0 or more`, value, timeSource);
  }
}

/** Returns whether `id` is a number. As with `clearTimeout`, undefined and null match no event; other types throw. */
export function isEventId(id: unknown, timeSource?: TimeSource): id is number {
  if (typeof id === 'number') return true;
  if (id === undefined || id === null) return false;
  throw createArgumentError('id must be a number', id, timeSource);
}
