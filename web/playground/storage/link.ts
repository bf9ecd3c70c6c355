// The payload of a link: deflated bytes in URL-safe base64. The bytes are an archive, or JSON in a version 1 link.
import { strFromU8, zlibSync } from 'fflate';
import type { ModelDocument } from '../document/document.ts';
import { readArchive, writeArchive } from './archive.ts';
import { checkVersion, decodeBase64, migrateVersion1, readStoredData } from './stored-format.ts';

/** Slightly below the browsers' maximum URL length. */
const MAX_PAYLOAD_LENGTH = 1_000_000;
/** A short payload can inflate to gigabytes. */
const MAX_INFLATED_BYTES = 32 * 2 ** 20;

/** Throws an error for the user if the document is too large for a URL. */
export function encodeLink(document: ModelDocument): string {
  const archive = writeArchive(document, 0);
  const payload = btoa(strFromU8(zlibSync(archive), true));
  if (payload.length > MAX_PAYLOAD_LENGTH || archive.length > MAX_INFLATED_BYTES) {
    throw new Error('The document is too large for a link. Export a file instead.');
  }
  return payload.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** Rejects with an error for the user if `payload` is damaged, or has a newer format version. */
export function decodeLink(payload: string): Promise<ModelDocument> {
  return readStoredData('This link', async () => {
    const bytes = await inflatePayload(payload);
    if (strFromU8(bytes.subarray(0, 2)) === 'PK') return readArchive(bytes).document;
    const record = JSON.parse(strFromU8(bytes));
    checkVersion(record, 1);
    return migrateVersion1(record.model, record.recording);
  });
}

/** Unlike fflate, `DecompressionStream` verifies the checksum. */
async function inflatePayload(payload: string): Promise<Uint8Array> {
  let byteCount = 0;
  const sizeLimit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      byteCount += chunk.length;
      if (byteCount > MAX_INFLATED_BYTES) throw new RangeError(`The link exceeds ${MAX_INFLATED_BYTES} bytes.`);
      output.enqueue(chunk);
    },
  });
  const inputStream = new Blob([decodeBase64(payload.replaceAll('-', '+').replaceAll('_', '/'))]).stream();
  const outputStream = inputStream.pipeThrough(new DecompressionStream('deflate')).pipeThrough(sizeLimit);
  return new Uint8Array(await new Response(outputStream).arrayBuffer());
}
