import type { ResumableRun } from '../../wasm/generated/network.js';
import { TicklessError } from '../core/errors.ts';
import { checkFunction, checkOptions, createArgumentError } from '../core/validation.ts';
import { type CompiledModel, checkRunWindow, compileModel } from './compile.ts';
import { applyParams } from './model/params.ts';
import type { Model } from './model/types.ts';
import { toRunError } from './run-error.ts';
import { acquireRunInstance, RunAllocation } from './run-memory.ts';
import {
  advanceRun,
  checkSeed,
  type PackedRun,
  readPackedRun,
  type SimulateOptions,
  type SimulationReport,
  unpackRun,
} from './simulate.ts';
import { callWithErrors, decodeSnapshot, encodeSnapshot } from './snapshot.ts';

export type RunOptions = Pick<SimulateOptions, 'seed' | 'replication' | 'warmup'>;

/** How a fork differs from its parent. With none of these, it has the same future. */
export interface ForkOptions {
  /** Takes every later draw from new streams, which the seed, this number and the current time determine. */
  replication?: number | undefined;
  /** New values by path, such as `{ 'resources.doctor.capacity': 5 }`. They apply from the current time. */
  params?: Record<string, unknown> | undefined;
  /** Restarts the statistics at the current time. */
  resetStats?: boolean | undefined;
}

/** Why and when `runUntil` returned. `events` counts from the start of the run. */
export type RunProgress = Pick<SimulationReport, 'reason' | 'now' | 'events'>;

const MAX_VARIANT_COUNT = 8;

/** @internal */
export const UNSAVABLE_MODEL_MESSAGE =
  'a model written as code cannot be saved, because JavaScript cannot serialize its functions and generators; ' +
  'to compare its futures, use forkTime (--fork-time)';

/** Returns whether `model` is a model function, a module that exports one, or a `Simulation`. */
const isCodeModel = (model: unknown) =>
  [model, Object(model).default, Object(model).reseed].some((value) => typeof value === 'function');

function checkForkOptions(options: ForkOptions, caller: string): void {
  checkOptions(options, ['replication', 'params', 'resetStats'], caller);
  const { replication = 0, params = {}, resetStats = false } = options;
  checkSeed(0, replication);
  if (typeof params !== 'object' || params === null || Array.isArray(params))
    throw createArgumentError('params must be an object', params);
  if (typeof resetStats !== 'boolean') throw createArgumentError('resetStats must be true or false', resetStats);
}

/** A run of a network that can be paused, saved and forked. The garbage collector frees its memory. */
export class Run {
  readonly #compiledModel: CompiledModel;
  /** The models of the latest forks, by their `params`. */
  readonly #variants = new Map<string, CompiledModel>();
  #allocation: RunAllocation | undefined;
  #reason: RunProgress['reason'] | undefined;
  #isRunning = false;

  /** @internal */
  constructor(compiledModel: CompiledModel, handle: ResumableRun) {
    this.#compiledModel = compiledModel;
    this.#allocation = new RunAllocation(handle);
    const error = toRunError(handle.getError(), handle.getTime());
    if (error) throw error;
  }

  /** A read-only copy of the model, with its logs and the `params` of every fork that led to this run. */
  get model(): Model {
    return this.#compiledModel.model;
  }

  get now(): number {
    return this.#getHandle().getTime();
  }

  get seed(): number {
    return this.#getHandle().getSeed();
  }

  /** The replication of the latest fork that had one, or else of `createRun`. */
  get replication(): number {
    return this.#getHandle().getReplication();
  }

  /** @internal Whether the seed can affect the run. */
  get isRandom(): boolean {
    return this.#compiledModel.isRandom;
  }

  /** @internal */
  get warmup(): number {
    return this.#getHandle().getWarmup();
  }

