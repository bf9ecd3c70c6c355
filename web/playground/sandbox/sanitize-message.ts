/** Lit identifies a template by a key with this prefix. */
const LIT_KEY_PREFIX = '_$lit';

/**
 * Copies a message so that it contains only arrays, plain objects, typed arrays and primitives. A structured clone can
 * also contain an object that Lit would render as markup. Shared references stay shared.
 */
export function sanitizeMessage(value: unknown, copies = new Map<object, unknown>()): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copyChild = (child: unknown) => sanitizeMessage(child, copies);
  const copy = Array.isArray(value)
    ? value.map(copyChild)
    : Object.fromEntries(
        Object.entries(value).flatMap(([key, child]) =>
          key.startsWith(LIT_KEY_PREFIX) ? [] : [[key, copyChild(child)]],
        ),
      );
  copies.set(value, copy);
  return copy;
}
