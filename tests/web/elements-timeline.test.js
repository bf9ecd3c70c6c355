import { getButton, getReadout, getRows, showSimulation, useElements } from './elements-page.js';
import { waitUntil } from './wait-until.js';

const openPage = useElements();

const createShop = ({ Simulation }) => {
  const sim = new Simulation();
  const scheduleBaking = () => sim.schedule(3, () => {}, { label: 'baked', data: { loaves: 12 } });
  window.ids = {
    open: sim.scheduleAt(0, () => {}, { label: 'open' }),
    first: sim.scheduleAt(2, scheduleBaking, { label: 'order 1' }),
    second: sim.scheduleAt(6, () => {}, { label: 'order 2' }),
    close: sim.scheduleAt(10, () => {}, { label: 'close' }),
  };
  return sim;
};

const getTimeline = (page) => page.locator('tickless-timeline');
const waitForFrames = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  });

/** Returns the page coordinates of each named event. */
async function getEventPoints(page) {
  await waitForFrames(page);
  return getTimeline(page).evaluate((timeline) => {
    const { left, top } = timeline.shadowRoot.querySelector('canvas').getBoundingClientRect();
    const toPagePoint = (point) => point && { x: left + point.x, y: top + point.y };
    return Object.fromEntries(Object.entries(ids).map(([name, id]) => [name, toPagePoint(timeline.locate(id))]));
  });
}

async function dragMouse(page, startPoint, endPoint) {
  await page.mouse.move(startPoint.x, startPoint.y);
  await page.mouse.down();
  await page.mouse.move(endPoint.x, endPoint.y, { steps: 3 });
  await page.mouse.up();
}

const getPendingEvents = async (page) =>
  (await getRows(page, 'Pending events')).map(([time, label]) => `${label} at ${time}`);

test('each kind has a lane, the future is in proportion, and the past is to the left of what is due now', async () => {
  const page = await showSimulation(await openPage(), createShop);
  const { open: openPoint, first, second, close } = await getEventPoints(page);
  expect(first.y).toBe(second.y);
  expect(new Set([openPoint.y, first.y, close.y]).size).toBe(3);
  expect(close.x - second.x).toBeCloseTo(second.x - first.x);
  expect(first.x - openPoint.x).toBeGreaterThan((second.x - first.x) / 2 + 20);

  await page.evaluate(() => source.run({ until: 1 }));
  await waitUntil(() => getReadout(page, 'Clock'), '1');
  expect((await getEventPoints(page)).open.x).toBeLessThan(openPoint.x - 40);
});

test('a click schedules, and a drag reschedules, but never into the past', async () => {
  const page = await showSimulation(await openPage(), createShop);
  const { open: openPoint, first, second, close } = await getEventPoints(page);
  await dragMouse(page, close, { x: (first.x + second.x) / 2, y: close.y });
  await dragMouse(page, second, { x: openPoint.x - 100, y: second.y });
  await page.mouse.click(openPoint.x - 100, close.y);
  await page.mouse.click((second.x + close.x) / 2, openPoint.y);
  await waitUntil(
    () => getPendingEvents(page),
    ['open at 0', 'order 2 at 0', 'order 1 at 2', 'close at 4', 'added at 8'],
  );
});

test('the timeline pans and zooms by pointer and by keyboard, and has a logarithmic axis', async () => {
  const page = await showSimulation(await openPage(), createShop);
  const initialPoints = await getEventPoints(page);
  const getGap = ({ first, second }) => second.x - first.x;
  await dragMouse(
    page,
    { x: initialPoints.second.x, y: initialPoints.open.y },
    { x: initialPoints.second.x - 50, y: initialPoints.open.y },
  );
  expect((await getEventPoints(page)).first.x).toBeCloseTo(initialPoints.first.x - 50);
  await page.keyboard.press('ArrowLeft');
  expect((await getEventPoints(page)).first.x).toBeCloseTo(initialPoints.first.x + 30);

  await getButton(page, 'Now').click();
  await getButton(page, 'Zoom out').click();
  expect(getGap(await getEventPoints(page))).toBeCloseTo(getGap(initialPoints) / 1.6);
  await getButton(page, 'Fit').click();
  await waitUntil(() => getEventPoints(page), initialPoints);

  await page.mouse.move(initialPoints.first.x, initialPoints.first.y);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -100);
  await page.keyboard.up('Control');
  await waitUntil(async () => getGap(await getEventPoints(page)), expect.closeTo(getGap(initialPoints) * 1.6));
  expect(Math.abs((await getEventPoints(page)).first.x - initialPoints.first.x)).toBeLessThan(1);

  await getButton(page, 'Now').click();
  await getButton(page, 'Log axis').click();
  const log = await getEventPoints(page);
  expect(getGap(log)).toBeGreaterThan(2 * (log.close.x - log.second.x));
  expect(await getPendingEvents(page)).toHaveLength(4);
});

