// Encodes the Wasm module as ASCII text, which bindings/ts/core/wasm-instance.ts decodes.
//
// The most frequent byte values are encoded as one character, and the others as a prefix and a character. The text therefore
// compresses as well as the binary does, whereas hexadecimal is 13% larger after gzip, and base64 larger still.

/** Printable ASCII, without the prefixes and without the characters that are special in a string literal or in HTML. */
const ALPHABET = Array.from({ length: 93 }, (_, index) => String.fromCharCode(32 + index)).filter(
  (character) => !'"\'`\\$<'.includes(character),
);
const ESCAPE_PREFIXES = ['', '}', '~'];

/**
 * Returns the source of a TypeScript module that exports `bytes` as `encodedBinary`, with its `decodingTable`. The
 * table is indexed by a character's code, plus 128 after the prefix `}` or 256 after the prefix `~`.
 * @param {Uint8Array} bytes
 */
export function encodeBinary(bytes) {
  const byteCounts = new Array(256).fill(0);
  for (const byte of bytes) byteCounts[byte]++;
  const bytesByFrequency = [...byteCounts.keys()].sort((a, b) => byteCounts[b] - byteCounts[a]);

  /** @type {string[]} */
  const codes = [];
  const decodingTable = new Array(128 * ESCAPE_PREFIXES.length).fill(0);
  for (const [rank, byte] of bytesByFrequency.entries()) {
    const prefixIndex = Math.floor(rank / ALPHABET.length);
    const character = ALPHABET[rank % ALPHABET.length];
    codes[byte] = ESCAPE_PREFIXES[prefixIndex] + character;
    decodingTable[128 * prefixIndex + character.charCodeAt(0)] = byte;
  }
  const text = Array.from(bytes, (byte) => codes[byte]).join('');
  return `export const decodingTable = [${decodingTable}];\nexport const encodedBinary: string = '${text}';\n`;
}
