import type { NetworkModel } from '../../wasm/generated/network.js';
import { TicklessError } from '../core/errors.ts';
import { createArgumentError } from '../core/validation.ts';
import { formatEngineMessage } from '../messages/message-format.ts';
import { createProblem, ModelError } from './model/diagnostic.ts';
import { findLogColumns } from './model/traversal.ts';
import type { Model } from './model/types.ts';
import { assertModel, checkShape, compileInEngine } from './model/validate.ts';
import { acquireNetworkInstance } from './network-instance.ts';
import { ReportDecoder } from './packed-report.ts';

/** When a run ends, and when its statistics start. The defaults come from the model. */
export interface Span {
  /** Includes the warm-up. Without it, a run ends when no event remains. */
  until?: number | undefined;
  warmup?: number | undefined;
}

/** @internal */
export function checkRunWindow({ until, warmup = 0 }: Span, isDefaultWarmup: boolean): void {
  const isTime = (time: number) => Number.isFinite(time) && time >= 0;
  if (until !== undefined && !isTime(until)) throw createArgumentError('until must be a finite time, 0 or more', until);
  if (!isTime(warmup)) throw createArgumentError('warmup must be a finite time, 0 or more', warmup);
  if (until === undefined || warmup === 0 || warmup < until) return;
  const hint = isDefaultWarmup ? "; that warm-up is the model's own, so also set a shorter warmup" : '';
  const message = `until includes the warm-up, so it must be above ${warmup}; got ${until}${hint}`;
  throw new TicklessError('INVALID_ARGUMENT', message);
}

/** Returns a copy whose objects, but not arrays, are frozen. Unlike `structuredClone`, it accepts proxies. */
function cloneValue<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return (typeof value[0] === 'object' ? value.map(cloneValue) : value.slice()) as Value;
  const entries: [string, unknown][] = [];
  for (const key in value) entries.push([key, cloneValue(value[key])]);
  return Object.freeze(Object.fromEntries(entries)) as Value;
}

// The engine's copies of the most recently used models, by model id. No finalizer runs inside a synchronous loop, so a
// bounded cache frees them instead, and an evicted model is compiled again on demand.
const handleCache = new Map<number, NetworkModel>();
const getMaxCacheSize = () => (acquireNetworkInstance().HEAP32.byteLength < 256e6 ? 8 : 1);
let cacheInstance: object | undefined;
let lastModelId = 0;

/** A validated and analyzed model, for any number of runs. */
export class CompiledModel {
  /** A read-only copy of the model that was compiled. */
  readonly model: Model;
  /** @internal Whether the seed can affect a run. */
  readonly isRandom: boolean;
  /** @internal */
  readonly sourceNames: readonly string[];
  /** @internal */
  readonly stationNames: readonly string[];
  /** @internal In the engine's order. */
  readonly attributes: readonly [name: string, isText: boolean][];
  /** @internal For the runs of `simulate`. */
  readonly reportDecoder: ReportDecoder;
  readonly #id = ++lastModelId;
  readonly #hasInjectedCustomers: boolean;
  readonly #nonTerminationCause: (string | number)[] | undefined;

  /** @internal */
  constructor(model: Model, { hasInjectedCustomers = false } = {}) {
    const problems = checkShape(model);
    if (problems.length > 0) throw new ModelError(problems);
    const columns = findLogColumns(model);
    if (columns.length > 0) {
      assertModel(model);
      throw new ModelError(
        columns.map(({ path }) => createProblem(path, 'names a log; loadModel or resolveLogs reads the file')),
      );
    }
    this.model = cloneValue(model);
    this.sourceNames = Object.keys(this.model.sources);
    this.stationNames = Object.keys(this.model.stations);
    this.reportDecoder = new ReportDecoder(this.model);
    this.#hasInjectedCustomers = hasInjectedCustomers;
    const handle = this.getHandle();
    this.attributes = handle.listAttributes();
    this.isRandom = handle.isRandom();
    this.#nonTerminationCause = handle.getEndlessCause();
  }

  /** @internal Whether a run without an end time never ends. */
  get isEndless(): boolean {
    return this.#nonTerminationCause !== undefined;
  }

  /** Throws what `simulate` would throw for `span` before running anything. Returns `span` with its defaults. */
  checkRun(span: Span = {}): Span & { warmup: number } {
    const { until = this.model.until, warmup = this.model.warmup ?? 0 } = span;
    checkRunWindow({ until, warmup }, span.warmup === undefined);
    if (until !== undefined || !this.#nonTerminationCause) return { until, warmup };
    throw new TicklessError('ENDLESS_MODEL', formatEngineMessage(this.#nonTerminationCause));
  }

  /** @internal Returns the engine's copy, which is valid until the next call on any model. */
  getHandle(): NetworkModel {
    // The handles of a retired instance are collected with that instance.
    if (cacheInstance !== acquireNetworkInstance()) handleCache.clear();
    cacheInstance = acquireNetworkInstance();
    const handle =
      handleCache.get(this.#id) ?? compileInEngine(this.model, { hasInjectedCustomers: this.#hasInjectedCustomers });
    if (Array.isArray(handle)) throw new ModelError(handle);
    handleCache.delete(this.#id);
    for (const id of handleCache.keys()) if (handleCache.size >= getMaxCacheSize()) evictHandle(id);
    handleCache.set(this.#id, handle);
    return handle;
  }

  /** @internal Frees the engine's copy once no run uses it. */
  releaseHandle(): void {
    evictHandle(this.#id);
  }

  /** @internal Returns the compiled network in the form that a `Simulation`'s module reads. */
  getPackedBytes(): ArrayLike<number> {
    return this.getHandle().pack();
  }

  /** @internal Returns the text values by index, or none if no attribute has them. */
  listTexts(): string[] {
    return this.attributes.some(([, isText]) => isText) ? this.getHandle().listTexts() : [];
  }
}

function evictHandle(modelId: number): void {
  handleCache.get(modelId)?.delete();
  handleCache.delete(modelId);
}

/** Validates, copies and analyzes a model once, for many runs. Throws a `ModelError`, also if it names an unread log. */
export function compileModel(model: Model | CompiledModel): CompiledModel {
  return model instanceof CompiledModel ? model : new CompiledModel(model);
}
