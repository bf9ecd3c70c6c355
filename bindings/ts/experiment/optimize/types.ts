import type { ExperimentOptions, Interval, Params, Progress, Settings } from '../types.ts';

/** The numbers from `min` to `max` in steps of `step` (default: 1), or a list of any values. */
export type SearchRange = { min: number; max: number; step?: number } | { values: readonly unknown[] };

/** The options that an optimization shares with an experiment. */
type SharedOptions = Omit<
  ExperimentOptions,
  'sweep' | 'scenarios' | 'baseline' | 'replications' | 'precision' | 'allowFailures' | 'visitLog' | 'onProgress'
>;

export interface OptimizationOptions extends SharedOptions {
  /** Ranges by network path or parameter name. A `*` between dots stands for every key or index there. */
  search: Record<string, SearchRange>;
  /** An expression over metric paths and searched paths. A path with `*` is the sum of its matches. */
  minimize?: string;
  /** An alternative to `minimize`. */
  maximize?: string;
  /** Comparisons of such expressions. One with `*` must hold for every match, except within `sum(PATH)`. */
  constraints?: readonly string[];
  /** The maximum number of replications, over all plans and phases. Default: 6,000. */
  maxReplications?: number;
  /** Called as replications finish. An error that it throws ends the optimization. */
  onProgress?: (progress: OptimizationProgress) => void;
}

/** Point estimates from the search, which favour the plans that it selected. */
export interface PlanSummary {
  params: Params;
  objective: number | null;
  /** Whether the point estimates satisfy every constraint. */
  feasible: boolean;
  /** The constraint with the least slack, and the value of its left side. `null` if no constraint has a metric. */
  tightestConstraint: { expression: string; value: number | null } | null;
}

/** `total` is `maxReplications`, which a search may not need. */
export interface OptimizationProgress extends Progress {
  phase: 'search' | 'selection' | 'confirmation';
  /** The best plan so far; `null` before the first results. */
  best: PlanSummary | null;
}

/** The estimate of a constraint's left side. That of a constraint on searched paths alone has a `count` of 0. */
export interface ConstraintEstimate extends Interval {
  /** The constraint, with each `*` replaced by a key. */
  expression: string;
  /** Its index in the option `constraints`. */
  index: number;
  /** The value of the right side. */
  bound: number | null;
  /** Whether the whole interval is on the feasible side of `bound`. */
  satisfied: boolean;
  /** The distance by which `mean` violates `bound`, or 0. */
  shortfall: number;
}

/** The estimates of a plan, from replications that the search did not use. */
export interface PlanEstimate {
  /** The value of each searched path, usable as the `params` of an experiment. */
  params: Params;
  /** Whether every constraint is satisfied, and no replication failed. */
  feasible: boolean;
  objective: Interval;
  constraints: ConstraintEstimate[];
}

export interface CandidatePlan extends PlanEstimate {
  /** Its objective minus that of the selected plan, paired by replication. */
  difference: Interval;
}

/** The selected plan. Plain data, independent of the number of workers. */
export interface OptimizationResult extends PlanEstimate, Settings {
  /** The model as given, with the values that it sets for the searched paths; `null` if it has no objective value. */
  baseline: PlanEstimate | null;
  /** The objective of the selected plan minus that of `baseline`, paired by replication. */
  difference: Interval | null;
  /** The runners-up. */
  candidates: CandidatePlan[];
  /** The number of replications that were run. */
  replications: number;
  /** Up to 500 of the plans that the search compared. */
  history: PlanSummary[];
  /** The reason why the plan is not feasible, replications that failed, and values at the end of their range. */
  warnings: string[];
}
