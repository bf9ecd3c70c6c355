// Parses times that are written as numbers: elapsed times, Unix times and spreadsheet serial dates.
import { type Column, createCellError, getSampleCell } from './column.ts';
import { convertUnit } from './durations.ts';
import { isNumber, parseNumbers } from './numbers.ts';
import type { TimeOptions } from './options.ts';
import { resolveUtcOffset } from './origin.ts';
import { checkOutliers } from './outliers.ts';
import { createTimestampColumn, type TimestampColumn } from './timestamp-column.ts';
import { type Instant, parseInstant, TIME_UNITS, UNIT_NANOSECONDS } from './timestamps.ts';

/** `min` and `max` bound the counts of about the years 2001 to 2050. */
const EPOCHS = [
  { name: "a spreadsheet's serial date", since: '1899-12-30', unit: 'd', min: 36_526, max: 55_154 },
  ...Object.entries({ s: 'seconds', ms: 'milliseconds', us: 'microseconds', ns: 'nanoseconds' }).map(([unit, name]) => {
    const min = 1e18 / UNIT_NANOSECONDS[unit];
    return { name: `a Unix time in ${name}`, since: '1970-01-01T00:00Z', unit, min, max: 2.6 * min };
  }),
];

/** About 7,000 years. */
const MAX_SECONDS = 2.2e11;
/** 20260314, optionally followed by 0800 or 080000. */
const COMPACT_DATE_PATTERN = /^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?$/;
/** 0800, 08.00 or 080000. */
const COMPACT_TIME_PATTERN = /^(?:[01]\d|2[0-3])(?:[.,][0-5]\d|(?:[0-5]\d){1,2})$/;
/** 20260314080000 as a spreadsheet rounds it. */
const ROUNDED_DATE_PATTERN = /^2[.,]0\d{1,4}E\+1[13]$/;
const EXPONENT_PATTERN = /^\d[.,]?(\d*)e\+?(\d+)$/i;

/** Tests evenly spaced elements other than 0 and -1, so that placeholders do not determine the type of a column. */
function isMajority<Value>(values: Value[], predicate: (value: Value) => boolean): boolean {
  const length = Math.min(values.length, 25);
  const sample = Array.from({ length }, (_, index) => values[Math.floor((index * values.length) / length)]);
  return sample.filter(predicate).length > sample.filter((value) => !/^(?:0|-1)$/.test(String(value))).length / 2;
}

/** Returns whether a column of times contains numbers, as opposed to formatted timestamps. */
export function isNumericColumn(column: Column, { since, unit }: TimeOptions): boolean {
  const isTimestamp = (cell: string) =>
    (/\d/.test(cell) && !isNumber(cell)) || (!unit && COMPACT_DATE_PATTERN.test(cell));
  return since !== undefined || (isNumber(getSampleCell(column)) && !isMajority(column.cells, isTimestamp));
}

/** Throws if the column could be times of day: as numbers, 0855 and 0905 would differ by 50. */
function checkCompactTimes(column: Column): void {
  if (!column.cells.every((cell) => COMPACT_TIME_PATTERN.test(cell))) return;
  const index = column.cells.findIndex((cell) => cell[0] === '0');
  const fixes = {
    optionFix: 'set "unit" if the cell is a number and "dateFormat" if it is a time',
    fileFix: 'write times as 08:30 and numbers as 830',
  };
  if (index >= 0) throw createCellError(column, index, 'could be a time of day', fixes);
}

/** Throws if scientific notation has rounded timestamps in `unit` to 1000 seconds or more, or has made most equal. */
function checkPrecision(column: Column, counts: number[], unit: string): void {
  const matches = column.cells.map((cell) => cell.match(EXPONENT_PATTERN)).filter((match) => match !== null);
  const exponent = matches.reduce((min, match) => Math.min(min, Number(match[2]) - match[1].length), Infinity);
  const resolution = (10 ** exponent * UNIT_NANOSECONDS[unit]) / 1e9;
  if (matches.length === 0 || resolution <= 1) return;
  if (resolution < 1000 && new Set(counts).size > counts.length / 2) return;
  const firstIndex = column.cells.indexOf(matches[0][0]);
  const fileFix = 'export the original data again with all digits, without saving it in a spreadsheet';
  throw createCellError(column, firstIndex, `is a timestamp rounded to ${resolution} seconds`, { fileFix });
}

