import { TicklessError } from '../../core/errors.ts';
import { formatCount } from '../../messages/message-format.ts';
import { runJobs } from '../evaluation.ts';
import type { Job, JobResult } from '../protocol.ts';
import type { ResultBlock } from '../result-block.ts';
import type { Interval, Params } from '../types.ts';
import { resolveWarmup } from '../warmup-search.ts';
import { type WorkerPool, withWorkerPool } from '../worker-pool.ts';
import { OptimizerEngine } from './engine.ts';
import {
  describeRangeEnds,
  type ResolvedOptimization,
  resolveOptimization,
  resolveRanges,
  selectValidPlans,
} from './problem.ts';
import type { ConstraintEstimate, OptimizationOptions, OptimizationResult, PlanEstimate } from './types.ts';

/** Results from an earlier run of the same optimization. The search is deterministic, so it repeats their jobs. */
export interface ResultCache {
  findResult(job: Job): JobResult | undefined;
  /** Receives the results of the jobs that run. */
  saveBlock(jobs: Job[], block: ResultBlock): void;
}

/** The counts of a search, and the message of its first failed replication. */
interface SearchTotals {
  done: number;
  failed: number;
  firstFailure?: string;
}

/**
 * Searches for the values of some paths that minimize or maximize an expression subject to constraints, and estimates
 * the selected plan on replications that the search did not use. The result depends on the seed, and not on `workers`.
 *
 * A plan with a failed replication is infeasible. The promise rejects with a `TicklessError` for invalid options or a
 * model that cannot run, and with the signal's reason on an abort. Every worker is terminated when it settles.
 */
export async function optimizeModel(options: OptimizationOptions): Promise<OptimizationResult> {
  return runOptimization(resolveOptimization(options));
}

export function runOptimization(optimization: ResolvedOptimization, cache?: ResultCache): Promise<OptimizationResult> {
  return withWorkerPool(optimization.experimentOptions, async (pool) => {
    const { experimentOptions, objective, isMaximized, constraints, maxReplications } = optimization;
    const ranges = await resolveRanges(optimization, pool);
    const engine = new OptimizerEngine();
    try {
      const pilotPlans = engine.setSpec({ ranges, objective, isMaximized, constraints, maxReplications });
      const reportPaths = await listReportPaths(pool, selectValidPlans(pilotPlans, experimentOptions), cache);
      engine.startSearch(reportPaths, experimentOptions.config.seed);
      const warmup = await resolveWarmup(pool, experimentOptions);
      const totals = await answerRequests(engine, pool, optimization, warmup, cache);

      const [{ difference: _, ...best }, { difference, ...baseline }, ...candidates] = engine.getEstimates();
      const hasBaseline = baseline.objective.mean !== null;
      const baselineRanges = ranges.filter(({ baselineValue }) => baselineValue !== undefined);
      baseline.params = Object.fromEntries(baselineRanges.map(({ path, baselineValue }) => [path, baselineValue]));
      return {
        ...best,
        baseline: hasBaseline ? baseline : null,
        difference: hasBaseline ? negateInterval(difference) : null,
        candidates,
        replications: totals.done,
        ...(await pool.getSettings()),
        warmup,
        history: engine.getHistory(),
        warnings: [
          ...describeInfeasibility(best),
          ...describeUndefinedConstraints(best, constraints),
          ...describeFailures(totals),
          ...describeRangeEnds(ranges, best.params),
        ],
      };
    } finally {
      engine.dispose();
    }
  });
}

/** Returns the paths of the metrics of the first of `plans` whose replication 0 succeeds. */
async function listReportPaths(pool: WorkerPool, plans: Params[], cache?: ResultCache): Promise<string[]> {
  let firstMessage: string | undefined;
  for (const params of plans) {
    const job = { scenario: 0, replication: 0, overrides: { params } };
    const [result] = await runJobs(pool, [job], undefined, cache?.saveBlock);
    if (!('kind' in result)) return result.paths;
    firstMessage ??= result.message;
  }
  throw new TicklessError('INVALID_MODEL', `replication 0 failed for every initial plan: ${firstMessage}`);
}

