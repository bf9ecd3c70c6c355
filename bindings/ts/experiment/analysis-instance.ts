import createAnalysis, { type MainModule } from '../../wasm/generated/analysis.js';
import * as analysisBinary from '../../wasm/generated/analysis-binary.ts';
import { instantiateModule } from '../core/wasm-instance.ts';

let instance: WeakRef<MainModule> | undefined;

/** Returns the Wasm module that aggregates results. Wasm memory never shrinks, so only callers retain it. */
export function acquireAnalysisInstance(): MainModule {
  const wasm = instance?.deref() ?? instantiateModule(createAnalysis, analysisBinary);
  if (instance?.deref() !== wasm) instance = new WeakRef(wasm);
  return wasm;
}
