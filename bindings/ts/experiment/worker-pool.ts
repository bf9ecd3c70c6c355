import { type BatchRunner, loadModelInCallingThread, WorkerConnection } from './batch-runner.ts';
import { getErrorMessage } from './errors.ts';
import { groupJobs, type Job, type JobResult, type WorkerConfig } from './protocol.ts';
import type { ResolvedOptions } from './resolve-options.ts';
import { countResults, type ResultBlock, unpackBlock } from './result-block.ts';
import type { HostedModel, ModelFunction, Params, Progress, Settings } from './types.ts';

/** Decides which replications to run, and stores their results. */
export interface JobQueue {
  /** An upper bound on the number of jobs. */
  readonly size: number;
  readonly isFinished: boolean;
  /** Returns up to `maxCount` new jobs, or none if the queue is waiting for results. */
  takeJobs(maxCount: number): Job[];
  /** Receives the result of each job once, in any order. */
  recordResult(job: Job, result: JobResult): void;
  /** If present, the pool calls this for the jobs of a block, instead of `recordResult` for each. */
  recordBlock?(jobs: Job[], block: ResultBlock): void;
  getProgress(): Progress;
}

export interface QueueListeners {
  /** Called before the queue records the results of `jobs`. */
  onBlock?: JobQueue['recordBlock'] | undefined;
  /** Called after each batch. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** The state of one call of `WorkerPool.runQueue`. */
interface QueueRun extends QueueListeners {
  queue: JobQueue;
  /** Jobs that did not start before their batch's deadline. */
  deferredJobs: Job[];
  /** Jobs of a batch whose worker crashed. Each is retried alone, to attribute the crash to the right job. */
  retryJobs: Job[];
  resolve(): void;
  reject(error: unknown): void;
}

const MAX_BATCH_SIZE = 4096;

/** Workers that load one model once, and then run any number of job queues, one queue at a time. */
export class WorkerPool {
  /** The maximum number of batches that run concurrently. */
  readonly concurrency: number;
  readonly #options: ResolvedOptions;
  readonly #config: WorkerConfig;
  readonly #connections = new Set<WorkerConnection>();
  readonly #idleResolvers: (() => void)[] = [];
  #startedCount = 0;
  #settings: Settings | undefined;
  #defaultParams: Params | undefined;
  #currentRun: QueueRun | undefined;
  /** Set once the pool can run no more jobs. */
  #termination: { error: unknown } | undefined;

