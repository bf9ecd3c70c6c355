import { drawValues } from './support.js';

/** Censors each value at a time that `drawBound` draws. */
function createCensoredSample(count, drawValue, drawBound) {
  const pairs = drawValues(count, (random) => [drawValue(random), drawBound(random)]);
  return { values: pairs.map((pair) => Math.min(...pair)), censored: pairs.map(([value, bound]) => bound < value) };
}

/**
 * Returns the samples whose fits are in fixtures/scipy-fits.json. Those come from `scipy.stats.FAMILY.fit`, with
 * `CensoredData`, with `floc=0` for the families that have no lower end, and with a search tolerance of 1e-9.
 */
export const createReferenceSamples = () => ({
  small: { values: drawValues(15, (random) => random.weibull(2, 8)) },
  skewed: { values: drawValues(300, (random) => random.gamma(0.7, 1000)) },
  large: { values: drawValues(5000, (random) => random.lognormal(0.02, 0.01)) },
  censored: createCensoredSample(
    200,
    (random) => random.gamma(3, 2),
    (random) => random.exponential(12),
  ),
  'large censored': createCensoredSample(
    6000,
    (random) => random.lognormal(60, 40),
    (random) => random.uniform(10, 90),
  ),
});
