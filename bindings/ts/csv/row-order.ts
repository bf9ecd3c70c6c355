// Uses the order of the rows to detect missing dates, a missing AM or PM, and clock changes.
import { describeValue } from '../messages/message-format.ts';
import { createCellError } from './column.ts';
import { SECONDS_PER_DAY } from './dates.ts';
import type { TimeOptions } from './options.ts';
import { TimeZone, UTC_OFFSET_FIX } from './time-zone.ts';
import type { TimestampColumn } from './timestamp-column.ts';

const HOUR = 3600;
/** An hour from 1 to 9 with no AM, PM or offset. After a date, a leading zero implies a 24-hour clock. */
const ONE_DIGIT_HOUR_PATTERN = /(?:^0?|\s)[1-9]:[\d:.,]+$/;

/** Returns the steps between adjacent rows at which time, multiplied by `direction`, drops by more than `minDrop`. */
function findDrops(seconds: Float64Array, direction: number, minDrop: number): { index: number; size: number }[] {
  const drops = [];
  for (let index = 1; index < seconds.length; index++) {
    const size = (seconds[index - 1] - seconds[index]) * direction;
    if (size > minDrop) drops.push({ index, size });
  }
  return drops;
}

/** Returns the length of the result of `findDrops`, which for an unsorted column would be half of all rows. */
function countDrops(seconds: Float64Array, direction: number, minDrop: number): number {
  let dropCount = 0;
  for (let index = 1; index < seconds.length; index++)
    if ((seconds[index - 1] - seconds[index]) * direction > minDrop) dropCount++;
  return dropCount;
}

/** Returns 1 for a column in ascending order, -1 for descending, and 0 for unsorted. Ignores `toleratedCount` drops. */
const getDirection = (seconds: Float64Array, toleratedCount: number): number =>
  [1, -1].find((direction) => countDrops(seconds, direction, 60) <= toleratedCount + (seconds.length - 1) / 5) ?? 0;

/** Throws if times drop at midnight because dates are missing, or after noon because AM and PM are missing. */
export function checkRollover(column: TimestampColumn): void {
  const { cells, seconds, hasDate } = column;
  const [drops, dropCount] = [findDrops(seconds, 1, 6 * HOUR), countDrops(seconds, 1, 0)];
  const checkDrops = (isRollover: (drop: (typeof drops)[0]) => boolean, reason: string, fileFix: string) => {
    const rollovers = drops.filter(isRollover);
    // An unsorted log has a drop at about every second row, and most of those drops are small.
    if (rollovers.length === 0 || dropCount > Math.max(rollovers.length, seconds.length / 4)) return;
    const { index } = rollovers[0];
    throw createCellError(column, index, `follows ${describeValue(cells[index - 1])}${reason}`, { fileFix });
  };
  const midnightFix = 'if the log runs past midnight, add the dates; if the log covers one day, sort the rows';
  if (!hasDate) checkDrops(({ size }) => size > 12 * HOUR, ' and has no date', midnightFix);
  if (!seconds.every((second) => second % SECONDS_PER_DAY >= HOUR && second % SECONDS_PER_DAY < 13 * HOUR)) return;
  const noonFix = 'if the log uses a 12-hour clock, add AM and PM; if not, sort the log';
  checkDrops(({ index, size }) => size < 12 * HOUR && ONE_DIGIT_HOUR_PATTERN.test(cells[index]), '', noonFix);
}

/** Throws if a sorted column of local times steps back into an hour that some time zone repeats on that date. */
export function checkClockChange(column: TimestampColumn): void {
  const { cells, seconds, utcOffsets } = column;
  const direction = column.hasDate && Number.isNaN(utcOffsets[0]) ? getDirection(seconds, 1) : 0;
  const drops = direction === 0 ? [] : findDrops(seconds, direction, 60);
  let zones: TimeZone[] | undefined;
  for (const { index, size } of drops) {
    const second = Math.min(seconds[index - 1], seconds[index]);
    // Clocks change between 21:00 and 04:00. This test avoids loading every zone for a row that was logged late.
    const isAtNight = (second + 3 * HOUR) % SECONDS_PER_DAY < 7 * HOUR;
    if (size > HOUR || !isAtNight || (drops.length > 10 && size < HOUR / 2)) continue;
    zones ??= Intl.supportedValuesOf('timeZone').map((name) => new TimeZone(name));
    if (!zones.some((zone) => zone.findUtcOffsets(second).length === 2)) continue;
    const reason = `follows ${describeValue(cells[index - 1])}, as when the clocks are set back`;
    const optionFix = 'set "timeZone" to the IANA time zone of the log, such as "Europe/Berlin"';
    throw createCellError(column, index, reason, { optionFix, fileFix: UTC_OFFSET_FIX });
  }
}

/** Returns the position in `indices`, the rows of one repeated hour, at which the hour restarts; -1 if it is unknown. */
function findRestart(seconds: Float64Array, indices: number[]): number {
  const times = Float64Array.from(indices, (index) => seconds[index]);
  // Two equal times are the two occurrences, as in hourly data. Among several drops, the small ones are late rows.
  const drops = findDrops(times, 1, times.length === 2 ? -1 : 0);
  const restarts = drops.filter(({ size }) => drops.length === 1 || size > HOUR / 2);
  const isContiguous = Math.abs(indices[indices.length - 1] - indices[0]) < 1.1 * (indices.length - 1) + 1;
  return isContiguous && restarts.length === 1 ? restarts[0].index : -1;
}

/** Assigns the offset in `timeZone` to each timestamp that has none. Throws at a skipped or an unresolved time. */
export function applyTimeZone(column: TimestampColumn, timeZone: string, { repeatedHour }: TimeOptions): void {
  const { seconds, utcOffsets } = column;
  const zone = new TimeZone(timeZone);
  const repeatedRowsByDay = new Map<number, number[]>();
  column.timeZone = timeZone;
  for (let index = 0; index < seconds.length; index++) {
    if (!Number.isNaN(utcOffsets[index])) continue;
    const offsets = zone.findUtcOffsets(seconds[index]);
    const fixes = { optionFix: 'correct "timeZone"', fileFix: 'correct the row' };
    if (offsets.length === 0) throw createCellError(column, index, zone.describeAmbiguity(offsets), fixes);
    utcOffsets[index] = offsets[0];
    const day = Math.floor(seconds[index] / SECONDS_PER_DAY);
    if (offsets.length === 2 && !repeatedRowsByDay.get(day)?.push(index)) repeatedRowsByDay.set(day, [index]);
  }
  const direction = repeatedRowsByDay.size > 0 ? getDirection(seconds, repeatedRowsByDay.size) : 0;
  for (const indices of repeatedRowsByDay.values()) {
    const offsets = zone.findUtcOffsets(seconds[indices[0]]);
    const restart = direction === 0 ? -1 : findRestart(seconds, direction > 0 ? indices : indices.reverse());
    if (restart < 0 && !repeatedHour) {
      const optionFix = 'set "repeatedHour" to "earlier" or "later"';
      throw createCellError(column, indices[0], zone.describeAmbiguity(offsets), {
        optionFix,
        fileFix: UTC_OFFSET_FIX,
      });
    }
    if (restart >= 0 || repeatedHour === 'later')
      for (const index of indices.slice(Math.max(restart, 0))) utcOffsets[index] = offsets[1];
  }
}
