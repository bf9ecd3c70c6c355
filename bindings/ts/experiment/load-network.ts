import { attach } from '../network/attach.ts';
import { type CompiledModel, compileModel } from '../network/compile.ts';
import type { Model } from '../network/index.ts';
import { applyParams } from '../network/model/params.ts';
import { acquireNetworkInstance } from '../network/network-instance.ts';
import type { PackedReport } from '../network/packed-report.ts';
import { runNetwork, simulate } from '../network/simulate.ts';
import { Simulation } from '../simulation.ts';
import { getSummaryPath } from './metric-extraction.ts';
import { createDeadlockFailure, type LoadedModel, resolveSettings } from './model.ts';
import { appendNetworkRows, appendNetworkRun } from './network-metrics.ts';
import type { Job, JobOverrides, WorkerConfig } from './protocol.ts';
import { writeVisitLog } from './visit-log-files.ts';

/** Above this, the cost of returning each run's report separately is negligible. */
const MAX_SHORT_RUN_EVENT_COUNT = 10_000;

/** What the jobs with one scenario and one object of overrides have in common. */
interface JobSetup {
  scenario: number;
  overrides: JobOverrides | undefined;
  /** The JSON of `overrides.params`, because each message has its own copy of that object. */
  paramsKey: string | undefined;
  compiledModel: CompiledModel;
  /** Infinity for none. */
  until: number;
  warmup: number;
  shouldEncodeSketches: boolean;
}

export function loadNetwork(network: Model, config: WorkerConfig): LoadedModel {
  const { params, scenarios, seed } = config;
  // Jobs are ordered by scenario, so a cache of one entry suffices.
  let lastSetup: JobSetup | undefined;
  /** The last run, if it was short and regular, so that the engine can run the next ones without JavaScript. */
  let shortRun: { compiledModel: CompiledModel; report: PackedReport } | undefined;
  // A call of the fast path can end with a run that it discards, so a call must return two runs on average.
  let fastPathCredit = 16;

  function getJobSetup({ scenario, overrides }: Job): JobSetup {
    if (lastSetup?.scenario === scenario && lastSetup.overrides === overrides) return lastSetup;
    const paramsKey = JSON.stringify(overrides?.params);
    const compiledModel =
      lastSetup?.scenario === scenario && lastSetup.paramsKey === paramsKey
        ? lastSetup.compiledModel
        : compileModel(applyParams(network, { ...params, ...scenarios[scenario], ...overrides?.params }));
    const span = { until: overrides?.until ?? config.until, warmup: overrides?.warmup ?? config.warmup };
    const { until = Infinity, warmup } = compiledModel.checkRun(span);
    const shouldEncodeSketches = overrides?.paths?.some(getSummaryPath) ?? true;
    lastSetup = { scenario, overrides, paramsKey, compiledModel, until, warmup, shouldEncodeSketches };
    return lastSetup;
  }

  return {
    settings: resolveSettings(config, network),
    async runJob(job, callbacks) {
      const { compiledModel, until, warmup } = getJobSetup(job);
      const span = { until: until === Infinity ? undefined : until, warmup };
      return simulate(compiledModel, { seed, replication: job.replication, ...span, ...callbacks });
    },
    measureJob(job, writer) {
      const { compiledModel, until, warmup, shouldEncodeSketches } = getJobSetup(job);
      const run = writeVisitLog(config, job, (visitLog) =>
        runNetwork(
          compiledModel,
          { seed, replication: job.replication, until, warmup, visitLog },
          shouldEncodeSketches,
        ),
      );
      const { deadlock, warnings } = run.report;
      const isRegular = !deadlock && warnings.length === 0 && config.visitLogPath === undefined;
      shortRun =
        isRegular && run.events < MAX_SHORT_RUN_EVENT_COUNT ? { compiledModel, report: run.report } : undefined;
      if (deadlock) writer.appendResult(createDeadlockFailure({ now: run.now, deadlock }));
      else appendNetworkRun(writer, run, compiledModel.isRandom, job.overrides?.paths);
    },
    measureShortJobs(job, maxCount, writer) {
      const { compiledModel, until, warmup, shouldEncodeSketches } = getJobSetup(job);
      if (shortRun?.compiledModel !== compiledModel || maxCount < 2 || fastPathCredit <= 0) return 0;
      const { report } = shortRun;
      const range = { seed, firstReplication: job.replication, maxCount, until, warmup, shouldEncodeSketches };
      const { runReplications } = acquireNetworkInstance();
      const rows = runReplications(compiledModel.getHandle(), { ...range, shapeHash: report.layout.shapeHash });
      const rowCount = appendNetworkRows(writer, report, rows, compiledModel.isRandom, job.overrides?.paths);
      fastPathCredit += rowCount - 2;
      return rowCount;
    },
    async openSimulation(job) {
      const { compiledModel } = getJobSetup(job);
      const sim = new Simulation({ seed, replication: job.replication });
      const attachedNetwork = attach(sim, compiledModel);
      const readReport = () => ({ now: sim.now, events: sim.eventCount, ...attachedNetwork.report() });
      return { sim, canRunForever: compiledModel.isEndless, readReport, listInputs: () => [compiledModel.model] };
    },
  };
}
