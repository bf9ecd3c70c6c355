// Converts the time columns of one log to numbers with a common origin and unit.
import { createCellError } from '../csv/column.ts';
import type { TimeOptions } from '../csv/options.ts';
import { checkComparable, computeElapsedTimes, resolveOrigin } from '../csv/origin.ts';
import { checkOutliers } from '../csv/outliers.ts';
import { isTimestampColumn, type TimeColumn } from '../csv/timestamp-column.ts';
import { formatInstant, type Instant, TIME_UNITS, type TimeUnit, UNIT_NANOSECONDS } from '../csv/timestamps.ts';
import { describeValue } from '../messages/message-format.ts';

/** The unit of times that are read from timestamps, if no `timeUnit` is given. */
export const DEFAULT_TIME_UNIT = 'min';

export interface LogTimes {
  /** For each column. */
  values: number[][];
  timeUnit: TimeUnit | undefined;
  /** For timestamps: the midnight that is time 0. */
  origin?: Instant;
}

/** Returns the unit in which to read a column of numbers whose header states `headerUnit`. */
export function chooseTimeUnit({ timeUnit, unit }: TimeOptions, headerUnit: string | undefined): TimeUnit | undefined {
  return timeUnit ?? unit ?? (headerUnit ? (TIME_UNITS.find((name) => name === headerUnit) ?? 's') : undefined);
}

/** Throws unless all of `columns` have numbers, or all have timestamps. */
export function convertLogTimes(columns: TimeColumn[], timeUnit: TimeUnit | undefined, timeZone?: string): LogTimes {
  const [firstColumn] = columns;
  const otherColumn = columns.find((column) => isTimestampColumn(column) !== isTimestampColumn(firstColumn));
  if (otherColumn) {
    const kind = isTimestampColumn(otherColumn) ? 'a timestamp' : 'a number';
    throw createCellError(otherColumn, 0, `is ${kind}, unlike the values in column ${describeValue(firstColumn.name)}`);
  }
  if (!columns.every(isTimestampColumn))
    return { values: columns.map((column) => (isTimestampColumn(column) ? [] : column.values)), timeUnit };
  checkComparable(columns);
  checkOutliers(columns, false);
  const origin = resolveOrigin(columns, '00:00', timeZone);
  const unit = timeUnit ?? DEFAULT_TIME_UNIT;
  return { values: columns.map((column) => computeElapsedTimes(column, origin, unit, true)), timeUnit: unit, origin };
}

/** Returns the timestamp of `time`, or undefined if the log has no timestamps. */
export function formatLogTime({ origin, timeUnit = DEFAULT_TIME_UNIT }: Omit<LogTimes, 'values'>, time: number) {
  if (!origin) return undefined;
  const microseconds = Math.round((time * UNIT_NANOSECONDS[timeUnit]) / 1000);
  const seconds = Math.floor(microseconds / 1e6);
  return formatInstant({
    ...origin,
    second: origin.second + seconds,
    nanosecond: (microseconds - seconds * 1e6) * 1000,
  });
}
