import { TicklessError } from '../core/errors.ts';
import { checkFunction, checkSignal, createArgumentError } from '../core/validation.ts';
import { compileModel } from '../network/compile.ts';
import type { Model } from '../network/index.ts';
import { applyParams } from '../network/model/params.ts';
import { checkLimit, createUnknownNameError, createUsageError, getErrorMessage, isRecord } from './errors.ts';
import { checkForkStructure, checkForkWindow, resolveFork } from './forks.ts';
import { getDefaultWorkerCount, resolveModuleUrl } from './platform.ts';
import type { WorkerConfig } from './protocol.ts';
import { describeParams, expandScenarios, expandSweep } from './sweep.ts';
import type { ExperimentOptions, HostedModel, ModelFunction, Precision } from './types.ts';
import { resolveVisitLogPath } from './visit-log-files.ts';

export const DEFAULT_REPLICATIONS = 30;

/** How many replications each scenario runs, and how its failures are treated. */
export interface ReplicationPolicy extends Pick<ExperimentOptions, 'allowFailures'> {
  /** With a precision, the maximum. */
  replications: number;
  precision: Required<Precision> | null;
  /** Whether the user set `precision.min`. Otherwise the engine raises it for a random model. */
  isMinExplicit?: boolean;
}

/** How the replications of an experiment are aggregated. */
export interface AggregationOptions extends ReplicationPolicy {
  /** One for each scenario, if the scenarios are named. */
  scenarioNames?: string[] | undefined;
  /** The index of the scenario that differences subtract, if the user chose one. */
  baselineIndex?: number | undefined;
  /** Whether the interval of a mean is corrected for skewness, and extended upwards, as in a steady-state estimate. */
  shouldCorrectTail?: boolean;
}

/** A validated copy of `ExperimentOptions`. */
export interface ResolvedOptions extends AggregationOptions, Pick<ExperimentOptions, 'onProgress' | 'signal'> {
  config: WorkerConfig;
  /** The model, if it cannot be sent to a worker in `config`. */
  localModel?: ModelFunction | HostedModel;
  workers: number;
  /** If true, `config.warmup` is 0, and `resolveWarmup` returns the time to use. */
  isWarmupAutomatic: boolean;
}

export const OPTION_NAMES: (keyof ExperimentOptions)[] = [
  ...(['model', 'params', 'sweep', 'scenarios', 'baseline', 'replications', 'precision', 'allowFailures'] as const),
  ...(['seed', 'until', 'warmup', 'snapshot', 'forkTime', 'workers', 'visitLog', 'onProgress', 'signal'] as const),
];

/** Throws a `TicklessError` for every error that can be detected without loading the user's code. */
export function resolveOptions(options: ExperimentOptions): ResolvedOptions {
  checkKeys('options', options, OPTION_NAMES);
  const { model, forkConfig } = resolveFork(options);
  const { params = {}, sweep = {}, seed = 0, until, allowFailures = false, onProgress, signal } = options;
  if (!isRecord(params)) throw createArgumentError('params must be an object', params);
  if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
  checkSignal(signal);
  if (!Number.isSafeInteger(seed)) throw createArgumentError('seed must be a safe integer', seed);
  if (typeof allowFailures !== 'boolean') throw createArgumentError('allowFailures must be a boolean', allowFailures);

  const isWarmupAutomatic = options.warmup === 'auto';
  const warmup = options.warmup === 'auto' ? 0 : options.warmup;

  const sweepPoints = expandSweep(sweep);
  const namedScenarios = options.scenarios === undefined ? undefined : expandScenarios(options.scenarios, sweepPoints);
  const scenarios = namedScenarios?.map((scenario) => scenario.params) ?? sweepPoints;
  const scenarioNames = namedScenarios?.map(({ name }) => name);
  const baselineIndex = resolveBaseline(options.baseline, scenarios.length, scenarioNames);
  const policy = resolvePolicy(options);
  const hint = `lower ${policy.precision ? 'precision.max' : 'replications'}, or sweep fewer values`;
  checkLimit('replications', scenarios.length * policy.replications, hint);

  const config: WorkerConfig = { ...cloneParams({ params, scenarios }), seed, until, warmup, ...forkConfig };
  if (options.visitLog !== undefined) config.visitLogPath = resolveVisitLog(options);
  const workers = resolveWorkerCount(options);
  const aggregation = { ...policy, allowFailures, scenarioNames, baselineIndex };
  const settings = { ...aggregation, config, workers, isWarmupAutomatic, onProgress, signal };
  if (typeof model === 'function' || isHostedModel(model))
    return { ...settings, localModel: model as ModelFunction | HostedModel };
  if (typeof model === 'string' || model instanceof URL) config.model = { url: resolveModuleUrl(model) };
  else if (isRecord(model)) config.model = { network: checkNetwork(model as Model, config) };
  else throw createArgumentError('model must be a network, the URL of a module, or a function', model);
  return settings;
}

