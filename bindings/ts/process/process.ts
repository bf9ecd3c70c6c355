import { HostActionKind } from '../../wasm/generated/enums.ts';
import { INSPECT } from '../core/inspect.ts';
import { formatValue } from '../core/validation.ts';
import { Interrupt } from './interrupt.ts';
import { annotateError } from './process-error.ts';
import { INVALID_INDEX, ProcessRuntime } from './process-runtime.ts';
import { markReturnedClaims } from './returned-claims.ts';
import { createUsageError, getWaitHint } from './usage-errors.ts';
import { Wait, type WaitType, YieldIterator } from './wait.ts';

/** What a process may yield. */
export type Yieldable<T = unknown> = Wait<T> | Process<T>;

/** The result of yielding `W`. */
export type ResultOf<W> = W extends Yieldable<infer T> ? T : never;

/** The code of a process. `yield wait` has the type `any`, and `yield* wait` has the wait's result type. */
// biome-ignore lint/suspicious/noExplicitAny: each yield has a result of its own type
export type ProcessGenerator<T = unknown> = Generator<Yieldable, T, any>;

/** A process's name, or its generator function, because reading a function's name is slow. @internal */
export type NameSource = string | { readonly name: string };

/** @internal */
export const GENERATOR_PROTOTYPE: Generator = Object.getPrototypeOf(function* () {}).prototype;

/** The generators of each function have their own shape, which makes method lookup on them slow. */
const { next: resumeGenerator, throw: throwInGenerator } = GENERATOR_PROTOTYPE;

/** `CLAIMS_RELEASED`: the process returned claims while it had no waiter, so the claims were released. */
const [ALIVE, RETURNED, CLAIMS_RELEASED, FAILED] = [0, 1, 2, 3];

type InterruptNode = { interrupt: Interrupt; next: InterruptNode | undefined };

