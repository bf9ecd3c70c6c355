import { readFileSync } from 'node:fs';
import {
  getButton,
  getLabels,
  getReadout,
  getRows,
  getViolations,
  showSimulation,
  useElements,
} from './elements-page.js';
import { waitUntil } from './wait-until.js';

const manualText = readFileSync(new URL('../../docs/elements.md', import.meta.url), 'utf8');
const [, exampleHtml] = manualText.match(/```html\n(.*?)```/s);

const openPage = useElements({ '/blog.html': exampleHtml });

/** Five customers arrive at time 0 at two tellers, for 4 minutes each. */
const createBank = ({ Simulation }) => {
  const sim = new Simulation();
  const teller = sim.resource({ name: 'teller', capacity: 2 });
  for (let index = 1; index <= 5; index++) {
    const customer = function* () {
      yield teller.use(4);
    };
    sim.process(customer, { name: `customer ${index}` });
  }
  return sim;
};

const createClinic = ({ Replay, attach }) =>
  new Replay((sim) => {
    attach(sim, {
      sources: { door: { interarrival: 2, to: 'triage' } },
      stations: {
        triage: { service: 1, to: { doctor: 0.75, exit: 0.25 } },
        doctor: { servers: 2, service: { type: 'exponential', mean: 4 }, to: { triage: 0.1, exit: 0.9 } },
      },
    });
  });

async function runUntil(page, time) {
  await page.getByLabel('Run until').fill(String(time));
  await page.keyboard.press('Enter');
  await waitUntil(() => getReadout(page, 'Clock'), String(time));
}

const getImageLabels = (page, tag) =>
  page.locator(`${tag} [role=img]`).evaluateAll((images) => images.map((image) => image.ariaLabel));

test('the manual’s example page runs with only the standalone script', async () => {
  const page = await openPage('blog.html');
  await getButton(page, 'Step').click();
  await waitUntil(() => getReadout(page, 'Run'), '1');
  expect(await getLabels(page)).toEqual(['bus', 'train']);
});

test('a resource is drawn, charted and tabulated as it runs', async () => {
  const page = await showSimulation(await openPage(), createBank, { theory: { 'resources.teller.wait.mean': 3.2 } });
  await runUntil(page, 1);
  await waitUntil(() => getImageLabels(page, 'tickless-network'), ['teller: 3 waiting, 2 of 2 busy, 0 served']);
  expect(await page.locator('tickless-network .customer').count()).toBe(3);
  expect(await page.locator('tickless-network .server.busy').count()).toBe(2);
  expect(await getLabels(page)).toEqual([expect.stringContaining('customer 1'), expect.stringContaining('customer 2')]);

  await runUntil(page, 5);
  await waitUntil(
    () => getImageLabels(page, 'tickless-chart'),
    ['Queue length over time. teller: 1 now.', 'Waits at teller: 4 started, 0 abandoned, 1 still waiting.'],
  );
  await waitUntil(
    () => getRows(page, 'Statistics of teller'),
    expect.arrayContaining([
      ['Wait, mean', '2', '3.200'],
      ['Queue, mean', '2.600', ''],
      ['Still waiting', '1', ''],
    ]),
  );
});

test('levels are charted, each on its own axes, and a huge model is truncated with a notice', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation }) => {
    const sim = new Simulation();
    const balance = sim.level('balance', 0.25);
    const tank = sim.container({ name: 'tank', capacity: 9, level: 4 });
    sim.schedule(1, () => balance.set(-3.5));
    sim.schedule(2, () => tank.tryPut(2));
    for (let index = 0; index < 130; index++) sim.resource({ name: `desk ${index}` });
    document.querySelector('tickless-chart').kind = 'levels';
    return sim;
  });
  await runUntil(page, 3);
  await waitUntil(
    () => getImageLabels(page, 'tickless-chart[kind=levels]'),
    ['Levels over time. balance: -3.500 now.', 'Levels over time. tank: 6 now.'],
  );
  await page.locator('tickless-network').getByText('30 more are not shown.').waitFor();
});

test('a chart is redrawn while the run is playing, and is never blank meanwhile', async () => {
  const page = await showSimulation(await openPage(), createClinic, { speed: 50 });
  const chart = page.locator('tickless-chart').first();
  await waitUntil(() => chart.locator('svg[role=img]').count(), 2);
  await getButton(page, 'Play').click();
  const imageCounts = await chart.evaluate(async ({ shadowRoot }) => {
    const [counts, images] = [new Set(), new Set()];
    while (images.size < 4) {
      await new Promise(requestAnimationFrame);
      counts.add(shadowRoot.querySelectorAll('svg[role=img]').length);
      images.add(shadowRoot.querySelector('svg[role=img]:last-of-type'));
    }
    return [...counts];
  });
  expect(imageCounts).toEqual([2]);
});

test('a run pauses when its last element leaves the page, but not when one is moved', async () => {
  const page = await showSimulation(await openPage(), createClinic);
  await getButton(page, 'Play').click();
  await getButton(page, 'Pause').waitFor();
  const getRunState = () =>
    page.evaluate(() =>
      source.runAsync({ maxEvents: 0 }).then(
        () => 'idle',
        () => 'running',
      ),
    );
  await page.evaluate(() => {
    document.body.append(document.querySelector('main'));
    return new Promise((resolve) => setTimeout(resolve));
  });
  expect(await getRunState()).toBe('running');
  await page.evaluate(() => document.querySelector('main').remove());
  await waitUntil(getRunState, 'idle');
});

test('a network is drawn with its routes, which are animated unless reduced motion is requested', async () => {
  const page = await showSimulation(await openPage(), createClinic);
  await runUntil(page, 20);
  await waitUntil(
    () => getImageLabels(page, 'tickless-network'),
    [
      expect.stringMatching(/^triage: .*then doctor 75%, exit 25%$/),
      expect.stringMatching(/^doctor: .* of 2 busy.*then triage 10%, exit 90%$/),
      expect.stringMatching(/^exit: \d+ completed$/),
      'door: 10 arrived; then triage',
    ],
  );
  const countAnimations = () =>
    page.locator('tickless-network').evaluate(({ shadowRoot }) => shadowRoot.getAnimations().length);
  await getButton(page, 'Play').click();
  await waitUntil(countAnimations, 5);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await waitUntil(countAnimations, 0);
});

test.each([
  [390, 'light'],
  [1440, 'dark'],
])('at %i px in %s colours the elements fit and have no axe violations', async (width, colorScheme) => {
  const page = await showSimulation(
    await openPage('', { viewport: { width, height: 900 }, colorScheme }),
    createClinic,
  );
  await runUntil(page, 200);
  await page.getByRole('table', { name: 'Recent events' }).getByRole('button').first().click();
  await page.getByText('Has run').waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  expect(await getViolations(page)).toEqual([]);
  await page
    .getByRole('button', { name: /^Reschedule/ })
    .first()
    .click();
  expect(await getViolations(page)).toEqual([]);
});

test('an element follows a newly assigned simulation, and changes that code makes to it', async () => {
  const page = await showSimulation(await openPage(), createBank);
  await page.evaluate(() => {
    window.other = new tickless.Simulation();
    document.querySelector('tickless-queue').simulation = other;
    other.schedule(1, () => {}, { label: 'elsewhere' });
  });
  await waitUntil(() => getLabels(page), ['elsewhere']);
  expect(await getReadout(page, 'Pending')).toBe('5');
  await page.evaluate(() => other.reset());
  await waitUntil(() => getLabels(page), []);
  await page.evaluate(() => source.dispose());
  await page.getByText(/disposed/).waitFor();
});
