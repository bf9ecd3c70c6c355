// Reads a column of times, in whichever form the file has them.
import { type Column, type ColumnSource, getSampleCell } from './column.ts';
import { DEFAULT_DATE_COLUMN } from './csv-file.ts';
import { getDatePattern, hasDateTokens, rewriteCells } from './date-format.ts';
import { checkEmptyCells } from './invalid-rows.ts';
import { isNumericColumn, parseNumericTimes } from './numeric-timestamps.ts';
import type { ColumnName, TimeOptions } from './options.ts';
import { applyTimeZone, checkClockChange, checkRollover } from './row-order.ts';
import { parseTimestamps, type TimestampColumn } from './timestamp-column.ts';
import { splitTimestamp } from './timestamps.ts';

interface TimeColumnOptions extends TimeOptions {
  /** Disables the check that a time of day does not drop at midnight or noon between adjacent rows. */
  allowRollover?: boolean;
}

export const hasDateColumn = (source: ColumnSource, { dateColumn }: TimeOptions): boolean =>
  dateColumn !== undefined || source.hasColumn(DEFAULT_DATE_COLUMN);

/** Prefixes the cells of `column` with those of the date column. */
function joinDates(source: ColumnSource, column: Column, { dateColumn, decimal }: TimeOptions): Column {
  const dates = source.getColumn(dateColumn ?? DEFAULT_DATE_COLUMN, decimal);
  checkEmptyCells(dates);
  // A spreadsheet may write a date with the time 00:00.
  const cells = column.cells.map(
    (time, index) => time && `${dates.cells[index].replace(/[T ]00?:00(?::00)?$/, '')} ${time}`,
  );
  return { ...column, cells };
}

function parseFormattedTimes(source: ColumnSource, column: Column, options: TimeOptions): TimestampColumn {
  const { dateFormat, dateColumn, dateOrder } = options;
  const datePattern = dateFormat && getDatePattern(dateFormat);
  let textColumn = column;
  if (dateFormat && datePattern === undefined) {
    const isSplit = dateColumn !== undefined && hasDateTokens(dateFormat);
    textColumn = rewriteCells(isSplit ? joinDates(source, column, options) : column, dateFormat);
  }
  const isTimeOfDay = splitTimestamp(getSampleCell(textColumn))?.date === '';
  if (isTimeOfDay && hasDateColumn(source, options)) textColumn = joinDates(source, textColumn, options);
  return { ...parseTimestamps(textColumn, dateOrder, datePattern || undefined), isTimeOfDay };
}

/** Returns elapsed times in `options.timeUnit`, or timestamps, which still require an origin. */
export function parseTimeColumn(
  source: ColumnSource,
  column: Column,
  options: TimeColumnOptions,
): number[] | TimestampColumn {
  const isNumeric = options.dateFormat === undefined && isNumericColumn(column, options);
  const times = isNumeric ? parseNumericTimes(column, options) : parseFormattedTimes(source, column, options);
  if (Array.isArray(times)) return times;
  if (!isNumeric && !options.allowRollover) checkRollover(times);
  if (options.timeZone && times.hasDate) applyTimeZone(times, options.timeZone, options);
  else checkClockChange(times);
  return times;
}

/** Calls `parseTimeColumn` for the column `name` of `source`. */
export const readTimeColumn = (source: ColumnSource, name: ColumnName, options: TimeColumnOptions) =>
  parseTimeColumn(source, source.getColumn(name, options.decimal), options);
