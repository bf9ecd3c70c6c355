// Argument checks that resources, stores, containers and signals share.
import {
  checkObject,
  checkOptions,
  checkPriority,
  createArgumentError,
  getTypeTag,
  type TimeSource,
} from '../core/validation.ts';
import type { ProcessRuntime } from './process-runtime.ts';

export interface PriorityOptions {
  /** Lower numbers are served first. Any 32-bit integer; 0 by default. */
  priority?: number | undefined;
}

export interface JointRequestOptions extends PriorityOptions {
  /** The timeout for the first start of service, after which the request reneges. Infinite by default. */
  patience?: number | undefined;
}

export interface RequestOptions extends JointRequestOptions {
  /** The number of units to acquire atomically; 1 by default. */
  amount?: number | undefined;
}

/** @internal */
export const DEFAULT_REQUEST = { priority: 0, amount: 1, timeout: Infinity };

/** @internal */
export type ResolvedRequestOptions = typeof DEFAULT_REQUEST;

/** @internal */
export function checkName(name: unknown, timeSource: TimeSource): void {
  if (name !== undefined && typeof name !== 'string')
    throw createArgumentError('name must be a string', name, timeSource);
}

/** @internal */
export function readPriority(runtime: ProcessRuntime, options: PriorityOptions | undefined, method: string): number {
  if (options === undefined) return 0;
  try {
    checkObject(options, method, runtime);
    for (const key in options) if (key !== 'priority') checkOptions(options, ['priority'], method, runtime);
    const { priority = 0 } = options;
    checkPriority(priority, runtime);
    return priority | 0;
  } catch (error) {
    throw runtime.clearUnyieldedWaits(error);
  }
}

/** @internal */
export function readRequestOptions(
  runtime: ProcessRuntime,
  options: RequestOptions,
  methodName: string,
): ResolvedRequestOptions {
  try {
    checkObject(options, methodName, runtime);
    for (const key in options) {
      if (key === 'priority' || key === 'amount' || key === 'patience') continue;
      checkOptions(options, ['priority', 'amount', 'patience'], methodName, runtime);
    }
    const { priority = 0, amount = 1, patience: timeout = Infinity } = options;
    checkPriority(priority, runtime);
    if (!(Number.isSafeInteger(amount) && amount >= 1)) {
      throw createArgumentError('amount must be an integer, 1 or more', amount, runtime);
    }
    if (typeof timeout === 'number' && timeout >= 0) return { priority, amount, timeout };
    throw createArgumentError('patience must be a number, 0 or more', timeout, runtime);
  } catch (error) {
    throw runtime.clearUnyieldedWaits(error);
  }
}

/** Checks an optional synchronous callback, whose parameter is called `name`. @internal */
export function checkCallback(runtime: ProcessRuntime, callback: unknown, name: string): void {
  if (callback === undefined) return;
  if (typeof callback !== 'function') throw runtime.createArgumentError(`${name} must be a function`, callback);
  // A promise or a generator would be truthy.
  if (getTypeTag(callback) === undefined) return;
  throw runtime.createArgumentError(`${name} cannot be async or a generator function`, callback);
}
