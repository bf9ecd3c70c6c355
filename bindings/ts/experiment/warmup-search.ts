// Runs the pilot replications of the engine's `WarmupSearch` for every scenario.
import type { WarmupSearch } from '../../wasm/generated/analysis.js';
import { WarmupStatus } from '../../wasm/generated/enums.ts';
import { TicklessError } from '../core/errors.ts';
import { acquireAnalysisInstance } from './analysis-instance.ts';
import { createUsageError } from './errors.ts';
import { runJobs } from './evaluation.ts';
import type { MetricValues } from './metric-extraction.ts';
import { LAST_CHANGE_PATH, PERIOD_PATH, RUN_ENDED_FAILURE } from './pilot-run.ts';
import type { Job } from './protocol.ts';
import type { ResolvedOptions } from './resolve-options.ts';
import { describeParams } from './sweep.ts';
import type { Params } from './types.ts';
import type { QueueListeners, WorkerPool } from './worker-pool.ts';

export interface WarmupSearchOptions extends Pick<QueueListeners, 'onProgress'> {
  scenarios: Params[];
  /** Metrics to monitor, in addition to the occupancy of every station and resource. */
  metrics: readonly string[];
  /** The end time of the experiment, if it is fixed. */
  until?: number | undefined;
  period?: number | undefined;
  maxEvents?: number | undefined;
}

/** Each time is the greatest over the scenarios, and a multiple of `period` unless that is 0. */
export interface WarmupResult {
  warmup: number;
  windowLength: number;
  period: number;
  defaultMetrics: readonly string[];
}

function describeScenario(params: Params): string {
  return Object.keys(params).length > 0 ? `with ${describeParams(params)}, the model` : 'the model';
}

function createNoSteadyStateError(params: Params, cause: string): TicklessError {
  return new TicklessError('NO_STEADY_STATE', `${describeScenario(params)} has no steady state: ${cause}`);
}

/** Returns the results of `jobs`. Throws for the first job that failed. */
async function runPilotJobs(pool: WorkerPool, jobs: Job[], options: WarmupSearchOptions): Promise<MetricValues[]> {
  return (await runJobs(pool, jobs, options.onProgress)).map((result, index) => {
    if (!('kind' in result)) return result;
    const params = options.scenarios[jobs[index].scenario];
    if (result.kind === 'deadlock' || result.message === RUN_ENDED_FAILURE.message)
      throw createNoSteadyStateError(params, result.message);
    const subject = `${describeScenario(params)} failed in pilot replication ${jobs[index].replication}`;
    throw new TicklessError('INVALID_MODEL', `${subject}: ${result.message}`);
  });
}

const selectValues = ({ paths, values }: MetricValues, path: string) => values.filter((_, i) => paths[i] === path);

/** Rejects with NO_STEADY_STATE if a scenario is overloaded, ends or deadlocks. */
export async function searchWarmup(pool: WorkerPool, options: WarmupSearchOptions): Promise<WarmupResult> {
  const wasm = acquireAnalysisInstance();
  const { scenarios, metrics, until = Infinity, maxEvents = wasm.DEFAULT_MAX_EVENT_COUNT } = options;
  const { FIRST_PILOT_REPLICATION: firstReplication, PILOT_REPLICATION_COUNT: replicationCount } = wasm;
  const overrides = { probeEventCount: wasm.PROBE_EVENT_COUNT };
  const probeJobs = scenarios.map((_, scenario) => ({ scenario, replication: firstReplication, overrides }));
  const probes = await runPilotJobs(pool, probeJobs, options);
  const periods = new Set([options.period ?? 0, ...probes.flatMap((probe) => selectValues(probe, PERIOD_PATH))]);
  const result: WarmupResult = { warmup: 0, windowLength: 0, period: 0, defaultMetrics: [] };
  result.period = wasm.findCommonPeriod([...periods]);

  /** Returns whether the search of `scenario` has ended. */
  const runRound = async (search: WarmupSearch, scenario: number) => {
    const [startTime, windowLength] = [search.getStartTime(), search.getWindowLength()];
    const pilotPlan = { startTime, windowLength, windowCount: wasm.PILOT_WINDOW_COUNT };
    const overrides = { pilotPlan, paths: [...search.getSeriesPaths()] };
    const createJob = (_: unknown, index: number) => ({ scenario, replication: firstReplication + index, overrides });
    const pilots = await runPilotJobs(pool, Array.from({ length: replicationCount }, createJob), options);
    const status = search.recordRound(pilots.flatMap(({ values }) => values));
    if (status !== WarmupStatus.noSteadyState) return status === WarmupStatus.found;
    throw createNoSteadyStateError(scenarios[scenario], search.getFailureMessage());
  };
  for (const [scenario, probe] of probes.entries()) {
    const duration = Math.min(selectValues(probe, 'now')[0], until);
    const lastChangeTime = Math.max(0, ...selectValues(probe, LAST_CHANGE_PATH));
    const search = new wasm.WarmupSearch(probe.paths, metrics, duration, result.period, lastChangeTime, maxEvents);
    try {
      for (let isFound = false; !isFound; ) isFound = await runRound(search, scenario);
      result.warmup = Math.max(result.warmup, search.getWarmup());
      result.windowLength = Math.max(result.windowLength, search.getWindowLength());
      if (scenario === 0) result.defaultMetrics = search.getDefaultMetrics();
    } finally {
      search.delete();
    }
  }
  return result;
}

/** Returns the warm-up of an experiment: the result of a search for `warmup: 'auto'`, and otherwise the setting. */
export async function resolveWarmup(pool: WorkerPool, options: ResolvedOptions): Promise<number> {
  const { config, precision, isWarmupAutomatic } = options;
  const settings = await pool.getSettings();
  if (!isWarmupAutomatic) return settings.warmup;
  const until = settings.until ?? Infinity;
  if (until === 0) throw createUsageError('until must be above 0 for an automatic warm-up; got 0');
  const metrics = precision ? [precision.metric] : [];
  const { warmup } = await searchWarmup(pool, { scenarios: config.scenarios, metrics, until });
  if (warmup < until) return warmup;
  const hint = 'raise until, or omit it to estimate the steady state';
  throw createUsageError(`until includes the warm-up, so it must be above ${warmup}; got ${until}: ${hint}`);
}
