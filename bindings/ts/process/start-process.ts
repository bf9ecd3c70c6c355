import { Status } from '../core/engine-enums.ts';
import { storeValue } from '../core/slot-table.ts';
import { checkObject, checkOptions, createArgumentError, createCapacityError, getTypeTag } from '../core/validation.ts';
import { checkName } from './options.ts';
import { GENERATOR_PROTOTYPE, type NameSource, Process, type ProcessGenerator } from './process.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { createEngineError } from './usage-errors.ts';

export interface ProcessOptions {
  /** Appears in the process's event labels and errors. The default is the generator function's name. */
  name?: string | undefined;
}

export interface ProcessOptionsWithArgs<Args extends readonly unknown[]> extends ProcessOptions {
  /** The arguments of the generator function. Unlike a direct call, this preserves the function's name. */
  args: Args;
}

/** A generator function, or a generator. */
export type ProcessBody<T = unknown> = ProcessGenerator<T> | (() => ProcessGenerator<T>);

type StartOptions = Partial<ProcessOptionsWithArgs<readonly unknown[]>>;

/** About 1 GB of JavaScript heap, so that an unbounded model throws an error before Node runs out of memory. */
const MAX_PROCESS_COUNT = 2_000_000;

/** A constructor for `instanceof`, which V8 compiles inline. */
function NativeGenerator(): void {}
NativeGenerator.prototype = GENERATOR_PROTOTYPE;

/** Returns its argument, so that a subclass can add a private field to any object. */
class IdentityConstructor {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: returning `object` attaches the subclass's private field to it
    return object;
  }
}

/** Marks the generators that have become processes, at a fraction of the cost of a WeakSet. */
class StartedMarker extends IdentityConstructor {
  readonly #isStarted = true;

  static isMarked(generator: object): boolean {
    return #isStarted in generator;
  }
}

function* delegateToIterator(generator: ProcessGenerator): ProcessGenerator {
  return yield* generator;
}

/** Wraps a generator from another realm or from a compiler. Throws if `generator`, the result of `body`, is invalid. */
function wrapForeignGenerator(runtime: ProcessRuntime, body: unknown, generator: unknown): ProcessGenerator {
  const tag = getTypeTag(generator);
  if (tag === 'Generator') return delegateToIterator(generator as ProcessGenerator);
  const message = 'a process must be a generator function (function*), or a generator';
  const isAsync = tag === 'AsyncFunction' || tag === 'AsyncGenerator' || tag === 'Promise';
  throw createArgumentError(isAsync ? `${message}, and cannot be async: it waits with yield` : message, body, runtime);
}

/** @internal */
export function startWithOptions(runtime: ProcessRuntime, body: unknown, options: StartOptions): Process {
  checkObject(options, 'process', runtime);
  for (const key in options) {
    if (key !== 'name' && key !== 'args') checkOptions(options, ['name', 'args'], 'process', runtime);
  }
  const { name, args } = options;
  checkName(name, runtime);
  if (args !== undefined && !Array.isArray(args)) throw createArgumentError('args must be an array', args, runtime);
  if (args !== undefined && typeof body !== 'function') {
    throw createArgumentError('args requires a generator function', body, runtime);
  }
  return startProcess(runtime, body, name, args);
}

/** @internal */
export function startProcess(
  runtime: ProcessRuntime,
  body: unknown,
  name?: string,
  args?: readonly unknown[],
): Process {
  const isFunction = typeof body === 'function';
  if (isFunction && getTypeTag(body) === 'GeneratorFunction') {
    return createProcess(runtime, body, args === undefined ? body() : body(...args), name ?? body);
  }
  // `generator` may already be started. Two processes that share a generator would corrupt each other's waits.
  const generator = isFunction && getTypeTag(body) !== 'AsyncFunction' ? body(...(args ?? [])) : body;
  if (typeof generator === 'object' && generator !== null && StartedMarker.isMarked(generator)) {
    throw runtime.context.createError(
      'INVALID_ARGUMENT',
      'this generator was started already; call its function again',
    );
  }
  const process = createProcess(runtime, body, generator, name ?? (isFunction ? body : ''));
  new StartedMarker(generator);
  return process;
}

function createProcess(runtime: ProcessRuntime, body: unknown, iterator: unknown, nameSource: NameSource): Process {
  const generator = iterator instanceof NativeGenerator ? iterator : wrapForeignGenerator(runtime, body, iterator);
  runtime.checkMutable('this process');
  if (runtime.processCount >= MAX_PROCESS_COUNT) {
    throw createCapacityError(Status.limit, '2,000,000 processes that have not ended', runtime);
  }
  const id = runtime.wasm._start_process(runtime.pointer);
  if (id < 0) throw createEngineError(runtime, -id);
  const process = new Process(runtime, id, generator as ProcessGenerator, nameSource);
  storeValue(runtime.processes, id, process);
  runtime.processCount++;
  return process;
}