function isHostedModel(model: unknown): model is HostedModel {
  return isRecord(model) && typeof model.startWorker === 'function';
}

function resolveBaseline(baseline: unknown, scenarioCount: number, names: string[] = []): number | undefined {
  if (baseline === undefined) return undefined;
  if (typeof baseline === 'string' && names.length > 0) {
    if (names.includes(baseline)) return names.indexOf(baseline);
    throw createUnknownNameError('scenario', baseline, [...new Set(names)]);
  }
  if (typeof baseline === 'number' && Number.isInteger(baseline) && baseline >= 0 && baseline < scenarioCount)
    return baseline;
  throw createArgumentError(
    `baseline must be a key of scenarios, or an index from 0 to ${scenarioCount - 1}`,
    baseline,
  );
}

function resolveVisitLog({ visitLog, model, precision }: ExperimentOptions): string {
  if (typeof visitLog !== 'string' || /(^|[\\/])$/.test(visitLog))
    throw createArgumentError('visitLog must be the path of a file, such as "visits.csv"', visitLog);
  if (!isRecord(model) || model instanceof URL || isHostedModel(model))
    throw createUsageError('visitLog requires a network');
  // Workers run beyond the point at which a precision stops, so the set of files would depend on their number.
  if (precision) throw createUsageError('visitLog requires a fixed number of replications, not a precision');
  return resolveVisitLogPath(visitLog);
}

export function checkKeys(name: string, value: unknown, allowedKeys: string[]): void {
  if (!isRecord(value)) throw createArgumentError(`${name} must be an object`, value);
  const unknownKey = Object.keys(value).find((key) => !allowedKeys.includes(key));
  if (unknownKey !== undefined) throw createUnknownNameError('option', unknownKey, allowedKeys);
}

export function checkInteger(name: string, value: number, min: number): number {
  if (Number.isInteger(value) && value >= min) return value;
  throw createArgumentError(`${name} must be an integer, ${min} or more`, value);
}

export function cloneParams<T>(value: T): T {
  try {
    return structuredClone(value);
  } catch (error) {
    throw createUsageError(`params and sweep must be data that can be sent to a worker: ${getErrorMessage(error)}`);
  }
}

function resolvePolicy({ replications, precision }: ExperimentOptions): ReplicationPolicy {
  if (precision === undefined) {
    return { replications: checkInteger('replications', replications ?? DEFAULT_REPLICATIONS, 1), precision: null };
  }
  if (replications !== undefined) throw createUsageError('pass replications or precision, not both');
  checkKeys('precision', precision, ['metric', 'relative', 'min', 'max']);
  const { metric, relative } = precision;
  if (typeof metric !== 'string') throw createArgumentError(`precision.metric must be a metric's path`, metric);
  if (typeof relative !== 'number' || !(relative > 0 && relative < 1))
    throw createArgumentError('precision.relative must be above 0 and below 1 (0.02 is ±2%)', relative);
  const max = checkInteger('precision.max', precision.max ?? 10_000, 2);
  const min = checkInteger('precision.min', precision.min ?? Math.min(10, max), 2);
  if (min > max) throw createUsageError(`precision.min must be at most precision.max, ${max}; got ${min}`);
  return { replications: max, precision: { metric, relative, min, max }, isMinExplicit: precision.min === min };
}

function resolveWorkerCount({ model, workers }: ExperimentOptions): number {
  if (workers === undefined) return typeof model === 'function' ? 0 : getDefaultWorkerCount();
  checkLimit('workers', checkInteger('workers', workers, isHostedModel(model) ? 1 : 0), 'use fewer');
  if (typeof model !== 'function' || workers === 0) return workers;
  throw createUsageError('a function cannot be sent to a worker: pass the URL of a module with that default export');
}

/** Validates the network in each of its scenarios, and returns a copy of it. */
export function checkNetwork(model: Model, config: WorkerConfig): Model {
  const { params, scenarios, until, warmup, forkTime } = config;
  const network = compileModel(model).model;
  checkForkWindow(config, until ?? network.until);
  for (const scenario of scenarios) {
    const overrides = { ...params, ...scenario };
    try {
      const compiledModel = compileModel(applyParams(network, overrides));
      compiledModel.checkRun({ until, warmup });
      if (forkTime !== undefined) checkForkStructure(network, compiledModel, config);
    } catch (error) {
      if (!(error instanceof TicklessError && error.code === 'INVALID_MODEL')) throw error;
      throw createUsageError(`with ${describeParams(overrides)}: ${error.message}`);
    }
  }
  return network;
}
