import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { experiment, queue, simulate } from './library.js';

const SERVERS = 'stations.desk.servers';
const MEAN = 'system.time.mean';
const runExperiment = (options) => experiment({ model: queue, until: 200, replications: 5, workers: 0, ...options });

describe('named scenarios', () => {
  const scenarios = { faster: { 'stations.desk.service.mean': 0.5 }, today: {}, larger: { [SERVERS]: 2 } };

  test('differences subtract the baseline, selected by name or by index', async () => {
    const result = await runExperiment({ scenarios, baseline: 'today' });
    expect(result.baseline).toBe(1);
    expect(result.scenarios.map(({ name, params }) => [name, params])).toEqual(Object.entries(scenarios));
    const [faster, today] = result.scenarios;
    expect(today.differences[MEAN]).toMatchObject({ mean: 0, low: 0, high: 0 });
    expect(faster.differences[MEAN].mean).toBeCloseTo(faster.metrics[MEAN].mean - today.metrics[MEAN].mean, 12);
    expect(await runExperiment({ scenarios, baseline: 1 })).toEqual(result);
  });

  test('each runs with every point of a sweep, and the names vary slowest', async () => {
    const result = await runExperiment({
      scenarios: { a: {}, b: { [SERVERS]: 2 } },
      sweep: { 'sources.door.batch': [1, 2] },
    });
    const rows = result.scenarios.map(({ name, params }) => [name, ...Object.values(params)].join(' '));
    expect(rows).toEqual(['a 1', 'a 2', 'b 2 1', 'b 2 2']);
  });

  test.each([
    [{ scenarios, baseline: 'todya' }, /unknown scenario "todya"; did you mean "today"/],
    [{ scenarios, baseline: 3 }, /an index from 0 to 2/],
    [{ baseline: 'today' }, /baseline must be a key of scenarios/],
    [{ scenarios: {} }, /at least one name/],
    [{ scenarios: { a: 3 } }, /scenarios\["a"\] must be an object/],
    [{ scenarios, sweep: { [SERVERS]: [1] } }, /scenarios\["larger"\] and sweep both set/],
  ])('the options %j are rejected', async (options, message) => {
    await expect(runExperiment(options)).rejects.toThrow(message);
  });
});

describe('a function that a model returns', () => {
  const createModel = (computeMetrics) => (sim) => {
    let total = 0;
    sim.schedule(1, () => (total += sim.random('sales').uniform(0, 1)));
    sim.schedule(2, () => sim.tally('total').add(total));
    return () => computeMetrics(total);
  };

  test('is called after the run, and its numbers are averaged as metrics.NAME', async () => {
    const { scenarios } = await runExperiment({ model: createModel((total) => ({ p95: total, none: null })) });
    expect(scenarios[0].metrics['metrics.p95']).toEqual(scenarios[0].metrics['tallies.total.mean']);
    expect(scenarios[0].metrics['metrics.none'].count).toBe(0);
  });

  test.each([
    [() => 3, /must return \{ NAME: number \}; got 3/],
    [() => ({ profit: '3' }), /got "3" for "profit"/],
  ])('fails the replication unless it returns numbers by name (%#)', async (computeMetrics, message) => {
    expect((await runExperiment({ model: createModel(computeMetrics) })).failures[0].message).toMatch(message);
  });
});

describe('visitLog', () => {
  let directory;
  beforeEach(() => {
    directory = mkdtempSync(join(tmpdir(), 'tickless-visits-'));
  });
  afterEach(() => rmSync(directory, { recursive: true }));

  test('workers write one file for each scenario and replication, equal to the log of a single run', async () => {
    const visitLog = join(directory, 'visits.csv');
    await runExperiment({ visitLog, sweep: { [SERVERS]: [2, 1] }, replications: 2, workers: 1 });
    expect(readdirSync(directory).sort()).toEqual(['0-0', '0-1', '1-0', '1-1'].map((job) => `visits-${job}.csv`));
    let expectedLog = '\uFEFF';
    simulate(queue, { until: 200, replication: 1, visitLog: (csv) => (expectedLog += csv) });
    expect(readFileSync(join(directory, 'visits-1-1.csv'), 'utf8')).toBe(expectedLog);
  });

  test.each([
    ['missing/visits.csv', {}, /cannot write .*visits.csv/],
    ['visits.csv', { model: () => {} }, /visitLog requires a network/],
    ['visits.csv', { replications: undefined, precision: { metric: MEAN, relative: 0.1 } }, /fixed number/],
  ])('%s with the options %j is rejected before any run', async (name, options, message) => {
    await expect(runExperiment({ visitLog: join(directory, name), ...options })).rejects.toThrow(message);
    expect(readdirSync(directory)).toEqual([]);
  });
});