test('the selection is shared, and the inspector follows causes and effects', async () => {
  const page = await showSimulation(await openPage(), createShop);
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const getDetails = () => inspector.locator('dd').allInnerTexts();
  const getSelectedLabels = () => page.locator('tr[aria-current=true] button.link').allInnerTexts();
  const { first } = await getEventPoints(page);
  await page.mouse.click(first.x, first.y);
  await waitUntil(getDetails, ['order 1', '2', '0', 'None', 'The set-up, or a command', 'Nothing yet']);
  expect(await getSelectedLabels()).toEqual(['order 1']);
  await page.keyboard.press('ArrowDown');
  await waitUntil(getSelectedLabels, ['order 2']);

  await getButton(page, 'order 1').click();
  await getButton(page, 'Run up to order 1').click();
  await inspector.getByRole('button', { name: 'baked at 5' }).click();
  await waitUntil(getDetails, ['baked', '5', '0', '{ loaves: 12 }', 'order 1 at 2', 'Nothing yet']);
  expect(await getSelectedLabels()).toEqual(['baked']);
  await getButton(page, 'Cancel baked').click();
  await inspector.getByText('Cancelled').waitFor();
});

const getFirstLaneColor = (page) =>
  getTimeline(page).evaluate((timeline) => {
    const { x, y } = timeline.locate(ids.open) ?? { x: 0, y: 0 };
    return [...timeline.shadowRoot.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data];
  });

test('the canvas follows the colour scheme and the CSS properties', async () => {
  const page = await showSimulation(await openPage('', { colorScheme: 'light' }), createShop);
  await waitUntil(() => getFirstLaneColor(page), [47, 95, 196, 255]);
  await page.emulateMedia({ colorScheme: 'dark' });
  await waitUntil(() => getFirstLaneColor(page), [143, 176, 247, 255]);
  await page.addStyleTag({ content: 'main { --tickless-accent: rgb(200 0 100) }' });
  await waitUntil(() => getFirstLaneColor(page), [200, 0, 100, 255]);
});

test('a timeline that was hidden is drawn as soon as it is shown, in the current colours', async () => {
  const page = await showSimulation(await openPage('', { colorScheme: 'light' }), createShop);
  await getEventPoints(page);
  await getTimeline(page).evaluate((timeline) => timeline.toggleAttribute('hidden'));
  await waitUntil(() => getTimeline(page).evaluate(({ width }) => width), 0);
  await page.evaluate(() => source.schedule(1, () => {}));
  await waitUntil(() => getReadout(page, 'Pending'), '5');
  await page.emulateMedia({ colorScheme: 'dark' });
  // A closed session sends no further snapshot that could redraw the canvas.
  await getTimeline(page).evaluate((timeline) => {
    timeline.simulation = session;
    session.close();
    timeline.toggleAttribute('hidden');
  });
  await waitUntil(() => getFirstLaneColor(page), [143, 176, 247, 255]);
});

test('with a million pending events, the timeline counts them and the table reaches every one', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation }) => {
    const sim = new Simulation();
    const noop = () => {};
    for (let time = 1; time <= 1e6; time++) sim.scheduleAt(time, noop, { label: 'tick' });
    return sim;
  });
  const getTimes = async () => (await getRows(page, 'Pending events')).map(([time]) => Number(time));
  const createRange = (firstValue) => Array.from({ length: 8 }, (_, index) => firstValue + index);
  const scroller = page.getByRole('group', { name: 'Scroll the queue' });
  await waitUntil(getTimes, createRange(1));
  await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await waitUntil(getTimes, createRange(999_993));
  await scroller.press('ArrowUp');
  await waitUntil(getTimes, createRange(999_992));
  await scroller.hover();
  await page.mouse.wheel(0, -108);
  await waitUntil(getTimes, createRange(999_989));
  await scroller.press('Home');
  await waitUntil(getTimes, createRange(1));

  await getButton(page, 'Fit').click();
  const getDensityTotal = () =>
    getTimeline(page).evaluate(({ scene }) => scene.view.density?.counts.reduce((a, b) => a + b));
  await waitUntil(getDensityTotal, 1e6);
});

test('a cluster of events is drawn as a bar, and an isolated event as a dot', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation }) => {
    const sim = new Simulation();
    for (const time of [...Array(20).fill(5), 10]) sim.scheduleAt(time, () => {}, { label: 'job' });
    return sim;
  });
  const getMarks = () =>
    getTimeline(page).evaluate(({ scene }) => ({
      bars: scene?.bars.map(({ count }) => count),
      dots: scene?.dots.filter(({ isClustered }) => !isClustered).map(({ event }) => event.time),
    }));
  await waitUntil(getMarks, { bars: [20], dots: [10] });
});
