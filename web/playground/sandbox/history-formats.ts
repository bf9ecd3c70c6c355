import { toCsv } from 'tickless/network';
import { getEventKind } from '../../elements/driver/lanes.ts';
import type { LoggedEvent } from './event-log.ts';
import { isTimeUnit, UNIT_MICROSECONDS } from './time-units.ts';

export type HistoryFormat = 'csv' | 'trace';

/** Perfetto stores times as 64-bit nanoseconds. */
const MAX_MICROSECONDS = 9e15;
/** Perfetto drops a track's instants beyond a few hundred in one nanosecond, so ties are offset by this interval. */
const TIE_MICROSECONDS = 0.002;
/** Without a limit, labels that differ in more than a number would each create a track. */
const MAX_TRACK_COUNT = 64;

/** Formats `events` with the columns that the CSV import reads, so an export can be scheduled again. */
export const formatHistoryCsv = (events: LoggedEvent[]): string =>
  toCsv([
    ['event', 'time', 'label', 'priority'],
    ...events.map(({ sequenceNumber, time, label, priority }) => [sequenceNumber, time, label, priority]),
  ]);

/**
 * Formats `events` in the Trace Event Format: an instant for each, on the track of its kind, and a counter of pending
 * events. `ts` increases strictly, and `args.time` is exact. An unknown `timeUnit` is treated as seconds.
 */
export function formatHistoryTrace(events: LoggedEvent[], name: string, timeUnit = ''): string {
  const unitScale = UNIT_MICROSECONDS[isTimeUnit(timeUnit) ? timeUnit : 's'];
  let timeScale = unitScale;
  while ((events.at(-1)?.time ?? 0) * timeScale > MAX_MICROSECONDS) timeScale /= 1000;
  const title = timeScale === unitScale ? name : `${name} (times divided by ${unitScale / timeScale})`;

  const pid = 1;
  const traceEvents: object[] = [{ ph: 'M', pid, name: 'process_name', args: { name: title } }];
  const trackIds = new Map<string, number>();
  const getTrackId = (kind: string): number => {
    const existingId = trackIds.get(kind);
    if (existingId) return existingId;
    if (trackIds.size === MAX_TRACK_COUNT && kind !== 'other') return getTrackId('other');
    // A thread whose id equals the process id would be displayed as the main thread.
    const tid = pid + 1 + trackIds.size;
    trackIds.set(kind, tid);
    traceEvents.push({ ph: 'M', pid, tid, name: 'thread_name', args: { name: kind } });
    return tid;
  };
  let ts = -Infinity;
  for (const { sequenceNumber, time, label, priority, pendingCount } of events) {
    ts = Math.max(time * timeScale, ts + Math.max(TIE_MICROSECONDS, 2 * Number.EPSILON * ts));
    const tid = getTrackId(getEventKind(label));
    // Chrome DevTools ignores the phase 'i', and Perfetto accepts both.
    traceEvents.push(
      { ph: 'I', s: 't', pid, tid, ts, name: label || 'event', args: { event: sequenceNumber, time, priority } },
      { ph: 'C', pid, ts, name: 'queue', args: { pending: pendingCount } },
    );
  }
  return JSON.stringify({ traceEvents });
}
