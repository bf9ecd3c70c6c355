import { TicklessError } from '../core/errors.ts';
import type { RunResult } from '../core/types.ts';
import { describeValue } from '../messages/message-format.ts';
import { getNetworks } from '../network/attach.ts';
import { checkRunWindow } from '../network/compile.ts';
import type { Network } from '../network/index.ts';
import { unpackReport } from '../network/packed-report.ts';
import type { Servers } from '../process/resource-base.ts';
import { checkModelFunction } from '../replay/model-function.ts';
import { Simulation } from '../simulation.ts';
import { createUnknownNameError, isRecord } from './errors.ts';
import { checkForkWindow } from './forks.ts';
import {
  collectSamples,
  createRunSamples,
  MetricExtractor,
  type RunSamples,
  selectMetrics,
  type Warning,
} from './metric-extraction.ts';
import {
  createDeadlockFailure,
  type LoadedModel,
  type RunOutputs,
  resolveSettings,
  runSimulationUntil,
} from './model.ts';
import * as diagnostics from './model-diagnostics.ts';
import { collectNetworkSamples } from './network-metrics.ts';
import { getNodeModule } from './platform.ts';
import type { Job, WorkerConfig } from './protocol.ts';
import type { ModelModule, Params, Settings } from './types.ts';

/** Validates a model written as code against `config`. `url` is where it was imported from, if anywhere. */
export function loadModule(
  { default: setUp, about = {} }: ModelModule,
  config: WorkerConfig,
  url?: string,
): LoadedModel {
  checkModelFunction(setUp);
  diagnostics.checkAboutKeys(about);
  const settings = resolveSettings(config, about);
  checkForkWindow(config, settings.until);
  checkRunWindow({ until: settings.until ?? undefined, warmup: settings.warmup }, config.warmup === undefined);
  const declaredKeys = about.params && Object.keys(about.params);
  const providedKeys = [...new Set([config.params, ...config.scenarios].flatMap(Object.keys))];
  const unknownKey = providedKeys.find((key) => declaredKeys?.includes(key) === false);
  if (unknownKey !== undefined) throw createUnknownNameError('parameter', unknownKey, declaredKeys ?? []);
  if (about.period !== undefined && !(Number.isFinite(about.period) && about.period > 0))
    throw new TicklessError('INVALID_MODEL', `about.period must be a time above 0; got ${describeValue(about.period)}`);
  const packageExports = resolvePackageExports(url);

  /** Objects are copied, so that a model that mutates one cannot affect the next replication. */
  function createParams({ scenario, overrides }: Job): Params {
    const params = Object.assign({}, about.params, config.params, config.scenarios[scenario], overrides?.params);
    for (const key in params) if (isRecord(params[key])) params[key] = structuredClone(params[key]);
    return params;
  }

  /** Runs `job` with the model's code inside `runAction`, and returns what `readOutput` extracts from the finished simulation. */
  async function simulateJob<Output>(
    { replication, overrides }: Job,
    params: Params,
    runAction: typeof diagnostics.muteOutput,
    readOutput: (sim: Simulation, result: RunResult & CustomMetricsSection) => Output,
    onProgress?: (now: number) => void,
  ): Promise<Output> {
    const sim = new packageExports.Simulation({
      seed: settings.seed,
      replication: settings.forkTime === undefined ? replication : 0,
    });
    try {
      const computeMetrics = await runAction(() => setUp(sim, params));
      const { until = settings.until, warmup = settings.warmup } = overrides ?? {};
      const result = runAction(() => runSimulationToEnd(sim, { ...settings, until, warmup }, replication, onProgress));
      // A concise arrow function can return another function by accident, such as that of `sim.observe`.
      const metrics = typeof computeMetrics === 'function' ? runAction(() => computeMetrics()) : undefined;
      return readOutput(sim, metrics === undefined ? result : { ...result, metrics: checkCustomMetrics(metrics) });
    } finally {
      sim.dispose();
    }
  }

  const runJob = async (job: Job, { onProgress }: RunOutputs = {}, samples?: RunSamples) => {
    const [params, isFirst] = [createParams(job), job.replication === 0 && !job.overrides?.params];
    const unreadParams =
      isFirst && !declaredKeys ? diagnostics.trackUnreadParams(params, Object.keys(params)) : undefined;
    let hasCalledRandom = diagnostics.randomModuleUrls.has(url);
    let expectedState: string | undefined;
    const runTracked = <Result>(action: () => Result) =>
      diagnostics.trackRandom(() => (hasCalledRandom = true), action);
    const readReport = (sim: Simulation, result: RunResult) => {
      if (isFirst && config.repeatStride && job.scenario % config.repeatStride === 0)
        expectedState = serializeState(sim);
      return createReport(sim, result, packageExports.networksOf(sim), samples);
    };
    const report = await simulateJob(job, params, runTracked, readReport, onProgress);
    report.warnings.push(...(unreadParams?.values() ?? []));
    if (hasCalledRandom) {
      report.warnings.push(diagnostics.MATH_RANDOM_WARNING);
    } else if (expectedState !== undefined) {
      const state = await simulateJob(job, createParams(job), diagnostics.muteOutput, serializeState).catch(() => '');
      if (state !== expectedState) report.warnings.push(diagnostics.NOT_REPEATABLE_WARNING);
    }
    return report;
  };

  const extractor = new MetricExtractor();
  const measureJob: LoadedModel['measureJob'] = async (job, writer) => {
    const samples = createRunSamples();
    const report = await runJob(job, {}, samples);
    if (report.deadlock) return writer.appendResult(createDeadlockFailure(report));
    const [result, paths] = [extractor.extractMetrics(report, samples), job.overrides?.paths];
    writer.appendResult(paths ? selectMetrics(result, paths) : result);
  };

  const openSimulation: LoadedModel['openSimulation'] = async (job) => {
    const sim = new packageExports.Simulation({ seed: settings.seed, replication: job.replication });
    const inputs = recordScheduleArguments(sim);
    try {
      await setUp(sim, createParams(job));
    } catch (error) {
      sim.dispose();
      throw error;
    }
    const declaredCycle = about.period && { steps: [], repeat: about.period };
    return {
      sim,
      canRunForever: true,
      readReport: () => createReport(sim, { now: sim.now }, packageExports.networksOf(sim)),
      listInputs: () => [declaredCycle, ...inputs, ...packageExports.networksOf(sim).map(({ model }) => model)],
    };
  };
  const entries = Object.entries(about.params ?? {}).map(([key, value]) => [
    key,
    typeof value === 'function' ? undefined : value,
  ]);
  const defaultParams = about.params && Object.fromEntries(entries);
  return { settings, defaultParams, runJob, measureJob, openSimulation };
}

