import { resolve } from 'node:path';
import { TicklessError } from '../core/errors.ts';
import { createUsageError } from '../experiment/errors.ts';
import { loadRunnableModel } from '../experiment/load-model.ts';
import { MetricExtractor } from '../experiment/metric-extraction.ts';
import { hideModuleTypeWarning } from '../experiment/module-format.ts';
import { type ResolvedOptions, resolveOptions } from '../experiment/resolve-options.ts';
import type { ExperimentOptions } from '../experiment/types.ts';
import { getVisitLogPath } from '../experiment/visit-log-files.ts';
import { UNSAVABLE_MODEL_MESSAGE } from '../network/run.ts';
import type { ShardIndex } from './arguments.ts';
import { locateSyntaxError } from './error-reporting.ts';
import { checkOutputPath, isStream } from './files.ts';
import {
  findModelFile,
  getModelOption,
  isSnapshotPath,
  type LoadedModelFile,
  loadModelFile,
  type ModelFile,
} from './model-file.ts';
import { checkOutputFlags, type OutputFlags, writeReport } from './output.ts';
import { checkMetrics } from './report/report-data.ts';
import { runOnce } from './single-run.ts';
import { redirectModelOutput } from './terminal.ts';

type ExperimentFlags = Pick<
  ExperimentOptions,
  'until' | 'warmup' | 'forkTime' | 'seed' | 'replications' | 'precision' | 'workers'
>;

interface RunFlags extends OutputFlags, ExperimentFlags {
  minReplications?: number;
  maxReplications?: number;
  set?: Record<string, unknown[]>;
  shard?: ShardIndex;
  onlyReplication?: number;
  visitLog?: string;
  saveSnapshot?: string;
  steadyState?: boolean;
}

/** The flags that fix the run length, or select part of an experiment, and so exclude a steady-state estimate. */
export const FIXED_LENGTH_FLAGS = [
  'until',
  'warmup',
  'forkTime',
  'saveSnapshot',
  'shard',
  'onlyReplication',
  'visitLog',
  'minReplications',
  'maxReplications',
  'allowFailures',
] as const;

/** `tickless run`: validates the flags, and runs the model once, as an experiment or to its steady state. */
export async function runModel(modelArgument: string, flags: RunFlags): Promise<void> {
  const { seed, set: sweep = {}, shard, visitLog, saveSnapshot } = flags;
  const modelFile = findModelFile(modelArgument);
  const isSweep = Object.values(sweep).some((values) => values.length > 1);
  const isSingleRun = !isSweep && !flags.precision && !shard && (flags.replications ?? 1) === 1;
  checkFlags(flags, isSingleRun, isSweep, modelFile);

  const file = await loadModelFile(modelFile);
  const { inputPaths } = file;
  checkOutputFlags(shard ? { ...flags, format: 'json' } : flags, inputPaths.concat(visitLog ?? [], saveSnapshot ?? []));
  // A run may advance its own snapshot, because the write is atomic and follows the read.
  if (saveSnapshot !== undefined) checkOutputPath(saveSnapshot, file.snapshot ? [] : inputPaths);
  if (visitLog !== undefined) checkOutputPath(visitLog, inputPaths);
  // The main thread runs no replication of an experiment, so that it can always save the checkpoint on a signal.
  const sharedOptions = { ...getModelOption(file), sweep, seed, workers: flags.workers === 0 ? 1 : flags.workers };
  let options = resolveRunOptions(sharedOptions, flags, isSingleRun, isSweep);
  if (options) checkVisitLogPaths(options, inputPaths.concat(flags.out ?? []));
  await checkNetworkMetrics(file, sharedOptions, flags);

  redirectModelOutput();
  hideModuleTypeWarning();
  try {
    if (!options) {
      const { runSteadyState } = await import('./steady-state-run.ts');
      return await runSteadyState(file.name, { ...sharedOptions, replications: flags.replications }, flags);
    }
    if (options.isWarmupAutomatic)
      options = await (await import('./steady-state-run.ts')).applyAutomaticWarmup(options);
    if (isSingleRun && (file.snapshot || saveSnapshot !== undefined))
      await writeReport(await (await import('./snapshot-run.ts')).runResumably(file, options.config, flags), flags);
    else if (isSingleRun)
      await writeReport(await runOnce(file, options.config, flags.onlyReplication ?? 0, visitLog), flags);
    else await (await import('./experiment-run.ts')).runExperiment(file, options, flags);
  } catch (error) {
    await locateSyntaxError(error, inputPaths);
  }
}