/** Simulates the requests of `engine` until its search has finished. */
async function answerRequests(
  engine: OptimizerEngine,
  pool: WorkerPool,
  { maxReplications, onProgress, experimentOptions }: ResolvedOptimization,
  warmup: number,
  cache?: ResultCache,
): Promise<SearchTotals> {
  const totals: SearchTotals = { done: 0, failed: 0 };
  for (let requests = engine.getRequests(); requests.length > 0; requests = engine.getRequests()) {
    experimentOptions.signal?.throwIfAborted();
    const state = engine.getState();
    const reportProgress = ({ done, failed } = { done: 0, failed: 0 }) =>
      onProgress?.({ done: totals.done + done, total: maxReplications, failed: totals.failed + failed, ...state });
    reportProgress();
    const jobLists = requests.map(({ params, firstReplication, replicationCount }) => {
      const overrides = { params, paths: engine.metricPaths, ...(experimentOptions.isWarmupAutomatic && { warmup }) };
      return Array.from({ length: replicationCount }, (_, k) => ({
        scenario: 0,
        replication: firstReplication + k,
        overrides,
      }));
    });
    const newJobs = jobLists.flat().filter((job) => !cache?.findResult(job));
    const newResults = (await runJobs(pool, newJobs, reportProgress, cache?.saveBlock)).values();
    for (const [index, jobs] of jobLists.entries()) {
      const results = jobs.map((job) => cache?.findResult(job) ?? (newResults.next().value as JobResult));
      totals.done += results.length;
      // The model as given need not run: a module may have no default for a searched parameter.
      const isBaseline = Object.keys(requests[index].params).length === 0;
      for (const result of results) {
        if (isBaseline || !('kind' in result)) continue;
        totals.failed++;
        totals.firstFailure ??= result.message;
      }
      engine.recordResults(index, results);
    }
  }
  return totals;
}

function negateInterval({ mean, low, high, count }: Interval): Interval {
  const negate = (value: number | null) => (value === null ? null : 0 - value);
  return { mean: negate(mean), low: negate(high), high: negate(low), count };
}

function describeInfeasibility({ feasible, objective, constraints }: PlanEstimate): string[] {
  if (feasible) return [];
  if (objective.mean === null) return ['No plan is feasible: the objective is undefined, or a replication failed.'];
  const failedConstraints = constraints.filter(({ satisfied }) => !satisfied).sort((a, b) => b.shortfall - a.shortfall);
  const suffix = failedConstraints.length > 1 ? ` Constraints not satisfied: ${failedConstraints.length}.` : '';
  return [`No feasible plan was found: ${describeViolation(failedConstraints[0])}.${suffix}`];
}

/** Returns a warning for each of `expressions` that holds only because none of its matches has a value. */
function describeUndefinedConstraints({ constraints }: PlanEstimate, expressions: readonly string[]): string[] {
  const isVacuous = ({ mean, satisfied }: ConstraintEstimate) => mean === null && satisfied;
  return expressions
    .filter((_, sourceIndex) => constraints.filter(({ index }) => index === sourceIndex).every(isVacuous))
    .map((expression) => `${expression} has no value in any replication, so it does not constrain the plan.`);
}

function describeViolation({ expression, mean, shortfall }: ConstraintEstimate): string {
  if (mean === null) return `${expression} has no value`;
  if (shortfall > 0) return `${expression} fails by ${Number(shortfall.toPrecision(3))}`;
  return `the interval of ${expression} includes its bound, which a larger maxReplications may resolve`;
}

function describeFailures({ failed, firstFailure }: SearchTotals): string[] {
  if (failed === 0) return [];
  return [
    `Plans with a failed replication were excluded (replications: ${formatCount(failed)}). The first: ${firstFailure}`,
  ];
}
