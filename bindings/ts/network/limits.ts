import { LOG_LIMITS } from '../csv/limits.ts';

/** The maximum sizes of models and files. Input that exceeds one is rejected without being read further. */
export const LIMITS = Object.freeze({
  maxSourceCount: 1000,
  maxStationCount: 1000,
  maxResourceCount: 1000,
  maxVariableCount: 1000,
  maxMetricCount: 1000,
  /** The entries of one `attributes`, `assign` or `assignAtStart`. */
  maxAttributeCount: 256,
  maxAlternativeCount: 100,
  maxForkBranchCount: 1000,
  /** The cases of a `switch`, and the items of a `choice`. */
  maxCaseCount: 10_000,
  /** The nesting depth of `bySource`, `switch` and `if` in one value or route. */
  maxSelectionDepth: 16,
  /** The total number of `bySource`, `switch` and `if` objects in one value or route. */
  maxSelectionCount: 100_000,
  maxExpressionLength: 10_000,
  /** The columns in one `where`. */
  maxConditionCount: 100,
  maxQuantileCount: 16,
  /** The states of a Markov-modulated rate. */
  maxRateStateCount: 100,
  maxNameLength: 200,
  /** A number of servers or resource units, a queue capacity, or a batch size. */
  maxUnitCount: 1_000_000_000,
  /** Customers present concurrently in the networks of one simulation. */
  maxCustomerCount: 4_000_000,
  maxScheduleStepCount: 100_000,
  maxModelBytes: 32_000_000,
  /** The nesting depth of arrays and objects in a model file. */
  maxJsonDepth: 48,
  maxSnapshotBytes: 500_000_000,
  ...LOG_LIMITS,
});