  /**
   * Executes the events up to and including the time `until`. The default is the model's `until`; with neither, the run
   * ends when no event remains. Throws the errors of `simulate`, after which the run can only be read.
   */
  runUntil(until?: number, options: Pick<SimulateOptions, 'onProgress'> = {}): RunProgress {
    checkOptions(options, ['onProgress'], 'runUntil');
    if (options.onProgress !== undefined) checkFunction(options.onProgress, 'onProgress');
    const handle = this.#getIdleHandle();
    const { until: endTime = Infinity } = this.#compiledModel.checkRun({ until, warmup: 0 });
    const startTime = handle.getTime();
    if (endTime < startTime)
      throw createArgumentError(`until must not precede the current time, ${startTime}`, endTime);
    const error = toRunError(handle.setEndTime(endTime), startTime);
    if (error) throw error;
    this.#isRunning = true;
    try {
      this.#reason = advanceRun(handle, options.onProgress);
    } finally {
      this.#isRunning = false;
    }
    return { reason: this.#reason, now: handle.getTime(), events: handle.getEventCount() };
  }

  /** Returns the report that `simulate` would return for a run that ends at the current time. Changes no result. */
  getReport(): SimulationReport {
    return unpackRun(this.readPackedRun(false), this.model);
  }

  /** @internal */
  readPackedRun(shouldEncodeSketches: boolean): PackedRun {
    const handle = this.#getHandle();
    const run = readPackedRun(handle, this.#compiledModel, 'until', handle.getWarmup(), shouldEncodeSketches);
    run.reason = this.#reason ?? (run.report.deadlock ? 'deadlock' : 'until');
    return run;
  }

  /** Returns the model, its logs and the whole state, for `restoreRun` on any platform and in any later release. */
  saveSnapshot(): Uint8Array {
    return encodeSnapshot(this.#getValidHandle(), this.#compiledModel);
  }

  /**
   * Returns an independent run that continues from the current time. It equals `restoreRun(run.saveSnapshot(), options)`.
   * Throws a `ModelError` for invalid `params`, and INVALID_ARGUMENT for those that change the model's structure.
   */
  fork(options: ForkOptions = {}): Run {
    checkForkOptions(options, 'fork');
    return this.forkWithModel(this.#getVariant(options.params ?? {}), options);
  }

  /** @internal `compiledModel` replaces `params`. */
  forkWithModel(compiledModel: CompiledModel, { replication = -1, resetStats = false }: ForkOptions): Run {
    this.#moveToCurrentInstance();
    const modelHandle = compiledModel === this.#compiledModel ? null : compiledModel.getHandle();
    const handle = this.#getValidHandle();
    return new Run(
      compiledModel,
      callWithErrors((errors) => handle.fork(replication, modelHandle, resetStats, errors)),
    );
  }

  /** Frees the run's memory now, instead of when it is garbage collected. Any later call throws DISPOSED. */
  dispose(): void {
    if (!this.#allocation) return;
    this.#getIdleHandle();
    this.#allocation.freeHandle();
    this.#allocation = undefined;
  }

  #getVariant(params: Record<string, unknown>): CompiledModel {
    if (Object.keys(params).length === 0) return this.#compiledModel;
    const model = applyParams(this.model, params);
    const key = getParamsKey(params);
    const variant = (key !== undefined && this.#variants.get(key)) || compileModel(model);
    if (this.#variants.size === MAX_VARIANT_COUNT && !this.#variants.has(key ?? '')) this.#variants.clear();
    if (key !== undefined) this.#variants.set(key, variant);
    return variant;
  }

  // A fork is created in the instance of its parent.
  #moveToCurrentInstance(): void {
    const handle = this.#getValidHandle();
    if (this.#isRunning) this.#getIdleHandle();
    if (acquireRunInstance() === this.#allocation?.instance) return;
    const movedRun = decodeSnapshot(encodeSnapshot(handle, undefined), this.#compiledModel);
    this.#allocation?.freeHandle();
    this.#allocation = new RunAllocation(movedRun.handle);
  }

  #getHandle(): ResumableRun {
    if (!this.#allocation) throw new TicklessError('DISPOSED', 'the run has been disposed');
    return this.#allocation.handle;
  }

  #getIdleHandle(): ResumableRun {
    if (this.#isRunning)
      throw new TicklessError('ALREADY_RUNNING', 'onProgress cannot call runUntil, fork or dispose on its own run');
    return this.#getHandle();
  }

  #getValidHandle(): ResumableRun {
    const handle = this.#getHandle();
    const error = toRunError(handle.getError(), handle.getTime());
    if (error) throw error;
    return handle;
  }
}

/** Returns a text that identifies `params`, or undefined if JSON cannot distinguish one of its values from another. */
function getParamsKey(params: object): string | undefined {
  try {
    let isExact = true;
    const key = JSON.stringify(params, (_key, value) => {
      isExact &&=
        typeof value === 'number' ? Number.isFinite(value) : value !== undefined && typeof value !== 'function';
      return value;
    });
    return isExact ? key : undefined;
  } catch {
    return undefined;
  }
}

/** Starts a run of a network at time 0, and executes no event. Throws a `ModelError` for an invalid model. */
export function createRun(model: Model | CompiledModel, options: RunOptions = {}): Run {
  if (isCodeModel(model)) throw new TicklessError('INVALID_ARGUMENT', UNSAVABLE_MODEL_MESSAGE);
  const wasm = acquireRunInstance();
  const compiledModel = compileModel(model);
  checkOptions(options, ['seed', 'replication', 'warmup'], 'createRun');
  const { seed = 0, replication = 0, warmup = compiledModel.model.warmup ?? 0 } = options;
  checkSeed(seed, replication);
  checkRunWindow({ warmup }, false);
  return new Run(compiledModel, new wasm.ResumableRun(compiledModel.getHandle(), seed, replication, warmup));
}

/**
 * Continues the run that `saveSnapshot` saved. Without `options`, its results equal those of the unbroken run, bit for
 * bit. Throws INVALID_SNAPSHOT or LIMIT_EXCEEDED for bytes that are not a valid snapshot, and the errors of `Run.fork`.
 */
export function restoreRun(snapshot: Uint8Array | ArrayBuffer, options: ForkOptions = {}): Run {
  checkForkOptions(options, 'restoreRun');
  acquireRunInstance();
  const { compiledModel, handle } = decodeSnapshot(snapshot);
  const run = new Run(compiledModel, handle);
  if (Object.values(options).every((value) => value === undefined)) return run;
  try {
    return run.fork(options);
  } finally {
    run.dispose();
  }
}
