// Converts between the engine's runs and snapshots. The engine stores the model's JSON without interpreting it.
import type { ResumableRun } from '../../wasm/generated/network.js';
import { type ErrorCode, TicklessError } from '../core/errors.ts';
import { createArgumentError } from '../core/validation.ts';
import { type CompiledModel, compileModel } from './compile.ts';
import { LIMITS } from './limits.ts';
import { acquireNetworkInstance } from './network-instance.ts';

const SIZE_LIMIT_MESSAGE = `the snapshot exceeds the limit of ${LIMITS.maxSnapshotBytes / 1e6} MB`;

const encodedModels = new WeakMap<CompiledModel, Uint8Array>();
// Consecutive snapshots usually have the same model, which is then compiled once.
let lastDecodedModel: WeakRef<{ json: string; compiledModel: CompiledModel }> | undefined;

/** Calls a function of the engine that appends its error to a list, and throws that error. */
export function callWithErrors<Result>(
  call: (errors: [code: string, message: string][]) => Result,
): NonNullable<Result> {
  const errors: [string, string][] = [];
  const result = call(errors);
  if (errors.length > 0) throw new TicklessError(errors[0][0] as ErrorCode, errors[0][1]);
  return result as NonNullable<Result>;
}

function encodeModel(compiledModel: CompiledModel): Uint8Array {
  try {
    const bytes = encodedModels.get(compiledModel) ?? new TextEncoder().encode(JSON.stringify(compiledModel.model));
    encodedModels.set(compiledModel, bytes);
    return bytes;
  } catch (cause) {
    throw new TicklessError('LIMIT_EXCEEDED', SIZE_LIMIT_MESSAGE, { cause });
  }
}

function decodeModel(bytes: Uint8Array): CompiledModel {
  if (bytes.length === 0)
    throw new TicklessError(
      'INVALID_SNAPSHOT',
      'the snapshot contains no model: a C++ program saved it without model_json',
    );
  try {
    const json = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    const cachedModel = lastDecodedModel?.deref();
    if (cachedModel?.json === json) return cachedModel.compiledModel;
    const compiledModel = compileModel(JSON.parse(json));
    lastDecodedModel = new WeakRef({ json, compiledModel });
    return compiledModel;
  } catch (cause) {
    const { code, message } = cause as TicklessError;
    if (code === 'OUT_OF_MEMORY' || code === 'LIMIT_EXCEEDED')
      throw new TicklessError('LIMIT_EXCEEDED', message, { cause });
    throw new TicklessError('INVALID_SNAPSHOT', `the model in the snapshot is invalid: ${message}`, { cause });
  }
}

/** Returns the snapshot of `handle`, which contains `compiledModel` unless that is undefined. */
export function encodeSnapshot(handle: ResumableRun, compiledModel: CompiledModel | undefined): Uint8Array {
  const modelBytes = compiledModel ? encodeModel(compiledModel) : new Uint8Array();
  return callWithErrors((errors) => handle.save(modelBytes, errors));
}

/** Restores a run in the current instance. The snapshot's own model is used unless `knownModel` is given. */
export function decodeSnapshot(snapshot: Uint8Array | ArrayBuffer, knownModel?: CompiledModel) {
  // Unlike `instanceof`, the tag also identifies the arrays of another realm.
  const type = Object.prototype.toString.call(snapshot).slice('[object '.length, -1);
  if (type !== 'Uint8Array' && type !== 'ArrayBuffer')
    throw createArgumentError('snapshot must be the Uint8Array that saveSnapshot returned', snapshot);
  if (snapshot.byteLength > LIMITS.maxSnapshotBytes) throw new TicklessError('LIMIT_EXCEEDED', SIZE_LIMIT_MESSAGE);
  const bytes = ArrayBuffer.isView(snapshot) ? snapshot : new Uint8Array(snapshot);
  const wasm = acquireNetworkInstance();
  const [modelBytes, state] = callWithErrors((errors) => wasm.openSnapshot(bytes, errors));
  const compiledModel = knownModel ?? decodeModel(modelBytes);
  return {
    compiledModel,
    handle: callWithErrors((errors) => wasm.restoreRun(compiledModel.getHandle(), state, errors)),
  };
}
