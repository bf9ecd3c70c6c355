// Chooses the origin, which is time 0 of a model, and converts timestamps to elapsed times.
import { createCellError, LogError } from './column.ts';
import { SECONDS_PER_DAY } from './dates.ts';
import { TimeZone, UTC_OFFSET_FIX } from './time-zone.ts';
import type { TimestampColumn } from './timestamp-column.ts';
import { formatInstant, type Instant, parseInstant, type TimeUnit, UNIT_NANOSECONDS } from './timestamps.ts';

const getMidnight = (second: number): number => Math.floor(second / SECONDS_PER_DAY) * SECONDS_PER_DAY;

/** Throws unless all timestamps or none have a date, and all or none have a UTC offset. */
export function checkComparable(columns: TimestampColumn[]): void {
  const [baseline] = columns;
  const isLocal = Number.isNaN(baseline.utcOffsets[0]);
  const reference = `unlike row ${baseline.rows[0]} of ${baseline.file}, column ${JSON.stringify(baseline.name)}`;
  for (const column of columns) {
    if (column.hasDate !== baseline.hasDate)
      throw createCellError(column, 0, `has ${baseline.hasDate ? 'no' : 'a'} date, ${reference}`);
    const index = column.utcOffsets.findIndex((offset) => Number.isNaN(offset) !== isLocal);
    if (index < 0) continue;
    throw createCellError(column, index, `has ${isLocal ? 'a' : 'no'} zone, ${reference}`, {
      optionFix: baseline.hasDate ? 'set "timeZone" to the IANA time zone of the timestamps that have none' : undefined,
      fileFix: UTC_OFFSET_FIX,
    });
  }
}

/** Returns the offset of `instant`, or else its offset in `timeZone`. Throws, naming `option`, if that is not unique. */
export function resolveUtcOffset(instant: Instant, timeZone: string, option: string, file: string): number {
  if (!instant.hasDate || !Number.isNaN(instant.utcOffset)) return instant.utcOffset;
  const zone = new TimeZone(timeZone);
  const offsets = zone.findUtcOffsets(instant.second);
  if (offsets.length === 1 || instant.second === getMidnight(instant.second)) return offsets[0];
  const reason = `the value of "${option}", ${formatInstant(instant)}, ${zone.describeAmbiguity(offsets)}`;
  throw new LogError(reason, { file, optionFix: `append a UTC offset to "${option}"` });
}

function findEarliest(columns: TimestampColumn[]): Instant & { timeZone?: string } {
  let minInstant = { second: Infinity, nanosecond: 0, utcOffset: NaN, hasDate: false, timeZone: columns[0].timeZone };
  for (const { seconds, nanoseconds, utcOffsets, hasDate, timeZone } of columns) {
    for (let index = 0; index < seconds.length; index++) {
      const difference = seconds[index] - (utcOffsets[index] || 0) - (minInstant.second - (minInstant.utcOffset || 0));
      if ((difference || nanoseconds[index] - minInstant.nanosecond) >= 0) continue;
      const [second, nanosecond, utcOffset] = [seconds[index], nanoseconds[index], utcOffsets[index]];
      minInstant = { second, nanosecond, utcOffset, hasDate, timeZone };
    }
  }
  return minInstant;
}

/**
 * Returns the timestamp `origin`, or the earliest timestamp if it is undefined. An `origin` with no date is on the
 * earliest date. One with no offset is in `timeZone`, or else in the zone or at the offset of the earliest timestamp.
 */
export function resolveOrigin(columns: TimestampColumn[], origin?: string, modelTimeZone?: string): Instant {
  const minInstant = findEarliest(columns);
  const { hasDate } = minInstant;
  const timeZone = hasDate && !Number.isNaN(minInstant.utcOffset) ? (modelTimeZone ?? minInstant.timeZone) : undefined;
  if (timeZone) {
    const utcSecond = minInstant.second - minInstant.utcOffset;
    minInstant.utcOffset = new TimeZone(timeZone).getUtcOffset(utcSecond);
    minInstant.second = utcSecond + minInstant.utcOffset;
  }
  const instant = origin === undefined ? undefined : parseInstant(origin);
  if (!instant) return minInstant;
  if (instant.hasDate !== hasDate)
    instant.second += hasDate ? getMidnight(minInstant.second) : -getMidnight(instant.second);
  instant.hasDate = hasDate;
  if (timeZone) instant.utcOffset = resolveUtcOffset(instant, timeZone, 'origin', columns[0].file);
  else if (Number.isNaN(instant.utcOffset + minInstant.utcOffset)) instant.utcOffset = minInstant.utcOffset;
  return instant;
}

/** Returns the time from `origin` to each timestamp, in `unit`. Throws at a negative one unless `allowNegative`. */
export function computeElapsedTimes(column: TimestampColumn, origin: Instant, unit: TimeUnit, allowNegative = false) {
  const { seconds, nanoseconds, utcOffsets } = column;
  const [originSecond, unitLength] = [origin.second - (origin.utcOffset || 0), UNIT_NANOSECONDS[unit]];
  return column.cells.map((_, index) => {
    const elapsedSeconds = seconds[index] - (utcOffsets[index] || 0) - originSecond;
    const time = (elapsedSeconds * 1e9 + (nanoseconds[index] - origin.nanosecond)) / unitLength;
    if (time < 0 && !allowNegative)
      throw createCellError(column, index, `is before the model's origin, ${formatInstant(origin)}`);
    return time;
  });
}
