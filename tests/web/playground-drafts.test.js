import { getButton, getLabels } from './elements-page.js';
import {
  accessDraftStore,
  createLink,
  dropFile,
  expectBanner,
  getEditorText,
  getRunState,
  readDraftField,
  readFixture,
  runModelText,
  runUntil,
  scheduleEvent,
  setEditorText,
  usePlayground,
  waitForRun,
  waitForSave,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const createModel = (label) => `export default (sim) => sim.schedule(1, () => {}, { label: '${label}' });`;
const readDraftTexts = async (page) => (await readDraftField(page, 'text')).sort();

/** Saves a draft, and opens it in a second tab too. */
async function openDraftInTwoTabs() {
  const page = await openPlayground();
  await runModelText(page, createModel('first'));
  await waitForSave(page);
  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await waitForRun(otherTab);
  return [page, otherTab];
}

test('edits survive a reload, and neither a link nor an example replaces them', async () => {
  const page = await openPlayground();
  await runModelText(page, createModel('shared'));
  await waitUntil(() => getLabels(page), ['shared']);
  const link = await createLink(page);
  await setEditorText(page, createModel('local'));
  await waitForSave(page);
  await page.reload();
  await waitUntil(() => getLabels(page), ['local']);
  expect(await getEditorText(page)).toBe(createModel('local'));

  await page.goto(link);
  await expectBanner(page, /has not run yet/);
  await setEditorText(page, createModel('shared, edited'));
  await waitForSave(page);
  await page.reload();
  await expectBanner(page, /has not run yet/);
  expect(await readDraftTexts(page)).toEqual([createModel('local'), createModel('shared, edited')]);

  await getButton(page, 'Examples').click();
  await page.getByRole('link', { name: 'Clinic' }).click();
  await page.getByRole('heading', { name: 'Clinic', level: 1 }).waitFor();
  await getButton(page, 'Examples').click();
  await page.getByRole('link', { name: 'cafe.js' }).last().click();
  await waitUntil(() => getLabels(page), ['local']);
});

test('running an example creates no draft, but scheduled events and the position survive a reload', async () => {
  const page = await openPlayground();
  await runUntil(page, 3);
  await createLink(page);
  expect(await accessDraftStore(page)).toEqual([]);
  await scheduleEvent(page, 'from the form', 50);
  await dropFile(page, 'extra.csv', 'time,label\n60,from a file\n');
  await expectBanner(page, /^Scheduled 1 event/);
  await runUntil(page, 40);
  const expected = await getRunState(page);
  await waitUntil(async () => (await readDraftField(page, 'run'))[0]?.recording.now, 40);
  await page.reload();
  await waitUntil(() => getRunState(page), expected);
  await waitUntil(() => getLabels(page), ['from the form', 'from a file']);
});

test('a new run offers to revert to the commands of the previous one, which a failed start does not discard', async () => {
  const page = await openPlayground();
  await runModelText(page, createModel('first'));
  await scheduleEvent(page, 'manual', 5);
  await runModelText(page, 'not a model');
  await expectBanner(page, /^Line 1/);
  await waitUntil(async () => (await readDraftField(page, 'run'))[0]?.recording.commands.length, 1);
  await runModelText(page, createModel('second'));
  await waitUntil(() => getLabels(page), ['second']);
  await expectBanner(page, /does not have the previous run’s command/);
  await getButton(page, 'Revert').click();
  await waitUntil(() => getLabels(page), ['first', 'manual']);
  expect(await getEditorText(page)).toBe(createModel('second'));
});

test('a draft that is edited in two tabs forks, and both the conflict and the fork are announced', async () => {
  const [page, otherTab] = await openDraftInTwoTabs();
  await setEditorText(otherTab, '// second');
  await expectBanner(page, /edited in another tab/);
  await page.getByText('Not saved: another tab').waitFor();
  await setEditorText(page, '// third');
  await expectBanner(page, /now saved as a separate draft/);
  expect(await readDraftTexts(page)).toEqual(['// second', '// third']);
  expect(page.url()).not.toBe(otherTab.url());
});

test('running a draft in two tabs does not fork it, and a tab can load the other tab’s edit', async () => {
  const [page, otherTab] = await openDraftInTwoTabs();
  await runUntil(page, 5);
  await setEditorText(otherTab, '// second');
  await expectBanner(page, /edited in another tab/);
  await runUntil(page, 6);
  await getButton(page, 'Load the other tab’s version').click();
  await waitUntil(() => getEditorText(page), '// second');
  expect(await readDraftTexts(page)).toEqual(['// second']);
});

test('a deleted draft is shown as not saved in every tab, and can be saved again', async () => {
  const [page, otherTab] = await openDraftInTwoTabs();
  page.once('dialog', (dialog) => dialog.accept());
  await getButton(page, 'Examples').click();
  await getButton(page, 'Delete cafe.js').click();
  for (const tab of [page, otherTab]) await tab.getByText('Not saved: this draft was deleted.').waitFor();
  expect(await accessDraftStore(page)).toEqual([]);
  await getButton(otherTab, 'Save again').click();
  await waitForSave(otherTab);
  expect(await readDraftTexts(page)).toEqual([createModel('first')]);
});

test('a failed write shows an error and asks before leaving, and a retry saves the edit', async () => {
  const page = await openPlayground();
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.isStorageFull = true;
    IDBObjectStore.prototype.put = function (...args) {
      put.apply(this, args).onsuccess = () => window.isStorageFull && args[0]?.version && this.transaction.abort();
    };
  });
  await setEditorText(page, '// edited');
  await expectBanner(page, /storage is full or disabled/);
  const dialog = page.waitForEvent('dialog');
  await page.evaluate(() => location.assign('#/example/mm1.js'));
  await (await dialog).dismiss();
  await page.waitForURL(({ hash }) => hash === '');
  await page.evaluate('isStorageFull = false');
  await getButton(page, 'Try again').click();
  await waitForSave(page);
  expect(await readDraftTexts(page)).toEqual(['// edited']);
});

