import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { ensureBuild } from '../package/ensure-build.js';
import { getButton, getLabels } from './elements-page.js';
import {
  accessDraftStore,
  createLink,
  dropFile,
  expectBanner,
  exportFile,
  getEditorText,
  getResultRows,
  getRunState,
  getStatus,
  openEditor,
  readFixture,
  runUntil,
  scheduleEvent,
  setSeed,
  startSweep,
  usePlayground,
  waitForRun,
  waitForSave,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const NETWORK = JSON.stringify({
  title: 'Desk',
  until: 6,
  warmup: 0.5,
  sources: { door: { times: { file: '../logs/monday.csv', column: 'arrived' }, to: 'desk' } },
  stations: { desk: { service: { type: 'exponential', mean: 2 } } },
});

/** Opens `NETWORK` with a log and the seed 42. */
async function openNetwork() {
  const page = await openPlayground();
  await waitForRun(page);
  await dropFile(page, 'desk.json', NETWORK);
  await expectBanner(page, /drop monday\.csv/);
  await dropFile(page, 'monday.csv', 'arrived\n1\n2\n3\n8\n');
  await expectBanner(page, /^Loaded monday\.csv/);
  await setSeed(page, 42);
  return page;
}

/** Returns what the page shows of each part of the document. */
async function describeDocument(page) {
  await openEditor(page);
  return {
    text: await getEditorText(page),
    logs: await page.getByRole('list', { name: 'Logs' }).innerText(),
    seed: await page.getByLabel('Seed').inputValue(),
    run: await getRunState(page),
    pendingLabels: await getLabels(page),
    results: await getResultRows(page),
  };
}

async function importArchive(bytes) {
  const page = await openPlayground();
  await waitForRun(page);
  await dropFile(page, 'desk.zip', bytes);
  return page;
}

test('a draft, a link and an exported file each restore the text, logs, seed, run and results', async () => {
  const page = await openNetwork();
  await runUntil(page, 2.5);
  await scheduleEvent(page, 'audit', 50);
  await runUntil(page, 4);
  await startSweep(page, { Values: '1, 2', Replications: '5' });
  await page.getByLabel('Metric').waitFor();
  const expected = await describeDocument(page);
  expect(expected).toMatchObject({ seed: '42', run: { now: 4 }, pendingLabels: expect.arrayContaining(['audit']) });
  expect(expected.results).toHaveLength(2);

  const link = await createLink(page);
  const { name, bytes } = await exportFile(page);
  expect(name).toBe('desk.zip');
  await waitForSave(page);
  await page.reload();
  for (const restoredPage of [page, await openPlayground(link), await importArchive(bytes)]) {
    await waitUntil(() => describeDocument(restoredPage), expected);
  }
});

test('`tickless run` reproduces the page’s run from an extracted export', async () => {
  const page = await openNetwork();
  await runUntil(page, 6);
  const directory = mkdtempSync(join(tmpdir(), 'tickless-export-'));
  try {
    for (const [entry, bytes] of Object.entries(unzipSync((await exportFile(page)).bytes))) {
      mkdirSync(dirname(join(directory, entry)), { recursive: true });
      writeFileSync(join(directory, entry), bytes);
    }
    const args = [
      join(ensureBuild('library'), 'cli/main.js'),
      'run',
      'model/model/desk.json',
      '--seed',
      '42',
      '--format',
      'json',
    ];
    const report = JSON.parse(execFileSync(process.execPath, args, { cwd: directory, encoding: 'utf8' }));
    expect(report.fingerprint).toBe((await getStatus(page)).fingerprint);
  } finally {
    rmSync(directory, { recursive: true });
  }
});

test('code in an exported file runs only after a click, and a truncated file changes nothing', async () => {
  const page = await openPlayground('#/example/mm1.js');
  await runUntil(page, 10);
  const expected = await getRunState(page);
  const { bytes } = await exportFile(page);
  await dropFile(page, 'mm1.zip', bytes.subarray(0, -30));
  await expectBanner(page, /^mm1\.zip is damaged or truncated/);
  expect(await getRunState(page)).toEqual(expected);
  await dropFile(page, 'mm1.zip', bytes);
  await expectBanner(page, /has not run yet/);
  await getButton(page, 'Run this code').click();
  await waitUntil(() => getRunState(page), expected);
});

test('an exported file with an edited log runs that log, and reports the omitted run and results', async () => {
  const archiveEntries = unzipSync(new Uint8Array(readFixture('export-v2.zip', null)));
  const page = await importArchive(zipSync({ ...archiveEntries, 'model/logs/monday.csv': strToU8('arrived\n5\n') }));
  await expectBanner(page, /^The model or a log in desk\.zip changed after the export, so its run and results/);
  await waitUntil(() => getLabels(page), ['door: arrival']);
  expect(await describeDocument(page)).toMatchObject({ seed: '42', run: { events: 0 }, results: [] });
});

test.each([
  ['link', () => openPlayground(readFixture('link-v2.txt').trim())],
  ['exported file', () => importArchive(readFixture('export-v2.zip', null))],
  [
    'draft',
    async () => {
      const page = await openPlayground();
      await accessDraftStore(page, JSON.parse(readFixture('draft-v2.json')));
      await getButton(page, 'Examples').click();
      await page.getByRole('link', { name: 'desk.json' }).click();
      await page.getByRole('heading', { name: 'Desk', level: 1 }).waitFor();
      return page;
    },
  ],
])('a stored version 2 %s opens with every part of its document', async (_, openFixture) => {
  const page = await openFixture();
  await waitUntil(() => describeDocument(page), {
    text: NETWORK,
    logs: 'Log ../logs/monday.csv: loaded from monday.csv, 16 bytes',
    seed: '42',
    run: { fingerprint: '5d61d1c2445efe11', events: 5, pending: 3, now: 4 },
    pendingLabels: ['desk: service ends', 'door: arrival', 'audit'],
    results: [
      ['1', '0.6487', '-0.4415 to 1.739'],
      ['2', '0.1604', '-0.2850 to 0.6058'],
    ],
  });
});
