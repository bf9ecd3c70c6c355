// Parses a column of timestamps, and infers the field order of its dates.
import { formatList } from '../messages/message-format.ts';
import { type Column, createCellError, getSampleCell, type NumberColumn } from './column.ts';
import { createFormatError } from './date-format.ts';
import { DATE_ORDERS, type DateCandidates, type DateOrder, parseDate, parsePattern } from './dates.ts';
import { checkCells } from './invalid-rows.ts';
import { splitTimestamp } from './timestamps.ts';

/** A column with the fields of an `Instant` for each cell. */
export interface TimestampColumn extends Column {
  seconds: Float64Array;
  nanoseconds: Uint32Array;
  /** Integers or NaN, which single precision represents exactly. */
  utcOffsets: Float32Array;
  hasDate: boolean;
  /** Whether the file's cells have no date. A date column may have supplied one. */
  isTimeOfDay?: boolean;
  timeZone?: string;
}

/** Elapsed times, or timestamps that still require an origin. */
export type TimeColumn = NumberColumn | TimestampColumn;

export const isTimestampColumn = (column: TimeColumn): column is TimestampColumn => 'seconds' in column;

/** Returns the result of `parseTimeColumn` for `column` as a `TimeColumn`. */
export const createTimeColumn = (column: Column, times: number[] | TimestampColumn): TimeColumn =>
  Array.isArray(times) ? { ...column, values: times } : times;

/** A distinct date, and the index of the first cell that has it. */
type DateOccurrence = DateCandidates & { text: string; index: number; isValid: boolean };

const MAX_INVALID_DATE_COUNT = 10_000;
const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

export function createTimestampColumn(column: Column, hasDate: boolean): TimestampColumn {
  const { length } = column.cells;
  const [seconds, nanoseconds, utcOffsets] = [
    new Float64Array(length),
    new Uint32Array(length),
    new Float32Array(length),
  ];
  return { ...column, seconds, nanoseconds, utcOffsets, hasDate };
}

function createParseError(column: Column, index: number, datePattern: string | undefined) {
  if (datePattern) return createFormatError(column, index, datePattern);
  const zone = /:\d\d.*\s(?!AM|PM|UTC|GMT)([A-Z]{2,5})$/.exec(column.cells[index].slice(-40))?.[1];
  if (!zone) return createCellError(column, index, 'is not a number or a timestamp such as 2026-03-14 08:00:00');
  const fileFix = 'replace the zone with a UTC offset such as +01:00';
  return createCellError(column, index, `has the zone ${zone}, an abbreviation that is not unique`, { fileFix });
}

/** Returns the order under which every date is valid. Throws if there is none, or several with different results. */
function inferDateOrder(column: Column, dates: DateOccurrence[], dateOrder?: DateOrder): DateOrder {
  let orders = dateOrder ? [dateOrder] : DATE_ORDERS;
  for (const date of dates) {
    const reason = `is not a date with the ${ORDER_NAMES[orders[0]]}, as ${dateOrder ? '"dateOrder" specifies' : 'in the rows above'}`;
    orders = orders.filter((order) => Number.isFinite(date[order]));
    if (orders.length === 0) throw createCellError(column, date.index, reason);
  }
  const ambiguousDate = dates.find((date) => orders.some((order) => date[order] !== date[orders[0]]));
  if (!ambiguousDate) return orders[0];
  const reason = `is ambiguous: it could have the ${orders.map((order) => ORDER_NAMES[order]).join(' or the ')}`;
  const optionFix = `set "dateOrder" to ${formatList(orders, 'or')}`;
  throw createCellError(column, ambiguousDate.index, reason, { optionFix, fileFix: 'write dates as 2026-03-14' });
}

function parseDateWithPattern(text: string, pattern: string): DateCandidates {
  const second = parsePattern(text.replace(/(?<=\d)T$|[\s,]+$/, ''), pattern);
  return { dmy: second, mdy: second, ymd: second };
}

/** Parses every cell, with its date in the format `datePattern` if that is set. Throws if one is invalid or ambiguous. */
export function parseTimestamps(column: Column, dateOrder?: DateOrder, datePattern?: string): TimestampColumn {
  const result = createTimestampColumn(column, splitTimestamp(getSampleCell(column))?.date !== '');
  const { seconds, nanoseconds, utcOffsets, hasDate } = result;
  const dates = new Map<string, DateOccurrence>();
  const invalidIndices: number[] = [];
  let invalidDateCount = 0;
  const addDate = (text: string, index: number): DateOccurrence => {
    const candidates = datePattern ? parseDateWithPattern(text, datePattern) : parseDate(text);
    const isValid = text === '' || DATE_ORDERS.some((order) => !Number.isNaN(candidates[order]));
    const date = { ...candidates, text, index, isValid };
    // A column of the wrong kind has a distinct invalid date in every row, and the date parser is slow.
    if (!isValid && ++invalidDateCount > MAX_INVALID_DATE_COUNT)
      throw createParseError(column, invalidIndices[0], datePattern);
    dates.set(text, date);
    return date;
  };
  let date: DateOccurrence | undefined;
  const rowDates = column.cells.map((cell, index) => {
    const parts = splitTimestamp(cell);
    if (parts && date?.text !== parts.date) date = dates.get(parts.date) ?? addDate(parts.date, index);
    if (parts && date?.isValid) {
      seconds[index] = parts.second;
      nanoseconds[index] = parts.nanosecond;
      utcOffsets[index] = parts.utcOffset;
    } else {
      invalidIndices.push(index);
    }
    return date as DateOccurrence;
  });
  checkCells(column, invalidIndices, (index) => createParseError(column, index, datePattern));
  const mismatchedDate = [...dates.values()].find(({ text }) => (text !== '') !== hasDate);
  if (mismatchedDate)
    throw createCellError(column, mismatchedDate.index, `has ${hasDate ? 'no' : 'a'} date, unlike the rows above`);
  const order = hasDate && inferDateOrder(column, [...dates.values()], dateOrder);
  for (let index = 0; order && index < seconds.length; index++) seconds[index] += rowDates[index][order];
  return result;
}
