// The errors for code that misuses a wait. Each message states the correction.
import { WaitError } from '../../wasm/generated/enums.ts';
import { Status } from '../core/engine-enums.ts';
import type { TicklessError } from '../core/errors.ts';
import { createCapacityError, EVENT_LIMIT, formatValue, getTypeTag } from '../core/validation.ts';
import type { ProcessRuntime } from './process-runtime.ts';

/** Returns the error whose message is the running process's name, followed by `description`. */
export function createUsageError(runtime: ProcessRuntime, description: string): TicklessError {
  const message = `the process ${formatValue(runtime.activeProcess?.name)} ${description}`;
  return runtime.clearUnyieldedWaits(runtime.context.createError('INVALID_WAIT', message));
}

/** Returns the correction for `value`, a non-wait that was used as a wait. */
export function getWaitHint(value: unknown): string {
  if (typeof value === 'number') return `to let time pass, write sim.timeout(${value})`;
  if (Array.isArray(value)) return 'to wait for several, write sim.all([…]) or sim.race([…])';
  if (getTypeTag(value) === 'Promise') return 'a process cannot wait for a promise, but a handler can under runAsync';
  if (getTypeTag(value) === 'Generator') return 'run a generator with yield*, or start it with sim.process()';
  if (typeof value === 'function') return 'call the function, and yield its result';
  return 'a wait is a process, or the result of timeout, use, acquire, get, put or wait';
}

/** Converts a `WaitError`. `wait` supplies the rejected value. */
export function createEngineError(
  runtime: ProcessRuntime,
  errorCode: number,
  wait?: { quantity: number; detail: unknown },
): TicklessError {
  const constraint = 'must be 0, or large enough to advance the clock, which is less precise at large times';
  switch (errorCode) {
    case WaitError.invalidTime:
      return runtime.createArgumentError('delay must not overflow the clock', wait?.quantity);
    case WaitError.durationTooSmall:
      return runtime.createArgumentError(`a delay or duration ${constraint}`, wait?.quantity);
    case WaitError.timeoutTooSmall:
      return runtime.createArgumentError(`patience ${constraint}`, (wait?.detail as { timeout?: number })?.timeout);
    case WaitError.selfJoin:
      return createUsageError(runtime, 'waited for itself');
    case WaitError.eventLimit:
      return createCapacityError(Status.limit, EVENT_LIMIT, runtime);
  }
  const status = errorCode === WaitError.recordLimit ? Status.limit : Status.outOfMemory;
  return createCapacityError(status, '8,388,608 items in stores, or waits and claims,', runtime);
}
