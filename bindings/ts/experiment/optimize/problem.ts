// Validates the options of an optimization.
import { checkFunction, createArgumentError } from '../../core/validation.ts';
import { describeValue } from '../../messages/message-format.ts';
import type { Model } from '../../network/index.ts';
import { applyParams } from '../../network/model/params.ts';
import { createUsageError } from '../errors.ts';
import { checkKeys, checkNetwork, OPTION_NAMES, type ResolvedOptions, resolveOptions } from '../resolve-options.ts';
import type { ExperimentOptions, Params } from '../types.ts';
import type { WorkerPool } from '../worker-pool.ts';
import type { ProblemSpec } from './engine.ts';
import { expandSearch, type PathRange } from './search-ranges.ts';
import type { OptimizationOptions } from './types.ts';

export const DEFAULT_MAX_REPLICATIONS = 6000;

const EXPERIMENT_ONLY_NAMES = [
  'sweep',
  'scenarios',
  'baseline',
  'replications',
  'precision',
  'allowFailures',
  'visitLog',
];

export interface ResolvedOptimization extends Omit<ProblemSpec, 'ranges'> {
  search: OptimizationOptions['search'];
  experimentOptions: ResolvedOptions;
  onProgress: OptimizationOptions['onProgress'];
}

/** Throws a `TicklessError` for an option of the wrong type, or an invalid network. */
export function resolveOptimization(options: OptimizationOptions): ResolvedOptimization {
  const sharedNames = OPTION_NAMES.filter((name) => !EXPERIMENT_ONLY_NAMES.includes(name));
  checkKeys('options', options, [...sharedNames, 'search', 'minimize', 'maximize', 'constraints', 'maxReplications']);
  const { search, minimize, maximize, constraints = [], maxReplications, onProgress, ...sharedOptions } = options;
  if ((minimize === undefined) === (maximize === undefined)) throw createUsageError('pass either minimize or maximize');
  const isMaximized = maximize !== undefined;
  const objective = isMaximized ? maximize : minimize;
  if (typeof objective !== 'string')
    throw createArgumentError(`${isMaximized ? 'maximize' : 'minimize'} must be an expression in a string`, objective);
  if (!Array.isArray(constraints) || Array.from(constraints).some((constraint) => typeof constraint !== 'string'))
    throw createArgumentError('constraints must be an array of strings', constraints);
  if (maxReplications !== undefined && typeof maxReplications !== 'number')
    throw createArgumentError('maxReplications must be a number', maxReplications);
  if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
  const experimentOptions = resolveOptions(sharedOptions as ExperimentOptions);
  const limits = { maxReplications: maxReplications ?? DEFAULT_MAX_REPLICATIONS };
  return { search, objective, isMaximized, constraints: [...constraints], ...limits, experimentOptions, onProgress };
}

/** Returns the network of an optimization with its fixed `params` applied, or undefined for a model written as code. */
export function getBaselineNetwork({ config }: ResolvedOptions): Model | undefined {
  return config.model && 'network' in config.model ? applyParams(config.model.network, config.params) : undefined;
}

/** Returns the searched paths. Only a model written as code is loaded for that, and no replication runs. */
export async function resolveRanges({ search, experimentOptions }: ResolvedOptimization, pool: WorkerPool) {
  const network = getBaselineNetwork(experimentOptions);
  if (network) return expandSearch(search, network, true);
  const { params } = experimentOptions.config;
  const defaultParams = await pool.getDefaultParams();
  const ranges = expandSearch(search, defaultParams, false);
  return ranges.map((range) => ({ ...range, baselineValue: params[range.path] ?? range.baselineValue }));
}

/**
 * Throws if no plan of `pilotPlans` is a valid network, and returns the valid ones. The error is about the first path
 * that is invalid on its own, if there is one.
 */
export function selectValidPlans(pilotPlans: Params[], options: ResolvedOptions): Params[] {
  const network = getBaselineNetwork(options);
  if (!network) return pilotPlans;
  const findError = (plan: Params): unknown => {
    try {
      checkNetwork(network, { ...options.config, params: {}, scenarios: [plan] });
      return undefined;
    } catch (error) {
      return error;
    }
  };
  const validPlans = pilotPlans.filter((plan) => findError(plan) === undefined);
  if (validPlans.length > 0) return validPlans;
  for (const [path, value] of Object.entries(pilotPlans[0])) {
    const error = findError({ [path]: value });
    if (error) throw error;
  }
  throw findError(pilotPlans[0]);
}

/** Returns a warning that names the paths whose value in `params` is the `max` of their range, if there are any. */
export function describeRangeEnds(ranges: PathRange[], params: Params): string[] {
  const isAtMax = ({ path, min, max, step }: PathRange) =>
    max - min > 2 * step && Number(params[path]) + step / 2 > max;
  const paths = ranges.filter(isAtMax).map(({ path }) => path);
  if (paths.length === 0) return [];
  const subject =
    paths.length > 1 ? `and ${paths.length - 1} more paths are at the max of their` : 'is at the max of its';
  return [`${describeValue(paths[0])} ${subject} range, so a wider range may contain a better plan.`];
}
