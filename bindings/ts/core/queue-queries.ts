// Read-only queries of a simulation's event queue.

import type { SimulationContext } from './simulation-context.ts';
import type { EventRecord, PendingOptions } from './types.ts';
import { checkCount, checkOptions, createArgumentError, createOutOfMemoryError } from './validation.ts';

const MAX_EDGE_COUNT = 10_000;

export function peekEvent(context: SimulationContext): EventRecord | undefined {
  context.checkNotDisposed();
  if (context.wasm._read_front_event(context.queuePointer, 0)) return context.readEventRecord();
  if (context.wasm._get_queue_size(context.queuePointer) > 0) throw createOutOfMemoryError(context);
  return undefined;
}

export function listPendingEvents(context: SimulationContext, options: PendingOptions): EventRecord[] {
  checkOptions(options, ['from', 'offset', 'limit'], 'pending', context);
  const { from: fromTime, offset = 0, limit = Infinity } = options;
  if (fromTime !== undefined && !Number.isFinite(fromTime))
    throw createArgumentError('from must be a finite time', fromTime, context);
  checkCount(offset, 'offset', context);
  checkCount(limit, 'limit', context);
  context.checkNotDisposed();
  const size = context.wasm._get_queue_size(context.queuePointer);
  const startIndex = fromTime === undefined ? offset : offset + context.queue.countBefore([fromTime])[0];
  const slots: Uint32Array | undefined = context.queue.listSlots(Math.min(startIndex, size), Math.min(limit, size));
  if (slots === undefined) throw createOutOfMemoryError(context);
  const records: EventRecord[] = [];
  for (const slot of slots) {
    context.wasm._read_slot_event(context.queuePointer, slot);
    records.push(context.readEventRecord());
  }
  return records;
}

export function countEventsByInterval(context: SimulationContext, edges: readonly number[]): number[] {
  if (!Array.isArray(edges) || edges.length > MAX_EDGE_COUNT) {
    throw createArgumentError('edges must be an array of at most 10,000 times', edges, context);
  }
  const times = [...edges];
  times.forEach((time, index) => {
    if (!Number.isFinite(time) || time < times[index - 1])
      throw createArgumentError('edges must be finite and ascending', time, context);
  });
  context.checkNotDisposed();
  const cumulativeCounts = context.queue.countBefore(times);
  return times.slice(1).map((_, binIndex) => cumulativeCounts[binIndex + 1] - cumulativeCounts[binIndex]);
}
