import type { ResolvedOptions } from '../experiment/resolve-options.ts';
import { ResultAggregator } from '../experiment/result-aggregator.ts';
import { runJobQueue } from '../experiment/worker-pool.ts';
import { formatCount } from '../messages/message-format.ts';
import type { ShardIndex } from './arguments.ts';
import { restoreCheckpoint, runWithCheckpoint } from './checkpoint.ts';
import { CheckpointFile } from './checkpoint-file.ts';
import type { LoadedModelFile } from './model-file.ts';
import { type OutputFlags, writeOutput, writeReport } from './output.ts';
import { showProgress } from './progress-bar.ts';
import { formatFailures } from './report/footnotes.ts';
import { pluralize } from './report/report-data.ts';
import { ShardJobQueue } from './shard.ts';
import { printMessage } from './terminal.ts';

type ExperimentOutputFlags = OutputFlags & { shard?: ShardIndex };

/** Runs an experiment, or one shard of it, with a checkpoint, and writes the result. */
export async function runExperiment(file: LoadedModelFile, options: ResolvedOptions, flags: ExperimentOutputFlags) {
  const { config, replications, precision, isMinExplicit } = options;
  const { scenarios, seed, until, warmup } = config;
  const [name, identity] = [file.name, file.getIdentity()];
  const queue = flags.shard ? new ShardJobQueue(options, flags.shard) : new ResultAggregator(scenarios, options);
  const keyFields = [identity, scenarios, seed, until, warmup, replications, precision, !!isMinExplicit, flags.shard];
  const checkpointFile = new CheckpointFile(
    JSON.stringify(keyFields.concat(config.visitLogPath ?? [], config.forkTime ?? [])),
    flags.out,
  );

  const getStatus = () => {
    const { done, total, failed } = queue.getProgress();
    const text = `${formatCount(done)} of ${pluralize(total, 'replication')}${failed ? ` · ${formatCount(failed)} failed` : ''}`;
    return { fraction: done / (total || 1), text, isUnbounded: !file.isNetwork && until === undefined && done === 0 };
  };
  await restoreCheckpoint(checkpointFile, queue, options);
  await runWithCheckpoint(checkpointFile, queue, async (onBlock) => {
    const settings = await showProgress(getStatus, () => runJobQueue(options, queue, onBlock));
    if (queue instanceof ResultAggregator) return writeReport({ name, result: queue.takeResult(settings) }, flags);
    const failures = queue.getFailures();
    for (const line of formatFailures(scenarios, failures)) printMessage(line);
    if (failures.length > 0) process.exitCode = 1;
    return writeOutput(queue.serialize({ name, identity, settings }), flags.out);
  });
}
