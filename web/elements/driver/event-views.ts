import type { EventRecord, Simulation } from 'tickless';
import { formatTime } from '../format.ts';
import { formatData } from './format-value.ts';
import type { EventDetails, EventRow, Query, QueueView, Selection, TieBreakReason } from './protocol.ts';
import { type HistoryEntry, type Recorder, toEventRow } from './recorder.ts';

function getTieBreakReason(event: EventRecord, previous?: EventRecord, next?: EventRecord): TieBreakReason | undefined {
  const hasSameTime = (neighbor?: EventRecord) => neighbor?.time === event.time;
  const hasSamePhase = (neighbor?: EventRecord) => hasSameTime(neighbor) && neighbor?.phase === event.phase;
  if (hasSamePhase(previous) && previous?.priority === event.priority) return 'scheduledLater';
  if (hasSamePhase(next) && next?.priority === event.priority) return 'scheduledFirst';
  if (hasSamePhase(previous) || hasSamePhase(next)) return 'priority';
  if (hasSameTime(previous)) return 'late';
  if (hasSameTime(next)) return 'early';
  return previous && formatTime(previous.time) === formatTime(event.time) ? 'slightlyLater' : undefined;
}

export function getQueueView(sim: Simulation, query: Query<'queue'>): QueueView {
  const offset = Math.max(0, Math.min(query.offset, sim.size - query.limit));
  // The tie-break of the first and last rows depends on one more event on each side.
  const leadingCount = Math.min(1, offset);
  const events = sim.pending({ offset: offset - leadingCount, limit: leadingCount + query.limit + 1 });
  const rows = events.map((event, index) => ({
    ...toEventRow(event),
    tieBreak: getTieBreakReason(event, events[index - 1], events[index + 1]),
  }));
  return { offset, rows: rows.slice(leadingCount, leadingCount + query.limit) };
}

export function getHistoryView({ history }: Recorder, { offset, limit }: Query<'history'>): EventRow[] {
  return Array.from(history.toReversed().slice(offset, offset + limit), ({ row }) => row);
}

/** Looks the selected event up in the history, the queue and the cancelled events. */
export function getEventDetails(recorder: Recorder, { id, position }: Selection): EventDetails | undefined {
  const createEventDetails = (state: EventDetails['state'], historyEntry: HistoryEntry): EventDetails => ({
    event: historyEntry.row,
    state,
    data: historyEntry.data === undefined ? undefined : formatData(historyEntry.data),
    cause: historyEntry.cause ?? (recorder.hasAllCauses ? 'external' : 'unknown'),
    effects: [...historyEntry.effects],
    effectCount: historyEntry.effectCount,
  });
  const occurrences = recorder.history.filter(({ row }) => row.id === id).reverse();
  const exactMatch = occurrences.find(({ row }) => row.position === position);
  if (exactMatch) return createEventDetails('dispatched', exactMatch);
  const pendingEvent = (position ?? Infinity) > recorder.sim.eventCount && recorder.sim.get(id);
  if (pendingEvent) return createEventDetails('pending', recorder.createEntry(pendingEvent));
  if (position !== undefined) return undefined;
  const cancelledEntry = recorder.cancelledEntries.findLast(({ row }) => row.id === id);
  if (cancelledEntry) return createEventDetails('cancelled', cancelledEntry);
  return occurrences[0] && createEventDetails('dispatched', occurrences[0]);
}
