import type { Simulation } from '../simulation.ts';

/** The hash reads an event's data to this depth, and up to this number of values. */
const MAX_DATA_DEPTH = 4;
const MAX_DATA_VALUE_COUNT = 256;
/** Event records that are listed in batches of this size are collected in the young generation. */
const BATCH_SIZE = 16_384;

const doubleView = new Float64Array(1);
const wordView = new Int32Array(doubleView.buffer);

/** A non-cryptographic multiply-and-rotate hash with two independent 32-bit halves. */
class Hasher {
  #lowWord = 0;
  #highWord = 0;
  #remainingCount = 0;

  /** Hashes at most `maxValueCount` values of `value`, to the depth `maxDepth`. Calls no getter. */
  hashValue(value: unknown, maxDepth: number, maxValueCount: number): void {
    this.#remainingCount = maxValueCount;
    this.#addValue(value, maxDepth);
  }

  toString(): string {
    return `${this.#lowWord},${this.#highWord}`;
  }

  #addValue(value: unknown, depth: number): void {
    if (this.#remainingCount-- <= 0) return;
    if (typeof value === 'number' && !Number.isNaN(value)) {
      doubleView[0] = value;
      this.#addWord(wordView[0]);
      this.#addWord(wordView[1]);
    } else if (typeof value === 'object' && value !== null) {
      if (depth > 0) this.#addObject(value, depth - 1);
    } else if (typeof value !== 'function') {
      const text = String(value);
      for (let index = 0; index < text.length; index++) this.#addWord(text.charCodeAt(index));
      this.#addWord(~text.length);
    }
  }

  #addObject(object: object, depth: number): void {
    if (object instanceof Date) {
      this.#addValue(object.getTime(), depth);
    } else if (Array.isArray(object) || object instanceof Map || object instanceof Set || isTypedArray(object)) {
      for (const item of object) {
        if (this.#remainingCount <= 0) break;
        this.#addValue(item, depth);
      }
    } else {
      // A class instance may be an engine object that references Wasm addresses, so only its primitive fields count.
      const isPlainObject = Object.getPrototypeOf(Object.getPrototypeOf(object) ?? Object.prototype) === null;
      for (const key of Object.keys(object)) {
        if (this.#remainingCount <= 0) break;
        this.#addValue(Object.getOwnPropertyDescriptor(object, key)?.value, isPlainObject ? depth : 0);
      }
    }
  }

  #addWord(word: number): void {
    const lowWord = Math.imul(this.#lowWord ^ word, 0x9e3779b1);
    const highWord = Math.imul(this.#highWord + word, 0x85ebca6b);
    this.#lowWord = (lowWord << 13) | (lowWord >>> 19);
    this.#highWord = (highWord << 17) | (highWord >>> 15);
  }
}

const isTypedArray = (object: object): object is Uint8Array => ArrayBuffer.isView(object) && Symbol.iterator in object;

/** Hashes the fingerprint, clock, statistics, queue size, and the first `maxEventCount` pending event records. */
export function computeHash(sim: Simulation, maxEventCount: number): string {
  const hasher = new Hasher();
  hasher.hashValue([sim.fingerprint, sim.now, sim.size, sim.report()], Infinity, Infinity);
  const eventCount = Math.min(maxEventCount, sim.size);
  for (let offset = 0; offset < eventCount; offset += BATCH_SIZE) {
    const events = sim.pending({ offset, limit: Math.min(BATCH_SIZE, eventCount - offset) });
    for (const { time, priority, label, data } of events) {
      hasher.hashValue(time, 0, 1);
      hasher.hashValue(priority, 0, 1);
      if (label !== undefined) hasher.hashValue(label, 0, 1);
      if (data !== undefined) hasher.hashValue(data, MAX_DATA_DEPTH, MAX_DATA_VALUE_COUNT);
    }
  }
  return hasher.toString();
}
