/** @internal Maps each item's name to `getValue(item)`. Even `__proto__` becomes an ordinary key. */
export function indexByName<Item extends { readonly name: string }, Value>(
  items: readonly Item[],
  getValue: (item: Item, index: number) => Value,
): Record<string, Value> {
  return Object.fromEntries(items.map((item, index) => [item.name, getValue(item, index)]));
}
