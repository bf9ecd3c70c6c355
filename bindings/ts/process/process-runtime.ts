import { HostActionKind, Verdict, WakeLabel } from '../../wasm/generated/enums.ts';
import { EventKind, SLOT_BITS, SLOT_MASK } from '../core/engine-enums.ts';
import type { TicklessError } from '../core/errors.ts';
import type { SimulationContext, SimulationPlugin } from '../core/simulation-context.ts';
import type { SlotTable } from '../core/slot-table.ts';
import { createArgumentError, formatValue, type TimeSource } from '../core/validation.ts';
import { ResultField, readResultField, type WasmInstance } from '../core/wasm-instance.ts';

/** The engine's `kInvalidIndex`. */
export const INVALID_INDEX = -1;

/** The part of a process that the runtime calls. */
export interface ProcessRecord {
  readonly name: string;
  /** Runs the generator up to its next wait, and returns the engine's next action. */
  resume(actionKind: number, operand: number): number;
  /** The label of the wait from which the process resumes. */
  readonly resumeLabel: string;
}

/** The part of a wait that the runtime calls. */
export interface WaitRecord {
  /** The filter or the predicate, for the waits that have one. */
  readonly detail: unknown;
  /** Receives `{ value }` for a signal value that its predicate accepts, or `{ error }` if the predicate throws. */
  value: unknown;
  readonly type: {
    getLabel(wait?: WaitRecord): string;
    /** Handles `HostActionKind.evicted` and `HostActionKind.released`. */
    onAllocationEnd?(wait: WaitRecord, isEviction: boolean, evictor: ProcessRecord | undefined): void;
  };
}

const WAKE_LABELS = Object.fromEntries(Object.entries(WakeLabel).map(([name, value]) => [value, name]));

const [MUTABLE, IN_PREDICATE, STALE] = [0, 1, 2];

/**
 * The JavaScript host of the engine's `WaitMachine` (wait_machine.hpp), until the simulation's next reset. The engine
 * decides every grant and wake-up. The runtime stores the generators and values, by the engine's indices.
 */
export class ProcessRuntime implements SimulationPlugin, TimeSource {
  /** A process that has reset its simulation, and has not yet yielded or returned. */
  static abandonedProcess: { name: string; context: SimulationContext } | undefined;

  declare readonly context: SimulationContext;
  declare readonly wasm: WasmInstance;
  declare readonly pointer: number;
  processes: SlotTable<ProcessRecord> = [];
  /** The waits with a filter, a predicate or a claim, which are the only waits that an action references. */
  waits: SlotTable<WaitRecord> = [];
  items: SlotTable<unknown> = [];
  readonly resources: SlotTable<{ readonly name: string }> = [];
  readonly resourceNames = new Set<string>();
  /** The engine's queues of joint requests, by the signature of their demand. */
  readonly demandQueues = new Map<string, number>();
  readonly stores: unknown[] = [];
  readonly containers: unknown[] = [];

  /** The running process, except during a filter or a predicate. */
  activeProcess: ProcessRecord | undefined = undefined;
  /**
   * The types of the waits that the running process has created since it resumed, or undefined for each consumed wait.
   * Storing the wait objects would cost a write barrier.
   */
  readonly createdWaitTypes: (WaitRecord['type'] | undefined)[] = [undefined];
  createdWaitCount = 0;
  processCount = 0;
  signalCount = 0;
  emittedValue: unknown = undefined;
  readonly #epoch: number;
  readonly #resumedResultIndex: number = 0;
  #state = MUTABLE;

  constructor(context: SimulationContext) {
    this.context = context;
    this.wasm = context.wasm;
    this.pointer = context.pointer;
    this.#epoch = context.epoch;
    this.#resumedResultIndex = this.wasm._get_resumed_result_address(this.pointer) >>> 2;
    context.processHost = this;
    const handleEvent = (subjectIndex: number, kind: number) =>
      this.runActions(this.wasm._execute_process_event(this.pointer, kind, subjectIndex));
    const { wake, workCompleted, timeout, shift } = EventKind;
    for (const kind of [wake, workCompleted, timeout, shift]) context.eventHandlers[kind] = handleEvent;
  }

  get time(): number {
    return this.context.time;
  }

  /** Whether the simulation has been reset or disposed, after which `pointer` is invalid. */
  get isStale(): boolean {
    return this.#state === STALE;
  }

  /** Performs `firstAction` and the actions that follow it, until the engine is idle. */
  runActions(firstAction: number): void {
    for (let action = firstAction; action !== HostActionKind.idle; ) {
      if (action >> SLOT_BITS !== HostActionKind.resume || this.context.isObserved === true)
        action = this.#performAction(action);
      else action = (this.processes[action & SLOT_MASK] as ProcessRecord).resume(HostActionKind.resume, 0);
    }
  }

  /** Completes a public call that modified the simulation, and notifies its observers. */
  commitChanges(action = this.wasm._advance_waits(this.pointer)): void {
    if (action !== HostActionKind.idle) this.runActions(action);
    this.context.notifyObservers();
  }

  /** Returns the index that the latest call wrote at `fieldIndex` in the result buffer. */
  readIndexResult(fieldIndex = 1): number {
    return readResultField(this.wasm, fieldIndex) | 0;
  }

