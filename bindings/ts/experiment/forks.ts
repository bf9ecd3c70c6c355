// Experiments whose replications share one history: that of a snapshot, or of replication 0 up to `forkTime`.
import { createArgumentError } from '../core/validation.ts';
import { type CompiledModel, compileModel } from '../network/compile.ts';
import { applyParams } from '../network/model/params.ts';
import type { Model } from '../network/model/types.ts';
import { createRun, type Run, restoreRun } from '../network/run.ts';
import { createUsageError } from './errors.ts';
import { getSummaryPath } from './metric-extraction.ts';
import { createDeadlockFailure, type LoadedModel, resolveSettings } from './model.ts';
import { appendNetworkRun } from './network-metrics.ts';
import type { Job, WorkerConfig } from './protocol.ts';
import type { ExperimentOptions, Params } from './types.ts';

type ForkConfig = Pick<WorkerConfig, 'snapshot' | 'forkTime' | 'warmup' | 'seed'>;

/** Validates `snapshot` and `forkTime`. Returns the model, and the settings that these options replace. */
export function resolveFork(options: ExperimentOptions): { model: unknown; forkConfig?: ForkConfig } {
  const { model, snapshot, forkTime, seed = 0 } = options;
  if (snapshot === undefined && forkTime === undefined) return { model };
  const optionName = snapshot === undefined ? 'forkTime' : 'snapshot';
  const conflicts: [name: keyof ExperimentOptions, reason: string][] = [
    ['warmup', 'statistics restart at the fork'],
    ['visitLog', 'a forked run has no visit log'],
  ];
  if (snapshot !== undefined) {
    for (const name of ['model', 'seed', 'forkTime'] as const) conflicts.push([name, 'the snapshot determines it']);
  }
  for (const [name, reason] of conflicts) {
    if (options[name] !== undefined) throw createUsageError(`pass ${optionName} or ${name}, not both: ${reason}`);
  }
  if (snapshot === undefined) {
    if (typeof forkTime !== 'number' || !(forkTime >= 0 && forkTime < Infinity))
      throw createArgumentError('forkTime must be a finite time, 0 or more', forkTime);
    return { model, forkConfig: { forkTime, warmup: forkTime, seed } };
  }
  const run = restoreRun(snapshot);
  // A copy, because the caller may reuse its buffer before a worker has received it.
  const bytes = new Uint8Array(ArrayBuffer.isView(snapshot) ? snapshot : snapshot.slice(0));
  const forkConfig = { snapshot: bytes, forkTime: run.now, warmup: Math.max(run.now, run.warmup), seed: run.seed };
  const result = { model: run.model, forkConfig };
  run.dispose();
  return result;
}

/** Throws unless `until`, if there is one, follows the fork. */
export function checkForkWindow({ forkTime, snapshot }: WorkerConfig, until: number | null | undefined): void {
  if (forkTime === undefined || (until ?? Infinity) > forkTime) return;
  throw createArgumentError(`until must be above ${snapshot ? "the snapshot's time" : 'forkTime'}, ${forkTime}`, until);
}

/** Returns the model that runs up to the fork. The shared `params` of an experiment cannot change a snapshot's past. */
const getInitialModel = (network: Model, { snapshot, params }: WorkerConfig) =>
  snapshot ? network : applyParams(network, params);

/** Throws if a fork cannot replace the model of `config` with `compiledModel`. */
export function checkForkStructure(network: Model, compiledModel: CompiledModel, config: WorkerConfig): void {
  const run = createRun(getInitialModel(network, config));
  try {
    run.forkWithModel(compiledModel, {}).dispose();
  } finally {
    run.dispose();
  }
}

/** Returns the function that creates the run of a job, at the time of the fork. The shared history runs once. */
export function createForkFactory(network: Model, config: WorkerConfig): (job: Job) => Run {
  const { params, scenarios, seed, snapshot, forkTime } = config;
  let parentRun: Run | undefined;
  // Jobs are ordered by scenario, so a cache of one entry suffices.
  let lastVariant: { key: string; compiledModel: CompiledModel } | undefined;

  function getParentRun(): Run {
    if (parentRun) return parentRun;
    parentRun = snapshot ? restoreRun(snapshot) : createRun(getInitialModel(network, config), { seed, warmup: 0 });
    if (!snapshot) parentRun.runUntil(forkTime);
    return parentRun;
  }

  return ({ scenario, replication, overrides }) => {
    const forkParams: Params = { ...(snapshot && params), ...scenarios[scenario], ...overrides?.params };
    const options = { replication, resetStats: true };
    if (Object.keys(forkParams).length === 0) return getParentRun().fork(options);
    const key = JSON.stringify([scenario, overrides?.params]);
    if (lastVariant?.key !== key)
      lastVariant = { key, compiledModel: compileModel(applyParams(network, { ...params, ...forkParams })) };
    return getParentRun().forkWithModel(lastVariant.compiledModel, options);
  };
}

export function loadForkedNetwork(network: Model, config: WorkerConfig): LoadedModel {
  const createFork = createForkFactory(network, config);

  function runFork<Output>(job: Job, readOutput: (run: Run) => Output, onProgress?: (now: number) => void): Output {
    const run = createFork(job);
    try {
      run.runUntil(job.overrides?.until ?? config.until, { onProgress });
      return readOutput(run);
    } finally {
      run.dispose();
    }
  }

  return {
    settings: resolveSettings(config, network),
    runJob: async (job, { onProgress } = {}) => runFork(job, (run) => run.getReport(), onProgress),
    measureJob: (job, writer) =>
      runFork(job, (run) => {
        const paths = job.overrides?.paths;
        const packedRun = run.readPackedRun(paths?.some(getSummaryPath) ?? true);
        const { deadlock } = packedRun.report;
        if (deadlock) writer.appendResult(createDeadlockFailure({ now: packedRun.now, deadlock }));
        else appendNetworkRun(writer, packedRun, run.isRandom, paths);
      }),
    openSimulation: () => Promise.reject(createUsageError('a forked experiment has no pilot replications')),
  };
}
