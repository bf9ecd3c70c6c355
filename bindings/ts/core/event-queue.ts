import type { Queue } from '../../wasm/generated/engine.js';
import { SLOT_MASK, Status } from './engine-enums.ts';
import { TicklessError } from './errors.ts';
import { removeValue, type SlotTable, storeValue } from './slot-table.ts';
import {
  checkPriority,
  createArgumentError,
  createCapacityError,
  createOutOfMemoryError,
  EVENT_LIMIT,
  isEventId,
} from './validation.ts';
import { acquireInstance, freeObject, ResultField, readResultField, registerFinalizer } from './wasm-instance.ts';

export interface QueueEntry<Value> {
  id: number;
  time: number;
  priority: number;
  value: Value;
}

/**
 * A priority queue with no clock, ordered by time, then priority, then insertion. Each call is O(1) amortised on
 * typical workloads, and O(log n) in the worst case.
 */
export class EventQueue<Value = unknown> {
  readonly #wasm = acquireInstance();
  readonly #queue: Queue = new this.#wasm.Queue();
  readonly #objectKey = registerFinalizer(this.#wasm, this, this.#queue);
  /** Zero after `dispose`. */
  #address: number = this.#queue.address();
  #values: SlotTable<Value> = [];

  get #pointer(): number {
    if (this.#address === 0) throw new TicklessError('DISPOSED', 'the queue has been disposed');
    return this.#address;
  }

  get size(): number {
    return this.#wasm._get_queue_size(this.#pointer);
  }

  /** Inserts `value` at any finite `time`, with a 32-bit `priority`. Returns the entry's id. */
  add(time: number, value: Value, priority = 0): number {
    checkPriority(priority);
    const id =
      typeof time === 'number' ? this.#wasm._add_queue_event(this.#pointer, time, priority) : -Status.invalidTime;
    if (id < 0)
      throw id === -Status.invalidTime
        ? createArgumentError('time must be a finite number', time)
        : createCapacityError(-id, EVENT_LIMIT);
    storeValue(this.#values, id & SLOT_MASK, value);
    return id;
  }

  /** Returns the first entry, or undefined if the queue is empty. */
  peek(): QueueEntry<Value> | undefined {
    return this.#readFront(false);
  }

  /** Removes and returns the first entry, or returns undefined if the queue is empty. */
  pop(): QueueEntry<Value> | undefined {
    return this.#readFront(true);
  }

  /** Removes the entry `id`. Returns false if the entry was not in the queue. */
  cancel(id: number | undefined): boolean {
    const pointer = this.#pointer;
    if (!isEventId(id) || !this.#wasm._cancel_queue_event(pointer, id)) return false;
    removeValue(this.#values, id & SLOT_MASK);
    return true;
  }

  /** Removes every entry. Entry ids are never reused. */
  reset(): void {
    if (this.#pointer) this.#queue.clear();
    this.#values = [];
  }

  /** Frees the queue's memory immediately instead of on garbage collection. Any later use throws `DISPOSED`. */
  dispose(): void {
    freeObject(this.#wasm, this.#objectKey);
    this.#address = 0;
    this.#values = [];
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #readFront(shouldRemove: boolean): QueueEntry<Value> | undefined {
    if (!this.#wasm._read_front_event(this.#pointer, shouldRemove ? 1 : 0)) {
      if (this.size > 0) throw createOutOfMemoryError();
      return undefined;
    }
    const id = readResultField(this.#wasm, ResultField.id);
    const value = shouldRemove ? removeValue(this.#values, id & SLOT_MASK) : this.#values[id & SLOT_MASK];
    return {
      id,
      time: readResultField(this.#wasm, ResultField.time),
      priority: readResultField(this.#wasm, ResultField.priority),
      value: value as Value,
    };
  }
}
