import type { RunLengthSearch } from '../../wasm/generated/analysis.js';
import { createArgumentError } from '../core/validation.ts';
import { describeValue } from '../messages/message-format.ts';
import { acquireAnalysisInstance } from './analysis-instance.ts';
import { createUnknownNameError, createUsageError } from './errors.ts';
import { runReplications } from './experiment.ts';
import { checkInteger, checkKeys, type ResolvedOptions, resolveOptions } from './resolve-options.ts';
import type { SteadyStateOptions, SteadyStateResult } from './steady-state-types.ts';
import type { Interval, Progress, Scenario } from './types.ts';
import { searchWarmup } from './warmup-search.ts';
import { withWorkerPool } from './worker-pool.ts';

const OPTION_NAMES: (keyof SteadyStateOptions)[] = [
  ...(['model', 'params', 'sweep', 'scenarios', 'baseline', 'metrics', 'relativePrecision', 'replications'] as const),
  ...(['period', 'maxEvents', 'seed', 'workers', 'onProgress', 'signal'] as const),
];

function resolveSteadyStateOptions(options: SteadyStateOptions) {
  checkKeys('options', options, OPTION_NAMES);
  const wasm = acquireAnalysisInstance();
  const {
    metrics = [],
    relativePrecision = wasm.DEFAULT_RELATIVE_PRECISION,
    replications = wasm.DEFAULT_REPLICATION_COUNT,
    maxEvents = wasm.DEFAULT_MAX_EVENT_COUNT,
    period,
    onProgress,
    ...sharedOptions
  } = options;
  if (!Array.isArray(metrics) || metrics.some((path) => typeof path !== 'string'))
    throw createArgumentError('metrics must be an array of paths', metrics);
  const unboundedPath = metrics.find((path) => !wasm.hasSteadyStateValue(path));
  if (unboundedPath !== undefined)
    throw createUsageError(`the metric ${describeValue(unboundedPath)} has no limit as a run grows longer`);
  if (typeof relativePrecision !== 'number' || !(relativePrecision > 0 && relativePrecision < 1))
    throw createArgumentError('relativePrecision must be above 0 and below 1 (0.02 is ±2%)', relativePrecision);
  if (period !== undefined && !(Number.isFinite(period) && period > 0))
    throw createArgumentError('period must be a finite time above 0', period);
  checkInteger('replications', replications, wasm.MIN_REPLICATION_COUNT);
  checkInteger('maxEvents', maxEvents, 1);
  // Every job overrides these placeholder times, which replace the model's own.
  const runWindow = { until: Number.MAX_VALUE, warmup: 0 };
  const onStageProgress = onProgress as ResolvedOptions['onProgress'];
  const experimentOptions = resolveOptions({
    ...sharedOptions,
    ...runWindow,
    replications,
    onProgress: onStageProgress,
  });
  const { model } = experimentOptions.config;
  const report = model && 'network' in model ? model.network.report : undefined;
  if (report?.interval !== undefined && report.period === undefined)
    throw createUsageError(
      'report.interval requires report.period in a steady-state estimate, whose runs have no set end',
    );
  return { experimentOptions, metrics: [...metrics], relativePrecision, period, maxEvents };
}

/** Records one stage's intervals in `search`, sets `precise` in each scenario, and returns whether a stage follows. */
function recordStage(search: RunLengthSearch, scenarios: Scenario[], paths: readonly string[]): boolean {
  const recordInterval = (interval?: Interval) =>
    search.recordInterval(interval?.mean ?? Number.NaN, interval?.low ?? Number.NaN, interval?.high ?? Number.NaN);
  let maxEventCount = 0;
  for (const scenario of scenarios) {
    scenario.precise = !paths.map((path) => recordInterval(scenario.metrics[path])).includes(false);
    maxEventCount = Math.max(maxEventCount, (scenario.metrics.events?.mean ?? 0) * scenario.replications);
  }
  if (scenarios.some(({ failures }) => failures.length > 0)) return false;
  const unknownPath = paths.find((path) => !scenarios.some(({ metrics }) => Object.hasOwn(metrics, path)));
  if (unknownPath !== undefined) throw createUnknownNameError('metric', unknownPath, Object.keys(scenarios[0].metrics));
  return search.startNextStage(maxEventCount);
}

/**
 * Estimates the long-run value of every metric, with a 95% confidence interval. It chooses the warm-up from pilot
 * replications, and then lengthens independent replications until `metrics` reach the relative precision. The result
 * depends on the seed, and not on the number of workers.
 *
 * Rejects with `NO_STEADY_STATE`, and the name of the station or resource, for a model that is overloaded or ends.
 */
export async function estimateSteadyState(options: SteadyStateOptions): Promise<SteadyStateResult> {
  const { experimentOptions, metrics, relativePrecision, period, maxEvents } = resolveSteadyStateOptions(options);
  const createListener = (until: number | null) => (progress: Progress) => options.onProgress?.({ ...progress, until });
  return withWorkerPool(experimentOptions, async (pool) => {
    const { scenarios } = experimentOptions.config;
    const pilot = await searchWarmup(pool, { scenarios, metrics, period, maxEvents, onProgress: createListener(null) });
    const precisionMetrics = metrics.length > 0 ? metrics : [...pilot.defaultMetrics];
    const wasm = acquireAnalysisInstance();
    const search = new wasm.RunLengthSearch(pilot.warmup, pilot.windowLength, relativePrecision, maxEvents);
    try {
      while (true) {
        const runWindow = { until: search.getEndTime(), warmup: search.getWarmup() };
        const stageOptions = {
          ...experimentOptions,
          shouldCorrectTail: true,
          onProgress: createListener(runWindow.until),
        };
        const result = await runReplications(pool, stageOptions, runWindow);
        if (recordStage(search, result.scenarios, precisionMetrics)) continue;
        const summary = { period: pilot.period || null, precisionMetrics, relativePrecision };
        const isPrecise = result.scenarios.every(({ precise }) => precise);
        return { ...result, ...runWindow, ...summary, precise: isPrecise, metrics: result.scenarios[0].metrics };
      }
    } finally {
      search.delete();
    }
  });
}
