import type { InferInput } from 'valibot';
import type { countColumn, logColumn, numbers } from './log-schema.ts';
import type { modulatedRate, rateSchedule } from './schedule-schema.ts';
import type { layout, model, report, source } from './schema.ts';
import type { alternative, failures, resource, station } from './station-schema.ts';

export type { BySourceForm, Nested, SwitchForm } from './nested-schema.ts';
export type { Route } from './route-schema.ts';
export type { Distribution, Duration, SignedDistribution, Value } from './value-schema.ts';

/** A queueing network as plain JSON data. */
export type Model = InferInput<typeof model>;
/** Creates customers. A source has one of `interarrival`, `rate`, `times` and `saturated`. */
export type Source = InferInput<typeof source>;
/** Servers and their wait queue. */
export type Station = InferInput<typeof station>;
/** A pool of units that stations share. */
export type SharedResource = InferInput<typeof resource>;
/** One of the sets of resources that can serve at a station. */
export type Alternative = InferInput<typeof alternative>;
/** The breakdowns and repairs of a station's servers or of a resource's units. */
export type Failures = InferInput<typeof failures>;
/** The optional sections of a model's report. */
export type ReportOptions = InferInput<typeof report>;
/** The positions of a model's nodes in a diagram. */
export type Layout = InferInput<typeof layout>;
/** A list of numbers, or the column of a log that contains them. */
export type NumberList = InferInput<typeof numbers>;
/** A column of a CSV file. */
export type LogColumn = InferInput<typeof logColumn>;
/** A column of a CSV file that has the number of arrivals in each interval. */
export type CountColumn = InferInput<typeof countColumn>;
/** A value that changes at given times. */
export type Schedule = InferInput<typeof rateSchedule>;
/** The rate of a Markov-modulated Poisson process. */
export type ModulatedRate = InferInput<typeof modulatedRate>;
/** One value for all customers, or one for those of each source. */
export type BySource<Value> = Value | { bySource: Record<string, Value> };
