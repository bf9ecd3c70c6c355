/** JavaScript values, indexed by the slot of their event. */
export type SlotTable<Value> = (Value | undefined)[];

/** Stores `value` at `slot`. Any gap is filled first, because V8 converts a sparse array to a slow dictionary. */
export function storeValue<Value>(table: SlotTable<Value>, slot: number, value: Value): void {
  while (table.length < slot) table.push(undefined);
  table[slot] = value;
}

/** Removes and returns the value at `slot`. */
export function removeValue<Value>(table: SlotTable<Value>, slot: number): Value | undefined {
  const value = table[slot];
  table[slot] = undefined;
  return value;
}
