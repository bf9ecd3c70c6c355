import { attach, estimateSteadyState, experiment, simulate } from './library.js';

const callCentre = require('./fixtures/call-centre.json');

const SERVICE_LEVEL = 'stations.answer.serviceLevel';
const REPLICATION_COUNT = 40;
const computeSum = (values) => values.reduce((total, value) => total + value, 0);
const getAtPath = (report, path) => path.split('.').reduce((node, key) => node?.[key], report);
const runExperiment = (options) =>
  experiment({ model: callCentre, replications: REPLICATION_COUNT, workers: 0, ...options });

/** Returns the path of every number and every null in `node`. */
function listPaths(node, prefix = '') {
  return Object.entries(node).flatMap(([key, value]) => {
    if (typeof value === 'number' || value === null) return [prefix + key];
    return typeof value === 'object' && key !== 'warnings' ? listPaths(value, `${prefix}${key}.`) : [];
  });
}

let reports;
let metrics;
beforeAll(async () => {
  reports = Array.from({ length: REPLICATION_COUNT }, (_, replication) => simulate(callCentre, { replication }));
  [{ metrics }] = (await runExperiment()).scenarios;
});

test('every number of a flow report is a metric, with the values of the single runs', () => {
  const paths = [...new Set(reports.flatMap((report) => listPaths(report)))];
  expect(Object.keys(metrics).sort()).toEqual(paths.toSorted());
  expect(paths).toEqual(
    expect.arrayContaining(['cost', 'metrics.profit', 'variables.discount.mean', 'resources.agent.down']),
  );
  const expectedValues = paths.map((path) =>
    reports.map((report, k) => getAtPath(report, path) ?? metrics[path].values[k]),
  );
  expect(paths.map((path) => metrics[path].values)).toEqual(expectedValues);
});

test.each(['groups.gold', 'intervals.4'])(
  'a replication that lacks %s has counts of 0 and null statistics',
  (section) => {
    const replication = reports.findIndex((report) => getAtPath(report, section) === undefined);
    const getValue = (path) => metrics[`${section}.${path}`].values[replication];
    expect(['system.arrived', 'stations.answer.wait.count'].map(getValue)).toEqual([0, 0]);
    expect(['system.time.mean', SERVICE_LEVEL].map(getValue)).toEqual([null, null]);
  },
);

test.each(['', 'intervals.1.', 'groups.gold.'])('%sstations.answer.serviceLevel is pooled over customers', (prefix) => {
  const stations = reports
    .map((report) => getAtPath(report, `${prefix}stations.answer`))
    .filter((station) => station?.arrived);
  const withinTargetCount = computeSum(stations.map(({ serviceLevel, arrived }) => serviceLevel * arrived));
  const { mean, low, high, count } = metrics[prefix + SERVICE_LEVEL];
  expect(mean).toBeCloseTo(withinTargetCount / computeSum(stations.map(({ arrived }) => arrived)), 12);
  expect([0, low, mean, high, 1]).toEqual([0, low, mean, high, 1].toSorted());
  expect(count).toBe(stations.length);
});

test('an extra percentile is pooled: p99_9 of under 1,000 customers is their maximum', () => {
  const maxTime = Math.max(...metrics['system.time.max'].values);
  expect(Math.abs(metrics['system.time.p99_9'].mean / maxTime - 1)).toBeLessThan(0.01);
});

test('the interval of a service level covers its value over customers for at least 92% of 200 seeds', async () => {
  const model = { ...callCentre, report: undefined, metrics: undefined };
  const estimateServiceLevel = async (seed, replications) =>
    (await runExperiment({ model, seed, replications })).scenarios[0].metrics[SERVICE_LEVEL];
  const { mean: trueValue, values } = await estimateServiceLevel(200, 10_000);
  // The mean of the replications' own service levels is higher, because quiet replications have few customers.
  expect(computeSum(values) / values.length - trueValue).toBeGreaterThan(0.02);
  let coveredCount = 0;
  for (let seed = 0; seed < 200; seed++) {
    const { low, high } = await estimateServiceLevel(seed, 30);
    coveredCount += low <= trueValue && trueValue <= high;
  }
  expect(coveredCount).toBeGreaterThanOrEqual(184);
});

test('a sweep into the new keys gives the same result on workers, with paired differences', async () => {
  const sweep = { 'resources.agent.capacity': [2, 3], 'variables.discount': [1], 'stations.answer.waitTarget': [2] };
  const result = await runExperiment({ sweep });
  expect(await runExperiment({ sweep, workers: 2 })).toEqual(result);
  const [first, second] = result.scenarios;
  expect(first.metrics['variables.discount.value'].mean).toBe(1);
  const expectedDifference = second.metrics[SERVICE_LEVEL].mean - first.metrics[SERVICE_LEVEL].mean;
  expect(second.differences[SERVICE_LEVEL].mean).toBeCloseTo(expectedDifference, 12);
  expect(second.differences[SERVICE_LEVEL].low).toBeGreaterThan(0);
});

test('a module that attaches the network has its metrics, beside its own', async () => {
  const model = (sim) => {
    attach(sim, callCentre);
    sim.resource({ name: 'printer' });
    return () => ({ bonus: 1 });
  };
  const [{ metrics: moduleMetrics }] = (await runExperiment({ model })).scenarios;
  for (const path of [SERVICE_LEVEL, 'metrics.profit', 'intervals.1.system.time.p99_9', 'resources.agent.wait.p90'])
    expect(moduleMetrics[path]).toEqual(metrics[path]);
  expect([moduleMetrics['metrics.bonus'].mean, moduleMetrics['resources.printer.arrived'].mean]).toEqual([1, 0]);
});

test.each([
  ['variables.discuont', /did you mean "variables.discount"/],
  ['sources.calls.attributes.teir', /did you mean "sources.calls.attributes.tier"/],
  ['discount', /did you mean "variables.discount"/],
  ['capacity', /did you mean "resources.agent.capacity"/],
])('the swept path %s is rejected with a suggestion', async (path, message) => {
  await expect(runExperiment({ sweep: { [path]: [1] } })).rejects.toThrow(message);
});

test('a steady-state estimate runs long enough to observe rare failures', async () => {
  const failures = { uptime: { type: 'exponential', mean: 20_000 }, repair: 200 };
  const model = { sources: { parts: { rate: 0.2, to: 'press' } }, stations: { press: { service: 1, failures } } };
  const result = await estimateSteadyState({ model, relativePrecision: 0.3, workers: 0 });
  expect(Math.abs(result.metrics['stations.press.down'].mean - 1 / 101)).toBeLessThan(0.003);
});
