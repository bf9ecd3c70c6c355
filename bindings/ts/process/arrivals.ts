// Poisson arrivals that call a handler.
import { cancelEvent, scheduleEvent } from '../core/scheduling.ts';
import { checkFunction, checkOptions, createArgumentError, createCapacityError } from '../core/validation.ts';
import { readSchedule } from './capacity-schedule.ts';
import { checkName } from './options.ts';
import type { ProcessRuntime } from './process-runtime.ts';

/** A rate that changes at fixed simulated times. */
export interface RateSchedule {
  /** `[time, rate]`, by increasing time from 0. */
  steps: readonly (readonly number[])[];
  /** The period of the schedule. If set, every step's time must be less than `repeat`. */
  repeat?: number | undefined;
}

export interface ArrivalOptions {
  /** The mean number of arrivals per unit of time. */
  rate: number | RateSchedule;
  /** Names the random stream and labels the events. The default is "arrivals 1", and so on. */
  name?: string | undefined;
}

/** Starts the arrivals, and returns a function that cancels them. @internal */
export function startArrivals(
  runtime: ProcessRuntime,
  options: ArrivalOptions,
  handler: () => unknown,
  getStreamIndex: (name: string) => number,
): () => void {
  const { context, wasm } = runtime;
  checkOptions(options, ['rate', 'name'], 'scheduleArrivals', runtime);
  const { rate, name } = options;
  checkName(name, runtime);
  checkFunction(handler, 'handler', runtime);
  const isConstant = typeof rate !== 'object' || rate === null;
  if (isConstant && !(Number.isFinite(rate) && rate >= 0))
    throw createArgumentError('rate must be a finite number, 0 or more, or a schedule', rate, runtime);
  const [steps, repeat] = isConstant ? [[0, rate + 0], 0] : readSchedule(runtime, rate, 'rate');
  if (steps[0] !== 0) throw createArgumentError('the time in rate.steps[0] must be 0', steps[0], runtime);
  runtime.checkMutable('this simulation');
  const scheduleIndex = wasm.addArrivalSchedule(context.kernel, steps, repeat, isConstant ? runtime.time : 0);
  if (scheduleIndex < 0) throw createCapacityError(-scheduleIndex, '100,000 calls of scheduleArrivals', runtime);
  const label = name ?? `arrivals ${scheduleIndex + 1}`;
  const streamIndex = getStreamIndex(`sources.${label}`);
  const eventOptions = { label };
  let eventId = 0;
  const scheduleNext = () => {
    const time = wasm._draw_arrival_time(runtime.pointer, scheduleIndex, streamIndex);
    if (Number.isNaN(time))
      throw createArgumentError('rate must be low enough for the clock to advance', rate, runtime);
    if (time < Infinity) eventId = scheduleEvent(context, 'scheduleAt', time, handleArrival, eventOptions);
  };
  // The next arrival is already pending when `handler` runs, so that it can cancel the arrivals, or throw.
  const handleArrival = () => {
    scheduleNext();
    return handler();
  };
  scheduleNext();
  return () => {
    if (eventId > 0 && !runtime.isStale) cancelEvent(context, eventId);
  };
}
