// The single runs of `tickless run` that continue a snapshot, or save one.
import { createForkFactory } from '../experiment/forks.ts';
import { type LoadedModel, resolveSettings } from '../experiment/model.ts';
import type { WorkerConfig } from '../experiment/protocol.ts';
import { applyParams } from '../network/model/params.ts';
import type { Model } from '../network/model/types.ts';
import { createRun, type Run, restoreRun } from '../network/run.ts';
import { writeAtomically } from './atomic-write.ts';
import type { LoadedModelFile } from './model-file.ts';
import { runOnce } from './single-run.ts';

interface SnapshotFlags {
  onlyReplication?: number;
  saveSnapshot?: string;
}

/** Without a `replication`, a snapshot continues with its own streams and statistics. */
function startRun(network: Model, config: WorkerConfig, replication: number | undefined): Run {
  const { snapshot, scenarios, seed, warmup, forkTime } = config;
  if (snapshot && replication === undefined) return restoreRun(snapshot, { params: scenarios[0] });
  if (forkTime !== undefined) return createForkFactory(network, config)({ scenario: 0, replication: replication ?? 0 });
  return createRun(applyParams(network, scenarios[0]), { seed, replication, warmup });
}

/** Runs one replication of a network, writes its snapshot if that is requested, and returns the report data. */
export async function runResumably(file: LoadedModelFile, config: WorkerConfig, flags: SnapshotFlags) {
  const network = file.model as Model;
  const run = startRun(network, config, flags.onlyReplication);
  const isContinued = config.snapshot !== undefined && flags.onlyReplication === undefined;
  const model: Pick<LoadedModel, 'settings' | 'runJob'> = {
    settings: resolveSettings(isContinued ? { ...config, warmup: run.warmup, forkTime: undefined } : config, network),
    async runJob(_job, { onProgress } = {}) {
      run.runUntil(config.until, { onProgress });
      return run.getReport();
    },
  };
  const reportData = await runOnce(file, config, run.replication, undefined, model);
  if (flags.saveSnapshot !== undefined) await writeAtomically(flags.saveSnapshot, run.saveSnapshot());
  return reportData;
}
