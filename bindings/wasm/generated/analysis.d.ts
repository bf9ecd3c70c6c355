// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
declare const RuntimeExports: { HEAPF64: Float64Array; HEAP32: Int32Array; HEAPU32: Uint32Array };
interface WasmModule {
}

type EmbindString = ArrayBuffer|Uint8Array|Uint8ClampedArray|Int8Array|string;
export interface ClassHandle {
  isAliasOf(other: ClassHandle): boolean;
  delete(): void;
  deleteLater(): this;
  isDeleted(): boolean;
  // @ts-ignore - If targeting lower than ESNext, this symbol might not exist.
  [Symbol.dispose](): void;
  clone(): this;
}
export interface AggregatorStatusValue<T extends number> {
  value: T;
}
export type AggregatorStatus = AggregatorStatusValue<0>|AggregatorStatusValue<1>|AggregatorStatusValue<2>;

export interface Aggregator extends ClassHandle {
  getProgress(): ArrayLike<number>;
  enableTailCorrection(): void;
  isFinished(): boolean;
  recordBlock(_0: ArrayLike<number>, _1: ArrayLike<number>, _2: ArrayLike<number>, _3: ArrayLike<number>, _4: Uint8Array, _5: boolean): number;
  takeJobs(_0: number): ArrayLike<number>;
  setBaseline(_0: number): void;
  recordFailure(_0: number, _1: number): number;
  isPrecise(_0: number): boolean;
  countReplications(_0: number): number;
  listMetrics(_0: number): ArrayLike<number>;
  getEstimate(_0: number, _1: number): ArrayLike<number>;
  setPrecision(_0: EmbindString, _1: number, _2: number): void;
  internPath(_0: EmbindString): number;
}

export interface Optimizer extends ClassHandle {
  getPhase(): number;
  setSpec(_0: any): any;
  startSearch(_0: any, _1: number): any;
  getProblems(): any;
  getRequests(): any;
  recordSamples(_0: number, _1: ArrayLike<number>, _2: any, _3: boolean): void;
  getIncumbent(): any;
  getHistory(): any;
  getEstimates(): any;
}

export interface WarmupStatusValue<T extends number> {
  value: T;
}
export type WarmupStatus = WarmupStatusValue<0>|WarmupStatusValue<1>|WarmupStatusValue<2>;

export interface WarmupSearch extends ClassHandle {
  getSeriesPaths(): readonly string[];
  getDefaultMetrics(): readonly string[];
  recordRound(_0: ArrayLike<number>): number;
  getStartTime(): number;
  getWindowLength(): number;
  getWarmup(): number;
  getFailureMessage(): string;
}

export interface RunLengthSearch extends ClassHandle {
  getWarmup(): number;
  getEndTime(): number;
  recordInterval(_0: number, _1: number, _2: number): boolean;
  startNextStage(_0: number): boolean;
}

interface EmbindModule {
  AggregatorStatus: {ok: AggregatorStatusValue<0>, unknownMetric: AggregatorStatusValue<1>, outOfMemory: AggregatorStatusValue<2>};
  Aggregator: {
    new(_0: number, _1: number, _2: boolean): Aggregator;
  };
  compactSketch(_0: Uint8Array): Uint8Array | undefined;
  Optimizer: {
    new(): Optimizer;
  };
  WarmupStatus: {searching: WarmupStatusValue<0>, found: WarmupStatusValue<1>, noSteadyState: WarmupStatusValue<2>};
  WarmupSearch: {
    new(_0: readonly string[], _1: readonly string[], _2: number, _3: number, _4: number, _5: number): WarmupSearch;
  };
  RunLengthSearch: {
    new(_0: number, _1: number, _2: number, _3: number): RunLengthSearch;
  };
  getSketchGroup(_0: number): number;
  PILOT_REPLICATION_COUNT: number;
  PILOT_WINDOW_COUNT: number;
  PROBE_EVENT_COUNT: number;
  DEFAULT_REPLICATION_COUNT: number;
  MIN_REPLICATION_COUNT: number;
  FIRST_PILOT_REPLICATION: number;
  DEFAULT_MAX_EVENT_COUNT: number;
  DEFAULT_RELATIVE_PRECISION: number;
  findCommonPeriod(_0: ArrayLike<number>): number;
  hasSteadyStateValue(_0: EmbindString): boolean;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): MainModule;
