import type { Simulation } from '../index.ts';
import type { Model } from '../network/index.ts';

/** Values by name: the parameters of a model written as code, or paths into a network. */
export type Params = Record<string, unknown>;

/**
 * Builds a model in an empty simulation. All its state must be local to the call, since a worker calls it repeatedly. If
 * it returns a function, that is called at the end of the run, and each `{ NAME: number }` becomes `metrics.NAME`.
 */
// biome-ignore lint/suspicious/noExplicitAny: each model declares the type of its own parameters
export type ModelFunction = (sim: Simulation, params: any) => unknown;

/** A model written as a module. `about` contains the default experiment options. */
export interface ModelModule {
  default: ModelFunction;
  about?: { timeUnit?: string; until?: number; warmup?: number; period?: number; params?: Params };
}

/** A model written as code, or a promise of one, such as `import()` returns. */
export type ModelSource = ModelFunction | ModelModule | Promise<ModelFunction | ModelModule>;

/** One end of a channel: a worker's global scope, or a `MessagePort` that has been started. */
export interface Port {
  postMessage(message: unknown, transferables?: unknown): void;
  addEventListener(type: 'message' | 'error', listener: (event: Event) => void): void;
}

/** A Web Worker, or an object with the same interface. An `error` event means that it has crashed. */
export interface WorkerLike extends Port {
  terminate(): unknown;
}

/** A `Worker` of `node:worker_threads`. */
export interface NodeWorker {
  postMessage(message: unknown, transferables?: unknown): void;
  on(type: 'message' | 'error' | 'exit', listener: (value: unknown) => void): unknown;
  terminate(): unknown;
}

/** A model that is loaded in user-supplied workers, each of which calls `hostModel`. */
export interface HostedModel {
  /** Called once for each worker, and again whenever one crashes. */
  startWorker(): WorkerLike | NodeWorker;
}

/** Runs each scenario until the interval of one metric is within a relative error. */
export interface Precision {
  /** A path in `metrics`, such as `'system.time.mean'`. */
  metric: string;
  /** The maximum distance from the estimate to either bound, as a fraction of the estimate: 0.02 is ±2%. */
  relative: number;
  /** The minimum replications of a scenario. Default: 10, and 300 for a model that uses random numbers. */
  min?: number;
  /** The maximum replications of a scenario. Default: 10,000. */
  max?: number;
}

/** Counts of replications, over all scenarios. */
export interface Progress {
  done: number;
  /** With a `precision`, an estimate that changes during the run. */
  total: number;
  failed: number;
}

export interface ExperimentOptions {
  /** A network, the URL or path of a module, a function (which runs in the calling thread), or user-supplied workers. */
  model?: Model | URL | string | ModelFunction | HostedModel;
  /** An alternative to `model`: the result of `saveSnapshot`. Each replication is another future of that run. */
  snapshot?: Uint8Array | ArrayBuffer;
  /** Every replication equals replication 0 up to this time, when statistics restart and a network's swept values apply. */
  forkTime?: number;
  /** Values shared by every scenario, by the same keys as `sweep`. */
  params?: Params;
  /** Values by network path or parameter name. Every combination runs, with the first key varying slowest. */
  sweep?: Record<string, readonly unknown[]>;
  /** Values by scenario name, with the same keys as `sweep`. Each runs with every combination of a sweep. */
  scenarios?: Record<string, Params>;
  /** The name or the index of the scenario that `differences` subtracts. Default: the first scenario. */
  baseline?: string | number;
  /** Replications of each scenario. Default: 30. */
  replications?: number;
  /** An alternative to `replications`. */
  precision?: Precision;
  /** Whether a scenario with failures is estimated from its other replications, a biased sample. Default: false. */
  allowFailures?: boolean;
  /** Default: 0. */
  seed?: number;
  /** When each replication ends, warm-up included. Default: the model's own. */
  until?: number;
  /** When statistics are reset. `'auto'` chooses the time from pilot replications. Default: the model's own, or 0. */
  warmup?: number | 'auto';
  /** In Node, a path such as `'visits.csv'`. Replication 3 of a network writes its visit log to `visits-3.csv`. */
  visitLog?: string;
  /** Default: one for each core. 0 runs in the calling thread. The worker count never changes a result. */
  workers?: number;
  /** Called as replications finish. An error that it throws ends the experiment. */
  onProgress?: (progress: Progress) => void;
  /** Aborting it terminates every worker, and rejects with its reason. */
  signal?: AbortSignal;
}

/** An estimate over replications, with its 95% confidence interval. */
export interface Interval {
  /** The mean of the values; a percentile, `sd` or service level is pooled. `null` with no value, or a failure. */
  mean: number | null;
  /** `low` and `high` are `null` if `mean` is, or with fewer than two values. */
  low: number | null;
  high: number | null;
  /** The number of replications that neither failed nor left the metric undefined. */
  count: number;
}

export interface Estimate extends Interval {
  /** `values[k]` is the metric of a single run with `replication: k`; `null` if that failed, or left it undefined. */
  values: (number | null)[];
}

/** A replication that produced no metrics. */
export interface Failure {
  /** An index into `scenarios`. */
  scenario: number;
  replication: number;
  /** Whether the model threw, the model deadlocked, or its worker crashed. */
  kind: 'error' | 'deadlock' | 'crash';
  message: string;
}

export interface Scenario {
  /** Its key in the option `scenarios`, if that was passed. */
  name?: string;
  /** This scenario's values from `scenarios` and `sweep`. */
  params: Params;
  /** The number of replications, including failures. */
  replications: number;
  /** Every number of a run's report, by its path, such as `'stations.doctor.wait.p95'`. */
  metrics: Record<string, Estimate>;
  /** For each metric, this scenario's value minus the baseline's value, paired by replication. */
  differences: Record<string, Interval>;
  /** The failed replications. Any failure makes the estimates and differences `null` unless `allowFailures` is set. */
  failures: Failure[];
  /** The warnings of the reports, such as for an overloaded station. */
  warnings: string[];
  /** Whether the precision was reached with no failure; `null` if none was requested. */
  precise: boolean | null;
}

/** The settings of every replication, including the model's defaults. */
export interface Settings {
  seed: number;
  until: number | null;
  warmup: number;
  /** The time up to which the replications share one history. Absent unless they fork. */
  forkTime?: number | undefined;
  timeUnit: string | null;
  /** The timestamp of time 0, in a network that has timestamps. */
  origin: string | null;
}

/** Plain data, independent of the number of workers or machines. */
export interface ExperimentResult extends Settings {
  precision: Required<Precision> | null;
  allowFailures: boolean;
  /** Percentiles are `'averaged'` over replications only when merged from version 1 shards, which cannot be pooled. */
  quantiles: 'pooled' | 'averaged';
  /** The index of the scenario that `differences` subtracts, if the option was passed. Otherwise that is the first. */
  baseline?: number;
  scenarios: Scenario[];
  /** The failures of all scenarios, in order. */
  failures: Failure[];
}
