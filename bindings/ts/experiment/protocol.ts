// The plain data that an experiment and its workers exchange.
import type { Model } from '../network/index.ts';
import type { MetricValues } from './metric-extraction.ts';
import type { Failure, Params } from './types.ts';

/** The input from which a worker can run any replication of an experiment. */
export interface WorkerConfig {
  /** Absent if the worker supplies the model through `hostModel`. */
  model?: { network: Model } | { url: string };
  params: Params;
  scenarios: Params[];
  seed: number;
  until?: number;
  warmup?: number;
  /** Replications share the history up to this time. `warmup` is then when their statistics start. */
  forkTime?: number | undefined;
  /** That history, if it is not replication 0. `model` is then the snapshot's network. */
  snapshot?: Uint8Array;
  /** The absolute path from which `getVisitLogPath` derives the file of each replication. */
  visitLogPath?: string;
  /** Replication 0 of a module runs twice in the scenarios whose index is a multiple of this. By default, in none. */
  repeatStride?: number;
}

/** A pilot replication runs to `startTime`, and then reports `JobOverrides.paths` for each of its windows. */
export interface PilotPlan {
  startTime: number;
  windowLength: number;
  windowCount: number;
}

/** Settings that replace those of `WorkerConfig`. Jobs that share this object also share a compiled network. */
export interface JobOverrides {
  /** Applied over the values of the job's scenario. */
  params?: Params;
  until?: number;
  warmup?: number;
  /** If present, the result has exactly these metrics, with NaN for an absent one, and only the sketches that they require. */
  paths?: string[];
  /** Makes the job the probe of a warm-up search, which runs this many events beyond those at time 0. */
  probeEventCount?: number;
  pilotPlan?: PilotPlan;
}

export interface Job {
  scenario: number;
  replication: number;
  overrides?: JobOverrides | undefined;
}

/** `count` jobs that differ only in their consecutive replication numbers. */
export interface JobRange extends Job {
  count: number;
}

export type JobFailure = Pick<Failure, 'kind' | 'message'>;

export type JobResult = MetricValues | JobFailure;

export function groupJobs(jobs: Job[]): JobRange[] {
  const ranges: JobRange[] = [];
  let range: JobRange | undefined;
  for (const { scenario, replication, overrides } of jobs) {
    if (
      range?.scenario !== scenario ||
      range.overrides !== overrides ||
      range.replication + range.count !== replication
    ) {
      range = { scenario, replication, overrides, count: 0 };
      ranges.push(range);
    }
    range.count++;
  }
  return ranges;
}
