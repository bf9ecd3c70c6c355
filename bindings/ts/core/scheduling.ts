// Scheduling, cancelling and rescheduling user events.

import { releaseSlot } from './dispatch.ts';
import { EventKind, isUserEvent, SLOT_BITS, SLOT_MASK, Status } from './engine-enums.ts';
import type { SimulationContext } from './simulation-context.ts';
import { storeValue } from './slot-table.ts';
import type { EventOptions, Handler, Rescheduling } from './types.ts';
import {
  checkFunction,
  checkObject,
  checkOptions,
  checkPriority,
  createArgumentError,
  createCapacityError,
  EVENT_LIMIT,
  isEventId,
} from './validation.ts';
import { ResultField, readResultField } from './wasm-instance.ts';

const TIME_RULES = {
  schedule: 'delay must be a finite number, 0 or more, and if positive, large enough to advance the clock',
  scheduleAt: 'time must be a finite number, and not in the past',
  every: 'period must be a finite number above 0, large enough to advance the clock',
};

type ScheduleMethod = keyof typeof TIME_RULES;

/** The fast path of `schedule` with no options. Invalid arguments and a full queue fall through to `scheduleEvent`. */
export function scheduleWithoutOptions(context: SimulationContext, delay: number, handler: unknown): number {
  // V8 tests a field's truthiness in several steps, but compares it with `false` in one.
  if (typeof delay === 'number' && typeof handler === 'function' && context.isDisposed === false) {
    const id = context.wasm._try_schedule(context.pointer, delay);
    if (id > 0) {
      storeValue(context.handlers, id & SLOT_MASK, handler as Handler<unknown>);
      return id;
    }
  }
  return scheduleEvent(context, 'schedule', delay, handler);
}

/** Validates and schedules an event. `timeValue` is the delay, time or period, depending on `method`. */
export function scheduleEvent(
  context: SimulationContext,
  method: ScheduleMethod,
  timeValue: number,
  handler: unknown,
  options?: EventOptions<unknown>,
): number {
  if (typeof timeValue !== 'number') throw createArgumentError(TIME_RULES[method], timeValue, context);
  checkFunction(handler, 'handler', context);
  if (options === undefined && method !== 'every')
    return insertEvent(context, method, timeValue, handler, 0, EventKind.user);

  if (options === undefined) return insertEvent(context, method, timeValue, handler, 0, EventKind.series);
  if (method === 'every') checkOptions(options, ['priority', 'label', 'data'], method, context);
  else checkObject(options, method, context);
  const { priority = 0, label, data } = options;
  checkPriority(priority, context);
  if (label !== undefined && typeof label !== 'string')
    throw createArgumentError('label must be a string', label, context);
  const singleEventKind = label === undefined && data === undefined ? EventKind.user : EventKind.detailed;
  return insertEvent(
    context,
    method,
    timeValue,
    handler,
    priority,
    method === 'every' ? EventKind.series : singleEventKind,
    label,
    data,
  );
}

function insertEvent(
  context: SimulationContext,
  method: ScheduleMethod,
  timeValue: number,
  handler: unknown,
  priority: number,
  kind: number,
  label?: string,
  data?: unknown,
): number {
  context.checkNotDisposed();
  let id: number;
  if (method === 'schedule') id = context.wasm._schedule(context.pointer, timeValue, priority, kind);
  else if (method === 'scheduleAt') id = context.wasm._schedule_at(context.pointer, timeValue, priority, kind);
  else id = context.wasm._schedule_periodic(context.pointer, timeValue, priority);
  if (id < 0)
    throw id === -Status.invalidTime
      ? createArgumentError(TIME_RULES[method], timeValue, context)
      : createCapacityError(-id, EVENT_LIMIT, context);

  const slot = id & SLOT_MASK;
  storeValue(context.handlers, slot, handler as Handler<unknown>);
  if (kind !== EventKind.user) {
    storeValue(context.data, slot, data);
    storeValue(context.labels, slot, label);
  }
  context.notifyObservers();
  return id;
}

export function cancelEvent(context: SimulationContext, id: unknown): boolean {
  context.checkNotDisposed();
  if (!isEventId(id, context)) return false;
  const tag = context.wasm._cancel(context.pointer, id);
  if (tag < 0) return false;
  if (context.isObserved) context.readJournal();
  const kind = tag >>> SLOT_BITS;
  if (isUserEvent(kind)) releaseSlot(context, kind, id & SLOT_MASK);
  context.notifyObservers();
  return true;
}

export function rescheduleEvent(context: SimulationContext, id: unknown, change: Rescheduling): boolean {
  checkObject(change, 'reschedule', context);
  const { delay, time, priority } = change;
  context.checkNotDisposed();
  if (delay !== undefined && time !== undefined) {
    throw context.createError('INVALID_ARGUMENT', 'reschedule accepts a delay or a time, not both');
  }
  if (delay === undefined && time === undefined && priority === undefined) {
    throw context.createError('INVALID_ARGUMENT', 'reschedule requires a delay, a time or a priority');
  }
  if (priority !== undefined) checkPriority(priority, context);
  const delayedTime = typeof delay === 'number' ? context.wasm._get_time_after(context.pointer, delay) : undefined;
  if (delay !== undefined && !Number.isFinite(delayedTime)) {
    throw createArgumentError(TIME_RULES.schedule, delay, context);
  }
  if (time !== undefined && !(Number.isFinite(time) && time >= context.time))
    throw createArgumentError(TIME_RULES.scheduleAt, time, context);
  if (!isEventId(id, context) || !context.wasm._find_queue_event(context.queuePointer, id)) return false;

  const newTime = delayedTime ?? time ?? readResultField(context.wasm, ResultField.time);
  context.wasm._reschedule(
    context.pointer,
    id,
    newTime,
    priority ?? readResultField(context.wasm, ResultField.priority),
  );
  context.notifyObservers();
  return true;
}
