import type { Scenario } from '../../experiment/types.ts';

/** How a column is formatted. A time is in the model's unit. A fraction is a percentage; a probability adds a margin. */
export type ValueKind = 'time' | 'count' | 'fraction' | 'probability' | 'number';

export interface MetricColumn {
  title: string;
  /** Relative to the path of the row's object. */
  metric: string;
  kind: ValueKind;
  /** Shown after the title, in place of the time unit. */
  unit?: string;
  /** Replaces the lookup of `metric`, for a value that is derived from the means of other metrics. */
  computeValue?: (scenario: Scenario, path: string) => number | null;
  /** The metric of the same object by which `metric` is divided to show a percentage. */
  denominator?: string;
  /** Whether the metric is omitted when it is zero in every row. */
  isOptional?: boolean;
  isCharted?: boolean;
  /** Whether the metric counts customers that the object's wait or time summary excludes. */
  isExclusion?: boolean;
}

/** A type of object in a report, and the columns of its table. Scenarios are compared on the first column. */
export interface MetricGroup {
  noun: string;
  title: string;
  /** The part of a metric's path before the object's name. */
  prefix: string;
  /** The part of a metric's path between the object's name and a column's `metric`. Default: `'.'`. */
  infix?: string;
  /** The relative path of the summary whose percentiles are charted when there is no sweep. */
  summary?: string;
  /** Whether each object has a unit of its own, so that rows share neither a scale nor a number of decimals. */
  hasMixedUnits?: boolean;
  columns: MetricColumn[];
  /** In a flow model's sweep, the objects that it does not change share one table, of the first of these that exists. */
  sweepColumns?: MetricColumn[];
}

const EXCLUSION_COUNT = { kind: 'count', isExclusion: true } as const;

const UTILIZATION: MetricColumn = { title: 'utilization', metric: 'utilization', kind: 'fraction', isCharted: true };

const QUEUE_COLUMNS: MetricColumn[] = [
  { title: 'p95 wait', metric: 'wait.p95', kind: 'time', isCharted: true },
  { title: 'mean wait', metric: 'wait.mean', kind: 'time', isCharted: true },
  { title: 'gave up', metric: 'reneged', ...EXCLUSION_COUNT, denominator: 'arrived', isCharted: true },
  { title: 'withdrawn', metric: 'withdrawn', ...EXCLUSION_COUNT, denominator: 'arrived', isOptional: true },
  { title: 'still waiting', metric: 'waiting', ...EXCLUSION_COUNT },
  { title: 'rejected', metric: 'rejected', ...EXCLUSION_COUNT, isOptional: true, isCharted: true },
  { title: 'blocked', metric: 'blocked', kind: 'fraction', isOptional: true },
  UTILIZATION,
];

const FLOW_COLUMNS: MetricColumn[] = [
  { title: 'p95 time', metric: 'time.p95', kind: 'time', isCharted: true },
  { title: 'mean time', metric: 'time.mean', kind: 'time', isCharted: true },
  { title: 'gave up', metric: 'reneged', ...EXCLUSION_COUNT, denominator: 'arrived' },
  { title: 'still inside', metric: 'inSystem', ...EXCLUSION_COUNT },
  { title: 'rejected', metric: 'rejected', ...EXCLUSION_COUNT, denominator: 'arrived', isOptional: true },
  { title: 'completed', metric: 'completed', kind: 'count' },
];

const SERVICE_LEVEL: MetricColumn = {
  title: 'service level',
  metric: 'serviceLevel',
  kind: 'probability',
  isCharted: true,
};

/** A subset of the customers. The service level of the whole system is in the summary instead. */
const SUBSET_COLUMNS = FLOW_COLUMNS.toSpliced(2, 0, { ...SERVICE_LEVEL, isOptional: true });

const TALLY_COLUMNS: MetricColumn[] = [
  { title: 'mean', metric: 'mean', kind: 'number', isCharted: true },
  { title: 'p95', metric: 'p95', kind: 'number', isCharted: true },
  { title: 'max', metric: 'max', kind: 'number' },
  { title: 'count', metric: 'count', kind: 'count' },
];

const LEVEL_COLUMNS: MetricColumn[] = [
  { title: 'mean', metric: 'mean', kind: 'number', isCharted: true },
  { title: 'min', metric: 'min', kind: 'number' },
  { title: 'max', metric: 'max', kind: 'number' },
];

/** In the order of a report's tables. The system is the only object with no name. */
export const METRIC_GROUPS: MetricGroup[] = [
  {
    noun: 'station',
    title: 'Stations',
    prefix: 'stations.',
    summary: 'wait.',
    columns: QUEUE_COLUMNS,
    sweepColumns: [QUEUE_COLUMNS[0]],
  },
  {
    noun: 'resource',
    title: 'Resources',
    prefix: 'resources.',
    summary: 'wait.',
    columns: QUEUE_COLUMNS,
    sweepColumns: [UTILIZATION],
  },
  { noun: '', title: 'Whole system', prefix: 'system', summary: 'time.', columns: FLOW_COLUMNS },
  { noun: 'source', title: 'Sources', prefix: 'sources.', summary: 'time.', columns: SUBSET_COLUMNS },
  {
    noun: 'group',
    title: 'Groups',
    prefix: 'groups.',
    infix: '.system.',
    summary: 'time.',
    columns: SUBSET_COLUMNS,
    sweepColumns: [SERVICE_LEVEL, FLOW_COLUMNS[0]],
  },
  {
    noun: 'variable',
    title: 'Variables',
    prefix: 'variables.',
    hasMixedUnits: true,
    columns: [...LEVEL_COLUMNS, { title: 'at the end', metric: 'value', kind: 'number' }],
    sweepColumns: [LEVEL_COLUMNS[0]],
  },
  { noun: 'tally', title: 'Tallies', prefix: 'tallies.', summary: '', hasMixedUnits: true, columns: TALLY_COLUMNS },
  { noun: 'level', title: 'Levels', prefix: 'levels.', hasMixedUnits: true, columns: LEVEL_COLUMNS },
  { noun: 'store', title: 'Stores', prefix: 'stores.', hasMixedUnits: true, columns: LEVEL_COLUMNS },
  { noun: 'container', title: 'Containers', prefix: 'containers.', hasMixedUnits: true, columns: LEVEL_COLUMNS },
];
