import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { ensureBuild } from '../package/ensure-build.js';
import { getButton, getLabels } from './elements-page.js';
import {
  createLink,
  dropFile,
  expectBanner,
  getEditorText,
  getRunState,
  getStatus,
  readFixture,
  runUntil,
  scheduleEvent,
  setEditorText,
  setSeed,
  usePlayground,
  waitForRun,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const createFragment = (json) => `#/model/${deflateSync(json).toString('base64url')}`;

test('a link carries the model, the seed and the commands, and its code runs only after a click', async () => {
  const page = await openPlayground('#/example/bank.js');
  await setSeed(page, 42);
  await runUntil(page, 30);
  await scheduleEvent(page, 'audit', 5);
  await runUntil(page, 33);
  const expected = await getRunState(page);

  const recipientPage = await openPlayground(await createLink(page));
  await expectBanner(recipientPage, /has not run yet/);
  expect(await getEditorText(recipientPage)).toContain('A bank with impatient customers');
  expect(await recipientPage.getByLabel('Seed').inputValue()).toBe('42');
  expect(recipientPage.frames()).toHaveLength(1);
  await getButton(recipientPage, 'Run this code').click();
  await waitUntil(() => getRunState(recipientPage), expected);
});

test('a link carries the run after an import, a keystroke and Stop', async () => {
  const page = await openPlayground();
  await waitForRun(page);
  const network = { sources: { door: { rate: 1, to: 'desk' } }, stations: { desk: { service: 0.5 } } };
  await dropFile(page, 'desk.json', JSON.stringify(network));
  await page.getByRole('heading', { name: 'desk.json', level: 1 }).waitFor();
  await scheduleEvent(page, 'audit', 50);
  await runUntil(page, 20);
  const expected = await getRunState(page);
  const openLink = async () => {
    const recipientPage = await openPlayground(await createLink(page));
    await waitUntil(() => getRunState(recipientPage), expected);
    return recipientPage;
  };
  await openLink();
  await setEditorText(page, '{ "unfinished":');
  expect(await getEditorText(await openLink())).toBe('{ "unfinished":');
  await getButton(page, 'Stop').click();
  await expectBanner(page, /The model is stopped/);
  await openLink();
});

test('a link shows the earlier code of its saved run before that code is approved', async () => {
  const page = await openPlayground('#/example/bank.js');
  await runUntil(page, 30);
  const expected = await getRunState(page);
  await setEditorText(page, 'export default () => {};');
  const recipientPage = await openPlayground(await createLink(page));
  await expectBanner(recipientPage, /uses the earlier text shown below the editor/);
  expect(await getEditorText(recipientPage)).toBe('export default () => {};');
  expect(await recipientPage.locator('playground-editor pre').innerText()).toContain('A bank with impatient customers');
  expect(await recipientPage.locator('playground-editor pre').isVisible()).toBe(true);
  await getButton(recipientPage, 'Run this code').click();
  await waitUntil(() => getRunState(recipientPage), expected);
  await getButton(recipientPage, 'Run model').click();
  await recipientPage.getByText('The saved run uses this earlier text').waitFor({ state: 'hidden' });
});

test('a damaged link leaves the URL of the open draft in place', async () => {
  const page = await openPlayground();
  await scheduleEvent(page, 'audit', 50);
  await page.waitForURL(/#\/draft\//);
  const draftUrl = page.url();
  await page.evaluate(() => location.assign('#/model/truncated'));
  await expectBanner(page, /^This link is damaged/);
  expect(await page.evaluate(() => location.href)).toBe(draftUrl);
});

test('a link created after Step back carries the commands that come later', async () => {
  const page = await openPlayground();
  await runUntil(page, 2);
  await scheduleEvent(page, 'audit', 100);
  await page.getByLabel('Position').fill('1');
  await waitUntil(async () => (await getStatus(page)).events, 1);
  const recipientPage = await openPlayground(await createLink(page));
  await getButton(recipientPage, 'Run this code').click();
  await waitUntil(async () => (await getStatus(recipientPage))?.events, 1);
  await runUntil(recipientPage, 50);
  await waitUntil(() => getLabels(recipientPage), ['audit']);
});

test('a truncated, oversized or newer link shows an error over the default example', async () => {
  const testCases = [
    [readFixture('link-v1.txt').slice(0, 200), /damaged or truncated/],
    [createFragment('{ "version": 1, "model": 5 }'), /damaged or truncated/],
    [createFragment(' '.repeat(2 ** 26)), /damaged or truncated/],
    [createFragment('{ "version": 3 }'), /requires a later release/],
    ['#/draft/absent', /not in this browser/],
  ];
  for (const [fragment, message] of testCases) {
    const page = await openPlayground(fragment);
    await expectBanner(page, message);
    await waitUntil(async () => (await getLabels(page))[0], 'doors open');
    await page.close();
  }
});

test('a version 1 link opens with its model, seed and run', async () => {
  const page = await openPlayground(readFixture('link-v1.txt').trim());
  await getButton(page, 'Run this code').click();
  await waitUntil(() => getLabels(page), ['moved', 'mine']);
  expect(await getStatus(page)).toMatchObject({ now: 2.5, events: 1, notice: undefined });
  expect(await page.getByLabel('Seed').inputValue()).toBe('7');
});

test('`tickless serve` opens its model, with the log that it reads', async () => {
  const model = fileURLToPath(new URL('../../web/examples/post-office.json', import.meta.url));
  const server = spawn(process.execPath, [join(ensureBuild('library'), 'cli/main.js'), 'serve', model, '--port', '0']);
  try {
    const [line] = await once(server.stdout, 'data');
    const page = await openPlayground(/http:\S+/.exec(line)[0]);
    await page.getByRole('heading', { name: 'Post office', level: 1 }).waitFor();
    await waitUntil(() => getLabels(page), ['customers: arrival']);
  } finally {
    server.kill();
  }
});
