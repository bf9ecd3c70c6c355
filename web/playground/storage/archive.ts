// A document as a ZIP archive: a manifest, and the model and its logs as the files that `tickless run` expects.
import { strToU8, unzipSync, zipSync } from 'fflate';
import * as v from 'valibot';
import { documentSchema, getBaseName, type ModelDocument } from '../document/document.ts';
import { computeModelHash } from '../document/model-hash.ts';
import { checkVersion, FORMAT_VERSION } from './stored-format.ts';

const MANIFEST_ENTRY = 'document.json';
const MAX_UNZIPPED_BYTES = 2 ** 30;
/** Each entry counts as at least this size, which also bounds the number of entries. */
const MIN_ENTRY_BYTES = 2 ** 16;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const manifestSchema = v.looseObject({ modelEntry: v.string(), logs: v.array(v.looseObject({ entry: v.string() })) });

/** Serializes `document` as a ZIP archive. No entry name resolves outside the extraction directory. */
export function writeArchive(document: ModelDocument, deflateLevel: 0 | 6): Uint8Array<ArrayBuffer> {
  const entries: Record<string, Uint8Array> = {};
  // The model is nested deeply enough for a log such as ../log.csv to stay inside the archive.
  const depth = Math.max(0, ...document.logs.map(({ path }) => path.split('..').length - 1));
  const addEntry = (path: string, bytes: Uint8Array): string => {
    const segments = Array<string>(depth + 1).fill('model');
    for (const segment of path.split(/[\\/]/)) {
      if (segment === '..') segments.pop();
      else if (segment && segment !== '.') segments.push(segment);
    }
    const isUsable = !/^[\\/]|[:\p{C}]/u.test(path) && segments.length > 1 && !(segments.join('/') in entries);
    const entryName = isUsable ? segments.join('/') : `other/${Object.keys(entries).length}`;
    entries[entryName] = bytes;
    return entryName;
  };
  const { text, logs, ...fields } = document;
  const manifest = {
    version: FORMAT_VERSION,
    modelHash: computeModelHash(document),
    modelEntry: addEntry(getBaseName(document.name), strToU8(text)),
    logs: logs.map(({ bytes, ...log }) => ({ ...log, entry: addEntry(log.path, bytes) })),
    ...fields,
  };
  return zipSync({ [MANIFEST_ENTRY]: strToU8(JSON.stringify(manifest)), ...entries }, { level: deflateLevel });
}

/**
 * The inverse of `writeArchive`. If the model or a log has changed since then, `isModified` is true, and the run and
 * the results are omitted. Throws if the archive is not valid; requires `readStoredData`.
 */
export function readArchive(archive: Uint8Array): { document: ModelDocument; isModified: boolean } {
  let byteCount = 0;
  const entries = unzipSync(archive, {
    filter({ size, originalSize }) {
      byteCount += Math.max(size, originalSize, MIN_ENTRY_BYTES);
      if (byteCount > MAX_UNZIPPED_BYTES) throw new RangeError(`The archive exceeds ${MAX_UNZIPPED_BYTES} bytes.`);
      return true;
    },
  });
  // Compressing an extracted archive again may add a root directory, and backslashes on Windows.
  const files = new Map(Object.entries(entries).map(([name, bytes]) => [name.replaceAll('\\', '/'), bytes]));
  const manifestNames = [...files.keys()].filter((name) => getBaseName(name) === MANIFEST_ENTRY);
  const rootPath = manifestNames.sort((a, b) => a.length - b.length)[0].slice(0, -MANIFEST_ENTRY.length);
  const readText = (entryName: string) =>
    decoder.decode(v.parse(v.instance(Uint8Array), files.get(rootPath + entryName)));
  const manifest = JSON.parse(readText(MANIFEST_ENTRY));
  checkVersion(manifest, FORMAT_VERSION);
  const { modelEntry, logs: logEntries } = v.parse(manifestSchema, manifest);
  const logs = logEntries
    .map((log) => ({ ...log, bytes: files.get(rootPath + log.entry) }))
    .filter(({ bytes }) => bytes);
  const document = v.parse(documentSchema, { ...manifest, text: readText(modelEntry), logs });
  const isModified = computeModelHash(document) !== manifest.modelHash;
  return { document: isModified ? { ...document, run: undefined, results: [] } : document, isModified };
}
