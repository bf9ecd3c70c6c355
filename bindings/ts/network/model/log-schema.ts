// The shape of a reference to a column of a log.
import * as v from 'valibot';
import { DATE_FORMAT_DESCRIPTION, isDateFormat } from '../../csv/date-format.ts';
import { OPTION_CHOICES } from '../../csv/options.ts';
import { isTimeZone } from '../../csv/time-zone.ts';
import { parseInstant, TIME_UNITS } from '../../csv/timestamps.ts';
import { LIMITS } from '../limits.ts';
import {
  createArraySchema,
  createIntegerSchema,
  createRecordSchema,
  describe,
  flag,
  formatRequirement,
  isNumber,
  isObject,
  isString,
  nonNegativeArray,
  oneOf,
  optional,
  positiveNumber,
  signedArray,
  signedNumber,
  strictObject,
  text,
  textArray,
  union,
} from './schema-helpers.ts';

export const timeUnit = oneOf(TIME_UNITS);
const isInstant = (value: string) => Boolean(parseInstant(value));
export const instant = v.pipe(text, v.check(isInstant, formatRequirement('a timestamp such as "2026-03-14 08:00"')));

export const timeZone = v.pipe(
  text,
  v.check(isTimeZone, formatRequirement('an IANA time zone such as "Europe/Berlin"')),
);

const columnNumber = createIntegerSchema(1, 100_000);
const columnName = union([text, columnNumber], "a column's name, or its number from 1", (input) =>
  typeof input === 'string' ? text : isNumber(input) && columnNumber,
);

const dateFormat = v.pipe(text, v.check(isDateFormat, formatRequirement(DATE_FORMAT_DESCRIPTION)));

const cellValue = union([text, signedNumber], 'a string or a number', (input) =>
  isString(input) ? text : isNumber(input) && signedNumber,
);
const cellValueList = createArraySchema(cellValue, LIMITS.maxCaseCount);
const cellValues = union([cellValue, cellValueList], '', (input) => (Array.isArray(input) ? cellValueList : cellValue));
const negation = strictObject({ not: describe(cellValues, 'The value or values that the cell must not have.') });
export const cellCondition = union([cellValues, negation], '', (input) => (isObject(input) ? negation : cellValues));

const COMMON_ENTRIES = {
  file: describe(v.pipe(text, v.nonEmpty('must not be empty')), "A CSV file, relative to the model's file."),
  column: describe(columnName, 'Its name in the header, or its number from 1.'),
  unit: optional(timeUnit, "The unit of the column's numbers. Default: the header's unit, or the model's timeUnit."),
  since: optional(instant, 'For times: the instant that the numbers count from, such as "1970-01-01T00:00Z".'),
  dateColumn: optional(columnName, 'For times of day: the column that holds their dates. Default: one named "date".'),
  dateOrder: optional(oneOf(OPTION_CHOICES.dateOrder), 'How to read a date such as 03/04/2026.'),
  timeZone: optional(timeZone, "The IANA time zone of timestamps that have no offset. Default: the model's."),
  repeatedHour: optional(
    oneOf(OPTION_CHOICES.repeatedHour),
    'Which occurrence a time in a repeated hour means, where the order of the rows does not show it.',
  ),
  allowOutliers: optional(flag, 'Accepts a last row that resembles a total, and timestamps far from all the others.'),
  decimal: optional(oneOf(OPTION_CHOICES.decimal), 'The decimal mark, for a number such as 1.234.'),
  dateFormat: optional(dateFormat, 'The pattern of dates or times that are not read by default, such as "yyMMdd".'),
  where: optional(
    createRecordSchema(cellCondition, LIMITS.maxConditionCount),
    'The rows to keep: a value, a list of values or { "not": ... } for each column.',
  ),
  distinct: optional(columnName, 'Keeps only the first row with each value of this column.'),
  scale: optional(positiveNumber, 'A factor for every value. Default: 1.'),
  empty: optional(
    signedNumber,
    'The number that an empty cell stands for. By default an empty cell makes its row invalid.',
  ),
  skipInvalidRows: optional(
    flag,
    'Omits rows with a missing or impossible value from every column of this file, and reports their count.',
  ),
};

/** Requires `unit` in an object that has `since`. */
const requireUnitWithSince = <Schema extends v.GenericSchema<{ since?: string; unit?: string }>>(schema: Schema) =>
  v.pipe(
    schema as v.GenericSchema<{ since?: string; unit?: string }>,
    v.forward(
      v.check(({ since, unit }) => since === undefined || unit !== undefined, 'is missing; "since" needs it'),
      ['unit'],
    ),
  ) as v.GenericSchema as v.GenericSchema<v.InferInput<Schema>>;

export const logColumn = requireUnitWithSince(
  strictObject({
    ...COMMON_ENTRIES,
    minus: optional(columnName, 'A column to subtract, such as the start from the end.'),
  }),
);

export const countColumn = v.pipe(
  requireUnitWithSince(
    strictObject({
      ...COMMON_ENTRIES,
      column: describe(columnName, 'The column with the number of arrivals in each interval.'),
      timeColumn: optional(
        columnName,
        'The column with the start of each interval, or a period such as "6AM-7AM". Default: consecutive intervals from time 0.',
      ),
      interval: optional(
        positiveNumber,
        "The length of each interval, in the model's timeUnit. Default: the smallest gap between two rows.",
      ),
      repeat: optional(
        positiveNumber,
        'A period, such as one day. Counts that are whole periods apart are averaged, and the result repeats.',
      ),
    }),
  ),
  v.forward(
    v.check(
      ({ timeColumn, interval }) => (timeColumn ?? interval) !== undefined,
      'is missing; counts require "timeColumn", "interval" or both',
    ),
    ['timeColumn'],
  ),
);

export const numbers = union([nonNegativeArray, logColumn], 'a list of numbers, or { "file", "column" }', (input) =>
  Array.isArray(input) ? nonNegativeArray : isObject(input) && logColumn,
);

export const numbersOrStrings = union(
  [signedArray, textArray, logColumn],
  'a list of numbers, a list of strings, or { "file", "column" }',
  (input) => {
    if (!Array.isArray(input)) return isObject(input) && logColumn;
    return isString(input[0]) ? textArray : signedArray;
  },
);
