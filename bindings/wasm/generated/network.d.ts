// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
declare const RuntimeExports: { HEAPF64: Float64Array; HEAP32: Int32Array; HEAPU32: Uint32Array };
interface WasmModule {
}

export interface ClassHandle {
  isAliasOf(other: ClassHandle): boolean;
  delete(): void;
  deleteLater(): this;
  isDeleted(): boolean;
  // @ts-ignore - If targeting lower than ESNext, this symbol might not exist.
  [Symbol.dispose](): void;
  clone(): this;
}
export interface NetworkModel extends ClassHandle {
  listAttributes(): [name: string, isText: boolean][];
  listTexts(): string[];
  pack(): ArrayLike<number>;
  diagnose(_0: ArrayLike<number>, _1: [code: string, poolIndex: number, message: (string | number)[]][]): ArrayLike<number>;
  getEndlessCause(): (string | number)[] | undefined;
  isRandom(): boolean;
}

export interface VisitOutcomeValue<T extends number> {
  value: T;
}
export type VisitOutcome = VisitOutcomeValue<0>|VisitOutcomeValue<1>|VisitOutcomeValue<2>;

export interface ReportKeyKindValue<T extends number> {
  value: T;
}
export type ReportKeyKind = ReportKeyKindValue<0>|ReportKeyKindValue<1>|ReportKeyKindValue<2>;

export interface NetworkRunStatusValue<T extends number> {
  value: T;
}
export type NetworkRunStatus = NetworkRunStatusValue<0>|NetworkRunStatusValue<1>|NetworkRunStatusValue<2>|NetworkRunStatusValue<3>|NetworkRunStatusValue<4>|NetworkRunStatusValue<5>;

export interface NetworkRun extends ClassHandle {
  takeVisits(): ArrayLike<number>;
  getError(): [code: string, message: (string | number)[] | undefined] | undefined;
  listReportKeys(): [namesAsJson: string, depthsKindsAndNumbers: Float64Array];
  advance(): number;
  getFingerprint(): bigint;
  getTime(): number;
  getEventCount(): number;
  readReport(_0: number, _1: boolean, _2: [code: string, poolIndex: number, message: (string | number)[]][]): [numbers: Float64Array, ...sketches: [valueIndex: number, sketch: Uint8Array][]];
}

export interface ResumableRun extends NetworkRun {
  save(_0: Uint8Array, _1: [code: string, message: string][]): Uint8Array | undefined;
  setEndTime(_0: number): [code: string, message: (string | number)[] | undefined] | undefined;
  getSeed(): number;
  getReplication(): number;
  getWarmup(): number;
  fork(_0: number, _1: NetworkModel | null, _2: boolean, _3: [code: string, message: string][]): ResumableRun;
}

export type ReplicationRange = {
  seed: number,
  firstReplication: number,
  maxCount: number,
  until: number,
  warmup: number,
  shapeHash: number,
  shouldEncodeSketches: boolean
};

interface EmbindModule {
  NetworkModel: {};
  VisitOutcome: {served: VisitOutcomeValue<0>, rejected: VisitOutcomeValue<1>, reneged: VisitOutcomeValue<2>};
  ReportKeyKind: {number: ReportKeyKindValue<0>, object: ReportKeyKindValue<1>, list: ReportKeyKindValue<2>};
  NetworkRunStatus: {progress: NetworkRunStatusValue<0>, visitLogFull: NetworkRunStatusValue<1>, empty: NetworkRunStatusValue<2>, until: NetworkRunStatusValue<3>, deadlock: NetworkRunStatusValue<4>, failed: NetworkRunStatusValue<5>};
  NetworkRun: {
    new(_0: NetworkModel, _1: number, _2: number, _3: number, _4: number, _5: boolean): NetworkRun;
  };
  ResumableRun: {
    new(_0: NetworkModel, _1: number, _2: number, _3: number): ResumableRun;
  };
  openSnapshot(_0: Uint8Array, _1: [code: string, message: string][]): [modelJson: Uint8Array, state: Uint8Array] | undefined;
  restoreRun(_0: NetworkModel, _1: Uint8Array, _2: [code: string, message: string][]): ResumableRun;
  runReplications(_0: NetworkModel, _1: ReplicationRange): [values: Float64Array, sketchTable: Float64Array, sketchBytes: Uint8Array];
  compileNetwork(_0: any, _1: boolean, _2: boolean, _3: [path: (string | number)[], cause: (string | number)[], column: number][]): NetworkModel | null;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): MainModule;
