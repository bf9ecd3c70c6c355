import { experiment, optimizeModel, queue } from './library.js';

/** M/M/c with an offered load of 4. The mean waits of Erlang C are 0.554, 0.142 and 0.045 for 5, 6 and 7 servers. */
const MULTI_SERVER = {
  model: queue,
  params: { 'sources.door.interarrival.mean': 0.25 },
  search: { 'stations.desk.servers': { min: 1, max: 12 } },
  minimize: 'stations.desk.servers',
  constraints: ['stations.desk.wait.mean <= 0.25'],
  until: 120,
  warmup: 20,
  maxReplications: 600,
  workers: 0,
};

/** Returns a model whose metrics are `computeMetrics(params, noise)`, where `noise()` is a standard normal sample. */
const createFormulaModel = (computeMetrics) => (sim, params) => () =>
  computeMetrics(params, () => sim.random('noise').normal(0, 1));

const createRanges = (count, range) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`x.${i}`, range]));

test('selects the fewest servers that meet a bound, with an interval that covers Erlang C', async () => {
  const progress = [];
  const result = await optimizeModel({ ...MULTI_SERVER, onProgress: (item) => progress.push(item) });
  expect(result).toMatchObject({ params: { 'stations.desk.servers': 6 }, feasible: true, warnings: [] });
  const [{ low, high, satisfied, bound }] = result.constraints;
  expect([low < 0.142 && 0.142 < high, satisfied, bound]).toEqual([true, true, 0.25]);
  expect(result.candidates[0].difference.mean).toBe(result.candidates[0].params['stations.desk.servers'] - 6);
  expect(progress.at(-1)).toMatchObject({ phase: 'confirmation', done: result.replications, best: { objective: 6 } });
  expect(result.replications).toBeLessThanOrEqual(600);
});

test('returns the same result on any number of workers', async () => {
  const options = { ...MULTI_SERVER, constraints: ['stations.desk.wait.p95 <= 1.5'], maxReplications: 200 };
  expect(JSON.stringify(await optimizeModel({ ...options, workers: 2 }))).toBe(
    JSON.stringify(await optimizeModel(options)),
  );
});

test.each(['p95', 'sd'])('pools %s over replications, as an experiment does', async (field) => {
  const path = `stations.desk.wait.${field}`;
  const sharedOptions = { model: queue, until: 40, workers: 0 };
  const search = { 'stations.desk.servers': { values: [1] } };
  const { objective } = await optimizeModel({ ...sharedOptions, search, minimize: path, maxReplications: 2000 });
  const { mean, low, high, values } = (await experiment({ ...sharedOptions, replications: 1000 })).scenarios[0].metrics[
    path
  ];
  expect(Math.abs(objective.mean - mean)).toBeLessThan(objective.high - objective.low + (high - low) / 2);
  // The mean over short replications is far lower.
  expect(objective.low).toBeGreaterThan(values.reduce((sum, value) => sum + value) / values.length);
});

test('reports the difference from the model as given', async () => {
  const result = await optimizeModel({
    ...MULTI_SERVER,
    params: { ...MULTI_SERVER.params, 'stations.desk.servers': 9 },
  });
  expect(result.baseline).toMatchObject({ params: { 'stations.desk.servers': 9 }, feasible: true });
  expect(result.difference).toMatchObject({ mean: -3, low: -3, high: -3 });
});

test('names the failing constraint and its shortfall if no plan is feasible', async () => {
  const result = await optimizeModel({ ...MULTI_SERVER, search: { 'stations.desk.servers': { min: 1, max: 5 } } });
  expect(result).toMatchObject({ params: { 'stations.desk.servers': 5 }, feasible: false });
  expect(result.constraints[0].shortfall).toBeCloseTo(result.constraints[0].mean - 0.25, 12);
  expect(result.warnings[0]).toMatch(/^No feasible plan was found: stations.desk.wait.mean <= 0.25 fails by 0\.[1-4]/);
});

test('reports no selection bias among equal plans', async () => {
  const model =
    (sim, { x }) =>
    () => ({ y: sim.random(`noise ${x}`).normal(0, 1) });
  const options = { model, search: { x: { min: 1, max: 8 } }, minimize: 'metrics.y', maxReplications: 150 };
  let zScoreSum = 0;
  for (let seed = 0; seed < 16; seed++) {
    const { objective } = await optimizeModel({ ...options, seed });
    zScoreSum += objective.mean * Math.sqrt(objective.count);
  }
  // The minimum of 8 estimates would have a mean z-score of -1.4, and the standard error of this mean is 0.25.
  expect(Math.abs(zScoreSum / 16)).toBeLessThan(0.7);
});

test('never simulates a plan that violates a constraint on searched paths', async () => {
  const sums = new Set();
  const model = createFormulaModel((params, noise) => {
    const values = Object.values(params);
    if (values.length > 0) sums.add(values.reduce((sum, value) => sum + value));
    return { y: values.reduce((sum, value, index) => sum - (value - 3 * index) ** 2, 5 * noise()) };
  });
  const search = createRanges(4, { min: 0, max: 30 });
  const result = await optimizeModel({
    model,
    search,
    maximize: 'metrics.y',
    constraints: ['sum(x.*) == 22'],
    maxReplications: 1500,
  });
  expect(Object.values(result.params)).toEqual([1, 4, 7, 10]);
  expect([...sums]).toEqual([22]);
  expect(result.constraints).toMatchObject([{ mean: 22, count: 0, satisfied: true }]);
});

