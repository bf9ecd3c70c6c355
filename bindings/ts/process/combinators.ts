// Waits that combine other waits: `race` and `all`.
import { Status } from '../core/engine-enums.ts';
import { createCapacityError } from '../core/validation.ts';
import { consumeWait, type ResultOf, type Yieldable } from './process.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { SUBMIT_AS_ROOT, Wait, type WaitType } from './wait.ts';

/** The index of the entry that won a race, and its result. Testing `index` narrows the type of `value`. */
export type RaceResult<Entries extends readonly Yieldable[]> = {
  [Key in keyof Entries]: {
    index: Key extends `${infer Index extends number}` ? Index : number;
    value: ResultOf<Entries[Key]>;
  };
}[number];

/** The results of an `all`, in the order of its entries. */
export type AllResult<Entries extends readonly Yieldable[]> = {
  -readonly [Key in keyof Entries]: ResultOf<Entries[Key]>;
};

/** Wait trees are traversed recursively. */
const MAX_DEPTH = 100;

function addCombinator({ runtime, children = [] }: Wait, processId: number, parentId: number, isRace: number): number {
  const nodeId = runtime.wasm._add_combinator(runtime.pointer, processId, parentId, isRace);
  if (nodeId < 0) return nodeId;
  for (let index = 0; index < children.length; index++) children[index].addTree(processId, nodeId);
  return parentId === SUBMIT_AS_ROOT ? runtime.wasm._submit_wait(runtime.pointer, processId) : nodeId;
}

/** Separate from `Wait.consumeResult` so that each call site of `getResult` stays less polymorphic. */
function consumeChildResult(childWait: Wait): unknown {
  if (childWait.type.isIndexed === true) childWait.runtime.waits[childWait.id] = undefined;
  return childWait.type.getResult?.(childWait, childWait.id);
}

/** @internal */
export const RACE: WaitType = {
  getLabel: () => 'race',
  addNode: (wait, processId, parentId) => addCombinator(wait, processId, parentId, 1),
  getResult(wait, resultId) {
    const children = wait.children as Wait[];
    const index = wait.runtime.readWaitResult(resultId);
    for (let childIndex = 0; childIndex < children.length; childIndex++)
      if (childIndex !== index) children[childIndex].removeTree();
    return { index, value: consumeChildResult(children[index]) };
  },
};

/** @internal */
export const ALL: WaitType = {
  getLabel: () => 'all',
  addNode: (wait, processId, parentId) => addCombinator(wait, processId, parentId, 0),
  getResult: (wait) => wait.children?.map(consumeChildResult),
};

/** @internal */
export function createCombinator<T>(
  runtime: ProcessRuntime,
  type: WaitType,
  entries: readonly Yieldable[],
  detail?: unknown,
): Wait<T> {
  if (!Array.isArray(entries))
    throw runtime.createArgumentError(`${type.getLabel()} requires an array of waits`, entries);
  if (type === RACE && entries.length === 0) throw runtime.createArgumentError('a race requires at least 1 entry', 0);
  const children = entries.slice() as Wait[];
  runtime.checkInProcess(type);
  let usedCount = 0;
  let depth = 0;
  try {
    for (; usedCount < children.length; usedCount++) {
      const child = consumeWait(runtime, children[usedCount], type === RACE ? 'put in a race' : 'put in an all');
      if (child.children !== undefined) depth = Math.max(depth, child.quantity);
      children[usedCount] = child;
    }
    if (depth === MAX_DEPTH) throw createCapacityError(Status.limit, `${MAX_DEPTH} levels of race and all`, runtime);
  } catch (error) {
    // Marks the children as unused, with a `creationIndex` above that of every registered wait.
    for (const child of children.slice(0, usedCount)) child.creationIndex = runtime.createdWaitTypes.length;
    throw runtime.clearUnyieldedWaits(error);
  }
  // Used entries are removed, so that the list contains a single wait at a typical yield.
  while (runtime.createdWaitCount > 0 && runtime.createdWaitTypes[runtime.createdWaitCount - 1] === undefined)
    runtime.createdWaitCount--;
  const wait = new Wait<T>(runtime, type, depth + 1, detail);
  wait.children = children;
  return wait;
}
