// The checkpoint of an optimization is that of an experiment, in which a digest of each plan replaces the scenario index.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';

import type { ResultCache } from '../../experiment/optimize/optimize-model.ts';
import type { Job, JobResult } from '../../experiment/protocol.ts';
import { unpackBlock } from '../../experiment/result-block.ts';
import { createCheckpointMismatchError } from '../checkpoint.ts';
import type { CheckpointFile } from '../checkpoint-file.ts';
import { printMessage } from '../terminal.ts';

const digests = new WeakMap<object, number>();

/** Returns `job` with 48 bits of the digest of its plan and its metrics as the scenario. */
function toStoredJob({ replication, overrides = {} }: Job): Job {
  const computeDigest = () =>
    createHash('sha256')
      .update(JSON.stringify([overrides.params, overrides.paths]))
      .digest()
      .readUIntBE(0, 6);
  const scenario = digests.get(overrides) ?? computeDigest();
  digests.set(overrides, scenario);
  return { scenario, replication };
}

const formatKey = ({ scenario, replication }: Job) => `${scenario}/${replication}`;

/** Reads `file`, and returns a function that creates the cache, which passes new results to its listener. */
export async function restoreResults(
  file: CheckpointFile,
): Promise<(onBlock: ResultCache['saveBlock']) => ResultCache> {
  const results = new Map<string, JobResult>();
  for await (const record of file.readRecords())
    for (const [job, result] of record) results.set(formatKey(job), result);
  if (results.size > 0) printMessage(`Resuming from ${file.formatPaths()} (replications: ${results.size}).`);
  const findResult = (job: Job) => results.get(formatKey(toStoredJob(job)));
  const getValues = (result: JobResult) => ('values' in result ? Array.from(result.values) : result.message);
  const isRepeatable = (result: JobResult) =>
    'kind' in result || !result.warnings.some(({ code }) => code === 'NOT_REPEATABLE');
  return (onBlock) => ({
    findResult,
    saveBlock(jobs, block) {
      // The first replication always runs again, because a module can read data that the checkpoint does not identify.
      const savedResult = findResult(jobs[0]);
      if (!savedResult) return onBlock(jobs.map(toStoredJob), block);
      const isReproduced = isDeepStrictEqual(getValues(savedResult), getValues(unpackBlock(block)[0]));
      if (isRepeatable(savedResult) && !isReproduced) throw createCheckpointMismatchError(file);
    },
  });
}
