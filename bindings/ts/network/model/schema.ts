// The shape of a model: the source of its validation, its types and its JSON Schema. The engine validates names,
// expressions and the relations between values.
import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import { instant, numbers, timeUnit, timeZone } from './log-schema.ts';
import { expression } from './nested-schema.ts';
import { route } from './route-schema.ts';
import { positiveCount, rate } from './schedule-schema.ts';
import {
  createArraySchema,
  createPairSchema,
  createRecordSchema,
  describe,
  formatRequirement,
  nonNegative,
  optional,
  positiveNumber,
  signedNumber,
  strictObject,
  text,
} from './schema-helpers.ts';
import { assignments, resource, station } from './station-schema.ts';
import { duration, priority, safeCount } from './value-schema.ts';

export const source = strictObject({
  interarrival: optional(duration, 'The time before each arrival, including the first.'),
  rate: optional(rate, 'Poisson arrivals in each unit of time.'),
  times: optional(numbers, 'The time of each arrival, in any order.'),
  saturated: optional(
    v.literal(true, formatRequirement('true, or omitted')),
    'Sends a customer whenever its station could start one.',
  ),
  limit: optional(safeCount, 'The maximum number of customers.'),
  batch: optional(positiveCount, 'Customers in each arrival. Default: 1.'),
  attributes: optional(assignments, 'The attributes of each customer, by name, evaluated in order.'),
  priority: optional(priority, 'Lower numbers are served first. Default: 0.'),
  to: optional(route, 'Where its customers go first.'),
});

const percentile = v.pipe(nonNegative, v.maxValue(100, formatRequirement('at most 100')));

export const report = strictObject({
  interval: optional(positiveNumber, 'Adds statistics for each interval of this length, from time 0.'),
  period: optional(positiveNumber, 'A multiple of interval. Intervals that are one period apart are pooled.'),
  groupBy: optional(text, 'Adds statistics for each value of this attribute.'),
  quantiles: optional(
    createArraySchema(percentile, LIMITS.maxQuantileCount),
    'More percentiles for every summary, such as [80, 99.9].',
  ),
});

const position = createPairSchema(signedNumber, signedNumber, 'x, y');

export const layout = strictObject({
  sources: optional(createRecordSchema(position, LIMITS.maxSourceCount), 'The [x, y] of each source, by name.'),
  stations: optional(createRecordSchema(position, LIMITS.maxStationCount), 'The [x, y] of each station, by name.'),
  resources: optional(createRecordSchema(position, LIMITS.maxResourceCount), 'The [x, y] of each resource, by name.'),
});

export const SOURCE_KEYS = Object.keys(source.entries);
export const STATION_KEYS = Object.keys(station.entries);

export const FORMAT_VERSION = 1;
const version = v.literal(FORMAT_VERSION, formatRequirement(String(FORMAT_VERSION)));

export const model = strictObject({
  $schema: optional(text, 'Where an editor finds this schema.'),
  version: optional(version, 'The format of the model. Default: 1.'),
  title: optional(text, 'A display name.'),
  description: optional(text, 'What the model is about.'),
  timeUnit: optional(timeUnit, 'The unit of every time and duration. Needed to read timestamps.'),
  origin: optional(instant, 'The instant that is time 0. Default: from the earliest timestamp in the logs.'),
  timeZone: optional(timeZone, 'The IANA time zone, such as "Europe/Berlin", of timestamps that have no offset.'),
  until: optional(nonNegative, 'When a run ends, unless the run overrides it. It includes the warm-up.'),
  warmup: optional(nonNegative, 'When statistics start, unless the run overrides it.'),
  timeTarget: optional(nonNegative, 'The longest time in the network that counts towards system.serviceLevel.'),
  variables: optional(
    createRecordSchema(signedNumber, LIMITS.maxVariableCount),
    'The initial value of each global variable, by name.',
  ),
  resources: optional(
    createRecordSchema(resource, LIMITS.maxResourceCount),
    'Pools of units that stations share, by name.',
  ),
  sources: describe(createRecordSchema(source, LIMITS.maxSourceCount), 'Where customers come from, by name.'),
  stations: describe(createRecordSchema(station, LIMITS.maxStationCount), 'Where customers are served, by name.'),
  report: optional(report, 'Additional sections of the report.'),
  metrics: optional(
    createRecordSchema(expression, LIMITS.maxMetricCount),
    'Expressions over the paths of the report, by name, such as "5 * system.completed - cost".',
  ),
  layout: optional(layout, 'Positions in a diagram. They change no result.'),
});
