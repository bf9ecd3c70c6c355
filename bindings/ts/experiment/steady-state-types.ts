import type { Estimate, ExperimentOptions, ExperimentResult, Progress } from './types.ts';

/** The counts are of the current stage of the search, and restart with each stage. */
export interface SteadyStateProgress extends Progress {
  /** The end time of this stage's replications, or `null` while pilot replications determine the warm-up. */
  until: number | null;
}

type SharedOptionName = 'model' | 'params' | 'sweep' | 'scenarios' | 'baseline' | 'seed' | 'workers' | 'signal';

export interface SteadyStateOptions extends Pick<ExperimentOptions, SharedOptionName> {
  /** The paths whose intervals must reach the precision. Default: `'system.time.mean'`, or else the mean occupancies. */
  metrics?: readonly string[];
  /** The maximum distance from an estimate to either bound, as a fraction of the estimate. Default: 0.02. */
  relativePrecision?: number;
  /** The number of independent runs of each scenario, 10 or more. Default: 32. */
  replications?: number;
  /** The length of a cycle that the model implements itself. Repeating schedules are detected. */
  period?: number;
  /** The limit on the events of one scenario in one stage of the search. Default: 1e9. */
  maxEvents?: number;
  onProgress?: (progress: SteadyStateProgress) => void;
}

/** The last stage of the search, which is an experiment with the chosen `warmup` and `until`. */
export interface SteadyStateResult extends ExperimentResult {
  until: number;
  /** Divides both `warmup` and `until`; `null` if the model has no period. */
  period: number | null;
  /** The metrics of the first scenario. */
  metrics: Record<string, Estimate>;
  precisionMetrics: string[];
  relativePrecision: number;
  /** Whether every one of `precisionMetrics` reached `relativePrecision` in every scenario. */
  precise: boolean;
}
