import { decodeFile } from './csv-file.ts';
import { detectDialect } from './dialect-detection.ts';
import type { Contents } from './text-decoding.ts';

const PREFIX_LENGTH = 500_000;

/** Returns the header of a file from its first rows only. `names` are columns that it is known to have. */
export function readHeader(contents: Contents, file: string, names: readonly string[]): string[] {
  const prefix = ArrayBuffer.isView(contents)
    ? new Uint8Array(contents.buffer, contents.byteOffset, Math.min(contents.byteLength, PREFIX_LENGTH))
    : contents.slice(0, PREFIX_LENGTH);
  const { header } = detectDialect(decodeFile(prefix, file), names);
  return header.slice(0, header.findLastIndex(Boolean) + 1);
}
