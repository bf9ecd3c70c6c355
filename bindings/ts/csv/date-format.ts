// The `dateFormat` option: a pattern of Unicode date tokens, such as "yyMMdd" or "dd.MM.yyyy HH.mm".
import { DateTime } from 'luxon';
import { type Column, createCellError } from './column.ts';
import { checkCells, findIndices } from './invalid-rows.ts';

export const DATE_FORMAT_DESCRIPTION = 'a pattern such as "yyMMdd", "dd.MM.yyyy HH.mm" or "HHmm"';

const MAX_FORMAT_LENGTH = 60;
const TOKEN_PATTERN = /^(?:yy|yyyy|M{1,4}|dd?|E{3,4}|HH?|hh?|mm?|ss?|SSS|a|Z{1,3})$/;
/** A final time of day in the form that `splitTimestamp` reads, which is many times faster than Luxon. */
const STANDARD_TIME_PATTERN = /(?<=^|[\s,']|\dT|[yMd]T)(?:HH?|hh?):mm(?::ss(?:[.,]SSS)?)?(?: ?a)?(?: ?Z{1,3})?$/;
const FIXED_WIDTH_TIME_PATTERN = /HH[.:_ -]?mm(?:[.:_ -]?ss)?$/;

/** Returns the runs of one letter that are outside quotes. A "T" between a date and a time is a literal. */
const findTokens = (format: string): string[] => format.replace(/'[^']*'|T/g, ' ').match(/([a-zA-Z%'])\1*/g) ?? [];

/** Returns whether `format` has a complete date, a complete time of day or both, and no field twice. */
export function isDateFormat(format: string): boolean {
  if (typeof format !== 'string' || format.length > MAX_FORMAT_LENGTH) return false;
  const tokens = findTokens(format);
  const letters = new Set(tokens.map((token) => token[0]));
  if (letters.size < tokens.length || !tokens.every((token) => TOKEN_PATTERN.test(token))) return false;
  const countLetters = (candidates: string) => [...candidates].filter((letter) => letters.has(letter)).length;
  const [dateFieldCount, hourFieldCount] = [countLetters('yMd'), countLetters('Hh')];
  if (letters.has('h') !== letters.has('a') || hourFieldCount > 1) return false;
  if (hourFieldCount === 0) return dateFieldCount === 3 && countLetters('msSZ') === 0;
  return dateFieldCount === 3 || dateFieldCount + countLetters('E') === 0;
}

export const hasDateTokens = (format: string): boolean => findTokens(format).some((token) => token[0] === 'y');

/** Returns the pattern of the date in `format`, or undefined if `format` has a time that only `rewriteCells` reads. */
export function getDatePattern(format: string): string | undefined {
  const pattern = format.replace(STANDARD_TIME_PATTERN, '').replace(/(?:'T'|T|[\s,]+)$/, '');
  return findTokens(pattern).some((token) => /h/i.test(token)) ? undefined : pattern;
}

/** Returns a memoized function that converts text in `format` to ISO 8601, or to "" if the text does not match. */
function createConverter(format: string): (text: string) => string {
  const parser = DateTime.buildFormatParser(format);
  const hasToken = (pattern: RegExp) => findTokens(format).some((token) => pattern.test(token));
  const [hasDate, hasTime, hasOffset] = [/y/, /h/i, /Z/].map(hasToken);
  const convertText = (text: string): string => {
    const time = DateTime.fromFormatParser(text, parser, { setZone: true });
    if (!time.isValid) return '';
    const clock = time.toISOTime({ includeOffset: hasOffset, suppressMilliseconds: true });
    return [hasDate && time.toISODate(), hasTime && clock].filter(Boolean).join(' ');
  };
  const cache = new Map<string, string>();
  return (text) => cache.get(text) ?? (cache.set(text, convertText(text)).get(text) as string);
}

/** Like `createConverter`, but converts a final time of fixed width separately, so that both parts recur in the caches. */
function createSplitConverter(format: string): (text: string) => string {
  const convertWhole = createConverter(format);
  const timeFormat = FIXED_WIDTH_TIME_PATTERN.exec(format)?.[0];
  if (!timeFormat || !hasDateTokens(format)) return convertWhole;
  const [convertDate, convertTime] = [format.slice(0, -timeFormat.length), timeFormat].map(createConverter);
  return (text) => {
    const timeText = text.slice(-timeFormat.length);
    // The hour 24 belongs to the next date.
    if (timeText.startsWith('24')) return convertWhole(text);
    const [date, time] = [convertDate(text.slice(0, -timeFormat.length)), convertTime(timeText)];
    return date && time && `${date} ${time}`;
  };
}

/** Returns `column` with each cell, which must match `format`, rewritten in ISO 8601. */
export function rewriteCells(column: Column, format: string): Column {
  const cells = column.cells.map(createSplitConverter(format));
  checkCells(
    column,
    findIndices(cells.length, (index) => cells[index] === ''),
    (index) => createFormatError(column, index, format),
  );
  return { ...column, cells };
}

export const createFormatError = (column: Column, index: number, format: string) =>
  createCellError(column, index, `does not match the "dateFormat" ${JSON.stringify(format)}`);