test('finds the minimum of each of 12 variables under one saturating constraint for each', async () => {
  const minimums = [3, 5, 9, 14, 22, 31, 35, 30, 21, 12, 6, 4];
  const model = createFormulaModel((params, noise) => {
    const computeLevel = (minimum, i) => 1 / (1 + Math.exp(minimum - params[`x.${i}`] - 2 + 0.3 * noise()));
    return Object.fromEntries(minimums.map((minimum, i) => [`level${i}`, computeLevel(minimum, i)]));
  });
  const search = createRanges(12, { min: 1, max: 60 });
  const result = await optimizeModel({
    model,
    search,
    minimize: 'x.*',
    constraints: ['metrics.* >= 0.8'],
    maxReplications: 1200,
  });
  expect(Object.values(result.params)).toEqual(minimums);
  expect(result.constraints.map(({ expression }) => expression)).toEqual(
    minimums.map((_, i) => `metrics.level${i} >= 0.8`),
  );
});

test('searches decimal steps and lists of text', async () => {
  const model = createFormulaModel(({ rate, rule }) => ({ y: Math.abs(rate - 0.73) + (rule === 'b' ? 0 : 1) }));
  const search = { rate: { min: 0.1, max: 9.99, step: 0.01 }, rule: { values: ['a', 'b', 'c'] } };
  const result = await optimizeModel({ model, search, minimize: 'metrics.y', maxReplications: 1500 });
  expect(result).toMatchObject({ params: { rate: 0.73, rule: 'b' }, baseline: null, difference: null });
});

test('excludes a plan whose replications fail, and says so', async () => {
  const model = createFormulaModel(({ x }) => {
    if (x < 3) throw new Error(`x is ${x}`);
    return {};
  });
  const result = await optimizeModel({ model, search: { x: { min: 1, max: 6 } }, minimize: 'x', maxReplications: 200 });
  expect(result.params).toEqual({ x: 3 });
  expect(result.warnings).toEqual([expect.stringMatching(/failed replication were excluded .* x is 1$/)]);
});

test('rejects with the reason of an aborted signal', async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('stop'));
  await expect(optimizeModel({ ...MULTI_SERVER, signal: controller.signal, onProgress })).rejects.toThrow('stop');
});

const searchServers = (range) => ({ search: { 'stations.desk.servers': range } });

test.each([
  [
    { search: { 'stations.dsek.servers': { min: 1, max: 2 } }, minimize: 'now' },
    'did you mean "stations.desk.servers"?',
  ],
  [{ search: { 'station.*.service.mean': { min: 1, max: 2 } } }, 'did you mean "stations.*.service.mean"?'],
  [{ search: { 'stations.desk.server': { min: 1, max: 2 } }, minimize: 'now' }, 'did you mean "servers"?'],
  [{ search: {} }, 'search must have 1 to 500 paths; got 0'],
  [searchServers({ min: 5, max: 2 }), 'is an empty or infinite range, from 5 to 2'],
  [searchServers({ min: 0.5, max: 2 }), 'min must be an integer, unless the range has a step'],
  [searchServers({ min: 1, max: 2, step: 0 }), 'must have a finite step above 0; got 0'],
  [searchServers({ min: 1, max: 1e12 }), 'the limit is 1,000,000,000'],
  [searchServers({ values: [] }), 'values must be a non-empty array'],
  [searchServers({ min: 1, mx: 2 }), 'did you mean "max"?'],
  [{ minimize: 'stations.desk.wait' }, 'did you mean "stations.desk.wait.mean"?'],
  [{ maximize: 'now' }, 'pass either minimize or maximize'],
  [{ minimize: 'now <= 3' }, 'minimize is a comparison'],
  [{ constraints: ['stations.*.utilisation <= 1'] }, 'did you mean "stations.*.utilization"?'],
  [{ constraints: ['now <= 1 +'] }, 'constraints[0] ends at column 11'],
  [{ constraints: ['system.time.mean'] }, 'must be one comparison'],
  [{ constraints: ['system.rejected == 0'] }, 'because its value is estimated'],
  [{ constraints: ['stations.desk.servers > 12'] }, 'exclude every plan'],
  [{ constraints: 'now <= 1' }, 'constraints must be an array of strings'],
  [{ maxReplications: 10 }, 'maxReplications must be an integer from 50 to 1,000,000; got 10'],
  [{ replications: 10 }, 'unknown option "replications"'],
])('rejects %j before the search starts', async (options, message) => {
  const progress = [];
  const promise = optimizeModel({ ...MULTI_SERVER, ...options, onProgress: (item) => progress.push(item) });
  await expect(promise).rejects.toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });
  expect(progress).toEqual([]);
});
