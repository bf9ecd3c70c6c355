import { getButton, getLabels, getReadout, getRows, getViolations } from './elements-page.js';
import { usePlayground } from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const INITIAL_LABELS = [
  'doors open',
  'customer 1 orders',
  'customer 2 orders',
  'customer 3 orders',
  'milk delivered',
  'customer 4 orders',
  'customer 5 orders',
  'tables cleared',
];

async function openDefaultExample(options) {
  const page = await openPlayground('', options);
  await waitUntil(() => getLabels(page), INITIAL_LABELS);
  return page;
}

const getScheduleForm = (page) => page.getByRole('form', { name: 'Schedule an event' });
const getField = (page, name) => getScheduleForm(page).getByRole('textbox', { name, exact: true });
const readCounters = async (page) => [
  await getReadout(page, 'Clock'),
  await getReadout(page, 'Pending'),
  await getReadout(page, 'Run'),
];

test('the page opens paused, and shows the tie-break reason of each simultaneous event', async () => {
  const page = await openDefaultExample();
  expect(await readCounters(page)).toEqual(['0 min', '8', '0']);
  expect(await getButton(page, 'Play').count()).toBe(1);
  const tieBreaks = (await getRows(page, 'Pending events')).map((row) => row[3]);
  expect(tieBreaks).toEqual(['', '', 'scheduled first', 'scheduled later', 'priority', 'priority', '', '']);
});

test('the form schedules after a delay or at a time, and a label stays text', async () => {
  const page = await openDefaultExample();
  const markup = '<img src=x onerror="throw 1"> & <b>';
  await getButton(page, 'Step').click();
  await getButton(page, 'Step').click();
  await waitUntil(() => getReadout(page, 'Clock'), '2 min');
  await getField(page, 'Label').fill(markup);
  await getField(page, 'Delay').fill('3');
  await getField(page, 'Priority').fill('-2');
  await page.keyboard.press('Enter');
  await waitUntil(async () => (await getRows(page, 'Pending events'))[1], ['5', markup, '-2', 'priority', '']);

  await getScheduleForm(page).getByRole('checkbox', { name: 'Absolute time' }).check();
  await getField(page, 'Label').fill('at three');
  await getField(page, 'Time').fill('3');
  await getButton(page, 'Schedule').click();
  await waitUntil(async () => (await getRows(page, 'Pending events'))[0], ['3', 'at three', '-2', '', '']);
  expect(await page.locator('img[src=x]').count()).toBe(0);
});

test('an invalid value shows an error beside its field and schedules nothing', async () => {
  const page = await openDefaultExample();
  const getFieldError = (name) =>
    getField(page, name).evaluate((input) => input.ariaDescribedByElements?.[0]?.textContent);
  const testCases = [
    ['Delay', '-1', '0 or more'],
    ['Delay', '', 'Enter a number'],
    ['Delay', '1,5', 'Enter a number'],
    ['Delay', '1e999', 'Enter a number'],
    ['Priority', '0.5', 'integer'],
    ['Priority', '2147483648', '32 bits'],
  ];
  for (const [name, text, message] of testCases) {
    await getField(page, name).fill(text);
    await page.keyboard.press('Enter');
    await waitUntil(() => getFieldError(name), expect.stringMatching(message));
    await getField(page, name).fill('1');
  }
  await getScheduleForm(page).getByRole('checkbox').check();
  await getField(page, 'Time').fill('-1');
  await page.keyboard.press('Enter');
  await waitUntil(() => getFieldError('Time'), expect.stringContaining('in the past'));
  expect(await getLabels(page)).toEqual(INITIAL_LABELS);
});

test('a row can be cancelled, rescheduled and run up to, and Reset restores the initial queue', async () => {
  const page = await openDefaultExample();
  await getButton(page, 'Cancel customer 1 orders').click();
  await getButton(page, 'Reschedule tables cleared').click();
  await page.getByLabel('New time').fill('-4');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByText('in the past').waitFor();
  await page.getByLabel('New time').fill('1');
  await page.keyboard.press('Enter');
  await getButton(page, 'Run up to customer 2 orders').click();
  await waitUntil(() => getLabels(page, 'Recent events'), ['customer 2 orders', 'tables cleared', 'doors open']);
  expect(await readCounters(page)).toEqual(['5 min', '5', '3']);
  expect((await getLabels(page))[0]).toBe('customer 3 orders');

  await getButton(page, 'Reset').click();
  await waitUntil(() => getLabels(page), INITIAL_LABELS);
  await waitUntil(() => getLabels(page, 'Recent events'), []);
  expect(await readCounters(page)).toEqual(['0 min', '8', '0']);
});

test('Play runs at the chosen speed until it is paused or the queue is empty', async () => {
  const page = await openDefaultExample();
  await page.getByLabel('Speed').selectOption('0.01');
  await getButton(page, 'Play').click();
  await waitUntil(() => getReadout(page, 'Clock'), expect.stringMatching(/^0\.\d+ min/));
  await getButton(page, 'Pause').click();
  await page.getByLabel('Speed').selectOption('Maximum');
  await getButton(page, 'Play').click();
  await page.getByText('Nothing is left to run.').waitFor();
  expect(await readCounters(page)).toEqual(['16 min', '0', '13']);
});

test('Break on pauses after each event with that label, and Next instant runs all events at the next time', async () => {
  const page = await openDefaultExample();
  await page.getByLabel('Break on').fill('ready');
  await page.getByLabel('Speed').selectOption('Maximum');
  await getButton(page, 'Play').click();
  await page.getByText('Paused after “drink 1 ready”.').waitFor();
  await waitUntil(() => readCounters(page), ['3.5 min', '6', '3']);
  await getButton(page, 'Next instant').click();
  await waitUntil(() => readCounters(page), ['5 min', '6', '5']);
  await getButton(page, 'Play').click();
  await page.getByText('Paused after “drink 3 ready”.').waitFor();
});

test('on a phone, the fields that reschedule an event share one row', async () => {
  const page = await openDefaultExample({ viewport: { width: 390, height: 800 } });
  await getButton(page, 'Reschedule tables cleared').click();
  await page.getByRole('dialog').waitFor();
  const time = await page.getByLabel('New time').boundingBox();
  const priority = await page.getByLabel('New priority').boundingBox();
  expect(time.y).toBe(priority.y);
  expect(time.x + time.width).toBeLessThan(priority.x);
  expect(await getViolations(page)).toEqual([]);
});

test.each([
  [360, 'light'],
  [390, 'dark'],
  [1440, 'light'],
])('at %i px in %s colours it fits the window and has no axe violations', async (width, colorScheme) => {
  const page = await openDefaultExample({ viewport: { width, height: 900 }, colorScheme });
  await getButton(page, 'Run up to customer 1 orders').click();
  await getButton(page, 'drink 1 ready').click();
  await page.getByText('espresso').first().waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  expect(await getViolations(page)).toEqual([]);
});
