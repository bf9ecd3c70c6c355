// Parses and formats single timestamps. The time of day is scanned here, because that runs for every row.
import { DateTime, Duration, FixedOffsetZone } from 'luxon';
import { parseDate, SECONDS_PER_DAY } from './dates.ts';

export const TIME_UNITS = ['ms', 's', 'min', 'h', 'd'] as const;

export type TimeUnit = (typeof TIME_UNITS)[number];

const UNIT_LENGTHS = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12, d: 8.64e13, weeks: 6.048e14 };
/** The length of each `TimeUnit`, and of the units that only a header can state. */
export const UNIT_NANOSECONDS: Record<string, number> = UNIT_LENGTHS;

/** A local date and time. Seconds and nanoseconds are separate because one double cannot represent both. */
export interface Instant {
  /** Integer seconds of local time since 1970-01-01, or since midnight if `hasDate` is false. */
  second: number;
  nanosecond: number;
  /** Seconds ahead of UTC, or NaN if unknown. */
  utcOffset: number;
  hasDate: boolean;
}

const MAX_TIMESTAMP_LENGTH = 100;
/** The nanoseconds in one unit of a fraction, by its number of digits. */
const FRACTION_SCALES = [1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1];
const SUFFIX_PATTERN =
  /^\s*(?:([ap])\.?m\.?)?\s*(z|utc|gmt)?\s*(?:([+-])(\d\d?):?(\d\d)?)?(?:\s*(?:utc|\(.*\)|\[.*\]))?$/i;
const ISO_BASIC_PATTERN = /^(\d{8})T?(\d\d)(\d\d)(\d\d)?(?![\d:])/;
const APACHE_LOG_PATTERN = /^\[?(\d\d\/[a-z]{3}\/\d{4}):([^\]]*)\]?$/i;
const CTIME_PATTERN = /^([a-z]{3} [a-z]{3} +\d\d?) (\d\d:.*) (\d{4})$/i;

/** Parses the text after a time of day. `meridiemHours` is 0 for AM, 12 for PM and NaN for a 24-hour clock. */
function parseSuffix(text: string) {
  const [, meridiem, utc, sign, hours = 0, minutes = 0] = SUFFIX_PATTERN.exec(text) ?? [];
  if ((text && !meridiem && !utc && !sign) || Number(hours) > 23 || Number(minutes) > 59) return undefined;
  // Adding 0 converts the -0 of "-00:00" to 0.
  const utcOffset = utc || sign ? (sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes)) + 0 : NaN;
  return { text, meridiemHours: meridiem ? 12 * Number(/p/i.test(meridiem)) : NaN, utcOffset };
}

/** Most rows have the same suffix as the previous row. */
let cachedSuffix: ReturnType<typeof parseSuffix>;

const isDigitAt = (text: string, index: number): boolean => index < text.length && (text.charCodeAt(index) ^ 48) < 10;

/** Returns whether `text` has a colon and two digits at `index`. */
const hasFieldAt = (text: string, index: number): boolean =>
  isDigitAt(text, index + 2) && isDigitAt(text, index + 1) && text[index] === ':';

/** Returns the index after the minutes that follow `colon`, and after any seconds and fraction. */
function findTimeEnd(text: string, colon: number): number {
  if (!hasFieldAt(text, colon + 3)) return colon + 3;
  let end = colon + 6;
  if (!isDigitAt(text, end + 1) || (text[end] !== '.' && text[end] !== ',')) return end;
  do end++;
  while (isDigitAt(text, end));
  return end;
}

/** Parses the digits from `start` to `end` without allocating a substring. */
function parseDigits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) value = value * 10 + text.charCodeAt(index) - 48;
  return value;
}

const insertColons = (_: string, date: string, hour: string, minute: string, second = '00'): string =>
  `${date}T${hour}:${minute}:${second}`;

/**
 * Splits "2026-03-14T08:00:00.5+01:00", "14 Mar 2026 8:00 AM" or "08:00" into a time of day and the text of the date,
 * whose field order only the whole column can determine. Returns undefined if the time of day is invalid.
 */
export function splitTimestamp(text: string): (Omit<Instant, 'hasDate'> & { date: string }) | undefined {
  if (text === '' || text.length > MAX_TIMESTAMP_LENGTH) return undefined;
  if (text[8] === 'T' || text.length <= 'yyyyMMddHHmmss'.length) text = text.replace(ISO_BASIC_PATTERN, insertColons);
  else if (text[11] === ':' || text[0] === '[') text = text.replace(APACHE_LOG_PATTERN, '$1 $2');
  else if (text[3] === ' ') text = text.replace(CTIME_PATTERN, '$1 $3 $2');
  const colon = text.indexOf(':');
  if (colon < 0) return { date: text, second: 0, nanosecond: 0, utcOffset: NaN };

  let start = colon;
  while (start > 0 && isDigitAt(text, start - 1)) start--;
  if (start === colon || !hasFieldAt(text, colon)) return undefined;
  const end = findTimeEnd(text, colon);
  const suffix = text.slice(end);
  if (cachedSuffix?.text !== suffix) cachedSuffix = parseSuffix(suffix);
  if (!cachedSuffix) return undefined;
  const { meridiemHours, utcOffset } = cachedSuffix;

  const hour = parseDigits(text, start, colon);
  const minute = parseDigits(text, colon + 1, colon + 3);
  const second = parseDigits(text, colon + 4, Math.min(end, colon + 6));
  const fractionEnd = Math.min(end, colon + 16);
  const nanosecond =
    end > colon + 7 ? parseDigits(text, colon + 7, fractionEnd) * FRACTION_SCALES[fractionEnd - colon - 7] : 0;
  const total = (meridiemHours >= 0 ? (hour % 12) + meridiemHours : hour) * 3600 + minute * 60 + second;
  // Without a date the hour may exceed 24, as in timetables.
  if (minute > 59 || second > 60 || (meridiemHours >= 0 && hour > 12) || (start > 0 && total > SECONDS_PER_DAY))
    return undefined;
  return { date: text.slice(0, start), second: total, nanosecond, utcOffset };
}

/** Parses one timestamp. Returns undefined if it is invalid or its date is ambiguous. */
export function parseInstant(text: string): Instant | undefined {
  const parts = splitTimestamp(text.trim());
  if (!parts) return undefined;
  const { date, second, nanosecond, utcOffset } = parts;
  const midnights = new Set(date === '' ? [0] : Object.values(parseDate(date)).filter(Number.isFinite));
  if (midnights.size !== 1) return undefined;
  return { second: [...midnights][0] + second, nanosecond, utcOffset, hasDate: date !== '' };
}

export const formatUtcOffset = (utcOffset: number): string =>
  utcOffset === 0 ? 'Z' : FixedOffsetZone.instance(utcOffset / 60).formatOffset(0, 'short');

/** Formats in ISO 8601, omitting the date, the fraction and the offset if the instant has none. */
export function formatInstant({ second, nanosecond, utcOffset, hasDate }: Instant): string {
  const text = hasDate
    ? DateTime.fromSeconds(second).toISO({ includeOffset: false, suppressMilliseconds: true })
    : Duration.fromMillis(second * 1000).toFormat('hh:mm:ss');
  const fraction = `.${String(nanosecond).padStart(9, '0')}`.replace(/\.?0+$/, '');
  return text + fraction + (Number.isNaN(utcOffset) ? '' : formatUtcOffset(utcOffset));
}
