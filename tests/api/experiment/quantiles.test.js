import { experiment, queue, Simulation } from './library.js';

/** Returns a model that adds `count` values from `sample(random, params)` to a tally. */
const createModel = (count, sample) => (sim, params) => {
  const [tally, random] = [sim.tally('x'), sim.random('values')];
  for (let index = 0; index < count; index++) tally.add(sample(random, params));
};

const expectCovers = ({ low, high }, expected, maxWidth) => {
  expect(low).toBeLessThanOrEqual(expected);
  expect(high).toBeGreaterThanOrEqual(expected);
  expect(high - low).toBeLessThanOrEqual(maxWidth);
};

const heavyQueue = { ...queue, sources: { door: { rate: 0.9, to: 'desk' } } };

test("a network's p99 time covers that of M/M/1 at load 0.9, although the replications' own average far less", async () => {
  const options = { model: heavyQueue, warmup: 500, until: 1500, replications: 1000, workers: 0 };
  const { metrics } = (await experiment(options)).scenarios[0];
  for (const path of ['system.time.p99', 'sources.door.time.p99']) expectCovers(metrics[path], 10 * Math.log(100), 10);
  expectCovers(metrics['stations.desk.wait.p99'], 10 * Math.log(90), 10);
  expect(metrics['system.time.p99'].values.reduce((sum, value) => sum + value) / 1000).toBeLessThan(30);
});

test("a resource's percentile is that of the waits of all replications", async () => {
  const model = (sim) => {
    const [desk, count] = [sim.resource({ name: 'desk' }), sim.random('count').int(1, 30)];
    for (let index = 0; index < count; index++) {
      sim.process(function* () {
        yield desk.use(1);
      });
    }
  };
  const waits = Array.from({ length: 50 }, (_, replication) =>
    new Simulation({ replication }).random('count').int(1, 30),
  )
    .flatMap((count) => Array.from({ length: count }, (_, wait) => wait))
    .sort((a, b) => a - b);
  const { metrics } = (await experiment({ model, replications: 50 })).scenarios[0];
  for (const percent of [50, 90, 95, 99]) {
    expect(metrics[`resources.desk.wait.p${percent}`].mean).toBe(waits[Math.ceil((percent * waits.length) / 100) - 1]);
  }
});

test('the percentiles of a narrow range are distinct, and their intervals cover the true values', async () => {
  const model = { sources: { door: { rate: 1, to: 'desk' } }, stations: {} };
  model.stations.desk = { servers: 'unlimited', service: { type: 'uniform', min: 1000, max: 1010 } };
  const { metrics } = (await experiment({ model, warmup: 1100, until: 3100, workers: 0 })).scenarios[0];
  for (const percent of [50, 90, 95, 99]) expectCovers(metrics[`system.time.p${percent}`], 1000 + percent / 10, 0.25);
});

test('an interval includes the error of its bucket when the sampling error is smaller', async () => {
  const model = createModel(20_000, (random) => random.uniform(64, 128));
  const { metrics } = (await experiment({ model, replications: 20 })).scenarios[0];
  for (const percent of [50, 90, 95, 99]) expectCovers(metrics[`tallies.x.p${percent}`], 64 + 0.64 * percent, 1.5);
});

test('the paired difference of a percentile is narrower than either interval', async () => {
  const model = createModel(50, (random, { scale }) => scale * random.exponential(1));
  const { scenarios } = await experiment({ model, sweep: { scale: [1, 1.1, 1] }, replications: 100 });
  const { low, high } = scenarios[0].metrics['tallies.x.p90'];
  expectCovers(scenarios[1].differences['tallies.x.p90'], 0.1 * Math.log(10), (high - low) / 3);
  expect(scenarios[2].differences['tallies.x.p90']).toEqual({ mean: 0, low: 0, high: 0, count: 100 });
});

test('a percentile can be the metric of a precision, with the same result on any number of workers', async () => {
  const precision = { metric: 'system.time.p95', relative: 0.04 };
  const options = { model: queue, warmup: 50, until: 350, precision };
  const [mainThreadResult, workerResult] = await Promise.all(
    [0, 2].map((workers) => experiment({ ...options, workers })),
  );
  const { metrics, precise, replications } = mainThreadResult.scenarios[0];
  expect([precise, replications > 100]).toEqual([true, true]);
  expectCovers(metrics[precision.metric], 2 * Math.log(20), 0.08 * metrics[precision.metric].mean);
  expect(workerResult).toEqual(mainThreadResult);
});
