// A snapshot of format version 1. Never regenerate it: every later release must open these bytes.
// tests/engine/snapshot_model.hpp has the same model in C++.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';

export const FIXTURE_PATH = join(rootDirectory, 'tests/api/snapshot/version-1.snapshot');
export const readFixture = () => new Uint8Array(readFileSync(FIXTURE_PATH));

/** At time 200: unchanged, and with replication 3 and 4 operators. */
export const FIXTURE_FINGERPRINTS = ['dd2b6756ff76a915', '2e9dbe9103936e52'];

/** Replaces the last 4 bytes of `bytes` with the checksum of the others, and returns `bytes`. */
export function updateChecksum(bytes) {
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(bytes.length - 4, crc32(bytes.subarray(0, -4)), true);
  return bytes;
}
