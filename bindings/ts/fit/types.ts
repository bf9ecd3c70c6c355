import type { ColumnName, TimeOptions } from '../csv/options.ts';
import type { CellCondition } from '../csv/row-selection.ts';
import type { TimeUnit } from '../csv/timestamps.ts';
import type { Distribution, Model, Source } from '../network/model/types.ts';

export interface FitOptions {
  /** For each value, whether it is only a lower bound, such as the wait of a customer who was served before abandoning. */
  censored?: ArrayLike<boolean | number> | undefined;
}

/** The maximum-likelihood fit of one family. */
export interface DistributionFit {
  /** Valid in a model as it stands. It is a number if all values are equal. */
  distribution: Distribution | number;
  logLikelihood: number;
  /** Akaike's information criterion. Lower is better. */
  aic: number;
  /** The Kolmogorov-Smirnov distance from the data: the largest difference between the two distribution functions. */
  ks: number;
  /** Whether that difference is below 0.01, or is not significant at about the 1% level. */
  isAcceptable: boolean;
}

/** A property of the input that limits what a fit or a discovered model can reproduce. */
export interface FitWarning {
  code:
    | 'CENSORED_TAIL'
    | 'CONSTANT'
    | 'IGNORED_COLUMN'
    | 'NO_ARRIVAL_TIMES'
    | 'NO_FIT'
    | 'OVERDISPERSED'
    | 'OVERLAPPING_STEPS'
    | 'ROUNDED'
    | 'SKIPPED_ROWS'
    | 'SMALL_SAMPLE'
    | 'UNEXPLAINED_WAITS'
    | 'ZEROS';
  message: string;
}

/** The data of a histogram with fitted densities, and of Q-Q plots. All lists are empty for constant values. */
export interface SamplePlot {
  /** It omits the highest 1% of the distribution. */
  histogram: { from: number; to: number; density: number }[];
  densityPoints: number[];
  /** The sample's quantiles, at evenly spaced probabilities. */
  quantiles: number[];
  /** For each fit: its density at each of `densityPoints`, and its counterpart of each of `quantiles`. */
  curves: { densities: number[]; quantiles: number[] }[];
}

export interface SampleAnalysis {
  /** Lowest AIC first. */
  fits: DistributionFit[];
  /** The first acceptable fit or, if there is none, an `empirical` distribution of at most 40 values. */
  recommendation: Distribution | number;
  warnings: FitWarning[];
  plot: SamplePlot;
}

export interface ArrivalOptions {
  /** The unit of the times, whose 0 is a midnight. Without it, a day is 24, 1440 or 86,400 units, whichever fits. */
  timeUnit?: TimeUnit | undefined;
}

/** The observed and the fitted arrival rate in one interval. */
export interface RateProfileBin {
  from: number;
  to: number;
  observed: number;
  fitted: number;
}

export interface ArrivalFit {
  /** The timing keys of a source. */
  source: Pick<Source, 'rate' | 'interarrival' | 'batch'>;
  /** The time in the input that is time 0 of a schedule, and of `profile`. */
  startTime: number;
  meanRate: number;
  /** The variance of the counts in intervals of about 20 arrivals around the fitted rate. It is 1 for Poisson arrivals. */
  dispersion: number;
  /** The rate in each hour of the day or of the week, or in equal parts of a log that is too short for those. */
  profile: RateProfileBin[];
  warnings: FitWarning[];
}

export type StepOutcome = 'served' | 'reneged' | 'rejected';

/** The columns of an event log. An omitted one is found by its usual headers, and `null` ignores it. */
export interface EventLogColumns {
  /** Default: each row is a case. */
  case?: ColumnName | null | undefined;
  /** Default: all rows are one activity. */
  activity?: ColumnName | null | undefined;
  /** When a case's first wait begins. Default: the start of its first step. */
  arrival?: ColumnName | null | undefined;
  start?: ColumnName | undefined;
  end?: ColumnName | undefined;
  /** The worker or machine that performed the step. */
  resource?: ColumnName | null | undefined;
  /** Whether the step was served, abandoned or rejected. */
  outcome?: ColumnName | null | undefined;
  /** The kind of case. Each becomes a source. */
  class?: ColumnName | null | undefined;
}

export interface DiscoverOptions extends Omit<TimeOptions, 'empty' | 'origin'> {
  /** The unit of the model. Default: `min` for timestamps, and the log's own unit for numbers. */
  timeUnit?: TimeUnit;
  columns?: EventLogColumns;
  /** The meaning of values in the outcome column, in addition to the usual ones. */
  outcomes?: Record<string, StepOutcome>;
  /** The rows to keep, as for a log column of a model. */
  where?: Record<string, CellCondition>;
  /** Omits rows that cannot be right, with a warning that counts them. By default such a row is an error. */
  skipInvalidRows?: boolean;
  /** Accepts a row that resembles a total, and timestamps far from all the others. */
  allowOutliers?: boolean;
  /** The file name for error messages. */
  file?: string;
  /** The replications of the validation, which 0 omits. Default: 30, and down to 3 for a log of over 100,000 rows. */
  replications?: number;
  /** The seed of the validation. The model does not depend on it. Default: 0. */
  seed?: number;
  /** Called before the first replication and after each one. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /** Aborting it rejects with its reason, before the next replication. */
  signal?: AbortSignal;
}

/** A statistic of the log, and its distribution over replications of the model. */
export interface MetricValidation {
  /** A path in a run's report, such as `'stations.doctor.wait.mean'`. */
  metric: string;
  observed: number;
  /** `null` if no replication has the metric. */
  mean: number | null;
  /** With `high`, the range in which 95% of the model's runs fall. `null` with fewer than two values. */
  low: number | null;
  high: number | null;
  /**
   * `'reproduced'`: `observed` is within 5% of `mean`, or inside the range and within 25%. `'inconclusive'`: it is
   * inside a range that is too wide to show agreement. `'failed'`: it is outside.
   */
  verdict: 'reproduced' | 'inconclusive' | 'failed';
}

export interface Discovery {
  model: Model;
  validation: MetricValidation[];
  /** The number of replications behind `validation`. */
  replications: number;
  warnings: FitWarning[];
  /** The arrival fit of each source. */
  arrivals: Record<string, ArrivalFit>;
  /** The header of each column that was used. */
  columns: EventLogColumns;
  /** The numbers of rows and cases that were used. */
  rowCount: number;
  caseCount: number;
}
