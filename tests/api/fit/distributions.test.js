import { readFileSync } from 'node:fs';
import { analyzeSample, fitDistributions } from 'tickless/fit';
import { checkModel } from 'tickless/network';
import { createReferenceSamples } from './reference-samples.js';
import { drawValues, expectWithin } from './support.js';

/** The results of SciPy 1.18 for each of the reference samples. */
const scipyFits = JSON.parse(readFileSync(new URL('fixtures/scipy-fits.json', import.meta.url), 'utf8'));

const findFit = (fits, type) => fits.find(({ distribution }) => distribution.type === type);
const listCodes = ({ warnings }) => warnings.map(({ code }) => code);
const computeMean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe.each(Object.entries(createReferenceSamples()))('the %s sample', (name, { values, censored }) => {
  const fits = fitDistributions(values, { censored });

  test('has the estimates, likelihoods and distances of SciPy', () => {
    for (const [type, { logLikelihood, ks, ...parameters }] of Object.entries(scipyFits[name])) {
      const fit = findFit(fits, type);
      expectWithin(fit.logLikelihood, logLikelihood, 1e-7);
      for (const [key, value] of Object.entries(parameters)) expectWithin(fit.distribution[key], value, 1e-4);
      if (ks !== undefined) expect(fit.ks).toBeCloseTo(ks, 5);
    }
  });

  test('has eight fits that are valid in a model, in ascending order of AIC', () => {
    const stations = Object.fromEntries(fits.map(({ distribution }) => [distribution.type, { service: distribution }]));
    expect(checkModel({ sources: { door: { rate: 1, to: 'gamma' } }, stations })).toEqual([]);
    expect(Object.keys(stations)).toHaveLength(8);
    expect(fits.map(({ aic }) => aic)).toEqual(fits.map(({ aic }) => aic).sort((a, b) => a - b));
  });
});

test.each([
  ['gamma', (random) => random.gamma(4, 2)],
  ['lognormal', (random) => random.lognormal(10, 12)],
  ['weibull', (random) => random.weibull(2.5, 7)],
  ['normal', (random) => random.normal(30, 6)],
  ['uniform', (random) => random.uniform(2, 9)],
  ['triangular', (random) => random.triangular(4, 5, 12)],
  ['pareto', (random) => random.pareto(2.5, 3)],
])('ranks %s first and accepts it for a sample of that family', (type, drawValue) => {
  const { fits, recommendation, warnings } = analyzeSample(drawValues(2000, drawValue));
  expect(fits[0]).toMatchObject({ distribution: { type }, isAcceptable: true });
  expect(fits.at(-1).isAcceptable).toBe(false);
  expect({ recommendation, warnings }).toEqual({ recommendation: fits[0].distribution, warnings: [] });
});

test('recovers a timeout distribution of which 80% of the values are censored', () => {
  const pairs = drawValues(4000, (random) => [random.weibull(2, 10), random.exponential(3.5)]);
  const values = pairs.map((pair) => Math.min(...pair));
  const [{ distribution, isAcceptable }] = fitDistributions(values, {
    censored: pairs.map(([timeout, wait]) => wait < timeout),
  });
  expect([distribution.type, isAcceptable]).toEqual(['weibull', true]);
  expectWithin(distribution.scale, 10, 0.05);
});

test.each([[[5, 5, 5]], [[0, 0]], [[7]]])('returns the constant for %j', (values) => {
  const analysis = analyzeSample(values);
  expect(analysis.fits).toEqual([{ distribution: values[0], logLikelihood: 0, aic: 2, ks: 0, isAcceptable: true }]);
  expect(listCodes(analysis)).toEqual(['SMALL_SAMPLE', 'CONSTANT']);
});

test('recovers the parameters of heavily rounded values, zeros included', () => {
  const analysis = analyzeSample(drawValues(20_000, (random) => Math.round(random.gamma(2, 1))));
  expect(listCodes(analysis)).toEqual(['ROUNDED', 'ZEROS']);
  expect(analysis.recommendation.type).toBe('gamma');
  expectWithin(analysis.recommendation.shape, 2, 0.03);
});

test('omits the positive families and recommends empirical for a point mass at 0', () => {
  const analysis = analyzeSample(drawValues(500, (random, index) => (index % 3 === 0 ? 0 : random.exponential(4))));
  expect(analysis.fits.map(({ distribution }) => distribution.type).sort()).toEqual([
    'exponential',
    'normal',
    'triangular',
    'uniform',
  ]);
  expect(listCodes(analysis)).toEqual(['ZEROS', 'NO_FIT']);
  expect(analysis.recommendation.values.filter((value) => value === 0)).toHaveLength(13);
});

test('recommends an empirical distribution with the sample mean for two modes', () => {
  const values = drawValues(1000, (random, index) => random.gamma(20, index % 2 === 0 ? 0.1 : 1));
  const { fits, recommendation, warnings } = analyzeSample(values);
  expect(fits.filter(({ isAcceptable }) => isAcceptable)).toEqual([]);
  expect(warnings).toEqual([{ code: 'NO_FIT', message: expect.stringContaining('Use an empirical distribution') }]);
  expectWithin(computeMean(recommendation.values), computeMean(values), 1e-4);
});

test('fits fewer than ten values with a warning', () => {
  const analysis = analyzeSample(Float64Array.of(1, 2, 6));
  expect(findFit(analysis.fits, 'exponential').distribution.mean).toBe(3);
  expect(listCodes(analysis)).toEqual(['SMALL_SAMPLE']);
});

test('returns a histogram whose area is the probability that it covers', () => {
  const { histogram, quantiles, curves } = analyzeSample(drawValues(1000, (random) => random.gamma(3, 1))).plot;
  expect(histogram.reduce((area, { from, to, density }) => area + (to - from) * density, 0)).toBeCloseTo(0.99, 2);
  expectWithin(curves[0].quantiles[50], quantiles[50], 0.03);
});

test.each([
  [[], undefined, 'values must be a non-empty array'],
  [[1, -2], undefined, 'values[1] must be a number from 0'],
  [[1, NaN], undefined, 'values[1] must be a number from 0'],
  [[1, '2'], undefined, 'values[1] must be a number from 0'],
  [[1, 2], [true], 'censored.length must equal values.length, 2'],
  [[1, 2], [0, 'yes'], 'censored[1] must be true, false, 1 or 0'],
  [[1, 2], [true, 1], 'all 2 values are censored'],
])('rejects the values %j with the flags %j', (values, censored, message) => {
  const expectedError = { code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) };
  expect(() => fitDistributions(values, { censored })).toThrow(expect.objectContaining(expectedError));
});
