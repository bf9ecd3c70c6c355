import { isDeepStrictEqual } from 'node:util';
import { createUsageError } from '../experiment/errors.ts';
import { ResultAggregator } from '../experiment/result-aggregator.ts';
import { describeValue } from '../messages/message-format.ts';
import { checkOutputFlags, type OutputFlags, writeReport } from './output.ts';
import { readShard } from './shard.ts';

const MAX_LISTED_SHARDS = 20;

/** `tickless merge`: passes the shards' results to the same aggregator as an unsharded run, so the output is identical. */
export async function mergeShards(paths: string[], flags: OutputFlags): Promise<void> {
  checkOutputFlags(flags, paths);
  const firstShard = readShard(paths[0]);
  const { name, version, experiment } = firstShard.header;
  const { scenarios, replications, shards, seed, until, warmup, forkTime, timeUnit, origin } = experiment;
  const aggregator = new ResultAggregator(scenarios, { ...flags, replications, precision: null });
  const pathsByIndex = new Map<number, string>();
  for (const [pathIndex, path] of paths.entries()) {
    const { header, jobs, results } = pathIndex === 0 ? firstShard : readShard(path);
    const mismatch = describeMismatch({ ...experiment, version }, { ...header.experiment, version: header.version });
    if (mismatch)
      throw createUsageError(`${paths[0]} and ${path} are from different experiments: they differ in ${mismatch}`);
    const otherPath = pathsByIndex.get(header.index);
    if (otherPath) throw createUsageError(`shard ${header.index}/${shards} is given twice: ${otherPath} and ${path}`);
    pathsByIndex.set(header.index, path);
    for (const [index, job] of jobs.entries()) aggregator.recordResult(job, results[index]);
  }
  if (pathsByIndex.size < shards) throw createUsageError(`missing ${listMissingShards(pathsByIndex, shards)}`);
  const result = aggregator.takeResult({
    seed,
    until,
    warmup,
    ...(forkTime !== undefined && { forkTime }),
    timeUnit,
    origin,
  });
  await writeReport({ name, result: version === 1 ? { ...result, quantiles: 'averaged' } : result }, flags);
}

function describeMismatch(expected: Record<string, unknown>, actual: Record<string, unknown>): string | undefined {
  const key = Object.keys(expected).find((name) => !isDeepStrictEqual(expected[name], actual[name]));
  if (key === 'model') return 'their model or its files';
  if (key === 'scenarios') return '--set';
  return key && `${key}, ${describeValue(expected[key])} and ${describeValue(actual[key])}`;
}

function listMissingShards(pathsByIndex: Map<number, string>, shardCount: number): string {
  const missingCount = shardCount - pathsByIndex.size;
  const names: string[] = [];
  for (let index = 1; names.length < Math.min(missingCount, MAX_LISTED_SHARDS); index++) {
    if (!pathsByIndex.has(index)) names.push(`${index}/${shardCount}`);
  }
  const omittedSuffix = missingCount > names.length ? ` and ${missingCount - names.length} more` : '';
  return `${missingCount === 1 ? 'shard' : 'shards'} ${names.join(', ')}${omittedSuffix}`;
}
