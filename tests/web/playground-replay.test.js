import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { simulate } from 'tickless/network';
import { ensureBuild } from '../package/ensure-build.js';
import { getButton, getLabels, getReadout } from './elements-page.js';
import { getStatus, runModelText, runUntil, usePlayground, waitForRun } from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

async function seekTo(page, events) {
  await page.getByLabel('Position').fill(String(events));
  await waitUntil(() => getStatus(page), expect.objectContaining({ events, seeking: undefined }));
  return getStatus(page);
}

test('seeking back 500 of 1,000 events and running forward restores the fingerprint', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    `export default (sim) => {
      const random = sim.random('priorities');
      const tick = () => sim.schedule(1, tick, { label: 'tick', priority: random.int(0, 9) });
      tick();
    };`,
  );
  await waitUntil(() => getLabels(page), ['tick']);
  await runUntil(page, 1000);
  const finalStatus = await getStatus(page);
  expect(finalStatus.events).toBe(1000);
  expect((await seekTo(page, 500)).fingerprint).not.toBe(finalStatus.fingerprint);
  await runUntil(page, 1000);
  expect(await getStatus(page)).toMatchObject({ events: 1000, fingerprint: finalStatus.fingerprint });
});

test.each(['bank.js', 'production-line.json'])(
  '%s replays its commands when seeking backward and forward',
  async (name) => {
    const page = await openPlayground(`#/example/${name}`);
    await runUntil(page, 100);
    await page.getByRole('table', { name: 'Pending events' }).waitFor();
    await page.getByRole('textbox', { name: 'Delay' }).fill('50');
    await page.keyboard.press('Enter');
    await runUntil(page, 1500);
    const { events, fingerprint } = await getStatus(page);
    await seekTo(page, 10);
    expect(await seekTo(page, events)).toMatchObject({ fingerprint, now: 1500 });
  },
);

test('Step back makes the last event pending again', async () => {
  const page = await openPlayground();
  await runUntil(page, 2);
  await getButton(page, 'Step back').click();
  await waitUntil(async () => (await getLabels(page))[0], 'customer 1 orders');
  expect(await getLabels(page)).not.toContain('drink 1 ready');
  await waitUntil(() => getLabels(page, 'Recent events'), ['doors open']);
});

test('a model that calls Math.random shows a divergence error and keeps its position', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    `export default (sim) => sim.every(1, () => sim.schedule(Math.random(), () => {}), { label: 'tick' });`,
  );
  await waitUntil(() => getLabels(page), ['tick']);
  await runUntil(page, 20);
  const { fingerprint } = await getStatus(page);
  await getButton(page, 'Step back').click();
  await page.getByText(/does not replay the same/).waitFor();
  expect(await getStatus(page)).toMatchObject({ fingerprint, now: 20 });
});

test('a long replay shows progress, and cancelling it keeps the position', async () => {
  const page = await openPlayground();
  // Only a replay is slow, and it cannot finish within the test.
  await runModelText(
    page,
    `let runCount = 0;
    export default (sim) => {
      const handleTick = runCount++ ? () => new Promise((resolve) => setTimeout(resolve, 100)) : () => {};
      sim.every(1, handleTick, { label: 'tick' });
    };`,
  );
  await waitUntil(() => getLabels(page), ['tick']);
  await waitForRun(page);
  await runUntil(page, 5000);
  await getButton(page, 'Step back').click();
  await page.getByRole('progressbar', { name: 'Replaying' }).waitFor();
  await getButton(page, 'Cancel replay').click();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  expect(await getReadout(page, 'Run')).toBe('5,000');
});

test('a network’s statistics and fingerprint equal those of `simulate` when an arrival coincides with the end of the warm-up', async () => {
  const model = {
    until: 10,
    warmup: 4,
    sources: { door: { interarrival: 1, to: 'desk' } },
    stations: { desk: { service: 0.5 } },
  };
  const page = await openPlayground('#/example/clinic.json');
  await runModelText(page, JSON.stringify(model));
  await waitUntil(() => getLabels(page), ['door: arrival']);
  await runUntil(page, 10);
  const arrivedCell = page.locator('tickless-statistics tr', { hasText: 'Arrived' }).locator('td');
  await waitUntil(() => arrivedCell.allTextContents(), [String(simulate(model).system.arrived)]);
  expect((await getStatus(page)).fingerprint).toBe(simulate(model).fingerprint);
});

test('a module with a warm-up has the fingerprint that `tickless run` reports', async () => {
  const page = await openPlayground('#/example/bank.js');
  await runUntil(page, 300);
  const args = [join(ensureBuild('library'), 'cli/main.js'), 'run', 'bank', '--until', '300', '--format', 'json'];
  const { fingerprint } = JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
  expect((await getStatus(page)).fingerprint).toBe(fingerprint);
});
