import { simulate } from 'tickless/network';
import {
  captureError,
  createArrivals,
  createSingleStation,
  createStepSchedule,
  expectProblem,
  simulateWithVisits,
} from './helpers.js';

/** Runs three customers that arrive at 0, 1 and 2 for a service of 5: they wait 0, 4 and 8. */
const runThreeCustomers = (station = {}, modelFields = {}, options = {}) =>
  simulate(
    createSingleStation(
      { times: [0, 1, 2], attributes: { kind: "now == 1 ? 'odd' : 'even'" } },
      { service: 5, ...station },
      modelFields,
    ),
    options,
  );

describe('serviceLevel', () => {
  test.each([
    ['counts the starts within the target', { waitTarget: 2 }, {}, 1 / 3],
    ['includes a wait equal to the target', { waitTarget: 4 }, {}, 2 / 3],
    ['counts a customer that reneges before the target as a miss', { waitTarget: 9, patience: 5 }, {}, 2 / 3],
    ['counts a rejection as a miss', { waitTarget: 9, queueCapacity: 0 }, {}, 1 / 3],
    ['counts a customer that times out in service once', { waitTarget: 1.5, timeout: 3 }, {}, 1 / 3],
    ['counts a waiting customer only once it has exceeded the target', { waitTarget: 2 }, { until: 3.5 }, 1 / 2],
    ['excludes the starts during the warm-up', { waitTarget: 4 }, { warmup: 3 }, 1 / 2],
    ['is null with no customers', { waitTarget: 2 }, { warmup: 20, until: 30 }, null],
  ])('of a station %s', (_, station, options, expected) => {
    expect(runThreeCustomers(station, {}, options).stations.desk.serviceLevel).toBe(expected);
  });

  test.each([
    ['counts the completions within the target', 9, {}, {}, 2 / 3],
    ['counts a customer that reneges as a miss', 20, { patience: 5 }, {}, 2 / 3],
    ['counts a customer in the network only once it has exceeded the target', 5, {}, { until: 6.5 }, 1 / 2],
    ['is null before any outcome is known', 5, {}, { until: 3 }, null],
  ])('of the system %s', (_, timeTarget, station, options, expected) => {
    expect(runThreeCustomers(station, { timeTarget }, options).system.serviceLevel).toBe(expected);
  });
});

describe('overtime, throughput and cost', () => {
  const shift = createStepSchedule([0, 1], [8, 0]);

  test('a job of 10 that starts at 2 on a shift that ends at 8 has an overtime of 4, which is charged', () => {
    const report = simulate(createSingleStation({ times: [2] }, { servers: shift, service: 10, cost: 3 }), {
      until: 20,
    });
    expect(report).toMatchObject({ cost: 36, stations: { desk: { overtime: 4, cost: 36, throughput: 0.05 } } });
  });

  test("the total cost includes a resource's overtime and a station's downtime", () => {
    const station = { service: 10, resources: { clerk: 1 }, servers: 2, cost: 1, failures: { uptime: 15, repair: 2 } };
    const report = simulate(
      createSingleStation({ times: [2] }, station, { resources: { clerk: { capacity: shift, cost: 3 } } }),
      { until: 20 },
    );
    expect(report).toMatchObject({
      cost: 76,
      resources: { clerk: { overtime: 4, cost: 36 } },
      stations: { desk: { cost: 40 } },
    });
  });

  test('an unlimited station is charged for the servers in use', () => {
    expect(runThreeCustomers({ servers: 'unlimited', cost: 2 }, {}, { until: 100 }).cost).toBe(30);
  });

  test('cost and throughput exclude the warm-up', () => {
    expect(runThreeCustomers({ cost: 2 }, {}, { warmup: 7, until: 17 }).stations.desk).toMatchObject({
      cost: 20,
      throughput: 0.2,
    });
  });

  test('offered load counts shared resources and failures', () => {
    const station = { service: 1, resources: { clerk: 2 } };
    const report = simulate(createSingleStation({ rate: 2 }, station, { resources: { clerk: { capacity: 3 } } }), {
      until: 50,
    });
    expect(report.resources.clerk.offeredLoad).toBeCloseTo(4 / 3);
    expect(report.warnings).toContainEqual(
      expect.objectContaining({ code: 'OVERLOADED', message: expect.stringContaining('clerk') }),
    );
    const failingModel = createSingleStation({ rate: 0.6 }, { service: 1, failures: { uptime: 3, repair: 1 } });
    expect(simulate(failingModel, { until: 400 }).stations.desk.offeredLoad).toBeCloseTo(0.8);
  });
});

