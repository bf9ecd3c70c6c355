import { removeValue, storeValue } from '../core/slot-table.ts';
import { checkOptions, createArgumentError, createCapacityError } from '../core/validation.ts';
import { type LevelSummary, toLevelSummary } from '../statistics/summary.ts';
import { checkCallback, checkName, type PriorityOptions, readPriority } from './options.ts';
import { INVALID_INDEX, type ProcessRuntime, type WaitRecord } from './process-runtime.ts';
import { createEngineError } from './usage-errors.ts';
import { Wait, type WaitType } from './wait.ts';

export interface StoreOptions<Item = unknown> {
  /** Appears in the labels of events and in `sim.report()`. The default is "store 1", and so on. */
  name?: string | undefined;
  /** The maximum number of items; unlimited by default. */
  capacity?: number | undefined;
  /** Returns an item's key, for `getByKey`. The key must not change while the item is in the store. */
  key?: ((item: Item) => string | number) | undefined;
  /** Retests every waiting filter against every item at each put and get, with no limit on their count. */
  statefulFilters?: boolean | undefined;
}

type Filter = ((item: unknown) => unknown) | undefined;

/** The engine's `kNoKey`. */
const NO_KEY = Number.NaN;

/** Returns a number unchanged, and the FNV-1a hash of a string. A get's filter resolves collisions. */
function hashKey(runtime: ProcessRuntime, key: unknown): number {
  if (typeof key === 'number' && !Number.isNaN(key)) return key;
  if (typeof key !== 'string') throw runtime.createArgumentError('a key must be a string or a number', key);
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return hash;
}

/**
 * Items, ordered by priority and then by insertion. An operation is O(1), or O(log n) with keys or mixed priorities,
 * plus one call of a filter for each item or waiting get that it skips.
 */
export class Store<Item = unknown> {
  readonly name: string;
  readonly capacity: number;
  readonly #runtime: ProcessRuntime;
  readonly #id: number = 0;
  readonly #getKey: ((item: unknown) => unknown) | undefined;
  /** `Wait.quantity` is the hash of the item's key. */
  readonly #putType: WaitType<{ item: unknown; priority: number }>;
  readonly #getType: WaitType<Filter>;
  readonly #filteredGetType: WaitType<Filter>;

