// Instances of the Wasm module. All simulations usually share one instance.
import createEngine, { type ClassHandle, type MainModule } from '../../wasm/generated/engine.js';
import * as engineBinary from '../../wasm/generated/engine-binary.ts';
import { TicklessError } from './errors.ts';
import { createOutOfMemoryError } from './validation.ts';

/** An instance of the module, with its own memory. */
export interface WasmInstance extends MainModule {
  /** The index in `HEAPF64` of the most recently written result record. */
  resultBufferIndex: number;
  /** The engine objects that have not been freed, by key. */
  objects: Map<number, ClassHandle>;
  /** The memory size from which new objects are created in another instance. */
  retirementByteCount: number;
}

const FIRST_PREFIX_CODE = '}'.charCodeAt(0);
const RETIREMENT_BYTE_COUNT = 64e6;

const ADDRESS_SPACE_MESSAGE =
  'WebAssembly could not reserve address space for its memory, which requires about 10 GB of addresses at any ' +
  'memory usage. Raise the virtual memory limit (ulimit -v), or set NODE_OPTIONS=--disable-wasm-trap-handler';

let currentInstance: WasmInstance | undefined;
let lastObjectKey = 0;

// A single registry that stores only numbers, so that it retains no instance and is never collected itself: after
// Node 20 collects a registry that has pending callbacks, it runs no finalizer again.
const finalizers = new FinalizationRegistry<number>((key) => freeObject(currentInstance as WasmInstance, key));

/** Decodes a module's bytes from the text format of bindings/toolchain/encode-binary.js. */
function decodeBinary({ encodedBinary: text, decodingTable }: typeof engineBinary): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    bytes[length++] =
      decodingTable[code < FIRST_PREFIX_CODE ? code : 128 * (code - FIRST_PREFIX_CODE + 1) + text.charCodeAt(++index)];
  }
  return bytes.subarray(0, length);
}

/** Returns a new instance of a generated module. Throws OUT_OF_MEMORY if the platform has no address space for one. */
export function instantiateModule<Module extends object>(
  createModule: (options: object) => Module,
  binary: typeof engineBinary,
) {
  try {
    // V8 stores the module's many properties in a hash table, but treats a prototype's as constants, which saves a
    // lookup in every call.
    return Object.create(createModule({ wasmBinary: decodeBinary(binary) })) as Module;
  } catch (cause) {
    if ((cause as Error).name !== 'RangeError') throw cause;
    throw new TicklessError('OUT_OF_MEMORY', ADDRESS_SPACE_MESSAGE, { cause });
  }
}

function createInstance(): WasmInstance {
  const wasm = instantiateModule(createEngine, engineBinary) as WasmInstance;
  wasm.resultBufferIndex = wasm._get_result_buffer_address() / Float64Array.BYTES_PER_ELEMENT;
  wasm.objects = new Map();
  wasm.retirementByteCount = RETIREMENT_BYTE_COUNT;
  return wasm;
}

/** Returns a new instance or, if the platform has no address space for one, `previousInstance`. */
function replaceInstance(previousInstance: WasmInstance | undefined): WasmInstance {
  try {
    return createInstance();
  } catch (error) {
    if (!(error instanceof TicklessError) || previousInstance === undefined) throw error;
    // A failed attempt costs several garbage collections, so the next attempt is deferred until the memory has doubled.
    previousInstance.retirementByteCount = 2 * previousInstance.HEAP32.byteLength;
    if (previousInstance._can_allocate_with_reserve(0)) return previousInstance;
    throw error;
  }
}

/**
 * Returns the instance in which to create a new object. Importing the package compiles nothing.
 *
 * No finalizer runs inside a synchronous loop that creates and drops simulations, but the garbage collector does. So a
 * large instance that still has objects accepts no new objects, and is collected with its last object.
 */
export function acquireInstance(): WasmInstance {
  const wasm = currentInstance;
  const isUsable = wasm !== undefined && (wasm.objects.size === 0 || wasm.HEAP32.byteLength < wasm.retirementByteCount);
  currentInstance = isUsable ? wasm : replaceInstance(wasm);
  if (!currentInstance._can_allocate_with_reserve(0)) throw createOutOfMemoryError();
  return currentInstance;
}

/** The offsets of the fields in the result record. */
export const ResultField = { id: 0, time: 1, priority: 2, phase: 3, kind: 4, target: 5 } as const;

export const readResultField = (wasm: WasmInstance, field: number): number =>
  wasm.HEAPF64[wasm.resultBufferIndex + field];

/** Frees `handle` after `ownerObject` is garbage collected. Returns the key to pass to `freeObject`. */
export function registerFinalizer(wasm: WasmInstance, ownerObject: object, handle: ClassHandle): number {
  wasm.objects.set(++lastObjectKey, handle);
  finalizers.register(ownerObject, lastObjectKey, handle);
  return lastObjectKey;
}

/** Frees the object that was registered under `key`. Does nothing if the object is already freed. */
export function freeObject({ objects }: WasmInstance, key: number): void {
  const handle = objects.get(key);
  if (handle === undefined) return;
  objects.delete(key);
  finalizers.unregister(handle);
  handle.delete();
}
