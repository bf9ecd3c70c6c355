import { createRun, experiment, optimizeModel, restoreRun, Simulation } from './library.js';

const model = {
  sources: { door: { rate: 1, to: 'desk' } },
  stations: { desk: { servers: 1, service: 'exponential(2.5)' } },
};
const options = { sweep: { 'stations.desk.servers': [1, 3] }, until: 80, replications: 4, workers: 0 };
const QUEUE_PATH = 'stations.desk.meanQueue';

let snapshot;
beforeAll(() => {
  const run = createRun(model, { seed: 9 });
  run.runUntil(60);
  snapshot = run.saveSnapshot();
});

test('replication k of a snapshot is its fork with that replication, the swept values and new statistics', async () => {
  const result = await experiment({ snapshot, ...options });
  expect(result).toMatchObject({ seed: 9, forkTime: 60, warmup: 60, until: 80 });
  for (const { params, metrics } of result.scenarios) {
    let sum = 0;
    for (let replication = 0; replication < 4; replication++) {
      const run = restoreRun(snapshot, { replication, params, resetStats: true });
      run.runUntil(80);
      sum += run.getReport().stations.desk.meanQueue;
    }
    expect(metrics[QUEUE_PATH].mean).toBeCloseTo(sum / 4, 10);
  }
});

test('forkTime in the calling thread equals a snapshot of that time on workers', async () => {
  const expectedResult = await experiment({ model, seed: 9, forkTime: 60, ...options });
  expect(await experiment({ snapshot, ...options, workers: 2 })).toEqual(expectedResult);
});

test('a model written as code has the draws of replication 0 before forkTime, and its own afterwards', async () => {
  const draws = [];
  const setUp = (sim) => {
    const row = [];
    draws.push(row);
    for (const time of [5, 15]) {
      sim.schedule(time, () => {
        row.push(sim.random().uniform());
        sim.tally('draw').add(row.at(-1));
      });
    }
  };
  const { scenarios } = await experiment({ model: setUp, forkTime: 10, until: 20, replications: 3 });
  expect(new Set(draws.map(([earlyDraw]) => earlyDraw))).toEqual(new Set([new Simulation().random().uniform()]));
  expect(new Set(draws.map(([, lateDraw]) => lateDraw)).size).toBe(3);
  expect(scenarios[0].metrics['tallies.draw.count'].mean).toBe(1);
});

test('an optimization from a snapshot adds servers for the backlog', async () => {
  const problem = {
    search: { 'stations.desk.servers': { min: 1, max: 16 } },
    until: 70,
    workers: 0,
    maxReplications: 600,
  };
  const objective = { minimize: 'stations.desk.servers', constraints: ['stations.desk.waiting <= 5'] };
  const { params } = await optimizeModel({ snapshot, ...problem, ...objective });
  // Three servers keep up with the arrivals, but cannot also clear the queue of the snapshot.
  expect(restoreRun(snapshot).getReport().stations.desk.waiting).toBeGreaterThan(12);
  expect(params['stations.desk.servers']).toBeGreaterThan(3);
});

test.each([
  [{ model }, 'pass snapshot or model, not both'],
  [{ seed: 1 }, 'pass snapshot or seed, not both'],
  [{ warmup: 70 }, 'statistics restart at the fork'],
  [{ until: 60 }, "until must be above the snapshot's time, 60"],
  [{ sweep: { 'stations.desk.discipline': ['lifo'] } }, 'stations.desk.discipline'],
  [{ snapshot: undefined, model, forkTime: -1 }, 'forkTime must be a finite time'],
])('the options %j are rejected before any replication', async (overrides, expectedText) => {
  await expect(experiment({ snapshot, ...options, ...overrides })).rejects.toThrow(expectedText);
});
