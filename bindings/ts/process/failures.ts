// The `failures` option of a resource.
import type { Distribution } from '../core/distribution.ts';
import type { TicklessError } from '../core/errors.ts';
import { checkOptions, createArgumentError } from '../core/validation.ts';
import { type ResourceAmount, readDemand } from './joint-request.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { createUnitLimitError, MAX_UNIT_COUNT } from './resource-base.ts';

export interface FailureOptions {
  /** The time from the end of a unit's repair to its next failure. A normal distribution's `min` is 0 by default. */
  uptime: number | Distribution;
  /** The duration of a repair. */
  repair: number | Distribution;
  /** Whether all time counts as uptime, which is the default, or only the time during which the unit is held. */
  clock?: 'elapsed' | 'busy' | undefined;
  /** The repair crew, which each repair acquires atomically at priority 0. */
  resources?: readonly ResourceAmount[] | undefined;
}

/** Returns the stream's index, the distribution's kind, a count and that many numbers. @internal */
export type DurationEncoder = (distribution: number | Distribution, streamName: string) => number[];

const DURATION_KEYS = ['uptime', 'repair'] as const;

/** Returns the fields that `read_failures` in resources.cpp reads. @internal */
export function encodeFailures(
  runtime: ProcessRuntime,
  failures: FailureOptions,
  resourceName: string,
  maxCapacity: number,
  encodeDuration: DurationEncoder,
): number[] {
  checkOptions(failures, [...DURATION_KEYS, 'clock', 'resources'], 'failures', runtime);
  const { clock = 'elapsed', resources = [] } = failures;
  if (clock !== 'elapsed' && clock !== 'busy')
    throw createArgumentError('failures.clock must be "elapsed" or "busy"', clock, runtime);
  if (maxCapacity > MAX_UNIT_COUNT) throw createUnitLimitError(runtime, maxCapacity);
  const crew = readDemand(runtime, resources, 'failures.resources', 0).flatMap(([{ id }, amount]) => [id, amount]);
  const durations = DURATION_KEYS.flatMap((key) => {
    const duration = failures[key];
    if (!(Number.isFinite(duration) || (typeof duration === 'object' && duration !== null)))
      throw createArgumentError(`failures.${key} must be a finite number or a distribution`, duration, runtime);
    return encodeDuration(duration, `resources.${resourceName}.failures.${key}`);
  });
  return [maxCapacity, +(clock === 'busy')].concat(durations, crew);
}

/** Returns the error for the duration that the engine has just rejected. @internal */
export function createDurationError(runtime: ProcessRuntime, failures: FailureOptions): TicklessError {
  const key = DURATION_KEYS[runtime.readIndexResult(0)];
  const constraint = `failures.${key} must never be negative${key === 'uptime' ? ', and not always be 0' : ''}`;
  return createArgumentError(constraint, failures[key], runtime);
}