  constructor(options: ResolvedOptions) {
    const { config, precision, replications, workers, signal } = options;
    this.#options = options;
    // The repeatability check costs at most one replication plus a tenth of the experiment.
    this.#config = { ...config, repeatStride: Math.ceil(10 / (precision?.min ?? replications)) };
    this.concurrency = Math.max(1, workers);
    signal?.addEventListener('abort', this.#handleAbort);
  }

  /** Returns the settings of the model, which one worker must load first. */
  async getSettings(): Promise<Settings> {
    const getProgress = () => ({ done: 0, total: 0, failed: 0 });
    if (!this.#settings)
      await this.runQueue({ size: 0, isFinished: true, takeJobs: () => [], recordResult() {}, getProgress });
    return this.#settings as Settings;
  }

  /** Returns the `about.params` of a module, or undefined if the model has none. */
  async getDefaultParams(): Promise<Params | undefined> {
    await this.getSettings();
    return this.#defaultParams;
  }

  /** Runs `queue` until it is finished. After a rejection, every later call rejects with the same error. */
  runQueue(queue: JobQueue, listeners: QueueListeners = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#options.signal?.throwIfAborted();
      if (this.#termination) throw this.#termination.error;
      if (this.#currentRun) throw new Error('WorkerPool.runQueue was called before the previous queue had finished');
      this.#currentRun = { queue, ...listeners, deferredJobs: [], retryJobs: [], resolve, reject };
      for (; this.#startedCount < Math.min(this.concurrency, queue.size || 1); this.#startedCount++)
        this.#runWorker().catch((error) => this.#terminate(error));
      this.#wakeIdleWorkers();
    });
  }

  /** Terminates every worker. */
  async close(): Promise<void> {
    this.#terminate(new Error('the worker pool is closed'));
    this.#options.signal?.removeEventListener('abort', this.#handleAbort);
    await Promise.all([...this.#connections].map((connection) => connection.close()));
  }

  readonly #handleAbort = () => this.#terminate(this.#options.signal?.reason);

  #terminate(error: unknown): void {
    this.#termination ??= { error };
    this.#currentRun?.reject(error);
    this.#currentRun = undefined;
    this.#wakeIdleWorkers();
  }

  #wakeIdleWorkers(): void {
    for (const resolve of this.#idleResolvers.splice(0)) resolve();
  }

  /** Returns the current run, unless its queue is finished, in which case the run is resolved. */
  #getUnfinishedRun(): QueueRun | undefined {
    if (this.#currentRun?.queue.isFinished) {
      this.#currentRun.resolve();
      this.#currentRun = undefined;
    }
    return this.#currentRun;
  }

  /** Dispatches jobs to one worker, and restarts the worker after a crash. */
  async #runWorker(): Promise<void> {
    const { localModel, workers } = this.#options;
    while (!this.#termination) {
      const connection = new WorkerConnection();
      this.#connections.add(connection);
      const runner = await (workers === 0
        ? loadModelInCallingThread(this.#config, localModel as ModelFunction | undefined)
        : connection.open(this.#config, localModel as HostedModel | undefined));
      this.#settings = runner.settings;
      this.#defaultParams = runner.defaultParams;
      await this.#runBatches(runner);
      if (this.#termination) return;
      await connection.close();
      this.#connections.delete(connection);
    }
  }

  /** Sends batches to `runner` until the pool is terminated or the runner's worker crashes. */
  async #runBatches(runner: BatchRunner): Promise<void> {
    for (let batchSize = 1, isAlive = true; !this.#termination; ) {
      const run = this.#getUnfinishedRun();
      if (!isAlive) return;
      const jobs = run ? dequeueJobs(run, batchSize) : [];
      if (!run || jobs.length === 0) {
        await new Promise<void>((resolve) => this.#idleResolvers.push(resolve));
        continue;
      }
      const batch = await runner.runBatch(groupJobs(jobs)).catch((error: unknown) => ({ error }));
      isAlive = !('error' in batch);
      // A queue with a stopping rule can finish while its speculative jobs are still running.
      if (run !== this.#currentRun) continue;
      if ('error' in batch) {
        const message = `its worker crashed: ${getErrorMessage(batch.error)}`;
        if (jobs.length > 1) run.retryJobs.push(...jobs);
        else recordBlock(run, jobs, { kind: 'crash', message });
      } else {
        let resultCount = 0;
        for (const block of batch.blocks) {
          recordBlock(run, jobs.slice(resultCount, resultCount + countResults(block)), block);
          resultCount += countResults(block);
        }
        run.deferredJobs = jobs.slice(resultCount).concat(run.deferredJobs);
        // Long replications run one per batch, so that none waits in a batch while a worker is idle.
        batchSize = batch.hasTimeLeft ? Math.min(Math.max(batchSize, 4 * jobs.length), MAX_BATCH_SIZE) : resultCount;
      }
      run.onProgress?.(run.queue.getProgress());
      this.#wakeIdleWorkers();
    }
  }
}

function dequeueJobs({ queue, retryJobs, deferredJobs }: QueueRun, maxCount: number): Job[] {
  if (retryJobs.length > 0) return retryJobs.splice(0, 1);
  const jobs = deferredJobs.splice(0, maxCount);
  return jobs.concat(queue.takeJobs(maxCount - jobs.length));
}

function recordBlock({ queue, onBlock }: QueueRun, jobs: Job[], block: ResultBlock): void {
  onBlock?.(jobs, block);
  if (queue.recordBlock) queue.recordBlock(jobs, block);
  else for (const [index, result] of unpackBlock(block).entries()) queue.recordResult(jobs[index], result);
}

/** Calls `action` with a new pool, whose workers are all terminated when the returned promise settles. */
export async function withWorkerPool<Result>(options: ResolvedOptions, action: (pool: WorkerPool) => Promise<Result>) {
  options.signal?.throwIfAborted();
  const pool = new WorkerPool(options);
  try {
    return await action(pool);
  } finally {
    await pool.close();
  }
}

/** Runs `queue` on a pool of its own, and returns the settings of the model. */
export function runJobQueue(options: ResolvedOptions, queue: JobQueue, onBlock?: QueueListeners['onBlock']) {
  return withWorkerPool(options, async (pool) => {
    await pool.runQueue(queue, { onBlock, onProgress: options.onProgress });
    return pool.getSettings();
  });
}
