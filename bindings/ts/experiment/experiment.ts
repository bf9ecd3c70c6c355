import type { JobOverrides } from './protocol.ts';
import { type ResolvedOptions, resolveOptions } from './resolve-options.ts';
import { ResultAggregator } from './result-aggregator.ts';
import type { ExperimentOptions, ExperimentResult } from './types.ts';
import { resolveWarmup } from './warmup-search.ts';
import { type WorkerPool, withWorkerPool } from './worker-pool.ts';

/** Runs the replications of every scenario on `pool`. `runWindow` replaces the times that the pool was created with. */
export async function runReplications(
  pool: WorkerPool,
  options: ResolvedOptions,
  runWindow?: Pick<JobOverrides, 'until' | 'warmup'>,
): Promise<ExperimentResult> {
  const aggregator = new ResultAggregator(options.config.scenarios, options, runWindow);
  try {
    await pool.runQueue(aggregator, { onProgress: options.onProgress });
    return aggregator.takeResult({ ...(await pool.getSettings()), ...runWindow });
  } finally {
    aggregator.dispose();
  }
}

/**
 * Runs replications of a model on workers, for each scenario of a sweep, and estimates every number of its report with a
 * 95% confidence interval. Replication k depends only on the model, the seed and k.
 *
 * A replication that throws, deadlocks or crashes its worker is listed in `failures`, and the others continue. The
 * promise rejects with a `TicklessError` for invalid options, a model that cannot be loaded or an exceeded limit, and
 * with the signal's reason on an abort. Every worker is terminated when it settles.
 */
export async function experiment(options: ExperimentOptions): Promise<ExperimentResult> {
  const resolvedOptions = resolveOptions(options);
  return withWorkerPool(resolvedOptions, async (pool) => {
    if (!resolvedOptions.isWarmupAutomatic) return runReplications(pool, resolvedOptions);
    return runReplications(pool, resolvedOptions, { warmup: await resolveWarmup(pool, resolvedOptions) });
  });
}
