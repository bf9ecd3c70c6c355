import { type Remote, wrap } from 'comlink';
import { TicklessError } from '../core/errors.ts';
import { getErrorMessage } from './errors.ts';
import { loadRunnableModel } from './load-model.ts';
import type { LoadedModel } from './model.ts';
import { getNodeModule } from './platform.ts';
import type { JobRange, WorkerConfig } from './protocol.ts';
import type { BatchResult } from './result-block.ts';
import { createEndpoint, READY_MESSAGE } from './rpc-endpoint.ts';
import type { HostedModel, ModelFunction, NodeWorker, WorkerLike } from './types.ts';
import { type exposeWorkerApi, runBatch } from './worker-handler.ts';

/** The bundle of worker.ts. A worker that starts from a string requires no support from the user's bundler. */
declare const TICKLESS_WORKER_SOURCE: string;
/** The relative URL of the same bundle as a file. Users' bundlers detect the literal and copy the file. */
declare const TICKLESS_WORKER_FILE: string;

/** How long `close` waits for the model to load. Node 20 can abort the process if a loading worker is terminated. */
const LOAD_TIMEOUT_MS = 2000;

/** A loaded model that runs one batch at a time. `runBatch` rejects only if its worker has crashed. */
export interface BatchRunner extends Pick<LoadedModel, 'settings' | 'defaultParams'> {
  runBatch(ranges: JobRange[]): Promise<BatchResult>;
}

export async function loadModelInCallingThread(config: WorkerConfig, localModel?: ModelFunction): Promise<BatchRunner> {
  const model = await loadRunnableModel(config, localModel);
  // The timer yields to the event loop, so that a page can render and an abort can arrive.
  const yieldToEventLoop = () => new Promise((resolve) => setTimeout(resolve));
  const { settings, defaultParams } = model;
  return { settings, defaultParams, runBatch: (ranges) => runBatch(model, ranges).finally(yieldToEventLoop) };
}

let blobUrl: string | undefined;

/** Returns the functions that can start one of the package's own workers, in order of preference. */
function getWorkerFactories(): HostedModel['startWorker'][] {
  const source = TICKLESS_WORKER_SOURCE; // The build inlines the string at every reference.
  if (getNodeModule) {
    const { Worker: Thread } = getNodeModule('node:worker_threads');
    const startThread = () => {
      const thread = new Thread(source, { eval: true, stderr: true });
      // The default pipe blocks the thread permanently once standard error is closed.
      thread.stderr.on('data', (chunk) => process.stderr.write(chunk));
      return thread;
    };
    return [startThread];
  }
  blobUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const startFromUrl = (url: string | URL) => new Worker(url);
  // A Content Security Policy may block the blob URL.
  return [() => startFromUrl(blobUrl as string), () => startFromUrl(new URL(TICKLESS_WORKER_FILE, import.meta.url))];
}

/** Owns one worker, and turns its crash into a rejection of the pending call and of all later ones. */
export class WorkerConnection {
  #worker: WorkerLike | NodeWorker | undefined;
  #workerError: Error | undefined;
  #rejectPendingCall: ((error: Error) => void) | undefined;
  #loadPromise: Promise<Omit<BatchRunner, 'runBatch'>> | undefined;
  #isClosed = false;

  /** Starts the worker and loads the model in it. Rejects with a `TicklessError`. */
  async open(config: WorkerConfig, hostedModel?: HostedModel): Promise<BatchRunner> {
    const api = await this.#startWorker(hostedModel ? [() => hostedModel.startWorker()] : getWorkerFactories());
    this.#loadPromise = this.#awaitReply(api.loadModel(config));
    const description = await this.#loadPromise.catch((error) => {
      if (error !== this.#workerError) throw new TicklessError(error.code, error.message);
      throw new TicklessError('INVALID_MODEL', `a worker crashed while it loaded the model: ${error.message}`);
    });
    return { ...description, runBatch: (ranges) => this.#awaitReply(api.runBatch(ranges)) };
  }

  /** Terminates the worker: immediately, unless it is loading the model. */
  async close(): Promise<void> {
    this.#isClosed = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise((resolve) => {
      timer = setTimeout(resolve, LOAD_TIMEOUT_MS);
      Promise.resolve(this.#loadPromise).then(resolve, resolve);
    });
    clearTimeout(timer);
    await this.#worker?.terminate();
  }

  async #startWorker([startWorker, ...fallbacks]: HostedModel['startWorker'][]): Promise<Remote<WorkerApi>> {
    try {
      this.#workerError = undefined;
      const endpoint = createEndpoint(this.#attachWorker(startWorker()));
      await this.#awaitReply(
        new Promise<void>((resolve) =>
          endpoint.addEventListener('message', (event) => (event as MessageEvent).data === READY_MESSAGE && resolve()),
        ),
      );
      if (this.#isClosed) throw new Error('the experiment has ended');
      return wrap(endpoint);
    } catch (error) {
      if (fallbacks.length > 0 && !this.#isClosed) return this.#startWorker(fallbacks);
      throw new TicklessError('WORKER_FAILED', `a worker could not be started: ${getErrorMessage(error)}`);
    }
  }

  #attachWorker(worker: WorkerLike | NodeWorker): WorkerLike | NodeWorker {
    this.#worker = worker;
    const handleCrash = (message: string) => {
      this.#workerError ??= new Error(message);
      this.#rejectPendingCall?.(this.#workerError);
    };
    if ('addEventListener' in worker) {
      worker.addEventListener('error', (event) => {
        event.preventDefault?.();
        handleCrash((event as ErrorEvent).message || 'the worker script could not be loaded');
      });
    } else {
      worker.on('error', (error) => handleCrash(getErrorMessage(error)));
      worker.on('exit', (status) => handleCrash(`it exited with status ${status}`));
    }
    return worker;
  }

  /** `Promise.race` with a long-lived promise would retain the result of every batch. */
  #awaitReply<Reply>(reply: Promise<Reply>): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#rejectPendingCall = reject;
      if (this.#workerError) reject(this.#workerError);
      reply.then(resolve, reject);
    });
  }
}

type WorkerApi = ReturnType<typeof exposeWorkerApi>;
