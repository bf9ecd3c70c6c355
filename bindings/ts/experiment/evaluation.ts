// Runs explicit lists of jobs on a pool, for searches that choose their next jobs from earlier results.
import type { Job, JobResult } from './protocol.ts';
import type { Progress } from './types.ts';
import type { JobQueue, QueueListeners, WorkerPool } from './worker-pool.ts';

class JobList implements JobQueue {
  readonly size: number;
  readonly #jobs: Job[];
  readonly #indices: Map<Job, number>;
  readonly #concurrency: number;
  readonly #onResult: (index: number, result: JobResult) => void;
  readonly #progress: Progress;
  #nextIndex = 0;

  constructor(jobs: Job[], concurrency: number, onResult: (index: number, result: JobResult) => void) {
    this.size = jobs.length;
    this.#jobs = jobs;
    this.#indices = new Map(jobs.map((job, index) => [job, index]));
    this.#concurrency = concurrency;
    this.#onResult = onResult;
    this.#progress = { done: 0, total: jobs.length, failed: 0 };
  }

  get isFinished(): boolean {
    return this.#progress.done === this.size;
  }

  /** A batch has at most an equal share of the list, so that a short list still occupies every worker. */
  takeJobs(maxCount: number): Job[] {
    const startIndex = this.#nextIndex;
    this.#nextIndex += Math.min(maxCount, Math.ceil(this.size / this.#concurrency));
    return this.#jobs.slice(startIndex, this.#nextIndex);
  }

  recordResult(job: Job, result: JobResult): void {
    this.#progress.done++;
    if ('kind' in result) this.#progress.failed++;
    this.#onResult(this.#indices.get(job) as number, result);
  }

  getProgress(): Progress {
    return { ...this.#progress };
  }
}

/** Returns the result of each of `jobs`, in the same order. */
export async function runJobs(
  pool: WorkerPool,
  jobs: Job[],
  onProgress?: QueueListeners['onProgress'],
  onBlock?: QueueListeners['onBlock'],
) {
  const results = new Array<JobResult>(jobs.length);
  await pool.runQueue(new JobList(jobs, pool.concurrency, (index, result) => (results[index] = result)), {
    onProgress,
    onBlock,
  });
  return results;
}