  /** Returns the engine's result of the node `id`. `INVALID_INDEX` is the root of the process that is resuming. */
  readWaitResult(id: number): number {
    return id < 0 ? this.wasm.HEAP32[this.#resumedResultIndex] : this.wasm._get_wait_result(this.pointer, id);
  }

  #performAction(action: number): number {
    const kind = action >> SLOT_BITS;
    const subjectIndex = action & SLOT_MASK;
    const operand = this.readIndexResult(0);
    // Event labels are read from the tables, so the journal must be read before the tables change.
    if (this.context.isObserved === true) this.context.readJournal();
    if (kind === HostActionKind.testItem || kind === HostActionKind.offerSignal) {
      const wait = this.waits[subjectIndex] as WaitRecord;
      const isItem = kind === HostActionKind.testItem;
      const verdict = this.#callPredicate(wait, isItem ? this.items[operand] : this.emittedValue);
      if (!isItem && verdict === Verdict.accepted) wait.value = { value: this.emittedValue };
      return this.wasm._provide_verdict(this.pointer, verdict);
    }
    if (kind === HostActionKind.itemDiscarded) {
      this.items[subjectIndex] = undefined;
    } else if (kind === HostActionKind.evicted || kind === HostActionKind.released) {
      const wait = this.waits[subjectIndex];
      wait?.type.onAllocationEnd?.(wait, kind === HostActionKind.evicted, this.processes[operand]);
    } else {
      return (this.processes[subjectIndex] as ProcessRecord).resume(kind, operand);
    }
    return this.wasm._advance_waits(this.pointer);
  }

  /** The predicate cannot modify the simulation or start a run, because the engine has an operation in progress. */
  #callPredicate(wait: WaitRecord, value: unknown): number {
    const predicate = wait.detail as (value: unknown) => unknown;
    const { context, activeProcess } = this;
    const wasRunning = context.isRunning;
    this.#state = IN_PREDICATE;
    this.activeProcess = undefined;
    context.isRunning = true;
    let verdict: number = Verdict.error;
    try {
      verdict = predicate(value) ? Verdict.accepted : Verdict.rejected;
    } catch (error) {
      wait.value = { error };
    }
    context.isRunning = wasRunning;
    this.checkNotStale('this filter or predicate');
    this.activeProcess = activeProcess;
    this.#state = MUTABLE;
    return verdict;
  }

  /** Throws if the simulation has been reset or disposed. `description` names the object, as in "this store". */
  checkNotStale(description: string): void {
    if (this.#state === STALE) this.context.checkEpoch(this.#epoch, description);
  }

  /** Throws if the simulation has been reset or disposed, or if a filter or a predicate is running. */
  checkMutable(description: string): void {
    if (this.#state === MUTABLE) return;
    this.checkNotStale(description);
    throw this.context.createError('INVALID_WAIT', 'a filter or a predicate must not modify its simulation');
  }

  /** Throws unless one of this runtime's processes is running. */
  checkInProcess(type: WaitRecord['type']): void {
    if (this.activeProcess !== undefined) return;
    const description = `the wait "${type.getLabel()}"`;
    const process = ProcessRuntime.abandonedProcess;
    if (process?.context === this.context) {
      this.context.checkNotDisposed();
      const cause = `the process ${formatValue(process.name)} created ${description} after reset(), which ended it`;
      throw this.context.createError('STALE_OBJECT', `${cause}; return after reset(), or start a new process`);
    }
    this.checkMutable(`the subject of ${description}`);
    const hint = 'a handler uses schedule, tryPut or tryGet, or starts a process';
    const cause = `${description} was created outside a process, or in a process of another simulation`;
    throw this.context.createError('INVALID_WAIT', `${cause}; ${hint}`);
  }

  /** Returns `error`, and exempts the waits created so far from being yielded, because `error` will skip that yield. */
  clearUnyieldedWaits<Thrown>(error: Thrown): Thrown {
    this.createdWaitCount = 0;
    return error;
  }

  /** Returns the error for an invalid argument of a wait. */
  createArgumentError(constraint: string, value: unknown): TicklessError {
    return this.clearUnyieldedWaits(createArgumentError(constraint, value, this));
  }

  getLabel(kind: number, targetIndex: number): string | undefined {
    if (kind === EventKind.shift || kind === EventKind.eviction) {
      const resource = this.resources[targetIndex];
      return resource && `${resource.name}: ${kind === EventKind.shift ? 'shift change' : 'eviction'}`;
    }
    if (kind === EventKind.failure || kind === EventKind.repairCompleted) {
      const resource = this.resources[this.wasm._get_event_resource(this.pointer, kind, targetIndex)];
      return resource && `${resource.name}: ${kind === EventKind.failure ? 'failure' : 'repair ends'}`;
    }
    const isWake = kind === EventKind.wake || kind === EventKind.lateWake;
    if (!isWake && kind !== EventKind.timeout && kind !== EventKind.workCompleted) return undefined;
    const process = this.processes[this.wasm._describe_process_event(this.pointer, kind, targetIndex)];
    const detailCode = readResultField(this.wasm, ResultField.id);
    if (process === undefined) return undefined;
    if (isWake)
      return `${process.name}: ${detailCode === WakeLabel.resume ? process.resumeLabel : WAKE_LABELS[detailCode]}`;
    const resourceName = this.resources[detailCode]?.name ?? 'several resources';
    return `${process.name}: ${kind === EventKind.timeout ? 'patience at' : 'use'} ${resourceName}`;
  }

  countWaiting(): number {
    return this.processCount;
  }

  /** Releases the process and wait tables if no process remains. */
  onRunEnd(): void {
    if (this.processCount === 0) [this.processes, this.waits] = [[], []];
  }

  /** Clears the tables, so that a reference to a stale object does not retain every process. */
  onReset(): void {
    if (this.activeProcess) ProcessRuntime.abandonedProcess = { name: this.activeProcess.name, context: this.context };
    this.#state = STALE;
    this.activeProcess = undefined;
    [this.processes, this.waits, this.items] = [[], [], []];
  }
}
