import writeFileAtomic from 'write-file-atomic';
import { createUsageError, getErrorMessage } from '../../experiment/errors.ts';
import { hideModuleTypeWarning } from '../../experiment/module-format.ts';
import { runOptimization } from '../../experiment/optimize/optimize-model.ts';
import { resolveOptimization } from '../../experiment/optimize/problem.ts';
import type { OptimizationOptions, OptimizationProgress, PlanSummary } from '../../experiment/optimize/types.ts';
import type { Params } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { getByteOrderMark } from '../atomic-write.ts';
import { runWithCheckpoint, TERMINATION_SIGNALS } from '../checkpoint.ts';
import { CheckpointFile } from '../checkpoint-file.ts';
import { locateSyntaxError } from '../error-reporting.ts';
import { checkOutputPath, isStream } from '../files.ts';
import { findModelFile, getModelOption, loadModelFile } from '../model-file.ts';
import { checkOutputFlags, type OutputFlags, resolveFormat, writeOutput } from '../output.ts';
import { showProgress } from '../progress-bar.ts';
import { printMessage, redirectModelOutput } from '../terminal.ts';
import { formatNumber, formatValue, type OptimizationReport } from './report-tables.ts';
import { renderPlanCsv, renderPlanText } from './report-text.ts';
import { restoreResults } from './result-cache.ts';
import { createModelFormatter } from './saved-model.ts';

interface OptimizeFlags
  extends OutputFlags,
    Pick<
      OptimizationOptions,
      'search' | 'minimize' | 'maximize' | 'until' | 'warmup' | 'seed' | 'maxReplications' | 'workers'
    > {
  constraint?: string[];
  set?: Params;
  saveModel?: string;
}

const RENDERERS = {
  table: renderPlanText,
  csv: renderPlanCsv,
  json: ({ result }: OptimizationReport) => `${JSON.stringify(result)}\n`,
  html: async (report: OptimizationReport) => (await import('./report-html.ts')).renderPlanHtml(report),
};

function formatSummary({ objective, feasible, params }: PlanSummary): string {
  return `${formatNumber(objective)}${feasible ? '' : ' (infeasible)'} at ${Object.values(params).map(formatValue).join(',')}`;
}

function formatStatus(progress?: OptimizationProgress): string {
  if (!progress) return 'starting';
  return `${progress.phase} ${formatCount(progress.done)}${progress.best ? ` · best ${formatSummary(progress.best)}` : ''}`;
}

/** `tickless optimize`: searches with a checkpoint, and writes the result. The exit status is 1 if it is infeasible. */
export async function optimizeModelFile(modelArgument: string, flags: OptimizeFlags): Promise<void> {
  const { constraint: constraints = [], set: params = {}, saveModel, format: _, out, ...searchFlags } = flags;
  if (flags.minimize === undefined && flags.maximize === undefined)
    throw createUsageError('pass --minimize or --maximize');
  const file = await loadModelFile(findModelFile(modelArgument));
  checkOutputFlags(flags, file.inputPaths.concat(saveModel ?? []));
  if (saveModel !== undefined && (!file.isNetwork || file.snapshot))
    throw createUsageError('--save-model requires a .json network');
  if (saveModel !== undefined) checkOutputPath(saveModel, file.inputPaths);
  const formatModel = saveModel === undefined ? undefined : createModelFormatter(file.path, saveModel);

  let progress: OptimizationProgress | undefined;
  const onProgress = (newProgress: OptimizationProgress) => (progress = newProgress);
  // The main thread runs no replication, so that it can always save the checkpoint on a signal.
  const workers = flags.workers === 0 ? 1 : flags.workers;
  const optimization = resolveOptimization({
    ...searchFlags,
    ...getModelOption(file),
    params,
    constraints,
    workers,
    onProgress,
  });
  const { search, objective, isMaximized, maxReplications, experimentOptions } = optimization;
  const { seed, until } = experimentOptions.config;
  const keyFields = ['optimize', file.getIdentity(), search, objective, isMaximized, constraints, params, seed, until];
  const checkpointFile = new CheckpointFile(JSON.stringify([...keyFields, flags.warmup, maxReplications]), out);
  const createCache = await restoreResults(checkpointFile);

  // The checkpoint's own listener runs after this one, and ends the process, so this one must be synchronous.
  const keepBestPlan = () => {
    if (!progress?.best) return;
    const assignments = Object.entries(progress.best.params).map(
      ([path, value]) => `  ${path} = ${formatValue(value)}`,
    );
    const status = `objective ${formatNumber(progress.best.objective)}${progress.best.feasible ? '' : ', infeasible'}`;
    printMessage([`The best plan so far, which is not confirmed (${status}):`, ...assignments].join('\n'));
    if (saveModel === undefined || !formatModel || isStream(saveModel)) return;
    try {
      writeFileAtomic.sync(saveModel, formatModel({ ...params, ...progress.best.params }));
      printMessage(`The model with that plan is saved in ${saveModel}.`);
    } catch (error) {
      printMessage(`warning: cannot write ${saveModel}: ${getErrorMessage(error)}`);
    }
  };
  for (const signal of TERMINATION_SIGNALS) process.once(signal, keepBestPlan);
  redirectModelOutput();
  hideModuleTypeWarning();

  const searchState = { isFinished: false };
  const getStatus = () => ({
    fraction: (progress?.done ?? 0) / maxReplications,
    text: formatStatus(progress),
    isUnbounded: !file.isNetwork && until === undefined && !progress,
  });
  await runWithCheckpoint(checkpointFile, searchState, async (onBlock) => {
    const result = await showProgress(getStatus, () => runOptimization(optimization, createCache(onBlock)));
    searchState.isFinished = true;
    const format = resolveFormat(flags);
    const text = await RENDERERS[format]({ name: file.name, optimization, result });
    const isWritten = await writeOutput(format === 'csv' ? getByteOrderMark(out) + text : text, out);
    if (formatModel) await writeOutput(formatModel({ ...params, ...result.params }), saveModel);
    if (format !== 'table' || out !== undefined) for (const warning of result.warnings) printMessage(warning);
    if (!result.feasible) process.exitCode = 1;
    return isWritten;
  })
    .catch((error) => locateSyntaxError(error, file.inputPaths))
    .finally(() => {
      for (const signal of TERMINATION_SIGNALS) process.off(signal, keepBestPlan);
    });
}
