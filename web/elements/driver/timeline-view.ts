import type { EventRecord } from 'tickless';
import type { Lanes } from './lanes.ts';
import type { Density, TimelineView } from './protocol.ts';
import { type Recorder, toEventRow } from './recorder.ts';

/** The maximum number of events listed on each side of now. The others are only counted. */
const MAX_MARK_COUNT = 400;
const MAX_DUE_COUNT = 8;
/** The number of past and future events from which the horizon is estimated. */
const HORIZON_EVENT_COUNT = 40;
/** An offset above this multiple of the median is an outlier, which would compress the other marks. */
const OUTLIER_FACTOR = 5;

/** Returns the smallest double above `value`. */
function getNextDouble(value: number): number {
  if (value === 0) return Number.MIN_VALUE;
  const doubles = Float64Array.of(value);
  new BigInt64Array(doubles.buffer)[0] += value > 0 ? 1n : -1n;
  return doubles[0];
}

/** Returns the largest offset of `events` from `now` that is not an outlier. */
function getFutureSpan(events: EventRecord[], now: number): number {
  const offsets = events.map(({ time }) => time - now).filter((offset) => offset > 0);
  return offsets.findLast((offset) => offset <= OUTLIER_FACTOR * offsets[offsets.length >> 1]) ?? 0;
}

/** Returns the events between the first and last of `edges`, which are ascending offsets from now. */
export function getTimelineView(recorder: Recorder, lanes: Lanes, edges: number[], isIdle: boolean): TimelineView {
  const { sim, startTime } = recorder;
  const { now } = sim;
  const futureStart = getNextDouble(now);
  const [fromTime, toTime] = [now + (edges[0] ?? 0), now + (edges.at(-1) ?? 0)];
  const history = recorder.history.map(({ row }) => row);
  const pastRows = history.filter(({ time }) => time >= fromTime && time <= toTime);
  const nextEvents = sim.pending({ limit: HORIZON_EVENT_COUNT });
  const dueEvents = nextEvents.filter(({ time }) => time === now);
  const dueCount = dueEvents.length < HORIZON_EVENT_COUNT ? dueEvents.length : sim.density([now, futureStart])[0];
  const futureEvents =
    toTime > now ? sim.pending({ from: Math.max(fromTime, futureStart), limit: MAX_MARK_COUNT + 1 }) : [];
  const futureRows = futureEvents.flatMap((event, index) =>
    index < MAX_MARK_COUNT && event.time <= toTime ? toEventRow(event) : [],
  );

  let density: Density | undefined;
  const isTruncated = (futureEvents[MAX_MARK_COUNT]?.time ?? Infinity) <= toTime;
  if (isTruncated || pastRows.length > MAX_MARK_COUNT) {
    const times = edges.map((edge) => (edge < 0 ? now + edge : Math.max(futureStart, now + edge)));
    const counts = sim.density(times).map((count, binIndex) => (edges[binIndex] < 0 ? 0 : count));
    const unlistedCount = isTruncated ? counts.reduce((total, count) => total + count, -futureRows.length) : 0;
    let binIndex = 0;
    for (const { time } of pastRows) {
      while (binIndex < counts.length - 1 && time >= times[binIndex + 1]) binIndex++;
      counts[binIndex] = (counts[binIndex] ?? 0) + 1;
    }
    density = { edges, counts, listedUntil: (futureRows.at(-1)?.time ?? now) - now, unlistedCount };
  }

  const dueRows = dueEvents.slice(0, MAX_DUE_COUNT).map((event) => toEventRow(event));
  const marks = lanes.assignLanes(
    [...dueRows, ...pastRows.slice(-MAX_MARK_COUNT), ...futureRows],
    sim.eventCount,
    isIdle,
  );
  const dueMarks = marks.splice(0, dueRows.length);
  const pastSpan = now - (history.slice(-HORIZON_EVENT_COUNT)[0]?.time ?? now);
  const horizon = Math.max(pastSpan / 2, getFutureSpan(nextEvents, now));
  const laterCount =
    toTime < Number.MAX_VALUE ? sim.density([getNextDouble(Math.max(now, toTime)), Number.MAX_VALUE])[0] : 0;
  return { startTime, now, lanes: lanes.names, dueMarks, marks, dueCount, density, laterCount, horizon };
}
