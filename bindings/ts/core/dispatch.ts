// The loop that receives events from the kernel and calls their JavaScript handlers.

import { EventKind, isUserEvent, SLOT_BITS, SLOT_MASK, StopReason } from './engine-enums.ts';
import type { SimulationContext } from './simulation-context.ts';
import { removeValue } from './slot-table.ts';
import type { Handler } from './types.ts';
import { getTypeTag } from './validation.ts';

/** The layout of the engine's `QueueEntry`, in 32-bit words. */
const QUEUE_ENTRY_LAYOUT = { wordCount: 4, slotOffset: 2 };
/** `kHostActionFlag` in kernel.cpp. */
const HOST_ACTION_FLAG = 16 << SLOT_BITS;

/** Dispatches events within the limits set by `_begin_run`. Returns a `StopReason`, or a handler's promise. */
export function dispatchEvents(context: SimulationContext): number | PromiseLike<unknown> {
  context.isDispatching = true;
  try {
    return runDispatchLoop(context);
  } finally {
    context.isDispatching = false;
  }
}

function runDispatchLoop(context: SimulationContext): number | PromiseLike<unknown> {
  const { wasm, pointer } = context;
  while (true) {
    const dispatchResult = wasm._dispatch_next(pointer);
    let result: unknown;
    if (dispatchResult >>> SLOT_BITS === 0) {
      result = (removeValue(context.handlers, dispatchResult) as Handler)(undefined);
    } else if (dispatchResult >= HOST_ACTION_FLAG) {
      context.processHost?.runActions(dispatchResult - HOST_ACTION_FLAG);
      context.notifyObservers();
    } else if (dispatchResult >= 0) {
      result = executeEvent(context, dispatchResult >>> SLOT_BITS, dispatchResult & SLOT_MASK);
    } else if (dispatchResult === StopReason.refilled) {
      prefetchHandlers(context);
    } else if (dispatchResult === StopReason.observed) {
      if (context.betweenEventsObservers.hasListeners && !notifyBetweenEvents(context)) continue;
      const observedEvent = dispatchObservedEvent(context);
      if (typeof observedEvent === 'number') return observedEvent;
      result = observedEvent();
    } else {
      return dispatchResult;
    }
    if (result !== undefined && typeof result === 'object' && result !== null && isPromise(context, result))
      return result;
  }
}

/** Loads the handlers of the next bucket in one pass, so that their cache misses overlap in a large queue. */
function prefetchHandlers(context: SimulationContext): void {
  const { pointer, handlers } = context;
  const heapWords = context.wasm.HEAP32;
  const firstWordIndex = (context.wasm._get_upcoming_address(pointer) >> 2) + QUEUE_ENTRY_LAYOUT.slotOffset;
  const endWordIndex = firstWordIndex + QUEUE_ENTRY_LAYOUT.wordCount * context.wasm._get_upcoming_count(pointer);
  let handlerCount = 0;
  for (let wordIndex = firstWordIndex; wordIndex < endWordIndex; wordIndex += QUEUE_ENTRY_LAYOUT.wordCount)
    if (handlers[heapWords[wordIndex]] !== undefined) handlerCount++;
  context.prefetchedCount = handlerCount;
}

function executeEvent(context: SimulationContext, kind: number, subjectIndex: number): unknown {
  if (!isUserEvent(kind)) {
    context.eventHandlers[kind](subjectIndex, kind);
    // The event handler may have added the first observer.
    return context.notifyObservers();
  }
  const handler = context.handlers[subjectIndex] as Handler<unknown>;
  const data = context.data[subjectIndex];
  if (kind !== EventKind.series) releaseSlot(context, kind, subjectIndex);
  return handler(data);
}

/** Releases the handler, data and label of the user event in `slot`. */
export function releaseSlot(context: SimulationContext, kind: number, slot: number): void {
  context.handlers[slot] = undefined;
  if (kind === EventKind.user) return;
  context.data[slot] = undefined;
  context.labels[slot] = undefined;
}

/** Calls the `betweenEvents` listeners. Returns false if a listener stopped the run. */
function notifyBetweenEvents(context: SimulationContext): boolean {
  context.isDispatching = false;
  context.betweenEventsObservers.enqueueMessage();
  context.betweenEventsObservers.flushMessages();
  context.isDispatching = true;
  return !context.isStopped;
}

/** Dispatches one event. Returns a `StopReason`, or the function that notifies the observers and executes the event. */
function dispatchObservedEvent(context: SimulationContext): number | (() => unknown) {
  context.readJournal();
  const event = context.wasm._read_front_event(context.queuePointer, 0) ? context.readEventRecord() : undefined;
  const dispatchResult = context.wasm._dispatch_single_event(context.pointer);
  if (event === undefined || (dispatchResult < 0 && dispatchResult !== StopReason.handled)) return dispatchResult;
  context.observers.enqueueMessage({ type: 'dispatch', event });
  if (dispatchResult === StopReason.handled) return () => context.notifyObservers();
  const [kind, subjectIndex] = [dispatchResult >> SLOT_BITS, dispatchResult & SLOT_MASK];
  // The engine has partly executed its own event, which must be completed before any observer runs.
  if (!isUserEvent(kind)) return () => completeObservedEvent(context, kind, subjectIndex);
  // Observers may schedule events, and so reuse the slot.
  const handler = context.handlers[subjectIndex] as Handler<unknown>;
  if (kind !== EventKind.series) releaseSlot(context, kind, subjectIndex);
  return () => runObservedHandler(context, handler, event.data);
}

function completeObservedEvent(context: SimulationContext, kind: number, subjectIndex: number): void {
  context.readJournal();
  try {
    context.eventHandlers[kind](subjectIndex, kind);
  } finally {
    context.notifyObservers();
  }
}

/** The handler runs even if an observer throws, because its event has already been removed from the queue. */
function runObservedHandler(context: SimulationContext, handler: Handler<unknown>, data: unknown): unknown {
  const { epoch } = context;
  let result: unknown;
  try {
    context.notifyObservers();
  } finally {
    if (context.epoch === epoch) result = handler(data);
  }
  context.notifyObservers();
  return result;
}

/** Throws if `result` is a generator, whose body would never run. */
function isPromise(context: SimulationContext, result: object): result is PromiseLike<unknown> {
  const tag = getTypeTag(result);
  if (tag === 'Generator' || tag === 'AsyncGenerator') {
    throw context.createError('INVALID_ARGUMENT', 'a generator function is not a handler; start it with sim.process()');
  }
  return typeof (result as PromiseLike<unknown>).then === 'function';
}
