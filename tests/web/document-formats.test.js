import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import * as v from 'valibot';
import { createDocument, documentSchema } from '../../web/playground/document/document.ts';
import { readArchive, writeArchive } from '../../web/playground/storage/archive.ts';
import { decodeLink, encodeLink } from '../../web/playground/storage/link.ts';
import { readStoredData } from '../../web/playground/storage/stored-format.ts';
import { readFixture } from './playground-page.js';

const OPTIONS = { seed: 30, numRuns: 200 };

const archive = new Uint8Array(readFixture('export-v2.zip', null));
const exportedDocument = readArchive(archive).document;
const getPayload = (fixtureName) => readFixture(fixtureName).trim().split('/')[2];
const encodePayload = (contents) => deflateSync(contents).toString('base64url');

const segments = fc.constantFrom(
  '..',
  '.',
  '',
  'a',
  'log.csv',
  '__proto__',
  'document.json',
  'model',
  'C:',
  'Küche',
  '\0',
);
const paths = fc
  .tuple(fc.array(segments, { maxLength: 5 }), fc.constantFrom('/', '\\'))
  .map(([parts, separator]) => parts.join(separator));
const documents = fc
  .record({
    name: paths,
    language: fc.constantFrom('json', 'javascript'),
    text: fc.tuple(fc.constantFrom('', '\ufeff'), fc.string({ unit: 'binary' })).map((parts) => parts.join('')),
    logs: fc.array(fc.record({ path: paths, fileName: fc.string(), bytes: fc.uint8Array() })),
    seed: fc.maxSafeNat(),
  })
  .map((fields) => ({ ...exportedDocument, ...fields }));

/** Returns every [object, key] pair in a JSON value. */
const listProperties = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[value, key], ...listProperties(value[key])])
    : [];

/** Generates `json` with one property, at any depth, replaced or deleted. */
const mutateJson = (json) =>
  fc.tuple(fc.nat(), fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined })).map(([index, replacement]) => {
    const rootValue = JSON.parse(json);
    const properties = listProperties(rootValue);
    // Half of the mutations go to shallow properties, which the results would otherwise outnumber.
    const candidates =
      index % 2
        ? properties
        : properties.filter(([parent]) => parent === rootValue || Object.values(rootValue).includes(parent));
    const [parent, key] = candidates[(index >> 1) % candidates.length];
    parent[key] = replacement;
    return JSON.stringify(rootValue);
  });

const corruptBytes = (bytes) =>
  fc
    .tuple(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }))
    .map(([index, mask]) => bytes.with(index, bytes[index] ^ mask));

/** Resolves to the document, which must be valid, or to undefined after an error that is meant for the user. */
async function expectDocumentOrUserError(promise) {
  const outcome = await promise.then(
    (document) => ({ document }),
    (error) => ({ error }),
  );
  if (outcome.error) expect(outcome.error.message).toMatch(/^This link (is damaged or truncated|has format version)/);
  else v.parse(documentSchema, outcome.document);
  return outcome.document;
}

test('any document survives a round trip through an archive and a link', async () => {
  const property = fc.asyncProperty(documents, async (document) => {
    expect(readArchive(writeArchive(document, 6))).toEqual({ document, isModified: false });
    expect(await decodeLink(encodeLink(document))).toEqual(document);
  });
  await fc.assert(property, { ...OPTIONS, numRuns: 50 });
});

test('no entry of an archive leads out of the directory that it is extracted to', () => {
  const property = fc.property(documents, (document) => {
    for (const entryName of Object.keys(unzipSync(writeArchive(document, 0))))
      expect(entryName).not.toMatch(/^\/|[\\:]|(^|\/)\.\.(\/|$)/);
  });
  fc.assert(property, OPTIONS);
});

test('a corrupted archive is rejected, is reported as modified, or has the original text and logs', async () => {
  const { text, logs } = exportedDocument;
  const property = fc.asyncProperty(corruptBytes(archive), async (bytes) => {
    const result = readStoredData('This link', () => readArchive(bytes));
    const document = await expectDocumentOrUserError(result.then(({ document }) => document));
    if (!document || (await result).isModified) return;
    expect([document.text, document.logs[0].bytes]).toEqual([text, logs[0].bytes]);
  });
  await fc.assert(property, OPTIONS);
});

