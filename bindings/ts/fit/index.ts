/** @module tickless/fit */

export { LogError, type LogErrorDetails } from '../csv/column.ts';
export { fitArrivals } from './arrivals.ts';
export { discoverModel } from './discover.ts';
export { analyzeSample, fitDistributions } from './distributions.ts';
export type {
  ArrivalFit,
  ArrivalOptions,
  DiscoverOptions,
  Discovery,
  DistributionFit,
  EventLogColumns,
  FitOptions,
  FitWarning,
  MetricValidation,
  RateProfileBin,
  SampleAnalysis,
  SamplePlot,
  StepOutcome,
} from './types.ts';