function convertCounts(column: Column, counts: number[], since: Instant, unit: string): TimestampColumn {
  const result = createTimestampColumn(column, since.hasDate);
  // A double of this magnitude resolves microseconds, or milliseconds for days. Finer digits are rounding error.
  const ticksPerSecond = unit === 'd' ? 1e3 : 1e6;
  for (let index = 0; index < counts.length; index++) {
    const seconds = (counts[index] * UNIT_NANOSECONDS[unit] + since.nanosecond) / 1e9;
    if (!(seconds >= 0 && seconds < MAX_SECONDS))
      throw createCellError(column, index, `is out of range for a count of ${unit}`);
    const ticks = Math.round((seconds % 1) * ticksPerSecond);
    result.seconds[index] = since.second + Math.floor(seconds) + Math.floor(ticks / ticksPerSecond);
    result.nanoseconds[index] = (ticks % ticksPerSecond) * (1e9 / ticksPerSecond);
  }
  result.utcOffsets.fill(since.utcOffset);
  return result;
}

/**
 * Returns timestamps if `since` is set, or if the magnitude and the unit of the numbers match an epoch, and otherwise
 * elapsed times. Throws if the magnitude matches an epoch and neither `unit` nor the header states the unit.
 */
export function parseNumericTimes(column: Column, options: TimeOptions): number[] | TimestampColumn {
  if (!options.unit && (column.headerUnit ?? 'h') === 'h') checkCompactTimes(column);
  const counts = parseNumbers(column, options);
  const epoch = EPOCHS.find(({ min, max }) => isMajority(counts, (count) => count >= min && count < max));
  // A header such as "day" or "hour" above Unix times names the granularity, not the unit.
  const isGranularity =
    epoch && UNIT_NANOSECONDS[column.headerUnit ?? ''] > Math.max(UNIT_NANOSECONDS[epoch.unit], 1e9);
  const statedUnit = options.unit ?? (isGranularity ? undefined : column.headerUnit);
  const unit = statedUnit ?? options.timeUnit;
  // Integers in the range of serial dates are more often seconds after midnight.
  const isPossibleEpoch =
    epoch && (epoch.unit === unit || (!statedUnit && (epoch.unit !== 'd' || !counts.every(Number.isInteger))));
  if (isPossibleEpoch || (!statedUnit && ROUNDED_DATE_PATTERN.test(column.cells[0])))
    checkPrecision(column, counts, epoch?.unit ?? 's');
  if (options.since !== undefined && unit) {
    const since = parseInstant(options.since) as Instant;
    // A count of days is a local calendar date. A count of any other unit is elapsed time.
    if (options.timeZone && unit !== 'd')
      since.utcOffset = resolveUtcOffset(since, options.timeZone, 'since', column.file);
    return convertCounts(column, counts, since, unit);
  }
  if (!isPossibleEpoch) return convertUnit(column, counts, options);
  if (counts.some((count) => count < epoch.min || count >= epoch.max)) {
    const seconds = Float64Array.from(counts, (count) => (count * UNIT_NANOSECONDS[epoch.unit]) / 1e9);
    checkOutliers([{ ...column, seconds }], false);
    return convertUnit(column, counts, options);
  }
  if (epoch.unit === unit) return convertCounts(column, counts, parseInstant(epoch.since) as Instant, unit);
  const ifSo = TIME_UNITS.some((name) => name === epoch.unit) ? `if so, set "unit" to "${epoch.unit}", and ` : '';
  throw createCellError(column, 0, `could be ${epoch.name}`, {
    optionFix: `${ifSo}if not, set "unit" to the unit of the numbers`,
    fileFix: `put the unit in the header, as in "time (${epoch.unit})"`,
  });
}