test.each([
  ['an edited model', 'model/model/desk.json', (bytes) => ({ text: new TextDecoder().decode(bytes) })],
  ['an edited log', 'model/logs/monday.csv', (bytes) => ({ logs: [{ ...exportedDocument.logs[0], bytes }] })],
])('an archive with %s opens without its run and results', (_, entry, getChange) => {
  const archiveEntries = unzipSync(archive);
  archiveEntries[entry] = Uint8Array.of(...archiveEntries[entry], 10);
  const document = { ...exportedDocument, ...getChange(archiveEntries[entry]), run: undefined, results: [] };
  expect(readArchive(zipSync(archiveEntries))).toEqual({ document, isModified: true });
});

test('an archive opens without a deleted log, and is rejected without its model', () => {
  const { 'model/logs/monday.csv': log, 'model/model/desk.json': model, ...entries } = unzipSync(archive);
  const result = readArchive(zipSync({ ...entries, 'model/model/desk.json': model }));
  expect(result).toMatchObject({ document: { logs: [], results: [] }, isModified: true });
  expect(() => readArchive(zipSync({ ...entries, 'model/logs/monday.csv': log }))).toThrow();
});

test.each(['/', '\\'])('an archive opens whole from a root directory, with the separator %s', (separator) => {
  const archiveEntries = Object.entries(unzipSync(archive)).flatMap(([name, bytes]) => [
    [`__MACOSX/desk/._${name}`, Uint8Array.of(0)],
    [`desk/${name}`.replaceAll('/', separator), bytes],
  ]);
  expect(readArchive(zipSync(Object.fromEntries(archiveEntries)))).toEqual({
    document: exportedDocument,
    isModified: false,
  });
});

test('a corrupted link is rejected, or has the original document', async () => {
  const payload = getPayload('link-v2.txt');
  const originalDocument = await decodeLink(payload);
  const property = fc.asyncProperty(corruptBytes(new Uint8Array(Buffer.from(payload, 'base64url'))), async (bytes) => {
    const document = await expectDocumentOrUserError(decodeLink(Buffer.from(bytes).toString('base64url')));
    expect(document ?? originalDocument).toEqual(originalDocument);
  });
  await fc.assert(property, OPTIONS);
});

test('a mutated manifest or version 1 link yields a valid document or an error for the user', async () => {
  const archiveEntries = unzipSync(archive);
  const contents = fc.oneof(
    mutateJson(inflateSync(Buffer.from(getPayload('link-v1.txt'), 'base64url')).toString()),
    mutateJson(Buffer.from(archiveEntries['document.json']).toString()).map((json) =>
      zipSync({ ...archiveEntries, 'document.json': new TextEncoder().encode(json) }, { level: 0 }),
    ),
  );
  const property = fc.asyncProperty(contents, async (content) => {
    await expectDocumentOrUserError(decodeLink(encodePayload(content)));
  });
  await fc.assert(property, OPTIONS);
});

test('migrating a version 1 link keeps its model, seed and recording', async () => {
  const payload = getPayload('link-v1.txt');
  const {
    model: { name, language, text, seed },
    recording,
  } = JSON.parse(inflateSync(Buffer.from(payload, 'base64url')));
  const savedRun = { text, seed, recording, position: 1, hasWarmupEvent: true };
  expect(await decodeLink(payload)).toEqual({ name, language, text, seed, logs: [], results: [], run: savedRun });
});

test('an archive whose entries exceed the size limit is rejected', () => {
  const archiveEntries = Array.from({ length: 2 ** 14 + 1 }, (_, index) => [index, new Uint8Array()]);
  expect(() => readArchive(zipSync(Object.fromEntries(archiveEntries), { level: 0 }))).toThrow(/exceeds/);
});

test('a document that is too large for a link throws an error that suggests exporting it', () => {
  const bytes = new Uint8Array(createHash('shake256', { outputLength: 800_000 }).update('log').digest());
  const document = createDocument('desk.json', '{}', [{ path: 'log.csv', fileName: 'log.csv', bytes }]);
  expect(() => encodeLink(document)).toThrow(/too large for a link\. Export/);
});
