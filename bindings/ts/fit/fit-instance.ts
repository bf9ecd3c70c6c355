import createFit, { type MainModule } from '../../wasm/generated/fit.js';
import * as fitBinary from '../../wasm/generated/fit-binary.ts';
import { instantiateModule } from '../core/wasm-instance.ts';

/** A larger instance is not reused, because Wasm memory never shrinks. */
const MAX_RETAINED_BYTES = 8_000_000;

let retainedInstance: MainModule | undefined;

/** Calls `task` with the Wasm module that fits distributions and discovers models. */
export function useFitInstance<Result>(task: (wasm: MainModule) => Result): Result {
  const wasm = retainedInstance ?? instantiateModule(createFit, fitBinary);
  retainedInstance = undefined;
  const result = task(wasm);
  if (wasm.HEAPF64.byteLength <= MAX_RETAINED_BYTES) retainedInstance = wasm;
  return result;
}
