import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { acquireAnalysisInstance } from '../experiment/analysis-instance.ts';
import { createUsageError, getErrorMessage, isRecord, LIMITS } from '../experiment/errors.ts';
import type { MetricValues } from '../experiment/metric-extraction.ts';
import type { Job, JobResult } from '../experiment/protocol.ts';
import type { ResolvedOptions } from '../experiment/resolve-options.ts';
import { checkResultSize } from '../experiment/result-aggregator.ts';
import type { Failure, Progress, Settings } from '../experiment/types.ts';
import type { JobQueue } from '../experiment/worker-pool.ts';
import type { ShardIndex } from './arguments.ts';
import { readInputFile } from './files.ts';
import { createIntegerSchema, decodeResults, encodeResults, parseStoredData } from './stored-results.ts';
import { VERSION } from './version.ts';

const FORMAT_NAME = 'tickless-shard';
/** Version 2 added sketches, and version 3 the denominators of service levels, as metrics that end in "#weight". */
const FORMAT_VERSION = 3;
const MAX_UNCOMPACTED_COUNT = 16;

/** The keys of a shard besides those of `encodeResults`. */
const HeaderSchema = v.object({
  format: v.literal(FORMAT_NAME),
  version: v.picklist([1, 2, FORMAT_VERSION]),
  name: v.string(),
  index: createIntegerSchema(1),
  /** Identical in all shards of one experiment. */
  experiment: v.object({
    release: v.string(),
    model: v.string(),
    seed: v.number(),
    until: v.nullable(v.number()),
    warmup: v.number(),
    forkTime: v.optional(v.number()),
    timeUnit: v.nullable(v.string()),
    origin: v.nullable(v.string()),
    scenarios: v.pipe(v.array(v.record(v.string(), v.unknown())), v.nonEmpty(), v.maxLength(LIMITS.scenarios)),
    replications: createIntegerSchema(1),
    shards: createIntegerSchema(1),
  }),
});

type ShardHeader = v.InferOutput<typeof HeaderSchema>;

/** Jobs are distributed round-robin, so that slow scenarios are spread over all shards. */
function listJobs(scenarioCount: number, replications: number, { index, count }: ShardIndex): Job[] {
  const jobs: Job[] = [];
  for (let jobIndex = index - 1; jobIndex < scenarioCount * replications; jobIndex += count) {
    jobs.push({ scenario: Math.floor(jobIndex / replications), replication: jobIndex % replications });
  }
  return jobs;
}

const wasm = acquireAnalysisInstance();
const mergeSketches = (sketches: Uint8Array[]) => wasm.compactSketch(Buffer.concat(sketches)) as Uint8Array;
const getGroupKey = ({ scenario, replication }: Job) => `${scenario} ${wasm.getSketchGroup(replication)}`;

/**
 * The job queue of one shard. Stores each replication's values, but merges the sketches of the replications that the
 * engine would pool in one group, so their size does not grow with the number of replications.
 */
export class ShardJobQueue implements JobQueue {
  readonly size: number;
  readonly #options: ResolvedOptions;
  readonly #shard: ShardIndex;
  readonly #jobs: Job[];
  /** In the order of `#jobs`. */
  readonly #results: JobResult[];
  readonly #sketchesByGroup = new Map<string, Record<string, Uint8Array[]>>();
  readonly #progress: Progress;
  #nextIndex = 0;

  constructor(options: ResolvedOptions, shard: ShardIndex) {
    this.#options = options;
    this.#shard = shard;
    this.#jobs = listJobs(options.config.scenarios.length, options.replications, shard);
    this.size = this.#jobs.length;
    this.#results = new Array(this.size);
    this.#progress = { done: 0, total: this.size, failed: 0 };
  }

  get isFinished(): boolean {
    return this.#progress.done === this.size;
  }

