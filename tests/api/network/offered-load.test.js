import { Simulation } from 'tickless';
import { attach, simulate } from 'tickless/network';
import { createExponential, createRepeatingSchedule, createSingleStation } from './helpers.js';

const instant = { service: 0, servers: 'unlimited' };
const queue = createSingleStation({ rate: 0.8 }, { service: createExponential(1) });
const listLoads = (model, options = { until: 200 }) =>
  Object.values(simulate(model, options).stations).map(({ offeredLoad }) => offeredLoad);
const listWarnings = (model, options = { until: 200 }) => simulate(model, options).warnings;

test('settings that have no effect produce warnings', () => {
  const model = createSingleStation({ rate: 1 }, { service: 0.5, whenFull: 'block' });
  model.sources.lost = { rate: 1 };
  model.sources.passing = { rate: 1, to: 'exit' };
  expect(listWarnings(model)).toEqual([
    { code: 'NEVER_FULL', station: 'desk', message: expect.stringContaining('"queueCapacity"') },
    { code: 'UNROUTED', message: expect.stringContaining('"lost"') },
  ]);
});

test('a warm-up that outlasts every customer produces a warning', () => {
  const model = createSingleStation({ times: [1, 5] }, { service: 1 });
  expect(simulate(model, { warmup: 50 }).warnings).toMatchObject([{ code: 'LONG_WARMUP' }]);
  expect(simulate(model, { warmup: 5.5 }).warnings).toEqual([]);
});

test('a load of 1 or more produces a warning', () => {
  expect(listWarnings(queue)).toEqual([]);
  expect(listWarnings(createSingleStation({ interarrival: 0.1 }, { service: 0.3, servers: 3 }))).toEqual([
    { code: 'OVERLOADED', station: 'desk', message: expect.stringContaining('"desk" has an offered load of 1:') },
  ]);
});

test('the load accounts for loops, batches, schedules and sources', () => {
  expect(
    listLoads(createSingleStation({ rate: 0.1, batch: 2 }, { service: 1, to: { desk: 0.75, exit: 0.25 } })),
  ).toEqual([0.8]);
  const servers = createRepeatingSchedule(10, [0, 2], [5, 6]);
  const model = createSingleStation(
    { rate: createRepeatingSchedule(4, [0, 0], [1, 4]) },
    { service: { bySource: { a: 1, b: 10 } }, servers },
  );
  model.sources.b = { interarrival: 20, to: 'desk' };
  expect(listLoads(model)).toEqual([0.875]);
});

test('an overloaded station passes on only what it can serve', () => {
  const model = createSingleStation({ rate: 2 }, { service: 1, to: 'next' });
  model.stations.next = { service: 0.75 };
  expect(listLoads(model)).toEqual([2, 0.75]);
});

test('a closed loop of unlimited servers does not hide the load of another station', () => {
  const model = createSingleStation({ rate: 2 }, { service: 1, to: 'loop' });
  model.stations.loop = { service: 1, servers: 'unlimited', to: 'loop' };
  expect(listLoads(model)).toEqual([2, 0]);
});

test('the loads are estimated from the run if the traffic equations do not converge', () => {
  const model = createSingleStation({ interarrival: 0.5 }, { service: 1 });
  model.sources.rare = { rate: 1e-9, to: 'loop' };
  model.stations.loop = { service: 1, to: { loop: 0.99999, exit: 0.00001 } };
  expect(listLoads(model)).toEqual([expect.closeTo(2, 1), 0]);
  expect(listWarnings(model)).toMatchObject([{ code: 'OVERLOADED', station: 'desk' }]);
});

test('shortestQueue offers no load to a station if another candidate has unlimited servers', () => {
  const model = createSingleStation({ rate: 4, to: { shortestQueue: ['desk', 'pool'] } }, { service: 1 });
  model.stations.pool = { service: 1, servers: 'unlimited', to: 'next' };
  model.stations.next = { service: 0.125 };
  expect(listLoads(model)).toEqual([0, 0, 0.5]);
  expect(simulate(model, { until: 200 }).stations.desk.arrived).toBe(0);
});

test('listed arrivals are averaged from the first to the last', () => {
  expect(listLoads(createSingleStation({ times: [104, 100, 102] }, { service: 1 }))).toEqual([0.5]);
  expect(listLoads(createSingleStation({ times: [3, 3] }, { service: 1 }))).toEqual([null]);
});

test.each([
  { type: 'uniform', min: 1, max: 4 },
  { type: 'int', min: 1, max: 4 },
  { type: 'triangular', min: 1, mode: 2, max: 6 },
  { type: 'normal', mean: 1, sd: 2, min: 0 },
  { type: 'normal', mean: 1, sd: 1, min: 4 },
  { type: 'lognormal', mean: 3, sd: 2 },
  { type: 'gamma', shape: 0.7, scale: 3 },
  { type: 'weibull', shape: 1.5, scale: 3 },
  { type: 'pareto', shape: 4, min: 3 },
  { type: 'poisson', mean: 3 },
  { type: 'bernoulli', p: 0.6 },
  { type: 'empirical', values: [1, 1, 7] },
])('the load equals the utilization with the service %j', (service) => {
  const { desk } = simulate(createSingleStation({ interarrival: 5 }, { service }), { until: 5e5 }).stations;
  expect(Math.abs(desk.utilization / desk.offeredLoad - 1)).toBeLessThan(0.012);
});

test('an unreachable station and Unix timestamps used as times produce warnings', () => {
  expect(listWarnings(createSingleStation({ times: [1.8e9], to: 'exit' }, instant)).map(({ code }) => code)).toEqual([
    'UNREACHED',
    'LATE_START',
  ]);
});

describe("the load covers the run's window", () => {
  const peakRate = createRepeatingSchedule(14400, [0, 5], [480, 0]);

  test.each([
    [{ rate: peakRate }, {}, { until: 480 }, 5],
    [{ rate: peakRate }, {}, { until: 960, warmup: 240 }, 1.66666667],
    [{ rate: peakRate }, {}, { until: 28800 }, 0.166666667],
    [{ rate: peakRate, limit: 1000 }, {}, {}, 5],
    [{ rate: 2 }, { servers: createRepeatingSchedule(1000, [0, 1], [100, 9]) }, { until: 100 }, 2],
    [{ times: [0, 0.5, 1, 1.5, 2, 1000] }, {}, { until: 2 }, 2],
    [{ times: [100, 101] }, {}, { until: 50 }, 0],
  ])('%j, %j, %j', (source, station, options, load) => {
    const model = createSingleStation(source, { service: 1, ...station });
    expect(listLoads(model, options)).toEqual([load]);
    expect(listWarnings(model, options).map(({ code }) => code)).toEqual(load >= 1 ? ['OVERLOADED'] : []);
  });

  test('a source that ends counts beside one that does not', () => {
    const model = createSingleStation({ rate: 0.1 }, { service: 1 });
    model.sources.burst = { times: [0], batch: 300, to: 'desk' };
    expect(listLoads(model, { until: 100 })).toEqual([3.1]);
  });

  test('an attached network reports the time since its statistics were reset', () => {
    const sim = new Simulation({ startTime: 1000 });
    const network = attach(sim, createSingleStation({ rate: peakRate }, { service: 1 }));
    sim.run({ until: 1480 });
    expect(network.report().stations.desk.offeredLoad).toBe(5);
    sim.resetStats();
    sim.run({ until: 2000 });
    expect(network.report().stations.desk.offeredLoad).toBe(0);
  });
});
