import { getButton, getRows } from './elements-page.js';
import {
  dropFile,
  expectBanner,
  getStatus,
  readDraftField,
  runUntil,
  setEditorText,
  usePlayground,
  waitForRun,
  waitForSave,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const createNetwork = (file) =>
  JSON.stringify({
    sources: { door: { times: { file, column: 'Time' }, to: 'desk' } },
    stations: { desk: { service: 1 } },
  });

const getLogList = async (page) =>
  (await page.getByRole('list', { name: 'Logs' }).getByRole('listitem').allTextContents()).map((text) => text.trim());

const expectFirstArrival = (page, time) => waitUntil(async () => (await getRows(page, 'Pending events'))[0]?.[0], time);

/** Opens a network that reads logs/monday.csv, and loads `log` as that file. */
async function openNetworkWithLog(log) {
  const page = await openPlayground();
  await waitForRun(page);
  await dropFile(page, 'desk.json', createNetwork('logs/monday.csv'));
  await expectBanner(page, /drop monday\.csv on the page/);
  expect(await getLogList(page)).toEqual(['Log logs/monday.csv: not loaded']);
  await dropFile(page, 'monday.csv', log);
  await expectBanner(page, /^Loaded monday\.csv as logs\/monday\.csv/);
  return page;
}

test('a 6 MB log is still loaded after a reload', async () => {
  const page = await openNetworkWithLog(`Time,note\n${`4,${'x'.repeat(997)}\n`.repeat(6000)}`);
  await waitForSave(page);
  await page.reload();
  await expectFirstArrival(page, '4');
  expect(await getLogList(page)).toEqual(['Log logs/monday.csv: loaded from monday.csv, 6,000,010 bytes']);
});

test('an invalid log is rejected, and the loaded log and the run stay', async () => {
  const page = await openNetworkWithLog('Time\n7\n4\n');
  await runUntil(page, 2);
  for (const log of ['Time\n3\nsoon\n', 'other\n3\n', 'Time\n-1\n']) {
    await dropFile(page, 'monday.csv', log);
    await expectBanner(page, /^monday\.csv was rejected, and no log was replaced/);
    await page.getByRole('alert').getByRole('button', { name: 'Dismiss' }).click();
  }
  expect((await getStatus(page)).now).toBe(2);
  await page.reload();
  await expectFirstArrival(page, '4');
});

test('a file with another name is offered as the network’s log, and the replacement can be reverted', async () => {
  const page = await openNetworkWithLog('Time\n7\n4\n');
  await dropFile(page, 'tuesday.csv', 'Time\n9\n');
  await expectBanner(page, /^tuesday\.csv is not loaded yet/);
  await waitUntil(async () => (await getStatus(page))?.pending, 1);
  await getButton(page, 'Use as logs/monday.csv').click();
  await expectFirstArrival(page, '9');
  expect(await getLogList(page)).toEqual(['Log logs/monday.csv: loaded from tuesday.csv, 7 bytes']);
  await getButton(page, 'Revert').click();
  await expectFirstArrival(page, '4');
  expect(await getLogList(page)).toEqual(['Log logs/monday.csv: loaded from monday.csv, 9 bytes']);
});

test('a rejected file is still offered, and loads after the network names its column', async () => {
  const page = await openNetworkWithLog('Time\n4\n');
  await dropFile(page, 'tuesday.csv', 'Ankunft\n9\n');
  await getButton(page, 'Use as logs/monday.csv').click();
  await expectBanner(page, /^tuesday\.csv was rejected/);
  await setEditorText(page, createNetwork('logs/monday.csv').replace('Time', 'Ankunft'));
  await getButton(page, 'Use as logs/monday.csv').click();
  await expectFirstArrival(page, '9');
});

test('two logs that are validated concurrently are both loaded', async () => {
  const page = await openNetworkWithLog('Time\n4\n');
  const network = JSON.parse(createNetwork('logs/monday.csv'));
  network.sources.gate = { times: { file: 'gate.csv', column: 'Time' }, to: 'desk' };
  await setEditorText(page, JSON.stringify(network));
  await dropFile(page, 'gate.csv', 'Time\n5\n');
  await expectBanner(page, /^Loaded gate\.csv/);
  await Promise.all([dropFile(page, 'monday.csv', 'Time\n40\n'), dropFile(page, 'gate.csv', 'Time\n50\n')]);
  await waitUntil(async () => (await getRows(page, 'Pending events')).map(([time]) => time), ['40', '50']);
});

test('an offered file can be scheduled as events instead, which leaves the log unchanged', async () => {
  const page = await openPlayground('#/example/post-office.json');
  await waitForRun(page);
  await dropFile(page, 'extra.csv', 'Time\n1\n2\n');
  await getButton(page, 'Schedule its rows as events').click();
  await expectBanner(page, /^Scheduled 2 events from extra\.csv\. They are not customers of the network/);
  expect(await getLogList(page)).toEqual([expect.stringContaining('post-office.csv: loaded from the example')]);
});

test('a log that the network no longer names stays in the document until it is removed', async () => {
  const page = await openNetworkWithLog('Time\n4\n');
  await setEditorText(page, createNetwork('friday.csv'));
  await waitUntil(() => getLogList(page), ['Log friday.csv: not loaded', expect.stringMatching(/monday.*not used/)]);
  await getButton(page, 'Remove logs/monday.csv').click();
  await waitUntil(() => readDraftField(page, 'logs'), [[]]);
});
