import { readFileSync } from 'node:fs';
import { experiment } from 'tickless/experiment';
import bank from '../../web/examples/bank.js';
import { getButton } from './elements-page.js';
import {
  getResultRows,
  readDraftField,
  runModelText,
  setEditorText,
  setSeed,
  startSweep,
  usePlayground,
  waitForRun,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const callCentre = JSON.parse(readFileSync(new URL('../../web/examples/call-centre.json', import.meta.url), 'utf8'));

test.each([
  ['bank.js', { model: bank, warmup: 200 }, 'tellers', [2, 4], 'resources.teller.wait.mean'],
  ['call-centre.json', { model: callCentre }, 'stations.agents.servers', [8, 11], 'stations.agents.wait.p95'],
])('a sweep of %s plots the intervals that Node computes', async (name, options, parameter, values, metric) => {
  const page = await openPlayground(`#/example/${name}`);
  await startSweep(page, { Parameter: parameter, Values: values.join(', '), Replications: '6', 'Each ends at': '600' });
  await page.getByLabel('Metric').selectOption(metric);
  const { scenarios } = await experiment({
    ...options,
    sweep: { [parameter]: values },
    replications: 6,
    until: 600,
    workers: 0,
  });
  const rows = scenarios.map(({ metrics }, index) => {
    const [mean, low, high] = ['mean', 'low', 'high'].map((key) => metrics[metric][key].toPrecision(4));
    return [String(values[index]), mean, `${low} to ${high}`];
  });
  await waitUntil(() => getResultRows(page), rows);
  const plot = page.getByRole('img', { name: `${metric} against ${parameter}` });
  expect(await plot.locator('.whisker > line').count()).toBe(2);
});

test('a scenario with failed replications has no mean, and the page shows the error', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    `export const about = { until: 1, params: { broken: false } };
    export default (sim, { broken }) => {
      if (sim.random().bernoulli(0.5) && broken) throw new Error('out of order');
      sim.tally('x').add(1);
    };`,
  );
  await startSweep(page, { Replications: '12' });
  await page.getByText(/At true: \d of 12 replications failed.*out of order/).waitFor();
  await page.getByText('so there is no mean: the others would be a biased sample').waitFor();
  expect((await getResultRows(page)).map(([value, mean]) => [value, mean])).toEqual([
    ['false', '1'],
    ['true', '–'],
  ]);
});

test('a sweep runs the edited text and its end time, not the model that last ran', async () => {
  const page = await openPlayground();
  const createModel = (until, factor) => `export const about = { until: ${until}, params: { a: 0, n: 1 } };
    export default (sim, { n }) => sim.every(1, () => sim.tally('x').add(n * ${factor}));`;
  await runModelText(page, createModel(5, 1));
  await startSweep(page, { Parameter: 'n', Values: '2', Replications: '2' });
  const getMeans = async () => (await getResultRows(page)).map(([, mean]) => mean);
  await waitUntil(getMeans, ['2']);

  await setEditorText(page, createModel(8, 10));
  const warning = page.getByText('These results are from an earlier version');
  await warning.waitFor();
  await getButton(page, 'Run experiment').click();
  await waitUntil(getMeans, ['20']);
  await page.getByText('2 replications each, seed 0, until 8').waitFor();
  expect(await warning.count()).toBe(0);
});

test('a replayed log gets no confidence interval, for a mean or for a quantile', async () => {
  const page = await openPlayground('#/example/post-office.json');
  await startSweep(page, { Values: '1, 2', Replications: '3' });
  for (const metric of ['stations.counters.wait.mean', 'stations.counters.wait.p95']) {
    await page.getByLabel('Metric').selectOption(metric);
    await waitUntil(
      () => getResultRows(page),
      ['1', '2'].map((value) => [value, expect.stringMatching(/\d/), 'no interval']),
    );
  }
  await page.getByText('no interval where all are equal').waitFor();
});

test('finished results survive a change of seed and later experiments, until they are deleted', async () => {
  const page = await openPlayground('#/example/mm1.js');
  const fields = { Values: '0.5', Replications: '3', 'Each ends at': '1100' };
  await startSweep(page, fields);
  await page.getByText('3 replications each, seed 0').waitFor();
  const rows = await getResultRows(page);
  await setSeed(page, 5);
  await waitForRun(page);
  expect(await getResultRows(page)).toEqual(rows);

  await startSweep(page, fields);
  await page.getByText('3 replications each, seed 5').waitFor();
  expect(await getResultRows(page)).not.toEqual(rows);
  await page.getByLabel('Result', { exact: true }).selectOption('1. arrivalRate, seed 0');
  await waitUntil(() => getResultRows(page), rows);
  page.once('dialog', (dialog) => dialog.accept());
  await getButton(page, 'Delete result').click();
  await waitUntil(async () => (await readDraftField(page, 'results')).flat().map(({ seed }) => seed), [5]);
});

test('a double click on Run experiment runs the experiment once', async () => {
  const page = await openPlayground('#/example/post-office.json');
  await getButton(page, 'Run experiment').dblclick();
  await waitUntil(async () => (await getResultRows(page)).length, 5);
});

test('an invalid field shows an error, and an endless experiment can be cancelled', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    'export const about = { until: 1, params: { n: 1 } };\nexport default (sim, { n }) => { while (n > 1); };',
  );
  await startSweep(page, { Values: '1,5 2,5' });
  await page.getByText('Enter up to 24 numbers').waitFor();
  await startSweep(page, { Values: '2' });
  await waitUntil(() => page.workers().length > 1, true);
  await getButton(page, 'Cancel experiment').click();
  await getButton(page, 'Run experiment').waitFor();
  await waitUntil(() => page.workers().length, 1);
});
