import { ScheduleError } from '../../wasm/generated/enums.ts';
import { Status } from '../core/engine-enums.ts';
import { checkOptions, createArgumentError, createCapacityError, createOutOfMemoryError } from '../core/validation.ts';
import { ResultField, readResultField } from '../core/wasm-instance.ts';
import type { ProcessRuntime } from './process-runtime.ts';

/** A capacity that changes at fixed simulated times. */
export interface CapacitySchedule {
  /** `[time, capacity]`, by increasing time. The initial capacity is 0, or the last step's if `repeat` is set. */
  steps: readonly (readonly number[])[];
  /** The period of the schedule. If set, every step's time must be in [0, `repeat`). */
  repeat?: number | undefined;
}

/** The engine memory that one step requires, with its temporary copies. */
const BYTES_PER_STEP = 96;

const toNumberOrNaN = (value: unknown): number => (typeof value === 'number' ? value + 0 : Number.NaN);

/** Returns the validated steps of the option `key` as one flat array, and the period, or 0 for none. @internal */
export function readSchedule(
  runtime: ProcessRuntime,
  schedule: CapacitySchedule,
  key: 'capacity' | 'rate',
): [number[], number] {
  if (Array.isArray(schedule)) {
    throw createArgumentError(`a ${key} schedule must be { steps: [[time, ${key}], …] }`, schedule, runtime);
  }
  checkOptions(schedule, ['steps', 'repeat'], `a ${key} schedule`, runtime);
  const { steps, repeat } = schedule;
  const stepsConstraint = `${key}.steps must be an array of at least one [time, ${key}]`;
  if (!Array.isArray(steps)) throw createArgumentError(stepsConstraint, steps, runtime);
  const flatSteps: number[] = [];
  for (const [index, step] of steps.entries()) {
    if (Array.isArray(step) && step.length === 2) flatSteps.push(toNumberOrNaN(step[0]), toNumberOrNaN(step[1]));
    else throw createArgumentError(`${key}.steps[${index}] must be [time, ${key}]`, step, runtime);
  }
  if (!runtime.wasm._can_allocate_with_reserve(BYTES_PER_STEP * steps.length)) throw createOutOfMemoryError(runtime);

  const isRate = key === 'rate';
  const errorCode = runtime.wasm.validateSchedule(flatSteps, repeat !== undefined, toNumberOrNaN(repeat), isRate);
  if (errorCode === ScheduleError.none) return [flatSteps, repeat ?? 0];
  if (errorCode === ScheduleError.tooManySteps)
    throw createCapacityError(Status.limit, '1,000,000 steps in a schedule', runtime);
  const index = readResultField(runtime.wasm, ResultField.id);
  const [path, [time, value] = []] = [`${key}.steps[${index}]`, steps[index]];
  const violations: Record<number, [string, unknown]> = {
    [ScheduleError.invalidRepeat]: [`${key}.repeat must be a finite number above 0`, repeat],
    [ScheduleError.empty]: [stepsConstraint, steps],
    [ScheduleError.invalidTime]: [`the time in ${path} must be finite, and greater than the previous one`, time],
    [ScheduleError.timeOutsideCycle]: [`the time in ${path} must be 0 or more, and less than repeat`, time],
    [ScheduleError.invalidValue]: [
      `the ${key} in ${path} must be ${isRate ? 'a finite number' : 'an integer'}, 0 or more`,
      value,
    ],
  };
  throw createArgumentError(...violations[errorCode], runtime);
}
