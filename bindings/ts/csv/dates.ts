// Parses calendar dates with Luxon, independently of the machine's time zone and locale.
import { DateTime, Info, Settings, type TokenParser } from 'luxon';

// The package bundles its own copy of Luxon. Two-digit years are 1969 to 2068, as in POSIX.
Object.assign(Settings, { defaultLocale: 'en-US', defaultZone: 'utc', twoDigitCutoffYear: 68 });

export const SECONDS_PER_DAY = 86_400;
export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;

/** The order of the day, the month and the year in a date such as 03/04/2026. */
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date's midnight under each order, in seconds since 1970; NaN where the date is invalid under that order. */
export type DateCandidates = Record<DateOrder, number>;

const IGNORED_WORD_PATTERN = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*$|^(?:st|nd|rd|th|of|at|t)$/;
const parserCache: Record<string, TokenParser> = Object.create(null);

/** Returns the seconds since 1970 of the date `text`, or NaN if it does not match `pattern`. */
export function parsePattern(text: string, pattern: string): number {
  parserCache[pattern] ??= DateTime.buildFormatParser(pattern);
  return DateTime.fromFormatParser(text, parserCache[pattern]).toSeconds();
}

/** Parses `text` under each order. Slow compared with parsing a row, so call once for each distinct date. */
export function parseDate(text: string): DateCandidates {
  const words = (text.toLowerCase().match(/[a-z]+/g) ?? []).filter((word) => !IGNORED_WORD_PATTERN.test(word));
  const months = words.map(
    (word) => Info.months().find((name) => word[2] && name.toLowerCase().startsWith(word)) ?? '?',
  );
  const fields = [...months, ...(text.match(/\d+/g) ?? [])].join(' ').replace(/^(\d\d)(\d\d)(\d\d)$/, '$1 $2 $3');
  // The token "yy" accepts up to four digits, so "026" and "0026" would be read as 2026.
  const isValid = !/[^\w\s,./-]/.test(text) && !/\b(?:\d{3}|00\d\d)\b/.test(fields);
  const parseFields = (pattern: string) => (isValid ? parsePattern(fields, pattern) : NaN);
  let pattern: string | undefined;
  if (months.length > 0) pattern = / \d{4} /.test(fields) ? 'MMMM yyyy d' : 'MMMM d yy';
  else if (/^\d{4}/.test(fields)) pattern = fields.includes(' ') ? 'yyyy M d' : 'yyyyMMdd';
  // Every locale that separates the fields with points has the day first.
  else if (/^\D*\d+\..*\d{4}/.test(text)) pattern = 'd M yyyy';
  if (!pattern) return { dmy: parseFields('d M yy'), mdy: parseFields('M d yy'), ymd: parseFields('yy M d') };
  const second = parseFields(pattern);
  return { dmy: second, mdy: second, ymd: second };
}
