import jStat from 'jstat';
import { Simulation } from 'tickless';

// The seeds are fixed, so the tests are deterministic. A correct sampler exceeds a critical value for about 1 seed in
// 10,000.
const SIGNIFICANCE = 1e-4;

const createStream = (name, options) => new Simulation({ seed: 2024, ...options }).random(name);

function drawSamples(count, draw) {
  const values = new Float64Array(count);
  for (let i = 0; i < count; i++) values[i] = draw();
  return values;
}

function expectChiSquareFit(observedCounts, probabilities) {
  const total = observedCounts.reduce((sum, count) => sum + count);
  const statistic = probabilities.reduce((sum, p, i) => sum + (observedCounts[i] - total * p) ** 2 / (total * p), 0);
  expect(statistic).toBeLessThan(jStat.chisquare.inv(1 - SIGNIFICANCE, probabilities.length - 1));
}

/** Returns the number of elements of `sortedValues` whose `cdf` is at most `x`, by binary search. */
function countUpTo(sortedValues, x, cdf) {
  let [low, high] = [0, sortedValues.length];
  while (low < high) {
    const middleIndex = (low + high) >> 1;
    if (cdf(sortedValues[middleIndex]) <= x) low = middleIndex + 1;
    else high = middleIndex;
  }
  return low;
}

/** Runs chi-square tests on 200 equiprobable bins, and on tail bins that halve down to an expected count of about 10. */
function expectContinuousFit(values, cdf) {
  values.sort();
  const bodyEdges = Array.from({ length: 199 }, (_, i) => (i + 1) / 200);
  const tailEdges = Array.from({ length: Math.log2(values.length / 640) }, (_, i) => 2 ** -(i + 7));
  for (const innerEdges of [bodyEdges, [...tailEdges.toReversed(), ...tailEdges.map((p) => 1 - p)]]) {
    const edges = [0, ...innerEdges, 1];
    const ranks = [0, ...innerEdges.map((p) => countUpTo(values, p, cdf)), values.length];
    const computeDifferences = (list) => list.slice(1).map((x, i) => x - list[i]);
    expectChiSquareFit(computeDifferences(ranks), computeDifferences(edges));
  }
}

const computeNormalTail = (z) => jStat.erfc(z / Math.SQRT2) / 2;
const createTruncatedNormalCdf = (mean, sd, min) => (x) =>
  1 - computeNormalTail((x - mean) / sd) / computeNormalTail((min - mean) / sd);
const createLognormalCdf = (mean, sd) => (x) => {
  const variance = Math.log1p((sd / mean) ** 2);
  return jStat.lognormal.cdf(x, Math.log(mean) - variance / 2, Math.sqrt(variance));
};

test.each([
  ['uniform', [], (x) => x],
  ['uniform', [-3, 5], (x) => (x + 3) / 8],
  ['int', [-1e12, 2e12], (x) => (x + 1e12) / 3e12],
  ['int', [0, 3 * 2 ** 30], (x) => x / (3 * 2 ** 30)],
  ['exponential', [6], (x) => -Math.expm1(-x / 6)],
  ['normal', [10, 2], (x) => jStat.normal.cdf(x, 10, 2)],
  ['normal', [1, 2, 0], createTruncatedNormalCdf(1, 2, 0)],
  ['normal', [1, 2, 1.5], createTruncatedNormalCdf(1, 2, 1.5)],
  ['normal', [0, 1, 4], createTruncatedNormalCdf(0, 1, 4)],
  ['lognormal', [12, 5], createLognormalCdf(12, 5)],
  ['lognormal', [1, 30], createLognormalCdf(1, 30)],
  ['triangular', [1, 2, 7], (x) => jStat.triangular.cdf(x, 1, 7, 2)],
  ['triangular', [0, 0, 1], (x) => 1 - (1 - x) ** 2],
  ['triangular', [0, 1, 1], (x) => x ** 2],
  ['gamma', [0.2, 3], (x) => jStat.gamma.cdf(x, 0.2, 3)],
  ['gamma', [1, 3], (x) => jStat.gamma.cdf(x, 1, 3)],
  ['gamma', [7.5, 0.5], (x) => jStat.gamma.cdf(x, 7.5, 0.5)],
  ['weibull', [0.6, 2], (x) => -Math.expm1(-((x / 2) ** 0.6))],
  ['weibull', [3, 10], (x) => -Math.expm1(-((x / 10) ** 3))],
  ['pareto', [1.5, 2], (x) => 1 - (2 / x) ** 1.5],
  ['poisson', [1e14], (x) => jStat.normal.cdf(x, 1e14, 1e7)],
])('%s%j fits its CDF', (type, parameters, cdf) => {
  const random = createStream(`${type} ${parameters}`);
  // Most samplers depend on the two ziggurats, whose errors would be small, so those use a larger sample.
  const count = type === 'exponential' || String(parameters) === '10,2' ? 3e6 : 2e5;
  expectContinuousFit(
    drawSamples(count, () => random[type](...parameters)),
    cdf,
  );
});

