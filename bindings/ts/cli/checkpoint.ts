import { isDeepStrictEqual } from 'node:util';
import { createUsageError, getErrorMessage } from '../experiment/errors.ts';
import type { Job, JobResult } from '../experiment/protocol.ts';
import type { ResolvedOptions } from '../experiment/resolve-options.ts';
import { type ResultBlock, unpackBlock } from '../experiment/result-block.ts';
import { type JobQueue, runJobQueue } from '../experiment/worker-pool.ts';
import type { CheckpointFile, CompletedJob } from './checkpoint-file.ts';
import { printMessage } from './terminal.ts';

const SAVE_INTERVAL_MS = 3000;
export const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function createCheckpointMismatchError(file: CheckpointFile): Error {
  const hint = 'restore the data and packages that the model reads, or delete the checkpoint';
  return createUsageError(`the model no longer reproduces the results in ${file.formatPaths()}: ${hint}`);
}

/**
 * Loads the results from `file` into `queue`. Reruns one saved replication per scenario, because a module can read
 * unidentified data. Throws a usage error, and leaves `file` unchanged, if the values differ.
 */
export async function restoreCheckpoint(file: CheckpointFile, queue: JobQueue, options: ResolvedOptions) {
  const restoredKeys = new Set<string>();
  const probeJobs = new Map<number, CompletedJob>();
  // With one replication, a probe for each scenario would repeat all the saved work.
  const getProbeKey = (job: Job) => (options.replications > 1 ? job.scenario : 0);
  let shouldVerify = 'url' in (options.config.model ?? {});
  for await (const record of file.readRecords()) {
    for (const [job, result] of record) {
      const key = `${job.scenario}/${job.replication}`;
      if (!restoredKeys.has(key)) queue.recordResult(job, result);
      restoredKeys.add(key);
      // Replication 0 is the least suitable, because the repeatability check runs it twice.
      if (!probeJobs.get(getProbeKey(job))?.[0].replication) probeJobs.set(getProbeKey(job), [job, result]);
      // A non-repeatable model always fails verification, and its result already has a warning.
      if ('warnings' in result && result.warnings.some(({ code }) => code === 'NOT_REPEATABLE')) shouldVerify = false;
    }
  }
  if (restoredKeys.size === 0) return;
  printMessage(`Resuming from ${file.formatPaths()} (replications: ${restoredKeys.size}).`);
  if (!shouldVerify) return;
  const jobs = Array.from(probeJobs.values(), ([job]) => job);
  const getValues = (result?: JobResult) => (result && 'values' in result ? result.values : result);
  const probeQueue = {
    size: jobs.length,
    isFinished: false,
    takeJobs: (maxCount: number) => jobs.splice(0, maxCount),
    recordResult(job: Job, result: JobResult) {
      if (!isDeepStrictEqual(getValues(result), getValues(probeJobs.get(getProbeKey(job))?.[1])))
        throw createCheckpointMismatchError(file);
      probeJobs.delete(getProbeKey(job));
      probeQueue.isFinished = probeJobs.size === 0;
    },
    getProgress: () => queue.getProgress(),
  };
  await runJobQueue(options, probeQueue);
}

/** Calls `runJobs`, and saves results in `file` periodically, on a signal and on failure. Deletes `file` on success. */
export async function runWithCheckpoint(
  file: CheckpointFile,
  queue: Pick<JobQueue, 'isFinished'>,
  runJobs: (onBlock: NonNullable<JobQueue['recordBlock']>) => Promise<boolean>,
): Promise<void> {
  // Blocks stay packed until they are saved, which a short experiment never does.
  const unsavedBlocks: [jobs: Job[], block: ResultBlock][] = [];
  const handleBlock = (jobs: Job[], block: ResultBlock) => {
    // A crash may have an external cause, so its replication runs again.
    if (!('kind' in block && block.kind === 'crash')) unsavedBlocks.push([jobs, block]);
  };
  let hasWriteFailed = false;
  const saveJobs = () => {
    const completedJobs: CompletedJob[] = [];
    try {
      for (const [jobs, block] of unsavedBlocks.splice(0))
        for (const [index, result] of unpackBlock(block).entries()) completedJobs.push([jobs[index], result]);
      if (completedJobs.length > 0) file.appendRecord(completedJobs);
    } catch (error) {
      if (!hasWriteFailed) printMessage(`warning: the checkpoint is incomplete: ${getErrorMessage(error)}`);
      hasWriteFailed = true;
    }
  };
  const saveJobsAndNotify = () => {
    saveJobs();
    const paths = file.formatPaths();
    if (paths) printMessage(`Finished replications are saved in ${paths}; the same command resumes.`);
  };
  const handleSignal = (signal: NodeJS.Signals) => {
    // The listener stays until the write is complete: npx forwards Ctrl-C, so the signal can arrive twice.
    saveJobsAndNotify();
    process.off(signal, handleSignal).kill(process.pid, signal);
  };

  const saveTimer = setInterval(saveJobs, SAVE_INTERVAL_MS);
  for (const signal of TERMINATION_SIGNALS) process.on(signal, handleSignal);
  let isOutputWritten = false;
  try {
    isOutputWritten = await runJobs(handleBlock);
  } finally {
    clearInterval(saveTimer);
    if (isOutputWritten) file.delete();
    // An experiment that was rejected within the first interval is not checkpointed.
    else if (queue.isFinished || file.formatPaths()) saveJobsAndNotify();
    for (const signal of TERMINATION_SIGNALS) process.off(signal, handleSignal);
  }
}
