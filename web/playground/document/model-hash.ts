import type { ModelDocument } from './document.ts';

const hashCache = new WeakMap<Uint8Array, number>();

/** 32-bit FNV-1a. The hash detects accidental change, and is not cryptographic. */
function hashBytes(bytes: Uint8Array): number {
  const hash = hashCache.get(bytes) ?? bytes.reduce((state, byte) => Math.imul(state ^ byte, 0x01000193), 0x811c9dc5);
  hashCache.set(bytes, hash);
  return hash >>> 0;
}

/** Identifies a model's text and the contents of its logs. Each log is read only once. The value is stored data. */
export function computeModelHash({ text, logs }: ModelDocument): string {
  const logHashes = logs.map(({ path, bytes }) => `\0${path}\0${hashBytes(bytes)}`).sort();
  return hashBytes(new TextEncoder().encode(text + logHashes.join(''))).toString(16);
}