/** Runs a chi-square test on non-negative integers, pooled into bins with an expected count of at least 10. */
function expectDiscreteFit(draw, getProbability) {
  const count = 3e5;
  const frequencies = [];
  for (let i = 0; i < count; i++) {
    const k = draw();
    frequencies[k] = (frequencies[k] ?? 0) + 1;
  }
  const [observedCounts, probabilities] = [[0], [0]];
  let remainingProbability = 1;
  for (let k = 0; k < frequencies.length; k++) {
    if (probabilities.at(-1) * count >= 10 && remainingProbability * count >= 10) {
      observedCounts.push(0);
      probabilities.push(0);
    }
    const probability = k === frequencies.length - 1 ? remainingProbability : getProbability(k);
    observedCounts[observedCounts.length - 1] += frequencies[k] ?? 0;
    probabilities[probabilities.length - 1] += probability;
    remainingProbability -= probability;
  }
  expect(observedCounts.reduce((sum, n) => sum + n)).toBe(count);
  expectChiSquareFit(observedCounts, probabilities);
}

test.each([0.1, 4, 9.99, 10, 17, 250, 10_000])('poisson(%d) fits its probability mass function', (mean) => {
  const random = createStream(`poisson ${mean}`);
  expectDiscreteFit(
    () => random.poisson(mean),
    (k) => Math.exp(k * Math.log(mean) - mean - jStat.gammaln(k + 1)),
  );
});

test.each([
  ['int with inclusive bounds', (random) => random.int(-2, 3) + 2, Array(6).fill(1 / 6)],
  ['bernoulli', (random) => Number(random.bernoulli(0.03)), [0.97, 0.03]],
  ['choice', (random) => random.choice([0, 1, 2]), Array(3).fill(1 / 3)],
  ['choice with weights', (random) => random.choice([0, -1, 1, 2, -1], [5, 0, 1, 14, 0]), [0.25, 0.05, 0.7]],
  [
    'shuffle',
    (random) => ['abc', 'acb', 'bac', 'bca', 'cab', 'cba'].indexOf(random.shuffle([...'abc']).join('')),
    Array(6).fill(1 / 6),
  ],
])('%s: outcome frequencies fit their probabilities', (name, draw, probabilities) => {
  const random = createStream(name);
  expectDiscreteFit(
    () => draw(random),
    (k) => probabilities[k],
  );
});

describe('streams are independent', () => {
  const expectIndependent = (streams) =>
    expectDiscreteFit(
      () => streams.reduce((binIndex, random) => binIndex * 10 + Math.floor(random.uniform(0, 10)), 0),
      () => 0.01,
    );

  test.each([
    ['names that differ in one character', ['a1'], ['a2']],
    ['one name is a prefix of the other', ['a'], ['aa']],
    ['consecutive seeds', ['a', { seed: 1 }], ['a', { seed: 2 }]],
    ['consecutive replications', ['a', { replication: 0 }], ['a', { replication: 1 }]],
    ['seed and replication swapped', ['a', { seed: 1, replication: 2 }], ['a', { seed: 2, replication: 1 }]],
  ])('%s', (_, firstStreamArgs, secondStreamArgs) => {
    const pair = [createStream(...firstStreamArgs), createStream(...secondStreamArgs)];
    expectIndependent(pair);
  });

  test('successive draws of one stream', () => {
    const random = createStream('serial');
    expectIndependent([random, random]);
  });

  test('the first draws of many numbered streams are uniform', () => {
    const sim = new Simulation();
    let streamIndex = 0;
    expectContinuousFit(
      drawSamples(20_000, () => sim.random(`customer ${streamIndex++}`).uniform()),
      (x) => x,
    );
  });
});
