// The options of a table and of its columns, and their validation.
import { checkOptions, createArgumentError } from '../core/validation.ts';
import { formatList } from '../messages/message-format.ts';
import type { DecimalMark } from './column.ts';
import { DATE_FORMAT_DESCRIPTION, isDateFormat } from './date-format.ts';
import { DATE_ORDERS, type DateOrder } from './dates.ts';
import { isTimeZone } from './time-zone.ts';
import { parseInstant, TIME_UNITS, type TimeUnit } from './timestamps.ts';

/** A column's number from 1, or its name in the header regardless of letter case, spacing and a time unit. */
export type ColumnName = string | number;

export interface TableOptions {
  /** The file name for error messages. */
  file?: string;
  /** The required columns, which locate the header below a title. Other columns are discarded. */
  columns?: readonly ColumnName[];
  /** Further columns to retain if the file has them. */
  optional?: readonly string[];
  /** Accepts a row that resembles a total, and timestamps far from all the others. */
  allowOutliers?: boolean;
}

export interface NumberOptions {
  /** The decimal mark, for a column in which every number is valid with either, such as 1.234. */
  decimal?: DecimalMark;
  /** The value of an empty cell. By default an empty cell is an error. */
  empty?: number;
}

export interface TimeOptions extends NumberOptions {
  /** The unit of the column's numbers. Default: the unit in the header, or else `timeUnit`. */
  unit?: TimeUnit;
  /** The unit of the result. */
  timeUnit?: TimeUnit;
  /** The timestamp from which the column's numbers count. */
  since?: string;
  /** The timestamp of time 0. An earlier timestamp in the column is an error. */
  origin?: string;
  /** The field order of a date such as 03/04/2026, if no other date in the column determines it. */
  dateOrder?: DateOrder;
  /** A pattern of Unicode date tokens, such as `yyMMdd`, for dates or times that are not read by default. */
  dateFormat?: string;
  /** The column with the dates for a column of times of day. Default: the column named "date". */
  dateColumn?: ColumnName;
  /** The IANA time zone of timestamps that have no UTC offset. */
  timeZone?: string;
  /** The occurrence that a time in a repeated hour denotes, if the order of the rows does not determine it. */
  repeatedHour?: 'earlier' | 'later';
}

export const OPTION_CHOICES = {
  unit: TIME_UNITS,
  timeUnit: TIME_UNITS,
  dateOrder: DATE_ORDERS,
  decimal: ['.', ','],
  repeatedHour: ['earlier', 'later'],
} as const;

export const TIME_OPTION_KEYS = [
  ...Object.keys(OPTION_CHOICES),
  'empty',
  'since',
  'origin',
  'dateColumn',
  'dateFormat',
  'timeZone',
];

/** Throws `INVALID_ARGUMENT` for a key that is not in `keys` or an invalid value. The schema does this for a model. */
export function validateOptions(options: TimeOptions, keys: string[], method: string): void {
  checkOptions(options, keys, method);
  for (const [key, value] of Object.entries(options).filter((entry) => entry[1] !== undefined)) {
    const choices: readonly string[] | undefined = OPTION_CHOICES[key as keyof typeof OPTION_CHOICES];
    if (choices && !choices.includes(value))
      throw createArgumentError(`${key} must be ${formatList(choices, 'or')}`, value);
    if ((key === 'since' || key === 'origin') && !parseInstant(String(value)))
      throw createArgumentError(`${key} must be a timestamp`, value);
    if (key === 'dateFormat' && !isDateFormat(value))
      throw createArgumentError(`dateFormat must be ${DATE_FORMAT_DESCRIPTION}`, value);
    if (key === 'timeZone' && !isTimeZone(value))
      throw createArgumentError('timeZone must be an IANA time zone such as "Europe/Berlin"', value);
  }
}
