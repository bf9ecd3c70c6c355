import { storeValue } from '../core/slot-table.ts';
import { INVALID_INDEX, type ProcessRecord, type ProcessRuntime } from './process-runtime.ts';
import { createEngineError } from './usage-errors.ts';

/** `kSubmitAsRoot` in processes.cpp: with this parent, `addNode` submits the wait and returns an action. @internal */
export const SUBMIT_AS_ROOT = -2;

/**
 * The Wasm binding of one kind of wait. Every wait is an instance of `Wait` and differs only in its type, so
 * that the code that handles waits stays monomorphic.
 * @internal
 */
export interface WaitType<Detail = unknown> {
  /** Whether the wait is stored in the runtime's table, because actions refer to it by id. */
  readonly isIndexed?: boolean;
  /** Describes the wait in an event's label, as in "use teller". */
  getLabel(wait?: Wait<unknown, Detail>): string;
  /** Adds the engine's node and its descendants, and returns its id or a negated `WaitError`. */
  addNode(wait: Wait<unknown, Detail>, processId: number, parentId: number): number;
  /** The fast path for a root wait, which allocates no node. Returns the next action, or -1 if a node is required. */
  trySleep?(wait: Wait<unknown, Detail>, processId: number): number;
  /** Returns the result of a fulfilled wait, undefined by default. `resultId` is the argument of `readWaitResult`. */
  getResult?(wait: Wait<unknown, Detail>, resultId: number): unknown;
  onAllocationEnd?(wait: Wait<unknown, Detail>, isEviction: boolean, evictor: ProcessRecord | undefined): void;
}

/**
 * An operation that a process can wait for. A wait takes effect when it is yielded, which must happen exactly once,
 * alone or in a `race` or an `all`, before the process next suspends. `yield* wait` returns a typed result.
 */
export class Wait<T = unknown, Detail = unknown> {
  /** @internal */
  declare readonly runtime: ProcessRuntime;
  /** @internal */
  declare readonly type: WaitType;
  /** The numeric argument: a delay, a time, a duration, an amount or a key; or a combinator's depth. @internal */
  declare readonly quantity: number;
  /** @internal */
  declare readonly detail: Detail;
  /** @internal */
  declare children: Wait[] | undefined;
  /** The wait's index in `createdWaitTypes`, or `INVALID_INDEX` once consumed. @internal */
  declare creationIndex: number;
  /** The engine's node id. Not set for a root wait that is not indexed. @internal */
  declare id: number;
  /** @internal */
  declare value: unknown;

  /** Throws unless one of the runtime's processes is running. @internal */
  constructor(runtime: ProcessRuntime, type: WaitType<Detail>, quantity: number, detail: Detail) {
    if (runtime.activeProcess === undefined) runtime.checkInProcess(type);
    runtime.createdWaitTypes[runtime.createdWaitCount] = type;
    this.runtime = runtime;
    this.type = type;
    this.quantity = quantity;
    this.detail = detail;
    this.children = undefined;
    this.creationIndex = runtime.createdWaitCount++;
    this.id = INVALID_INDEX;
    this.value = undefined;
  }

  [Symbol.iterator](): Iterator<Wait<T>, T, unknown> {
    return new YieldIterator<Wait<T>, T>(this);
  }

  /** Submits this wait as the root wait of `processId`, and returns the engine's next action. @internal */
  submitAsRoot(processId: number): number {
    const { runtime, type } = this;
    const action = type.addNode(this, processId, SUBMIT_AS_ROOT);
    if (action < 0) throw createEngineError(runtime, -action, this);
    if (type.isIndexed === true) {
      this.id = runtime.readIndexResult(2);
      storeValue(runtime.waits, this.id, this);
    }
    return action;
  }

  /** Adds this wait and its descendants to the engine, under the combinator `parentId`. @internal */
  addTree(processId: number, parentId: number): void {
    const id = this.type.addNode(this, processId, parentId);
    if (id < 0) throw createEngineError(this.runtime, -id, this);
    this.id = id;
    if (this.type.isIndexed === true) storeValue(this.runtime.waits, id, this);
  }

  /** Removes a fulfilled root and its descendants from the runtime's table, and returns its result. @internal */
  consumeResult(): unknown {
    if (this.type.isIndexed === true) this.runtime.waits[this.id] = undefined;
    return this.type.getResult?.(this, INVALID_INDEX);
  }

  /** Removes a tree that has no result from the runtime's table. Returns its descendant `targetId`, if any. @internal */
  removeTree(targetId?: number): Wait | undefined {
    if (this.type.isIndexed === true && this.id !== INVALID_INDEX) this.runtime.waits[this.id] = undefined;
    let match: Wait | undefined = this.id === targetId ? this : undefined;
    if (this.children !== undefined) for (const child of this.children) match = child.removeTree(targetId) ?? match;
    return match;
  }
}

/** The `yield*` iterator, which yields one value and returns the result. Faster than a generator. @internal */
export class YieldIterator<Yielded, T> implements Iterator<Yielded, T, unknown> {
  declare private pendingValue: Yielded | undefined;

  constructor(pendingValue: Yielded) {
    this.pendingValue = pendingValue;
  }

  next(result?: unknown): IteratorResult<Yielded, T> {
    const { pendingValue } = this;
    this.pendingValue = undefined;
    const isDone = pendingValue === undefined;
    return { value: isDone ? result : pendingValue, done: isDone } as IteratorResult<Yielded, T>;
  }

  throw(error: unknown): never {
    throw error;
  }
}
