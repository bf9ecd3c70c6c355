import { Observers } from '../core/observers.ts';
import { checkListener, checkOptions } from '../core/validation.ts';
import { checkCallback, checkName } from './options.ts';
import { INVALID_INDEX, type ProcessRuntime } from './process-runtime.ts';
import { Wait, type WaitType } from './wait.ts';

export interface SignalOptions {
  /** Appears in the labels of events; "signal" by default. */
  name?: string | undefined;
}

/** Resumes its waiting processes on each `emit`, and retains no value. Requires no disposal. */
export class Signal<Value = void> {
  readonly name: string;
  readonly #runtime: ProcessRuntime;
  readonly #waitType: WaitType;
  readonly #predicateWaitType: WaitType;
  /** `#signalKey` and `#index` form the engine's `SignalHandle`. */
  readonly #signalKey: number = 0;
  #index = INVALID_INDEX;
  /** Shared by the waits with no predicate, all of which the next emit fulfills. */
  #nextEmission: { value?: Value } = {};
  #listeners: Observers<unknown> | undefined;

  /** @internal */
  constructor(runtime: ProcessRuntime, options: SignalOptions) {
    checkOptions(options, ['name'], 'signal', runtime);
    const { name = 'signal' } = options;
    checkName(name, runtime);
    this.name = name;
    this.#runtime = runtime;
    this.#signalKey = ++runtime.signalCount;
    const { wasm, pointer } = runtime;
    const createWaitType = (hasPredicate: number): WaitType => ({
      isIndexed: hasPredicate === 1,
      getLabel: () => `wait for ${name}`,
      addNode: (wait, processId, parentId) => {
        wait.value = this.#nextEmission;
        const id = wasm._add_signal_wait(pointer, processId, parentId, this.#signalKey, this.#index, hasPredicate);
        this.#index = runtime.readIndexResult();
        return id;
      },
      getResult: (wait) => (wait.value as { value: Value }).value,
    });
    [this.#waitType, this.#predicateWaitType] = [createWaitType(0), createWaitType(1)];
  }

  /** Waits for the next emitted value that `predicate` accepts. The result is that value. */
  wait(predicate?: (value: Value) => unknown): Wait<Value> {
    checkCallback(this.#runtime, predicate, 'predicate');
    return new Wait(this.#runtime, predicate ? this.#predicateWaitType : this.#waitType, 0, predicate);
  }

  /** Fulfills the waits, whose processes resume in events at the current time, and then calls the listeners. */
  emit(value: Value): void {
    const runtime = this.#runtime;
    runtime.checkMutable('this signal');
    runtime.emittedValue = this.#nextEmission.value = value;
    this.#nextEmission = {};
    runtime.runActions(runtime.wasm._emit_signal(runtime.pointer, this.#signalKey, this.#index));
    runtime.emittedValue = undefined;
    runtime.context.notifyObservers();
    this.#listeners?.enqueueMessage(value);
    this.#listeners?.flushMessages();
  }

  /** Calls `listener` during each `emit`. Returns the unsubscribe function. */
  on(listener: (value: Value) => void): () => void {
    this.#runtime.checkNotStale('this signal');
    checkListener(listener, this.#runtime);
    this.#listeners ??= new Observers();
    return this.#listeners.addListener(listener as (value: unknown) => void);
  }
}
