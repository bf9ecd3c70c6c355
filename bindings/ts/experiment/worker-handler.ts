import { expose, transfer } from 'comlink';
import { getErrorMessage } from './errors.ts';
import { loadRunnableModel } from './load-model.ts';
import type { LoadedModel } from './model.ts';
import { runPilotJob } from './pilot-run.ts';
import type { JobRange, WorkerConfig } from './protocol.ts';
import { type BatchResult, BlockWriter, type ResultBlock } from './result-block.ts';
import { createEndpoint, getParentPort, READY_MESSAGE } from './rpc-endpoint.ts';
import type { ModelSource, Port } from './types.ts';

/** Long enough to amortize the cost of a message, and short enough for smooth progress and load balancing. */
const BATCH_DURATION_MS = 25;

/** A writer keeps its buffers between the batches of a model. */
const writers = new WeakMap<LoadedModel, BlockWriter>();

/** Runs jobs in order until the deadline: at least one, and possibly not all. Never throws. */
export async function runBatch(model: LoadedModel, ranges: JobRange[]): Promise<BatchResult> {
  const deadline = performance.now() + BATCH_DURATION_MS;
  const writer = writers.get(model) ?? new BlockWriter();
  writers.set(model, writer);
  for (const { scenario, replication: firstReplication, count, overrides } of ranges) {
    const isPilot = Boolean(overrides?.pilotPlan ?? overrides?.probeEventCount);
    for (let doneCount = 0; doneCount < count; ) {
      const job = { scenario, replication: firstReplication + doneCount, overrides };
      let jobCount = 0;
      try {
        if (isPilot) writer.appendResult(await runPilotJob(model, job));
        else jobCount = model.measureShortJobs?.(job, count - doneCount, writer) ?? 0;
        if (!isPilot && jobCount === 0) await model.measureJob(job, writer);
      } catch (error) {
        writer.appendResult({ kind: 'error', message: getErrorMessage(error) });
      }
      doneCount += Math.max(jobCount, 1);
      if (performance.now() >= deadline) return { blocks: writer.takeBlocks(), hasTimeLeft: false };
    }
  }
  return { blocks: writer.takeBlocks(), hasTimeLeft: true };
}

/** Serves the RPC methods of a worker on `port`, for the model in the config or else `localModel`. */
export function exposeWorkerApi(port: Port, localModel?: ModelSource) {
  let model: LoadedModel;
  const api = {
    async loadModel(config: WorkerConfig) {
      model = await loadRunnableModel(config, localModel).catch((error) => {
        // Comlink transfers a plain object whole, but drops the `code` of an Error.
        throw { code: error?.name === 'TicklessError' ? error.code : 'INVALID_MODEL', message: getErrorMessage(error) };
      });
      return { settings: model.settings, defaultParams: model.defaultParams };
    },
    async runBatch(ranges: JobRange[]) {
      const batch = await runBatch(model, ranges);
      const listBuffers = (block: ResultBlock) =>
        'kind' in block ? [] : [block.values.buffer, block.sketchBytes.buffer];
      return transfer(batch, batch.blocks.flatMap(listBuffers));
    },
  };
  const endpoint = createEndpoint(port);
  expose(api, endpoint);
  endpoint.postMessage(READY_MESSAGE);
  return api;
}

/**
 * Makes this worker run replications of `model` for an experiment whose `model` is `{ startWorker }`. Use it for a
 * model that needs a bundler or a sandbox. If `model` fails to load, the experiment rejects.
 */
export function hostModel(model: ModelSource, port: Port = getParentPort()): void {
  // The rejection is reported when the experiment loads the model, and must not count as unhandled before that.
  Promise.resolve(model).catch(() => {});
  exposeWorkerApi(port, model);
}
