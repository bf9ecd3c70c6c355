// tests/engine/experiment_threads_test.cpp runs the same models in C++, and includes the same fixture as a string.
import { readFileSync } from 'node:fs';
import { experiment, getFixturePath, queue } from './library.js';

function buildShop(sim, { capacity }) {
  const [till, random] = [sim.resource({ name: 'till', capacity }), sim.random('shop')];
  const handleArrival = () => {
    const duration = random.exponential(1.5);
    sim.tally('duration').add(duration);
    sim.level('sales').add(1);
    if (duration > 9) sim.tally('long').add(duration);
    sim.process(function* () {
      yield till.use(duration);
    });
    sim.schedule(random.exponential(1), handleArrival);
  };
  sim.schedule(0, handleArrival);
}

const settings = { seed: 3, until: 400, warmup: 50, workers: 0 };
const EXPERIMENTS = {
  shop: { model: buildShop, sweep: { capacity: [2, 3] }, replications: 40 },
  network: {
    model: queue,
    sweep: { 'stations.desk.servers': [1, 2] },
    precision: { metric: 'system.time.p95', relative: 0.03 },
  },
};

test.each(Object.keys(EXPERIMENTS))('the %s experiment has the same estimates as in C++', async (name) => {
  const [firstScenario, secondScenario] = (await experiment({ ...EXPERIMENTS[name], ...settings })).scenarios;
  const rows = readFileSync(getFixturePath('native-parity.txt'), 'utf8').split('\n');
  const expectedRows = rows.map((row) => row.split(' ')).filter((row) => row[0] === name);
  expect(expectedRows.length).toBeGreaterThan(3);
  for (const [, path, ...numbers] of expectedRows) {
    const intervals = [firstScenario.metrics[path], secondScenario.differences[path]];
    expect(intervals.flatMap(({ mean, low, high, count }) => [mean, low, high, count])).toEqual(numbers.map(Number));
  }
});