  /** @internal */
  constructor(runtime: ProcessRuntime, options: StoreOptions<Item>) {
    checkOptions(options, ['name', 'capacity', 'key', 'statefulFilters'], 'store', runtime);
    const { name, capacity = Infinity, key, statefulFilters = false } = options;
    checkName(name, runtime);
    checkCallback(runtime, key, 'key');
    if (!(capacity === Infinity || (Number.isInteger(capacity) && capacity >= 1))) {
      throw createArgumentError('capacity must be an integer, 1 or more', capacity, runtime);
    }
    if (typeof statefulFilters !== 'boolean') {
      throw createArgumentError('statefulFilters must be a boolean', statefulFilters, runtime);
    }
    runtime.checkMutable('this store');
    const { wasm, pointer } = runtime;
    const id = wasm.addStore(runtime.context.kernel, capacity, statefulFilters);
    if (id < 0) throw createCapacityError(-id, '100,000 stores', runtime);
    this.name = name ?? `store ${id + 1}`;
    this.capacity = capacity;
    this.#runtime = runtime;
    this.#id = id;
    this.#getKey = key as Filter;
    this.#putType = {
      getLabel: () => `put in ${this.name}`,
      addNode({ quantity, detail }, processId, parentId) {
        const result = wasm._add_put(pointer, processId, parentId, id, detail.priority, quantity);
        if (result >= 0) storeValue(runtime.items, runtime.readIndexResult(), detail.item);
        return result;
      },
    };
    this.#getType = {
      isIndexed: false,
      getLabel: () => `get from ${this.name}`,
      addNode: ({ quantity, detail }, processId, parentId) =>
        wasm._add_get(pointer, processId, parentId, id, +(detail !== undefined), quantity),
      getResult: (_, resultId) => removeValue(runtime.items, runtime.readWaitResult(resultId)),
    };
    this.#filteredGetType = { ...this.#getType, isIndexed: true };
    runtime.stores.push(this);
  }

  /** The number of items. */
  get size(): number {
    return this.#runtime.wasm._get_store_size(this.#getLiveRuntime().pointer, this.#id);
  }

  get waitingToPut(): number {
    return this.#runtime.wasm._count_store_waiters(this.#getLiveRuntime().pointer, this.#id, 1);
  }

  get waitingToGet(): number {
    return this.#runtime.wasm._count_store_waiters(this.#getLiveRuntime().pointer, this.#id, 0);
  }

  /** Waits until the store is not full, and adds `item`. */
  put(item: Item, options?: PriorityOptions): Wait<void> {
    const priority = readPriority(this.#runtime, options, 'put');
    return new Wait(this.#runtime, this.#putType, this.#hashItem(item), { item, priority });
  }

  /** Waits for the first item that `filter` accepts, and removes it. Later gets may complete first. */
  get<Match extends Item>(filter: (item: Item) => item is Match): Wait<Match>;
  get(filter?: (item: Item) => unknown): Wait<Item>;
  get(filter?: (item: Item) => unknown): Wait<Item> {
    checkCallback(this.#runtime, filter, 'filter');
    return new Wait(this.#runtime, filter ? this.#filteredGetType : this.#getType, NO_KEY, filter as Filter);
  }

  /** Waits for the first item with `key`, and removes it, in O(log n). Requires the store option `key`. */
  getByKey(key: string | number): Wait<Item> {
    return new Wait(this.#runtime, this.#filteredGetType, hashKey(this.#runtime, key), this.#createKeyFilter(key));
  }

  /** Adds `item` unless the store is full, and returns whether `item` was added. */
  tryPut(item: Item, options?: PriorityOptions): boolean {
    const runtime = this.#runtime;
    const priority = readPriority(runtime, options, 'tryPut');
    const keyHash = this.#hashItem(item);
    runtime.checkMutable('this store');
    const action = runtime.wasm._try_put(runtime.pointer, this.#id, priority, keyHash);
    if (action < 0) throw createEngineError(runtime, -action);
    const itemIndex = runtime.readIndexResult();
    if (itemIndex !== INVALID_INDEX) storeValue(runtime.items, itemIndex, item);
    runtime.commitChanges(action);
    return itemIndex !== INVALID_INDEX;
  }

  /** Removes and returns the first item that `filter` accepts, or undefined if there is none. */
  tryGet(filter?: (item: Item) => unknown): Item | undefined {
    checkCallback(this.#runtime, filter, 'filter');
    return this.#tryGetItem(filter as Filter, NO_KEY);
  }

  /** Removes and returns the first item with `key`, or undefined if there is none. Requires the store option `key`. */
  tryGetByKey(key: string | number): Item | undefined {
    return this.#tryGetItem(this.#createKeyFilter(key), hashKey(this.#runtime, key));
  }

  /** Returns a copy of the items, in retrieval order. */
  items(): Item[] {
    const { wasm, pointer, items } = this.#getLiveRuntime();
    const orderedItems: Item[] = [];
    for (let index = wasm._get_first_item(pointer, this.#id); index >= 0; index = wasm._get_next_item(pointer, index)) {
      orderedItems.push(items[index] as Item);
    }
    return orderedItems;
  }

  /** Returns the time-weighted statistics of `size`. */
  stats(): LevelSummary {
    return toLevelSummary(this.#runtime.wasm.getStoreSummary(this.#getLiveRuntime().context.kernel, this.#id));
  }

  #tryGetItem(filter: Filter, keyHash: number): Item | undefined {
    const runtime = this.#runtime;
    const { wasm, pointer } = runtime;
    runtime.checkMutable('this store');
    const id = wasm._add_get(pointer, INVALID_INDEX, INVALID_INDEX, this.#id, +(filter !== undefined), keyHash);
    if (id < 0) throw createEngineError(runtime, -id);
    const wait: WaitRecord = { detail: filter, value: undefined, type: this.#getType };
    storeValue(runtime.waits, id, wait);
    runtime.runActions(wasm._try_get(pointer, id));
    runtime.waits[id] = undefined;
    const itemIndex = wasm._get_wait_result(pointer, id);
    const item = itemIndex === INVALID_INDEX ? undefined : removeValue(runtime.items, itemIndex);
    runtime.context.notifyObservers();
    if (wait.value !== undefined) throw (wait.value as { error: unknown }).error;
    return item as Item | undefined;
  }

  #hashItem(item: Item): number {
    return this.#getKey === undefined ? NO_KEY : hashKey(this.#runtime, this.#getKey(item));
  }

  #createKeyFilter(key: unknown): Filter {
    const getKey = this.#getKey;
    if (getKey !== undefined) return (item) => getKey(item) === key;
    throw this.#runtime.createArgumentError('a lookup by key requires a store with the option key', this.name);
  }

  #getLiveRuntime(): ProcessRuntime {
    this.#runtime.checkNotStale('this store');
    return this.#runtime;
  }
}
