/** @module tickless/network */

export { LogError, type LogErrorDetails } from '../csv/column.ts';
export type { DateOrder } from '../csv/dates.ts';
export type { SkippedRows } from '../csv/log-reader.ts';
export type { ColumnName, NumberOptions, TableOptions, TimeOptions } from '../csv/options.ts';
export { readTable, type Table } from '../csv/table.ts';
export type { Contents } from '../csv/text-decoding.ts';
export type { TimeUnit } from '../csv/timestamps.ts';
export { type CsvCell, formatCsv as toCsv } from '../csv/write-csv.ts';
export { type AttachOptions, attach, getNetworks as networksOf } from './attach.ts';
/** @internal */
export { createNetworkReplay } from './checkpoints/network-replay.ts';
export { type CompiledModel, compileModel, type Span } from './compile.ts';
export { LIMITS } from './limits.ts';
export { type LoadOptions, loadModel } from './load-model.ts';
export { type FileReader, logFiles } from './log-files.ts';
export { ModelError, type Path, type Problem } from './model/diagnostic.ts';
export { checkModelText, parseModel } from './model/json.ts';
export { modelJsonSchema } from './model/json-schema.ts';
export type {
  Alternative,
  BySource,
  BySourceForm,
  CountColumn,
  Distribution,
  Duration,
  Failures,
  Layout,
  LogColumn,
  Model,
  ModulatedRate,
  Nested,
  NumberList,
  ReportOptions,
  Route,
  Schedule,
  SharedResource,
  SignedDistribution,
  Source,
  Station,
  SwitchForm,
  Value,
} from './model/types.ts';
export { checkModel } from './model/validate.ts';
export type { Network, SendOptions } from './network.ts';
export type {
  Flow,
  GroupStats,
  IntervalStats,
  IntervalUsage,
  NetworkReport,
  NetworkSummary,
  SharedResourceStats,
  StationStats,
  VariableStats,
  Warning,
} from './report.ts';
export { type ResolveOptions, resolveLogs } from './resolve-logs.ts';
export { createRun, type ForkOptions, type Run, type RunOptions, type RunProgress, restoreRun } from './run.ts';
export { type SimulateOptions, type SimulationReport, simulate } from './simulate.ts';
export type { Departure } from './visit-log.ts';
