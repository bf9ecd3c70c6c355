import type { ProcessRuntime } from './process-runtime.ts';

/** The key of the method that marks a claim as returned, and returns whether the process holds the claim. */
export const MARK_RETURNED = Symbol('markReturned');

/** The search depth, which covers the result of a `race` in an `all`, inside a record. */
const MAX_DEPTH = 3;

/** Marks the claims in `value`, or in its arrays and plain objects. Returns whether the process holds a claim. */
export function markReturnedClaims(runtime: ProcessRuntime, processId: number, value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (MARK_RETURNED in value) return (value[MARK_RETURNED] as (...args: unknown[]) => boolean)(runtime, processId);
  const isPlainObject = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
  if (depth === MAX_DEPTH || !(isPlainObject || Array.isArray(value))) return false;
  // Reading descriptors calls no getter.
  const getPropertyValue = (key: string) => Object.getOwnPropertyDescriptor(value, key)?.value;
  const children: unknown[] = Array.isArray(value) ? value : Object.keys(value).map(getPropertyValue);
  return children.filter((child) => markReturnedClaims(runtime, processId, child, depth + 1)).length > 0;
}