interface CustomMetricsSection {
  metrics?: Record<string, number | null>;
}

/** Returns `metrics`, the result of the function that a model returned. Throws unless it is an object of numbers. */
function checkCustomMetrics(metrics: unknown): Record<string, number | null> {
  const rule = 'the function that the model returns must return { NAME: number }';
  if (!isRecord(metrics) || Array.isArray(metrics) || metrics instanceof Promise)
    throw new TicklessError('INVALID_MODEL', `${rule}; got ${describeValue(metrics)}`);
  for (const [name, value] of Object.entries(metrics)) {
    if (typeof value !== 'number' && value !== null)
      throw new TicklessError('INVALID_MODEL', `${rule}; got ${describeValue(value)} for ${describeValue(name)}`);
  }
  return metrics as Record<string, number | null>;
}

/** Returns an array that collects the options of the resources and the arrival streams that the model creates. */
function recordScheduleArguments(sim: Simulation): unknown[] {
  const inputs: unknown[] = [];
  const methods = sim as unknown as Record<string, (...args: unknown[]) => unknown>;
  for (const methodName of ['resource', 'scheduleArrivals']) {
    const method = methods[methodName];
    methods[methodName] = (options, ...args) => {
      const result = method.call(sim, options, ...args);
      inputs.push(methodName === 'resource' ? { resources: { [(result as Servers).name]: options } } : options);
      return result;
    };
  }
  return inputs;
}

/**
 * A worker bundles its own copy of the package, but a model imports the installed one, whose `attach` and `Interrupt`
 * work only with its own simulations. Returns the exports of the copy that the model at `url` would import.
 */
