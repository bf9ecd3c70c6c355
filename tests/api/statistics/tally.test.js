import { Simulation } from 'tickless';
import { captureTicklessError, watchWasmMemory } from '../core/support.js';

const getMemory = watchWasmMemory();

function createTally(values) {
  const tally = new Simulation().tally('x');
  for (const value of values) tally.add(value);
  return tally;
}

function generateSeries(length, draw) {
  const random = new Simulation({ seed: 1 }).random('series');
  return Array.from({ length }, (_, index) => draw(random, index));
}

const SERIES = [
  ['waits, most of them zero', (random) => (random.bernoulli(0.6) ? 0 : random.exponential(3))],
  ['both signs', (random) => random.normal(-1, 5)],
  ['many scales', (random) => random.pareto(0.2, 1e-9)],
  ['descending', (_, index) => 1e6 - index],
];

test('the summary of a few values is exact', () => {
  const summary = createTally([9, 2, 4, 4, 5, 5, 7, 4]).summary();
  expect(summary).toEqual({ count: 8, mean: 5, sd: Math.sqrt(32 / 7), min: 2, max: 9, p50: 4, p90: 9, p95: 9, p99: 9 });
});

test('an undefined statistic is null', () => {
  const emptyTally = createTally([]);
  const { count, ...statistics } = emptyTally.summary();
  expect([count, emptyTally.count, emptyTally.quantile(0.5), emptyTally.histogram()]).toEqual([0, 0, null, []]);
  expect(Object.values(statistics)).toEqual(Array(8).fill(null));
  expect(createTally([3]).summary()).toMatchObject({ count: 1, mean: 3, sd: null, p99: 3 });
});

test('NIST NumAcc4 has a mean of 10000000.2 and an sd of 0.1', () => {
  const { mean, sd } = createTally([10000000.2, ...Array(500).fill([10000000.1, 10000000.3]).flat()]).summary();
  expect(mean).toBeCloseTo(10000000.2, 8);
  expect(Math.abs(sd / 0.1 - 1)).toBeLessThan(1e-8);
});

test.each(SERIES)('quantiles are within 1%, and exact at zero: %s', (_, draw) => {
  const values = generateSeries(20_000, draw);
  const tally = createTally(values);
  values.sort((a, b) => a - b);
  for (let percent = 0; percent <= 100; percent++) {
    const expected = values[Math.max(0, percent * 200 - 1)];
    expect(Math.abs(tally.quantile(percent / 100) - expected)).toBeLessThanOrEqual(Math.abs(expected) / 100);
  }
  const { p50, p90, p95, p99 } = tally.summary();
  expect([p50, p90, p95, p99]).toEqual([0.5, 0.9, 0.95, 0.99].map((p) => tally.quantile(p)));
});

test.each([
  ['uniform(1000, 1010)', (random) => random.uniform(1000, 1010), 0.1],
  ['the integers 2020 to 2026', (random) => random.int(2020, 2026), 0],
  [
    'years, with mistyped ones',
    (random) => (random.bernoulli(0.002) ? random.int(1200, 1999) : random.int(2020, 2026)),
    0,
  ],
  ['values near 1e9', (random) => random.normal(1e9, 1), 0.05],
  ['values near -1e9', (random) => random.normal(-1e9, 1), 0.05],
  [
    'a cluster with outliers',
    (random) => (random.bernoulli(0.005) ? random.exponential(1e4) : random.uniform(700, 701)),
    0.01,
  ],
  ['an atom at zero and a narrow tail', (random) => (random.bernoulli(0.6) ? 0 : random.uniform(500, 501)), 0.01],
])('the error of a quantile is small relative to the spread: %s', (_, draw, tolerance) => {
  const values = generateSeries(20_000, draw);
  const tally = createTally(values);
  values.sort((a, b) => a - b);
  for (let percent = 1; percent <= 99; percent++) {
    expect(Math.abs(tally.quantile(percent / 100) - values[percent * 200 - 1])).toBeLessThanOrEqual(tolerance);
  }
});

test('a histogram resolves a narrow range far from zero', () => {
  const bins = createTally(generateSeries(2000, (random) => random.uniform(1000, 1010))).histogram({ bins: 10 });
  expect(bins.map(({ from }) => from)).toEqual(Array.from({ length: 10 }, (_, index) => 1000 + index));
});

test.each(SERIES)('a histogram counts each value in its bin: %s', (_, draw) => {
  const values = generateSeries(2000, draw);
  const bins = createTally(values).histogram({ bins: 12 });
  expect(bins.length).toBeLessThanOrEqual(12);
  expect(bins.slice(1).map(({ from }) => from)).toEqual(bins.slice(0, -1).map(({ to }) => to));
  expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(2000);
  for (const { from, to, count } of bins) expect(count).toBe(values.filter((x) => x >= from && x < to).length);
});

test('reading a summary has no side effect', () => {
  const values = generateSeries(1000, (random) => random.exponential(1));
  const observedTally = createTally([]);
  for (const value of values) {
    observedTally.add(value);
    observedTally.summary();
  }
  expect(observedTally.summary()).toEqual(createTally(values).summary());
});

test('memory does not grow with the number of values', () => {
  const tally = createTally(generateSeries(5000, (_, index) => index % 1000));
  const initialByteLength = getMemory().buffer.byteLength;
  for (let index = 0; index < 3e6; index++) tally.add(index % 1000);
  expect([tally.count, getMemory().buffer.byteLength]).toEqual([3_005_000, initialByteLength]);
});

test.each([
  ['add', Number.NaN, 'the tally "x" must be a finite number; got NaN'],
  ['add', -Infinity, 'got -Infinity'],
  ['add', '5', 'got "5"'],
  ['add', undefined, 'got undefined'],
  ['quantile', 95, 'from 0 to 1; got 95'],
  ['histogram', { bins: 1 }, 'from 2 to 10,000; got 1'],
  ['histogram', { bin: 5 }, 'got "bin"'],
  ['histogram', 5, 'got 5'],
])('%s(%p) throws, and leaves the tally unchanged', (method, argument, message) => {
  const tally = createTally([1, 2]);
  expect(captureTicklessError(() => tally[method](argument)).message).toContain(message);
  expect(tally.summary()).toEqual(createTally([1, 2]).summary());
});
