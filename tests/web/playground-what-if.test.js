import { readFileSync } from 'node:fs';
import { experiment } from 'tickless/experiment';
import { createRun, restoreRun } from 'tickless/network';
import { formatValue } from '../../web/elements/format.ts';
import { getButton, getRows, getViolations } from './elements-page.js';
import { dropFile, exportFile, getRunState, runUntil, scheduleEvent, usePlayground } from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const model = JSON.parse(readFileSync(new URL('../../web/examples/clinic.json', import.meta.url), 'utf8'));

test('a paused network is forked, compared with a change, saved and opened again, at 390 px', async () => {
  const page = await openPlayground('#/example/clinic.json', { viewport: { width: 390, height: 900 }, hasTouch: true });
  await runUntil(page, 300);
  const pausedState = await getRunState(page);
  await getButton(page, 'Step back').tap();
  await waitUntil(async () => (await getRunState(page)).events, pausedState.events - 1);
  await runUntil(page, 300);
  const { name, bytes } = await exportFile(page, 'Snapshot of the paused run');
  expect(restoreRun(new Uint8Array(bytes)).getReport().fingerprint).toBe(pausedState.fingerprint);
  await scheduleEvent(page, 'note', 5);

  const form = page.getByRole('form', { name: 'What if' });
  await form.getByLabel('Change').selectOption('stations.doctor.servers');
  await form.getByLabel('New value').fill('6');
  await form.getByLabel('Futures').fill('8');
  await page.keyboard.press('Enter');
  await page.getByText('8 pairs of futures, from time 300 to 540.').waitFor();

  const run = createRun(model, { warmup: 0 });
  run.runUntil(300);
  const options = {
    scenarios: { unchanged: {}, changed: { 'stations.doctor.servers': 6 } },
    replications: 8,
    until: 540,
  };
  const { scenarios } = await experiment({ snapshot: run.saveSnapshot(), ...options, workers: 0 });
  const path = 'stations.doctor.meanQueue';
  const { mean, low, high } = scenarios[1].differences[path];
  const [, unchangedText, changedText, differenceText] = (await getRows(page, 'Paired differences')).find(
    ([label]) => label === 'Mean queue at doctor',
  );
  expect([unchangedText, changedText]).toEqual(scenarios.map(({ metrics }) => formatValue(metrics[path].mean)));
  expect(differenceText.replace('+', '')).toBe(`${formatValue(mean)} ${formatValue(low)} to ${formatValue(high)}`);
  const fan = page.getByRole('img', { name: 'Queue at doctor in 8 futures: With stations.doctor.servers = 6' });
  expect(await fan.locator('.future path').count()).toBe(8);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  expect(await getViolations(page)).toEqual([]);

  await page
    .locator('tickless-queue')
    .getByRole('button', { name: /^Cancel/ })
    .first()
    .tap();
  await getButton(page, 'Compare futures').tap();
  await page
    .getByRole('alert')
    .getByText(/^You cancelled an event at time 300/)
    .waitFor();
  expect(await fan.count()).toBe(0);

  await dropFile(page, name, bytes);
  await waitUntil(() => getRunState(page), pausedState);
});
