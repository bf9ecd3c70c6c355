// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
declare const RuntimeExports: { HEAPF64: Float64Array; HEAP32: Int32Array; HEAPU32: Uint32Array };
interface WasmModule {
}

interface EmbindModule {
  analyzeSample(_0: ArrayLike<number>, _1: ArrayLike<number>): any;
  fitArrivals(_0: ArrayLike<number>, _1: number): any;
  discoverModel(_0: any, _1: number): any;
  compareMetric(_0: number, _1: ArrayLike<number>, _2: number): any;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): MainModule;
