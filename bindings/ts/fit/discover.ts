import { checkFunction, checkObject, checkSignal, createArgumentError } from '../core/validation.ts';
import { TIME_OPTION_KEYS, validateOptions } from '../csv/options.ts';
import { type Contents, getContentSize } from '../csv/text-decoding.ts';
import type { Model } from '../network/model/types.ts';
import { getDayLength } from './arrivals.ts';
import { checkColumns } from './column-mapping.ts';
import { readEventLog } from './event-log.ts';
import { useFitInstance } from './fit-instance.ts';
import { formatLogTime } from './log-times.ts';
import { checkOutcomes } from './outcomes.ts';
import type { DiscoverOptions, Discovery } from './types.ts';
import { type ObservedMetric, validateModel } from './validation.ts';

const OPTION_KEYS = [
  ...TIME_OPTION_KEYS.filter((key) => key !== 'empty' && key !== 'origin'),
  ...['columns', 'outcomes', 'where', 'skipInvalidRows', 'allowOutliers', 'file'],
  ...['replications', 'seed', 'onProgress', 'signal'],
];
const MAX_REPLICATIONS = 10_000;
/** The default replications simulate about this many steps in total. */
const VALIDATION_STEP_COUNT = 3_000_000;

type EngineResult = Pick<Discovery, 'model' | 'arrivals' | 'warnings'> & {
  startTime: number;
  metrics: ObservedMetric[];
};

function checkArguments(csv: Contents, options: DiscoverOptions): void {
  getContentSize(csv);
  validateOptions(options, OPTION_KEYS, 'discoverModel');
  const { columns = {}, outcomes = {}, where = {}, replications = 0, seed = 0, onProgress, signal } = options;
  checkColumns(columns);
  checkOutcomes(outcomes);
  checkObject(where, 'where');
  for (const key of ['skipInvalidRows', 'allowOutliers'] as const) {
    if (typeof (options[key] ?? false) !== 'boolean')
      throw createArgumentError(`${key} must be true or false`, options[key]);
  }
  if (!Number.isInteger(replications) || replications < 0 || replications > MAX_REPLICATIONS)
    throw createArgumentError(`replications must be an integer from 0 to ${MAX_REPLICATIONS}`, replications);
  if (!Number.isSafeInteger(seed)) throw createArgumentError('seed must be an integer', seed);
  if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
  checkSignal(signal);
}

/** The columns of the log are unreachable after this function returns, so validation does not add to their memory. */
function discoverNetwork(csv: Contents, options: DiscoverOptions) {
  const { columns, mapping, warnings: logWarnings, ...clock } = readEventLog(csv, options);
  const result: EngineResult = useFitInstance((wasm) => wasm.discoverModel(columns, getDayLength(clock.timeUnit)));
  const { timeUnit } = clock;
  const origin = formatLogTime(clock, result.startTime);
  const model: Model = { version: 1, ...(timeUnit && { timeUnit }), ...(origin && { origin }), ...result.model };
  const { arrivals, metrics } = result;
  const counts = { rowCount: columns.ends.length, caseCount: metrics[0].value };
  return { model, warnings: [...logWarnings, ...result.warnings], arrivals, columns: mapping, ...counts, metrics };
}

/**
 * Discovers a network from an event log in CSV text or bytes, and compares the log with replications of it. Rejects
 * with a `LogError` if the log cannot be read. It runs in the calling thread, in O(n log n) time for n rows.
 */
export async function discoverModel(csv: Contents, options: DiscoverOptions = {}): Promise<Discovery> {
  checkArguments(csv, options);
  options.signal?.throwIfAborted();
  const { model, metrics, ...details } = discoverNetwork(csv, options);
  const { replications = Math.min(30, Math.max(3, Math.round(VALIDATION_STEP_COUNT / details.rowCount))) } = options;
  const validation = await validateModel(model, metrics, { ...options, replications });
  return { model, validation, replications, ...details };
}
