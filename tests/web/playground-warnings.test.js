import { runModelText, runUntil, startSweep, usePlayground, waitForRun } from './playground-page.js';

const openPlayground = usePlayground();

const OVERLOADED_NETWORK = JSON.stringify({
  title: 'Faulty',
  until: 2000,
  sources: { door: { rate: 2, to: 'desk' } },
  stations: { desk: { service: 1 } },
});

const DEADLOCKING_NETWORK = JSON.stringify({
  title: 'Faulty',
  until: 2000,
  sources: { door: { interarrival: 1, to: 'left' } },
  stations: {
    left: { service: 1, queueCapacity: 0, whenFull: 'block', to: 'right' },
    right: { service: 1, queueCapacity: 0, whenFull: 'block', to: { left: 0.5, exit: 0.5 } },
  },
});

const OVERLOADED_MODULE = `export const about = { title: 'Faulty', until: 2000, params: { unused: 1 } };
export default (sim) => {
  const desk = sim.resource({ name: 'desk' });
  sim.every(0.5, () => sim.process(function* () { yield desk.use(1); }));
};`;

const DEADLOCKING_MODULE = `export const about = { title: 'Faulty', until: 2000, params: { unused: 1 } };
export default (sim) => {
  const [left, right] = ['left', 'right'].map((name) => sim.resource({ name }));
  function* acquireBoth(first, second) {
    yield first.acquire();
    yield sim.timeout(1);
    yield second.acquire();
  }
  sim.process(() => acquireBoth(left, right));
  sim.process(() => acquireBoth(right, left));
  sim.every(100, () => {});
};`;

test.each([
  ['an overloaded network', 'clinic.json', OVERLOADED_NETWORK, /desk/],
  ['a deadlocked network', 'clinic.json', DEADLOCKING_NETWORK, /deadlock/i],
  ['an overloaded module', 'cafe.js', OVERLOADED_MODULE, /desk/],
  ['a deadlocked module', 'cafe.js', DEADLOCKING_MODULE, /deadlock/i],
])('%s shows a warning in a run and in an experiment', async (_, example, text, pattern) => {
  const page = await openPlayground(`#/example/${example}`);
  await runModelText(page, text);
  await page.getByRole('heading', { name: 'Faulty', level: 1 }).waitFor();
  await waitForRun(page);
  await runUntil(page, 2000);
  await page.locator('tickless-controls').getByText(pattern).first().waitFor();
  await startSweep(page, { Values: '1', Replications: '2' });
  await page.getByRole('table', { name: 'Experiment results' }).getByText(pattern).waitFor();
});
