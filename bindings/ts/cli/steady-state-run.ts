import { acquireAnalysisInstance } from '../experiment/analysis-instance.ts';
import type { ResolvedOptions } from '../experiment/resolve-options.ts';
import { estimateSteadyState } from '../experiment/steady-state.ts';
import type { SteadyStateOptions, SteadyStateProgress } from '../experiment/steady-state-types.ts';
import type { Precision } from '../experiment/types.ts';
import { resolveWarmup } from '../experiment/warmup-search.ts';
import { withWorkerPool } from '../experiment/worker-pool.ts';
import { formatCount } from '../messages/message-format.ts';
import { type OutputFlags, writeReport } from './output.ts';
import { showProgress } from './progress-bar.ts';

const WARMUP_STATUS = { text: 'choosing the warm-up', isUnbounded: false };

/** Returns `options` with the time that `--warmup auto` chooses, which every shard of an experiment computes alike. */
export async function applyAutomaticWarmup(options: ResolvedOptions): Promise<ResolvedOptions> {
  const findWarmup = () => withWorkerPool(options, (pool) => resolveWarmup(pool, options));
  const warmup = await showProgress(() => WARMUP_STATUS, findWarmup);
  return { ...options, config: { ...options.config, warmup }, isWarmupAutomatic: false };
}

/** Estimates the steady state, to the precision of `--precision` or else that of each `--metric`, and writes it. */
export async function runSteadyState(
  name: string,
  options: SteadyStateOptions,
  flags: OutputFlags & { precision?: Precision | undefined },
): Promise<void> {
  const { hasSteadyStateValue } = acquireAnalysisInstance();
  const metrics = flags.precision
    ? [flags.precision.metric]
    : flags.metric?.filter((path) => hasSteadyStateValue(path));
  let progress: SteadyStateProgress | undefined;
  const getStatus = () => {
    if (!progress?.until) return WARMUP_STATUS;
    const { done, total, until } = progress;
    const text = `${done} of ${total} replications until ${formatCount(Math.ceil(until))}`;
    return { fraction: done / total, text, isUnbounded: false };
  };
  const onProgress = (newProgress: SteadyStateProgress) => (progress = newProgress);
  const result = await showProgress(getStatus, () =>
    estimateSteadyState({ ...options, metrics, relativePrecision: flags.precision?.relative, onProgress }),
  );
  await writeReport({ name, result }, flags);
}