function resolvePackageExports(url?: string): { Simulation: typeof Simulation; networksOf: typeof getNetworks } {
  if (getNodeModule && url?.startsWith('file:')) {
    const require = getNodeModule('node:module').createRequire(url);
    try {
      return { Simulation: require('tickless').Simulation, networksOf: require('tickless/network').networksOf };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  return { Simulation, networksOf: getNetworks };
}

/** Omits event labels and data, which may safely contain the value of a module-level counter. */
const serializeState = (sim: Simulation) => JSON.stringify([sim.fingerprint, sim.now, sim.size, sim.report()]);

/** Runs a model that has been set up, with its warm-up, or with its fork into `replication`. */
function runSimulationToEnd(
  sim: Simulation,
  { until, warmup, forkTime }: Settings,
  replication: number,
  onSlice?: (now: number) => void,
): RunResult {
  const maxTime = forkTime ?? (warmup || (until ?? Infinity));
  if (sim.now > maxTime) {
    const hint = 'the experiment calls sim.run(), so take sim.run() out of the model';
    throw new TicklessError('INVALID_MODEL', `the model ran its simulation past ${maxTime}, to ${sim.now}; ${hint}`);
  }
  if (forkTime !== undefined) {
    if (runSimulationUntil(sim, forkTime, onSlice).reason === 'stopped')
      throw new TicklessError('INVALID_MODEL', `the model stopped at ${sim.now}, before its fork at ${forkTime}`);
    sim.reseed({ replication });
    sim.resetStats();
    return runSimulationUntil(sim, until ?? Infinity, onSlice);
  }
  if (warmup > 0) sim.resetStatsAt(warmup);
  const result = runSimulationUntil(sim, until ?? Infinity, onSlice);
  if (result.reason !== 'stopped' || warmup === 0 || sim.now > warmup) return result;
  throw new TicklessError('INVALID_MODEL', `the model stopped at ${sim.now}, before its warm-up ended at ${warmup}`);
}

/** The first attached network has the same metric paths as when it runs alone. The others are under `networks`. */
function createReport(
  sim: Simulation,
  result: Pick<RunResult, 'now'> & CustomMetricsSection,
  networks: readonly Network[],
  samples?: RunSamples,
) {
  const reports = networks.map((network, index) => {
    const packedReport = network.readPackedReport(samples !== undefined);
    if (samples) collectNetworkSamples(packedReport, index > 0 ? `networks.${index}.` : '', samples);
    return unpackReport(packedReport, network.model, {});
  });
  if (samples) collectSamples(sim, samples);
  if (samples) samples.isRandom ||= networks.some((network) => network.isRandom);
  const report = Object.assign(result, { events: sim.eventCount, fingerprint: sim.fingerprint }, sim.report());
  const processWarnings = sim.warnings();
  const warnings: Warning[] = [...processWarnings, ...reports.flatMap((networkReport) => networkReport.warnings)];
  const deadlock = reports.flatMap((networkReport) => networkReport.deadlock ?? []);
  // A cycle of processes that wait for each other's completion involves no resource.
  const cycle = processWarnings.find((warning) => warning.code === 'DEADLOCK')?.resources;
  if (cycle) deadlock.push(...(cycle.length > 0 ? cycle : ['processes']));
  for (const name in sim.size === 0 && deadlock.length === 0 ? report.resources : {}) {
    const message = `A run had no event left while requests still waited for ${describeValue(name)}. Wait statistics omit those requests.`;
    if (report.resources[name].waiting > 0) warnings.push({ code: 'STUCK', message });
  }
  const otherNetworks = reports.length > 1 && { networks: Object.fromEntries([...reports.entries()].slice(1)) };
  const resources = { ...report.resources, ...reports[0]?.resources };
  const metrics = (result.metrics ?? reports[0]?.metrics) && { metrics: { ...reports[0]?.metrics, ...result.metrics } };
  return Object.assign(
    report,
    reports[0],
    { resources, ...metrics },
    otherNetworks,
    { warnings },
    deadlock.length > 0 && { deadlock },
  );
}