describe('intervals', () => {
  const listBounds = ({ intervals }) => intervals.map(({ start, end }) => [start, end]);

  test('cover the run, with a short last interval but no empty one', () => {
    expect(listBounds(runThreeCustomers({}, { report: { interval: 10 } }))).toEqual([
      [0, 10],
      [10, 15],
    ]);
    expect(listBounds(runThreeCustomers({}, { report: { interval: 10 } }, { until: 30 }))).toEqual([
      [0, 10],
      [10, 20],
      [20, 30],
    ]);
  });

  test('count an outcome in the interval of arrival, and time-weighted metrics by the clock', () => {
    const { intervals } = runThreeCustomers({ waitTarget: 4 }, { report: { interval: 2 } }, { until: 16 });
    expect(intervals[0]).toMatchObject({
      system: { arrived: 2, completed: 2, time: { mean: 7 } },
      stations: { desk: { served: 2, serviceLevel: 1, wait: { mean: 2 }, meanQueue: 0.5 } },
    });
    expect(intervals[1].stations.desk).toMatchObject({ served: 1, serviceLevel: 0, meanQueue: 2 });
    expect(intervals[7].stations.desk).toMatchObject({ served: 0, serviceLevel: null, utilization: 0.5 });
  });

  test('count an arrival at the end of the run in the last interval', () => {
    const { intervals } = runThreeCustomers({}, { report: { interval: 1 } }, { until: 2 });
    expect(intervals.map(({ system }) => system.arrived)).toEqual([1, 2]);
  });

  test('fold by the period', () => {
    const model = createSingleStation(
      { times: [1, 11, 16] },
      { service: 2, resources: { clerk: 1 } },
      { resources: { clerk: { capacity: 1 } }, report: { interval: 5, period: 10 } },
    );
    const report = simulate(model, { until: 20 });
    expect(listBounds(report)).toEqual([
      [0, 5],
      [5, 10],
    ]);
    expect(report.intervals.map(({ system, resources }) => [system.completed, resources.clerk.utilization])).toEqual([
      [2, 0.4],
      [1, 0.2],
    ]);
  });

  test.each([
    { interval: 0 },
    { period: 10 },
    { interval: 3, period: 10 },
    { interval: 1, period: 1e9 },
    { groupBy: 'missing' },
    { quantiles: [101] },
  ])('the report options %j are rejected', (report) => {
    expectProblem(createSingleStation({ times: [0] }, { service: 1 }, { report }), 'report');
  });

  test('that exceed the limit throw LIMIT_EXCEEDED', () => {
    expect(captureError(() => runThreeCustomers({}, { report: { interval: 1 } }, { until: 1e12 })).code).toBe(
      'LIMIT_EXCEEDED',
    );
  });
});

describe('groups', () => {
  test('partition the outcomes by an attribute, and have no time-weighted metrics', () => {
    const { groups } = runThreeCustomers({ waitTarget: 2 }, { report: { groupBy: 'kind' } });
    expect(Object.keys(groups).sort()).toEqual(['even', 'odd']);
    expect(groups.even).toMatchObject({
      system: { completed: 2, time: { max: 13 } },
      stations: { desk: { serviceLevel: 0.5, wait: { mean: 4 } } },
    });
    expect(groups.even.stations.desk).not.toHaveProperty('utilization');
  });

  test("use the attribute's value at the time of the outcome", () => {
    const { groups } = runThreeCustomers({ assign: { kind: "'done'" } }, { report: { groupBy: 'kind' } });
    expect([groups.done.system.completed, groups.odd.stations.desk.wait.mean]).toEqual([3, 4]);
  });

  test.each([
    ['now / 2', ['0', '0.5', '1']],
    ["'__proto__'", ['__proto__']],
  ])('of the values of %s have the keys %j', (value, expectedKeys) => {
    const model = createSingleStation(
      { times: [0, 1, 2], attributes: { key: value } },
      { service: 1 },
      { report: { groupBy: 'key' } },
    );
    expect(Object.keys(simulate(model).groups).sort()).toEqual(expectedKeys);
  });

  test('that exceed the limit throw LIMIT_EXCEEDED', () => {
    const model = createSingleStation(
      { interarrival: 1, attributes: { key: 'now' } },
      { service: 0.5 },
      { report: { groupBy: 'key' } },
    );
    expect(captureError(() => simulate(model, { until: 1e7 })).code).toBe('LIMIT_EXCEEDED');
  });
});

test('report.quantiles adds percentiles to every summary', () => {
  const report = runThreeCustomers({}, { report: { quantiles: [50, 80, 99.9], interval: 100, groupBy: 'kind' } });
  const { wait } = report.stations.desk;
  expect(wait.p50).toBe(4);
  for (const summary of [
    wait,
    report.system.time,
    report.sources.a.time,
    report.intervals[0].system.time,
    report.groups.even.system.time,
  ]) {
    expect(summary.p80).toBeGreaterThanOrEqual(summary.p50);
    expect(summary.p99_9).toBeGreaterThanOrEqual(summary.p80);
    expect(summary.p99_9).toBeLessThanOrEqual(summary.max);
  }
});

describe('metrics', () => {
  test('are computed from report paths, and are null if an operand is null', () => {
    const metrics = {
      profit: '20 * system.completed - cost',
      firstWait: 'intervals.0.stations.desk.wait.max + groups.odd.system.completed',
      undefinedWait: '1 + stations.desk.renegedWait.mean',
    };
    const report = runThreeCustomers({ cost: 1 }, { metrics, report: { interval: 2, groupBy: 'kind' } });
    expect(report.metrics).toEqual({ profit: 45, firstWait: 5, undefinedWait: null });
  });

  test('with an unknown path are rejected', () => {
    expectProblem(
      createSingleStation({ times: [0] }, { service: 1 }, { metrics: { total: 'stations.dsk.served' } }),
      'metrics.total',
    );
  });
});

test('a variable has time-weighted statistics from the end of the warm-up', () => {
  const runCounter = (options) =>
    runThreeCustomers({ assign: { level: 'level + 2' } }, { variables: { level: 1 } }, options).variables.level;
  expect(runCounter({ until: 20 })).toEqual({ value: 7, mean: 4, min: 1, max: 7 });
  expect(runCounter({ until: 20, warmup: 12 })).toEqual({ value: 7, mean: 6.25, min: 5, max: 7 });
});

test('the visit log has a column for each attribute, with text quoted as CSV', () => {
  const label = { type: 'choice', items: ['a, "b"'], weights: [1] };
  const { visits } = simulateWithVisits({
    sources: { jobs: createArrivals('desk', [1], { attributes: { label, size: 0.5 } }) },
    stations: { desk: { service: 2, assign: { size: 'size + 1' } } },
  });
  expect(visits).toMatchObject([{ station: 'desk', left: 3, label: 'a, "b"', size: 1.5 }]);
});
