// Parses the labels of a table of counts: periods such as "6AM-7AM" or "09:00-09:29", and hours such as "6 AM".
import { type Column, type ColumnSource, createCellError, getSampleCell } from './column.ts';
import { SECONDS_PER_DAY } from './dates.ts';
import { checkCells, findIndices } from './invalid-rows.ts';
import type { TimeOptions } from './options.ts';
import { hasDateColumn } from './time-column.ts';
import { formatInstant, splitTimestamp } from './timestamps.ts';

/** A column whose cells are the starts of periods. `lengths` are in seconds, and NaN for a label with no end. */
export interface PeriodColumn extends Column {
  lengths: number[];
}

const CLOCK = String.raw`(\d\d?)((?:[:.]\d\d){0,2}) ?([ap]\.?m\.?)?`;
const PERIOD_PATTERN = new RegExp(`^${CLOCK}(?: ?(?:[-–—]|to) ?${CLOCK})?$`, 'i');
const HALF_DAY = SECONDS_PER_DAY / 2;

/** Returns the second of the day, or NaN. */
function parseClock(hour: string, minutes: string, meridiem = ''): number {
  const second = splitTimestamp(`${hour}${minutes.replaceAll('.', ':') || ':00'}${meridiem}`)?.second ?? NaN;
  return second <= SECONDS_PER_DAY ? second : NaN;
}

function parsePeriod(cell: string): { start: number; length: number } | undefined {
  const [, hour, minutes, meridiem, endHour, endMinutes, endMeridiem] =
    PERIOD_PATTERN.exec(cell.replace(/\s+/g, ' ')) ?? [];
  if (hour === undefined) return undefined;
  let start = parseClock(hour, minutes, meridiem ?? endMeridiem);
  if (endHour === undefined) return Number.isNaN(start) ? undefined : { start, length: NaN };
  let end = parseClock(endHour, endMinutes, endMeridiem);
  if (Number.isNaN(start + end)) return undefined;
  // An end such as 09:29 or 09:29:59 is inclusive.
  if (end % 60 === 59) end += 1;
  else if (start % 300 === 0 && end % 300 === 240) end += 60;
  const length = (end - start + SECONDS_PER_DAY) % SECONDS_PER_DAY || SECONDS_PER_DAY;
  if (meridiem || !endMeridiem || length <= HALF_DAY) return { start, length };
  // In "11-1PM" the start is in the other half of the day.
  start = (start + HALF_DAY) % SECONDS_PER_DAY;
  return { start, length: length - HALF_DAY };
}

/** Returns the starts and lengths of the periods in `column`, or undefined if it has ordinary times. */
export function parsePeriods(source: ColumnSource, column: Column, options: TimeOptions): PeriodColumn | undefined {
  const sampleCell = getSampleCell(column);
  const isHourOfDate =
    /^\d\d?$/.test(sampleCell) && (options.unit ?? column.headerUnit) === 'h' && hasDateColumn(source, options);
  if (!isHourOfDate && !(/[^\d:.]/.test(sampleCell) && parsePeriod(sampleCell))) return undefined;
  const periodsByCell = new Map([...new Set(column.cells)].map((cell) => [cell, parsePeriod(cell)]));
  const periods = column.cells.map((cell) => periodsByCell.get(cell));
  checkCells(
    column,
    findIndices(periods.length, (index) => !periods[index]),
    (index) => createCellError(column, index, 'is not a period such as 09:00-09:30 or 6AM-7AM'),
  );
  const startsByCell = new Map(
    [...periodsByCell].map(([cell, period]) => [
      cell,
      formatInstant({ second: period?.start ?? 0, nanosecond: 0, utcOffset: NaN, hasDate: false }),
    ]),
  );
  const cells = column.cells.map((cell) => startsByCell.get(cell) as string);
  return { ...column, cells, lengths: periods.map((period) => period?.length ?? NaN) };
}
