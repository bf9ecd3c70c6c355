// Frees the engine's memory of runs that are no longer referenced.
//
// No finalizer runs inside a synchronous loop that creates and drops runs, but the garbage collector does. So a large
// instance that still has runs is retired, and is collected with the last of them.
import type { MainModule, ResumableRun } from '../../wasm/generated/network.js';
import { acquireNetworkInstance, retireNetworkInstance } from './network-instance.ts';

const MIN_RETIREMENT_BYTE_COUNT = 64e6;

/** The runs of the current instance that have not been freed, by key. */
const handles = new Map<number, ResumableRun>();
let retirementByteCount = MIN_RETIREMENT_BYTE_COUNT;
let lastKey = 0;
// It stores only numbers, so that it retains no instance.
const finalizers = new FinalizationRegistry<number>((key) => {
  handles.get(key)?.delete();
  handles.delete(key);
});

/** Returns the instance in which to create a run. */
export function acquireRunInstance(): MainModule {
  const previousInstance = acquireNetworkInstance();
  if (handles.size === 0 || previousInstance.HEAP32.byteLength < retirementByteCount) return previousInstance;
  retireNetworkInstance();
  if (acquireNetworkInstance() !== previousInstance) handles.clear();
  else retirementByteCount = 2 * previousInstance.HEAP32.byteLength;
  return acquireNetworkInstance();
}

/** A run in the current instance, which is freed when this object is collected. */
export class RunAllocation {
  readonly instance: MainModule = acquireNetworkInstance();
  readonly handle: ResumableRun;
  readonly #key = ++lastKey;

  constructor(handle: ResumableRun) {
    this.handle = handle;
    // A large run must leave space for its forks, or each of them would move it to another instance.
    if (handles.size === 0)
      retirementByteCount = Math.max(MIN_RETIREMENT_BYTE_COUNT, 4 * this.instance.HEAP32.byteLength);
    retirementByteCount = Math.min(retirementByteCount, 1e9);
    handles.set(this.#key, handle);
    finalizers.register(this, this.#key);
  }

  freeHandle(): void {
    handles.delete(this.#key);
    this.handle.delete();
  }
}
