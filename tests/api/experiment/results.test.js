import { pathToFileURL } from 'node:url';
import drawsModel, { about } from './fixtures/draws.js';
import { draws, experiment, getExpectedDraws, getFixturePath, queue, simulate } from './library.js';

const createModel = (servers) => ({ ...queue, stations: { desk: { ...queue.stations.desk, servers } } });

test('values[k] equals the metric of a single run with replication k', async () => {
  const settings = { seed: 5, until: 300, warmup: 20 };
  const sweep = { 'stations.desk.servers': [1, 2] };
  const result = await experiment({ model: queue, sweep, replications: 8, workers: 2, ...settings });

  expect(result).toMatchObject({ ...settings, timeUnit: 'min', precision: null, failures: [] });
  for (const [index, { metrics }] of result.scenarios.entries()) {
    const runs = Array.from({ length: 8 }, (_, replication) =>
      simulate(createModel(index + 1), { ...settings, replication }),
    );
    expect(metrics['system.time.mean'].values).toEqual(runs.map(({ system }) => system.time.mean));
    expect(metrics['stations.desk.wait.p95'].values).toEqual(runs.map(({ stations }) => stations.desk.wait.p95));
  }
});

test('seeds 1 and 2 with ten replications each are twenty different runs', async () => {
  const getValues = async (seed) => {
    const { scenarios } = await experiment({ model: queue, seed, until: 100, replications: 10, workers: 0 });
    return scenarios[0].metrics['system.time.mean'].values;
  };
  expect(new Set([...(await getValues(1)), ...(await getValues(2))]).size).toBe(20);
});

test.each([
  ['a fixed number of replications', { replications: 700 }],
  ['a precision', { precision: { metric: 'tallies.draw.mean', relative: 0.08 } }],
])('with %s, and failures, the result is identical on any number of workers', async (_, policy) => {
  const options = { model: draws, params: { below: 0.02 }, sweep: { shift: [0, 1, 30] }, ...policy };
  const localOptions = { model: drawsModel, params: { ...about.params, ...options.params } };
  const expected = await experiment({ ...options, ...localOptions });
  const workerResults = await Promise.all([1, 3].map((workers) => experiment({ ...options, workers })));
  expect(expected.failures.length).toBeGreaterThan(0);
  for (const workerResult of workerResults) expect(JSON.stringify(workerResult)).toBe(JSON.stringify(expected));
});

test('a sweep runs every combination with the fixed params, and the first key varies slowest', async () => {
  const model = (sim, { a, b, c }) => sim.tally('code').add(100 * a + 10 * b + c);
  const { scenarios } = await experiment({
    model,
    params: { c: 7 },
    sweep: { a: [1, 2], b: [3, 4, 5] },
    replications: 1,
  });
  expect(scenarios.map(({ metrics }) => metrics['tallies.code.mean'].mean)).toEqual([137, 147, 157, 237, 247, 257]);
  expect(scenarios[1].params).toEqual({ a: 1, b: 4 });
});

test('a path can index arrays and contain names with dots, and does not mutate the model', async () => {
  const model = {
    sources: { door: { times: [0, 1], to: 'St. John' } },
    stations: { 'St. John': { service: 5 } },
  };
  const originalJson = JSON.stringify(model);
  const sweep = { 'stations.St. John.service': [5, 8], 'sources.door.times.1': [1, 2] };
  const { scenarios } = await experiment({ model, sweep, replications: 1, workers: 0 });
  expect(scenarios.map(({ metrics }) => metrics['stations.St. John.wait.max'].mean)).toEqual([4, 3, 7, 6]);
  expect(JSON.stringify(model)).toBe(originalJson);
});

test('a nested path overrides its parent, in either order', async () => {
  const model = { sources: { door: { times: [0], to: 'desk' } }, stations: { desk: { service: 1 } } };
  const sweep = { 'stations.desk': [{ service: 2 }, { service: 2, servers: 3 }] };
  const { scenarios } = await experiment({ model, params: { 'stations.desk.service': 7 }, sweep, workers: 0 });
  expect(scenarios.map(({ metrics }) => metrics.now.mean)).toEqual([7, 7]);
});

test('a model that mutates its params does not affect the next replication', async () => {
  const model = (sim, { list }) => sim.tally('length').add(list.push(0));
  const explicitParamsResult = await experiment({ model, params: { list: [] }, replications: 3 });
  const defaultParamsResult = await experiment({
    model: getFixturePath('mutates-params.js'),
    replications: 3,
    workers: 1,
  });
  for (const { scenarios } of [explicitParamsResult, defaultParamsResult]) {
    expect(scenarios[0].metrics['tallies.length.mean'].values).toEqual([1, 1, 1]);
  }
});

test('the warm-up is excluded from the statistics, and is part of until', async () => {
  const model = (sim) => {
    const times = sim.tally('time');
    sim.every(1, () => times.add(sim.now));
  };
  const { metrics } = (await experiment({ model, until: 10, warmup: 4, replications: 1 })).scenarios[0];
  expect(['tallies.time.min', 'tallies.time.max', 'events'].map((path) => metrics[path].mean)).toEqual([5, 10, 10]);
});

test('a module may be named by a path, a URL or a URL string', async () => {
  for (const model of [draws, pathToFileURL(draws), pathToFileURL(draws).href]) {
    const { scenarios } = await experiment({ model, replications: 2, workers: 1 });
    expect(scenarios[0].metrics['tallies.draw.mean'].values).toEqual(getExpectedDraws(2));
  }
});

test("a module that imports the package runs on a worker, with its about as defaults and its network's metrics", async () => {
  const result = await experiment({ model: getFixturePath('autoscaler.js'), replications: 2, workers: 1 });
  expect(result).toMatchObject({ until: 100, warmup: 10, timeUnit: 's', failures: [] });
  expect(result.scenarios[0].metrics['stations.pool.wait.max'].values).toEqual([0, 0]);
  expect(result.scenarios[0].metrics['system.time.mean'].mean).toBe(2.5);
});

test('an overloaded station is reported once, in its own scenario', async () => {
  const sweep = { 'stations.desk.service.mean': [1, 3] };
  const { scenarios } = await experiment({ model: queue, sweep, until: 50, replications: 3, workers: 0 });
  expect(scenarios.map(({ warnings }) => warnings)).toEqual([[], [expect.stringContaining('desk')]]);
});
