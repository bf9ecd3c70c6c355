// The `minus` option: subtracts one column from another that has the same rows.
import { describeValue } from '../messages/message-format.ts';
import { createCellError, type NumberColumn } from './column.ts';
import { SECONDS_PER_DAY } from './dates.ts';
import { REQUIRES_TIME_UNIT } from './durations.ts';
import { checkComparable } from './origin.ts';
import { checkOutliers } from './outliers.ts';
import { TimeZone } from './time-zone.ts';
import { isTimestampColumn, type TimeColumn, type TimestampColumn } from './timestamp-column.ts';
import { type TimeUnit, UNIT_NANOSECONDS } from './timestamps.ts';

/**
 * Returns whether the time of day `end` is on the day after `start`, both in local seconds. An `end` of exactly
 * midnight is not, because logs use 0:00:00 as a placeholder.
 */
const isOnNextDay = (end: number, start: number): boolean =>
  start - end > SECONDS_PER_DAY / 2 && end % SECONDS_PER_DAY !== 0;

function subtractTimestamps(end: TimestampColumn, start: TimestampColumn, timeUnit: TimeUnit): number[] {
  checkComparable([end, start]);
  for (const column of [end, start]) checkOutliers([column], false);
  const zone = end.timeZone === undefined ? undefined : new TimeZone(end.timeZone);
  return end.cells.map((_, index) => {
    let [endSecond, endOffset] = [end.seconds[index], end.utcOffsets[index]];
    if (end.isTimeOfDay && isOnNextDay(endSecond, start.seconds[index])) {
      endSecond += SECONDS_PER_DAY;
      endOffset = zone?.findUtcOffsets(endSecond)[0] ?? endOffset;
    }
    const seconds = endSecond - (endOffset || 0) - (start.seconds[index] - (start.utcOffsets[index] || 0));
    return (seconds * 1e9 + (end.nanoseconds[index] - start.nanoseconds[index])) / UNIT_NANOSECONDS[timeUnit];
  });
}

/** Returns `end` minus `start` in `timeUnit`. Both must be numbers, or both timestamps. */
export function subtractColumns(end: TimeColumn, start: TimeColumn, timeUnit: TimeUnit | undefined): NumberColumn {
  const { file, name, cells, rows, headerUnit } = end;
  if (isTimestampColumn(end) && isTimestampColumn(start)) {
    if (!timeUnit) throw createCellError(end, 0, `is a timestamp, and ${REQUIRES_TIME_UNIT}`);
    return { file, name, cells, rows, values: subtractTimestamps(end, start, timeUnit) };
  }
  if (isTimestampColumn(end) || isTimestampColumn(start)) {
    const kind = isTimestampColumn(end) ? 'a timestamp' : 'a number';
    throw createCellError(end, 0, `is ${kind}, unlike ${describeValue(start.cells[0])} in the "minus" column`);
  }
  if (!timeUnit && headerUnit && start.headerUnit && headerUnit !== start.headerUnit)
    throw createCellError(start, 0, `is in ${start.headerUnit}, not ${headerUnit}, and ${REQUIRES_TIME_UNIT}`);
  return { ...end, values: end.values.map((value, index) => value - start.values[index]) };
}

/** Returns `times` moved earlier by `durations`, which are in `timeUnit`. */
export function subtractDurations(
  times: TimeColumn,
  durations: NumberColumn,
  timeUnit: TimeUnit | undefined,
): TimeColumn {
  if (!isTimestampColumn(times)) return subtractColumns(times, durations, timeUnit);
  if (!timeUnit) throw createCellError(times, 0, `is a timestamp, and ${REQUIRES_TIME_UNIT}`);
  const totals = Float64Array.from(
    times.nanoseconds,
    (nanosecond, index) => nanosecond - Math.round(durations.values[index] * UNIT_NANOSECONDS[timeUnit]),
  );
  const seconds = times.seconds.map((second, index) => second + Math.floor(totals[index] / 1e9));
  return { ...times, seconds, nanoseconds: Uint32Array.from(totals, (total) => total - Math.floor(total / 1e9) * 1e9) };
}