test('a version 1 draft opens with its log and seed, and moves to IndexedDB under the same URL', async () => {
  const page = await openPlayground();
  await page.evaluate((json) => localStorage.setItem('tickless.draft.old', json), readFixture('draft-v1.json'));
  const expectDraftContents = async () => {
    await page.getByRole('heading', { name: 'Desk', level: 1 }).waitFor();
    await page.getByRole('table', { name: 'Pending events' }).getByText('12.5').waitFor();
    expect(await getEditorText(page)).toBe(JSON.parse(readFixture('draft-v1.json')).model.text);
    expect(await page.getByLabel('Seed').inputValue()).toBe('3');
    expect(page.url()).toMatch(/#\/draft\/old$/);
  };
  await getButton(page, 'Examples').click();
  await page.getByRole('link', { name: 'desk.json' }).click();
  await expectDraftContents();
  await waitUntil(() => page.evaluate(() => localStorage.length), 0);
  await page.reload();
  await expectDraftContents();
});

test('a draft with any damaged record, or a newer version, shows an error and stays in storage', async () => {
  const page = await openPlayground();
  await waitForRun(page);
  const records = JSON.parse(readFixture('draft-v2.json'));
  const [id, header] = records.find(([key]) => typeof key === 'string');
  const testCases = [
    ...records.flatMap(([key]) => [
      [key, true, /damaged/],
      [key, { version: 2 }, /damaged/],
    ]),
    [id, { ...header, version: 3 }, /requires a later release/],
  ];
  for (const [index, [key, value, message]] of testCases.entries()) {
    const storedRecords = await accessDraftStore(page, [...records, [key, value]]);
    await page.evaluate((hash) => location.assign(hash), `#/draft/${id}/${index}`);
    await expectBanner(page, message);
    await getButton(page, 'Dismiss').click();
    expect(await accessDraftStore(page)).toEqual(storedRecords);
  }
});

test('after Stop, Run again resumes the run, or starts the text if it was edited', async () => {
  const page = await openPlayground();
  await runModelText(page, createModel('first'));
  await scheduleEvent(page, 'manual', 5);
  await runUntil(page, 2);
  await getButton(page, 'Stop').click();
  await getButton(page, 'Run again').click();
  await waitForRun(page);
  await waitUntil(() => getRunState(page), expect.objectContaining({ now: 2, events: 1, pending: 1 }));
  await setEditorText(page, createModel('second'));
  await getButton(page, 'Stop').click();
  await getButton(page, 'Run again').click();
  await waitUntil(() => getLabels(page), ['second']);
});