  takeJobs(maxCount: number): Job[] {
    const jobs: Job[] = [];
    for (; jobs.length < maxCount && this.#nextIndex < this.size; this.#nextIndex++) {
      if (!this.#results[this.#nextIndex]) jobs.push(this.#jobs[this.#nextIndex]);
    }
    return jobs;
  }

  recordResult(job: Job, result: JobResult): void {
    const index = Math.floor((job.scenario * this.#options.replications + job.replication) / this.#shard.count);
    if (this.#results[index]) return;
    this.#results[index] = 'kind' in result ? result : { ...result, sketches: {} };
    this.#progress.done++;
    if ('kind' in result) this.#progress.failed++;
    else this.#poolSketches(job, result);
  }

  getProgress(): Progress {
    return { ...this.#progress };
  }

  getFailures(): Failure[] {
    return this.#results.flatMap((result, index) => ('kind' in result ? [{ ...this.#jobs[index], ...result }] : []));
  }

  /** Returns the file of the finished shard. The first successful replication of each group carries its sketches. */
  serialize({ name, identity, settings }: { name: string; identity: string; settings: Settings }): string {
    const remainingGroups = new Map(this.#sketchesByGroup);
    const results = this.#results.map((result, index) => {
      if ('kind' in result) return result;
      const key = getGroupKey(this.#jobs[index]);
      const group = remainingGroups.get(key) ?? {};
      remainingGroups.delete(key);
      const paths = Object.keys(group).sort();
      return { ...result, sketches: Object.fromEntries(paths.map((path) => [path, mergeSketches(group[path])])) };
    });
    const model = createHash('sha256').update(identity).digest('hex');
    const { config, replications } = this.#options;
    const { index, count: shards } = this.#shard;
    const experiment = { release: VERSION, model, ...settings, scenarios: config.scenarios, replications, shards };
    const header: ShardHeader = { format: FORMAT_NAME, version: FORMAT_VERSION, name, index, experiment };
    return `${JSON.stringify({ ...header, ...encodeResults(results) })}\n`;
  }

  #poolSketches(job: Job, { paths, sketches }: MetricValues): void {
    checkResultSize(paths.length, this.#options.config.scenarios.length, this.#options);
    const key = getGroupKey(job);
    const group = this.#sketchesByGroup.get(key) ?? {};
    this.#sketchesByGroup.set(key, group);
    for (const path in sketches) {
      group[path] ??= [];
      if (group[path].push(sketches[path]) > MAX_UNCOMPACTED_COUNT) group[path] = [mergeSketches(group[path])];
    }
  }
}

/** Reads a shard of any version, with the result of each of its jobs. Throws a usage error if the file is corrupt. */
export function readShard(path: string): { header: ShardHeader; jobs: Job[]; results: JobResult[] } {
  const text = new TextDecoder().decode(readInputFile(path));
  const wrapParseErrors = <Result>(parse: () => Result): Result => {
    try {
      return parse();
    } catch (error) {
      throw createUsageError(`${path} is a damaged shard: ${text.trim() ? getErrorMessage(error) : 'no content'}`);
    }
  };
  const data: unknown = wrapParseErrors(() => JSON.parse(text));
  if (!isRecord(data) || data.format !== FORMAT_NAME) throw createUsageError(`${path} is not a shard from run --shard`);
  if (typeof data.version === 'number' && data.version > FORMAT_VERSION)
    throw createUsageError(`${path} has shard format ${data.version}; this release reads up to ${FORMAT_VERSION}`);
  return wrapParseErrors(() => {
    const header = parseStoredData(HeaderSchema, data);
    const { scenarios, replications, shards } = header.experiment;
    if (header.index > shards) throw new Error(`index ${header.index} exceeds the shard count ${shards}`);
    if (scenarios.length * replications > LIMITS.replications) throw new Error(`over ${LIMITS.replications} jobs`);
    const jobs = listJobs(scenarios.length, replications, { index: header.index, count: shards });
    const results = decodeResults(data);
    if (results.length !== jobs.length) throw new Error(`expected ${jobs.length} outcomes; got ${results.length}`);
    return { header, jobs, results };
  });
}