/** Returns the options of a run of fixed length, or `undefined` if the command estimates the steady state. */
function resolveRunOptions(sharedOptions: ExperimentOptions, flags: RunFlags, isSingleRun: boolean, isSweep: boolean) {
  if (flags.steadyState) return undefined;
  const { until, warmup, forkTime, allowFailures } = flags;
  const precision = flags.precision && { ...flags.precision, min: flags.minReplications, max: flags.maxReplications };
  const replications = flags.replications ?? (isSweep || precision ? undefined : 1);
  const visitLog = isSingleRun ? undefined : flags.visitLog;
  try {
    return resolveOptions({
      ...sharedOptions,
      until,
      warmup,
      forkTime,
      replications,
      precision,
      allowFailures,
      visitLog,
    });
  } catch (error) {
    const isLengthFixed = FIXED_LENGTH_FLAGS.some((name) => flags[name] !== undefined && flags[name] !== 'auto');
    const isEndless = error instanceof TicklessError && error.code === 'ENDLESS_MODEL';
    if (isEndless && !isLengthFixed && !sharedOptions.snapshot && flags.replications !== 1) return undefined;
    throw error;
  }
}

/** Throws if the visit log of some replication would replace one of `usedPaths`. */
function checkVisitLogPaths({ config: { visitLogPath, scenarios } }: ResolvedOptions, usedPaths: string[]): void {
  if (visitLogPath === undefined) return;
  for (const usedPath of usedPaths) {
    const [, scenario, replication] = (/(?:-(\d+))?-(\d+)(?:\.[^.]+)?$/.exec(usedPath) ?? []).map(Number);
    if (getVisitLogPath(visitLogPath, scenarios.length, { scenario, replication }) === resolve(usedPath))
      throw createUsageError(`--visit-log would replace ${usedPath}, which this command also uses`);
  }
}

/** Throws if a metric in `flags` is unknown. A run of length 0 reports all metrics except groups and intervals. */
async function checkNetworkMetrics(file: LoadedModelFile, options: ExperimentOptions, flags: RunFlags) {
  const allMetrics = (flags.metric ?? []).concat(flags.precision?.metric ?? []);
  const metrics = allMetrics.filter((path) => !/^(groups|intervals)\./.test(path));
  if (!file.isNetwork || metrics.length === 0) return;
  const emptyRunOptions = { ...options, model: file.model, snapshot: undefined, until: 0, warmup: 0, replications: 1 };
  const model = await loadRunnableModel(resolveOptions(emptyRunOptions).config);
  const report = await model.runJob({ scenario: 0, replication: 0 });
  checkMetrics(metrics, new MetricExtractor().extractMetrics(report).paths);
}

function checkFlags(flags: RunFlags, isSingleRun: boolean, isSweep: boolean, { isNetwork, path }: ModelFile): void {
  const isSaved = flags.saveSnapshot !== undefined;
  const singleRunMessage =
    'is for one run: omit --replications, --precision and --shard, and pass one value to each --set';
  const violations: [condition: unknown, message: string][] = [
    [flags.visitLog !== undefined && flags.precision, '--visit-log requires --replications instead of --precision'],
    [
      flags.visitLog !== undefined && !isSingleRun && isStream(flags.visitLog),
      `--visit-log to a stream ${singleRunMessage}`,
    ],
    [flags.visitLog !== undefined && !isNetwork, '--visit-log requires a .json network'],
    [isSaved && !isNetwork, UNSAVABLE_MODEL_MESSAGE],
    [isSaved && !isSingleRun, `--save-snapshot ${singleRunMessage}`],
    [
      isSaved && !isSnapshotPath(flags.saveSnapshot ?? ''),
      `--save-snapshot must name a .snapshot file; got ${flags.saveSnapshot}`,
    ],
    [
      flags.visitLog !== undefined && (isSaved || isSnapshotPath(path) || flags.forkTime !== undefined),
      '--visit-log cannot be combined with a snapshot or --fork-time',
    ],
    [flags.steadyState && isSnapshotPath(path), '--steady-state requires a model, not a snapshot'],
    [flags.onlyReplication !== undefined && !isSingleRun, `--only-replication ${singleRunMessage}`],
    [flags.minReplications !== undefined && !flags.precision, '--min-replications requires --precision'],
    [flags.maxReplications !== undefined && !flags.precision, '--max-replications requires --precision'],
    [flags.shard && (flags.format ?? 'json') !== 'json', 'a shard is always JSON: pass --format to merge'],
    [flags.shard && !isSweep && flags.replications === undefined, '--shard requires --replications or a sweep'],
  ];
  for (const [isViolated, message] of violations) if (isViolated) throw createUsageError(message);
}