/** A generator that the simulation runs. Another process can yield it to wait for its return value. */
export class Process<T = unknown> {
  /** @internal */
  static readonly JOIN: WaitType<Process> = {
    getLabel: (wait) => `wait for ${wait?.detail.name ?? 'a process'}`,
    addNode({ runtime, detail: joinee }, processId, parentId) {
      if (joinee.#state === CLAIMS_RELEASED) {
        const cause = `the claim that ${formatValue(joinee.name)} returned was released, because no process waited for it`;
        throw runtime.context.createError('STALE_OBJECT', `${cause}; wait earlier, or use claim.handTo(process)`);
      }
      return runtime.wasm._add_join(runtime.pointer, processId, parentId, joinee.#id, +(joinee.#state === FAILED));
    },
    getResult: (wait) => wait.detail.#result,
  };

  readonly #runtime: ProcessRuntime;
  readonly #nameSource: NameSource;
  #id = INVALID_INDEX;
  #generator: ProcessGenerator | undefined;
  #state = ALIVE;
  #wait: Wait | undefined;
  /** The return value or the thrown error; before termination, the value of a timer that has no `#wait`. */
  #result: unknown;
  /** The tail of the circular list of pending interrupts. */
  #lastInterrupt: InterruptNode | undefined;

  /** @internal */
  constructor(runtime: ProcessRuntime, id: number, generator: ProcessGenerator<T>, nameSource: NameSource) {
    this.#runtime = runtime;
    this.#nameSource = nameSource;
    this.#id = id;
    this.#generator = generator;
  }

  /** The option `name`, or else the name of its generator function, or else "process". */
  get name(): string {
    const name = typeof this.#nameSource === 'string' ? this.#nameSource : this.#nameSource.name;
    return (typeof name === 'string' && name) || 'process';
  }

  /** Whether the process has returned or thrown. */
  get done(): boolean {
    return this.#state !== ALIVE;
  }

  /** The generator's return value, once the process has returned. */
  get value(): T | undefined {
    return this.done && this.#state !== FAILED ? (this.#result as T) : undefined;
  }

  /**
   * Withdraws the process's wait, and throws an `Interrupt` at that `yield` in an event at the current time. A process
   * that is not waiting receives the interrupt at its next `yield`. Returns false if the process has ended.
   */
  interrupt(cause?: unknown): boolean {
    const runtime = this.#runtime;
    runtime.checkMutable('this process');
    if (this.done) return false;
    this.enqueueInterrupt(new Interrupt(cause));
    runtime.commitChanges(runtime.wasm._interrupt_process(runtime.pointer, this.#id));
    return true;
  }

  [Symbol.iterator](): Iterator<Process<T>, T, unknown> {
    return new YieldIterator<Process<T>, T>(this);
  }

  toJSON(): { name: string; done: boolean } {
    return { name: this.name, done: this.done };
  }

  /** @internal */
  [INSPECT](): object {
    return this.toJSON();
  }

  /** @internal */
  get runtime(): ProcessRuntime {
    return this.#runtime;
  }

  /** @internal */
  get id(): number {
    return this.#id;
  }

  /** @internal */
  get resumeLabel(): string {
    return this.#wait?.type.getLabel(this.#wait) ?? 'start';
  }

  /** Appends `interrupt` to the list of pending interrupts. @internal */
  enqueueInterrupt(interrupt: Interrupt): void {
    const node: InterruptNode = { interrupt, next: this.#lastInterrupt?.next };
    (this.#lastInterrupt ?? node).next = node;
    this.#lastInterrupt = node;
  }

  /** @internal */
  resume(actionKind: number, operand: number): number {
    const runtime = this.#runtime;
    const generator = this.#generator as ProcessGenerator;
    let isError = actionKind !== HostActionKind.resume;
    let value = isError ? this.#consumeError(actionKind, operand) : this.#result;
    if (!isError && this.#wait !== undefined) value = this.#wait.consumeResult();
    this.#wait = this.#result = undefined;
    if (actionKind === HostActionKind.stalled) return this.#finishWithError(value);
    while (true) {
      runtime.activeProcess = this;
      let iteration: IteratorResult<unknown>;
      try {
        iteration = isError ? throwInGenerator.call(generator, value) : resumeGenerator.call(generator, value);
        if (runtime.activeProcess === undefined) return abandonProcess();
        if (iteration.done && runtime.createdWaitCount > 0) checkAllWaitsUsed(runtime);
      } catch (error) {
        return this.#finishWithError(error);
      }
      if (iteration.done) return this.#finishProcess(RETURNED, iteration.value);
      try {
        return this.#submitWait(getYieldedWait(runtime, iteration.value));
      } catch (error) {
        if (runtime.isStale) throw error;
        this.#discardWait();
        [isError, value] = [true, error];
      }
    }
  }

  #submitWait(wait: Wait): number {
    let action = wait.type.trySleep === undefined ? -1 : wait.type.trySleep(wait, this.#id);
    if (action >= 0) {
      this.#result = wait.detail;
    } else {
      this.#wait = wait;
      action = wait.submitAsRoot(this.#id);
    }
    this.#runtime.activeProcess = undefined;
    return action;
  }

  #discardWait(): void {
    const runtime = this.#runtime;
    this.#wait?.removeTree();
    this.#wait = undefined;
    runtime.runActions(runtime.wasm._discard_wait(runtime.pointer, this.#id));
  }

  #consumeError(actionKind: number, failedWaitId: number): unknown {
    const failedWait = this.#wait?.removeTree(failedWaitId) ?? (this.#wait as Wait);
    if (actionKind === HostActionKind.fail) {
      return failedWait.detail instanceof Process
        ? failedWait.detail.#result
        : (failedWait.value as { error: unknown }).error;
    }
    const lastNode = this.#lastInterrupt;
    if (actionKind === HostActionKind.stalled || lastNode?.next === undefined) {
      const cause = `the process ${formatValue(this.name)} completed 20,000,000 waits in one event`;
      return this.#runtime.context.createError('ENDLESS_MODEL', `${cause}; add a timeout to its loop`);
    }
    const firstNode = lastNode.next;
    if (firstNode === lastNode) this.#lastInterrupt = undefined;
    else lastNode.next = firstNode.next;
    return firstNode.interrupt;
  }

  /** Propagates the error to the processes that wait for this process, or else to the caller of the run. */
  #finishWithError(error: unknown): number {
    const runtime = this.#runtime;
    if (runtime.isStale) {
      abandonProcess();
      throw error;
    }
    const hasJoiners = runtime.wasm._has_joiners(runtime.pointer, this.#id);
    runtime.runActions(this.#finishProcess(FAILED, error));
    annotateError(error, { process: this.name, simTime: runtime.time });
    if (!hasJoiners) throw error;
    return HostActionKind.idle;
  }

  #finishProcess(state: number, result: unknown): number {
    const runtime = this.#runtime;
    const { wasm, pointer } = runtime;
    const id = this.#id;
    this.#state = state;
    if (state === RETURNED && typeof result === 'object' && wasm._has_allocations(pointer, id)) {
      if (markReturnedClaims(runtime, id, result) && !wasm._has_joiners(pointer, id)) this.#state = CLAIMS_RELEASED;
    }
    this.#result = result;
    this.#id = INVALID_INDEX;
    this.#generator = this.#lastInterrupt = runtime.processes[id] = runtime.activeProcess = undefined;
    runtime.createdWaitCount = 0;
    runtime.processCount--;
    return wasm._finish_process(pointer, id, +(state === FAILED));
  }
}

/** Stops executing a process that has reset or disposed its simulation. */
function abandonProcess(): number {
  ProcessRuntime.abandonedProcess = undefined;
  return HostActionKind.idle;
}

/** Returns the unused wait that `value` is or represents, and marks it as used. `verb` describes the use. @internal */
export function consumeWait(runtime: ProcessRuntime, value: unknown, verb: string): Wait {
  if (!(isWait(value) || value instanceof Process)) {
    throw createUsageError(runtime, `${verb} ${formatValue(value)}, which is not a wait; ${getWaitHint(value)}`);
  }
  if (value.runtime !== runtime) {
    if (value.runtime.context === runtime.context) value.runtime.checkNotStale('the subject of this wait');
    throw createUsageError(runtime, 'waited for an object of another simulation');
  }
  const wait = isWait(value) ? value : new Wait(runtime, Process.JOIN, 0, value);
  if (wait.creationIndex === INVALID_INDEX) {
    const label = wait.type.getLabel(wait);
    throw createUsageError(runtime, `used the wait "${label}" again; a wait is yielded once, so create a new one`);
  }
  runtime.createdWaitTypes[wait.creationIndex] = undefined;
  wait.creationIndex = INVALID_INDEX;
  return wait;
}

function checkAllWaitsUsed(runtime: ProcessRuntime): void {
  for (let index = 0; index < runtime.createdWaitCount; index++) {
    const label = runtime.createdWaitTypes[index]?.getLabel();
    if (label === undefined) continue;
    throw createUsageError(runtime, `created the wait "${label}" and did not yield it; without yield it has no effect`);
  }
  runtime.createdWaitCount = 0;
}

/** Unlike `instanceof`, `isWait` compiles to one comparison of the object's shape. */
const isWait = (value: unknown): value is Wait => (value as Wait | undefined)?.constructor === Wait;

function getYieldedWait(runtime: ProcessRuntime, yieldedValue: unknown): Wait {
  const isJoin = !isWait(yieldedValue) && yieldedValue instanceof Process && yieldedValue.runtime === runtime;
  const value = isJoin ? new Wait(runtime, Process.JOIN, 0, yieldedValue) : yieldedValue;
  // Fast path: `value` is the only wait created since the process resumed.
  if (runtime.createdWaitCount === 1 && isWait(value) && value.creationIndex === 0 && value.runtime === runtime) {
    runtime.createdWaitCount = 0;
    value.creationIndex = INVALID_INDEX;
    return value;
  }
  const wait = consumeWait(runtime, value, 'yielded');
  checkAllWaitsUsed(runtime);
  return wait;
}
