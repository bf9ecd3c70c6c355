import { getButton, getLabels, getReadout, getRows } from './elements-page.js';
import { dropFile, expectBanner, exportFile, runModelText, runUntil, usePlayground } from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const getFirstPendingRows = async (page, count) =>
  (await getRows(page, 'Pending events')).slice(0, count).map((row) => row.slice(0, 3));

test('the rows of a dropped file are scheduled, with a title row, semicolons and decimal commas', async () => {
  const page = await openPlayground();
  await runUntil(page, 1);
  await dropFile(
    page,
    'extra.csv',
    '\ufeffDeliveries\r\n\r\nLabel;Time;Priority\r\nbread;1,75;\r\n<b>eggs</b>;1,25;-2\r\n',
  );
  await expectBanner(page, /^Scheduled 2 events from extra\.csv/);
  await waitUntil(
    () => getFirstPendingRows(page, 2),
    [
      ['1.25', '<b>eggs</b>', '-2'],
      ['1.75', 'bread', '0'],
    ],
  );
});

test('timestamps become offsets from the current time, in the model’s unit', async () => {
  const page = await openPlayground();
  await runUntil(page, 1);
  const buffer = Buffer.from('time,label\n2026-03-01 09:00:30,second\n2026-03-01 09:00:00,first\n');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), getButton(page, 'Import').click()]);
  await chooser.setFiles({ name: 'log.csv', mimeType: 'text/csv', buffer });
  await waitUntil(
    () => getFirstPendingRows(page, 2),
    [
      ['1', 'first', '0'],
      ['1.5', 'second', '0'],
    ],
  );
  await expectBanner(page, /The earliest, 2026-03-01T09:00:00, is due now/);
  await dropFile(page, 'named.csv', 'time,name\n4,bread\n');
  await expectBanner(page, /^Scheduled 1 event.* are read, and not name\.$/);
});

test('a file with one invalid row schedules nothing, and the message names the row', async () => {
  const page = await openPlayground();
  await runUntil(page, 1);
  const testCases = [
    ['time\n3\n0.5\n', /bad\.csv, row 3: .*in the past/],
    ['time,priority\n3,1\n4,0.5\n', /bad\.csv, row 3: .*integer/],
    ['time\n3\nsoon\n', /bad\.csv.*row 3.*soon/],
    ['when\n3\n', /bad\.csv.*time/],
  ];
  for (const [text, message] of testCases) {
    await dropFile(page, 'bad.csv', text);
    await expectBanner(page, message);
  }
  expect(await getReadout(page, 'Pending')).toBe('7');
});

test('the history is exported as CSV and as a trace, up to the current position', async () => {
  const page = await openPlayground();
  const model = `export const about = { timeUnit: 'ms' };
    export default (sim) => ['job 1', '=1+1', 'job 2', 'undone'].forEach((label, index) =>
      sim.schedule(index + 0.5, () => {}, { label, priority: -index }));`;
  await runModelText(page, model);
  await waitUntil(async () => (await getLabels(page))[0], 'job 1');
  await runUntil(page, 4);
  await getButton(page, 'Step back').click();
  await waitUntil(() => getLabels(page), ['undone']);

  expect(await exportFile(page, 'History as CSV')).toMatchObject({
    name: 'cafe-history.csv',
    text: expect.stringMatching(
      /^\ufeffevent,time,label,priority\r\n1,0.5,job 1,0\r\n2,1.5,"?'=1\+1"?,-1\r\n3,2.5,job 2,-2\r\n$/,
    ),
  });
  const { traceEvents } = JSON.parse((await exportFile(page, 'History as a Perfetto trace')).text);
  const getTrackName = ({ tid }) =>
    traceEvents.find((event) => event.name === 'thread_name' && event.tid === tid).args.name;
  expect(
    traceEvents.filter(({ ph }) => /^i$/i.test(ph)).map((event) => [event.ts, event.name, getTrackName(event)]),
  ).toEqual([
    [500, 'job 1', 'job'],
    [1500, '=1+1', '=+'],
    [2500, 'job 2', 'job'],
  ]);
  expect(traceEvents.filter(({ ph }) => ph === 'C').map(({ args }) => args.pending)).toEqual([3, 2, 1]);
  expect(await exportFile(page, 'Model text only')).toMatchObject({ name: 'cafe.js', text: model });
});
