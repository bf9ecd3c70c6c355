// The types of a network's report.
import type { TimeUnit } from '../csv/timestamps.ts';
import type { ResourceStats } from '../process/resource-base.ts';
import type { Summary } from '../statistics/summary.ts';

/** A property of a model or a run that makes its statistics easy to misread. */
export interface Warning {
  code: 'OVERLOADED' | 'UNREACHED' | 'NEVER_FULL' | 'UNROUTED' | 'LATE_START' | 'LONG_WARMUP' | 'UNLIMITED_BLOCKING';
  station?: string;
  resource?: string;
  message: string;
}

/** A summary with the percentiles of `report.quantiles`, such as `p99_9`. */
export type NetworkSummary = Summary & { [percentile: `p${string}`]: number | null };

/** The outcomes of a set of customers. `inSystemAtStart + arrived` equals `completed + rejected + reneged + inSystem`. */
export interface Flow {
  /** Present when the warm-up ended. */
  inSystemAtStart: number;
  arrived: number;
  completed: number;
  /** Left from a full station, or balked. */
  rejected: number;
  /** Left because their `patience` or `timeout` expired, or because their event was cancelled. */
  reneged: number;
  inSystem: number;
  /** The time in the network of the customers who completed. */
  time: NetworkSummary;
  /** With `timeTarget`: the fraction who completed within it, of those who left or have been inside for longer. */
  serviceLevel?: number | null;
}

/** The statistics of a shared resource. Its waits and queue are those of the customers who requested it. */
export interface SharedResourceStats extends Omit<ResourceStats, 'down' | 'overtime'> {
  wait: NetworkSummary;
  renegedWait: NetworkSummary;
  /** The fraction of time on duty during which units had failed. */
  down: number | null;
  /** The unit-time beyond the capacity. */
  overtime: number;
  /** Arriving work divided by the units' time in the reported window. Null if unknown, as after `setCapacity`. */
  offeredLoad: number | null;
  /** Present if it has a price. */
  cost?: number;
}

/** The statistics of a station's servers, whose `arrived` excludes rejected customers. */
export interface StationStats extends SharedResourceStats {
  rejected: number;
  /** The fraction of time on duty during which servers were blocked. `utilization` excludes it, and `setup` too. */
  blocked: number | null;
  setup: number | null;
  /** Customers served in each unit of time. */
  throughput: number | null;
  /** With `waitTarget`: the fraction who started within it, of those whose result is known. */
  serviceLevel?: number | null;
}

type VisitKey = 'arrived' | 'served' | 'reneged' | 'rejected' | 'wait' | 'renegedWait' | 'serviceLevel';
type UsageKey = 'utilization' | 'meanInUse' | 'meanQueue' | 'maxQueue' | 'down' | 'overtime' | 'cost';

/** The outcomes of the customers who had one value of the attribute `report.groupBy`. */
export interface GroupStats {
  system: Omit<Flow, 'inSystemAtStart'>;
  stations: Record<string, Pick<StationStats, VisitKey>>;
}

/** The time-weighted statistics of a station or a resource in one interval. */
export interface IntervalUsage extends Pick<SharedResourceStats, UsageKey | 'wait'> {
  /** The mean number of units on duty. Null if it is unlimited. */
  meanCapacity: number | null;
}

/** One interval. An outcome counts in the interval in which the customer arrived there. */
export interface IntervalStats {
  start: number;
  end: number;
  system: GroupStats['system'];
  stations: Record<string, IntervalUsage & Pick<StationStats, VisitKey | 'blocked' | 'setup' | 'throughput'>>;
  resources: Record<string, IntervalUsage>;
}

/** A variable's current value, and its statistics over time. */
export interface VariableStats {
  value: number;
  mean: number | null;
  min: number;
  max: number;
}

/** A network's statistics since its start, or the end of the warm-up, as plain data. An undefined value is null. */
export interface NetworkReport {
  timeUnit?: TimeUnit;
  /** The instant that is time 0. */
  origin?: string;
  system: Flow;
  sources: Record<string, Flow>;
  stations: Record<string, StationStats>;
  resources: Record<string, SharedResourceStats>;
  /** The total, if any station or resource has a price. */
  cost?: number;
  variables?: Record<string, VariableStats>;
  intervals?: IntervalStats[];
  groups?: Record<string, GroupStats>;
  metrics?: Record<string, number | null>;
  /** The stations that block each other permanently, if there are any. */
  deadlock?: string[];
  warnings: Warning[];
}
