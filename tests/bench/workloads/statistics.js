import * as d3 from 'd3-random';
import { Simulation } from 'tickless';
import { createDelayTable, INDEX_MASK } from './delays.js';
import { repeatOperation } from './events.js';

const createRange = (size) => Array.from({ length: size }, (_, index) => index);

/** Each factory returns a sampler. `size` is the mean or the item count, where that affects the cost. */
const samplerFactories = {
  uniform: (random) => () => random.uniform(0, 2),
  int: (random) => () => random.int(0, 2),
  exponential: (random) => () => random.exponential(1),
  normal: (random) => () => random.normal(1, 1),
  lognormal: (random) => () => random.lognormal(1, 1),
  triangular: (random) => () => random.triangular(0, 1, 2),
  gamma: (random) => () => random.gamma(2, 0.5),
  weibull: (random) => () => random.weibull(0.5, 0.5),
  pareto: (random) => () => random.pareto(4, 0.75),
  bernoulli: (random) => () => 2 * random.bernoulli(0.5),
  poisson: (random, size) => () => random.poisson(size) / size,
  choice(random, size) {
    const [items, weights] = [createRange(size), createRange(size).fill(1)];
    return () => (2 * random.choice(items, weights) + 1) / size;
  },
  sampler: (random) => random.sampler({ type: 'exponential', mean: 1 }),
  empirical: (random, size) =>
    random.sampler({ type: 'empirical', values: createRange(size).map((i) => (2 * i + 1) / size) }),
};

/** The same distributions, all with a mean of 1, from d3-random on Math.random. */
const d3SamplerFactories = {
  uniform: () => d3.randomUniform(0, 2),
  int: () => d3.randomInt(0, 3),
  exponential: () => d3.randomExponential(1),
  normal: () => d3.randomNormal(1, 1),
  lognormal: () => d3.randomLogNormal(-Math.LN2 / 2, Math.sqrt(Math.LN2)),
  triangular: () => d3.randomIrwinHall(2),
  gamma: () => d3.randomGamma(2, 0.5),
  weibull: () => d3.randomWeibull(0.5, 0, 0.5),
  pareto: () => scaleSampler(d3.randomPareto(4), 0.75),
  bernoulli: () => scaleSampler(d3.randomBernoulli(0.5), 2),
  poisson: (size) => scaleSampler(d3.randomPoisson(size), 1 / size),
};

const scaleSampler = (draw, factor) => () => factor * draw();

export const prepareSample = ({ sampler, size }) =>
  repeatOperation(samplerFactories[sampler](new Simulation().random('bench'), size));
export const prepareD3Sample = ({ sampler, size }) => repeatOperation(d3SamplerFactories[sampler](size));

/** `createRecorder(sim)` returns `add(value)` and `mean()`; the values are exponential with a mean of 1. */
const createRecordingWorkload = (createRecorder) => () => {
  const values = createDelayTable();
  const { add, mean } = createRecorder(new Simulation());
  return (count) => {
    for (let i = 0; i < count; i++) add(values[i & INDEX_MASK]);
    return mean();
  };
};

export const prepareTally = createRecordingWorkload((sim) => {
  const waitTally = sim.tally('wait');
  return { add: (value) => waitTally.add(value), mean: () => waitTally.summary().mean };
});

/** The baseline with no library: stores every value, and sorts them for the quantiles. */
export const prepareSortedArray = createRecordingWorkload(() => {
  let values = [];
  return {
    add: (value) => values.push(value),
    mean() {
      const sortedValues = Float64Array.from(values).sort();
      values = [];
      return sortedValues.reduce((sum, value) => sum + value) / sortedValues.length;
    },
  };
});

/** Sets a level from a periodic timer. */
export function prepareLevel() {
  const values = createDelayTable();
  const sim = new Simulation();
  const stockLevel = sim.level('stock', 1);
  sim.every(1, () => stockLevel.set(values[sim.now & INDEX_MASK]));
  return (count) => sim.run({ maxEvents: count }) && stockLevel.summary().mean;
}

/** Creates reports of `size` tallies with 1,000 values each. The cost is per tally. */
export function prepareReport({ size }) {
  const values = createDelayTable().subarray(0, 1000);
  const sim = new Simulation();
  for (const index of createRange(size)) {
    const waitTally = sim.tally(`wait ${index}`);
    for (const value of values) waitTally.add(value);
  }
  const runReports = repeatOperation(() => Object.keys(sim.report().tallies).length / size);
  return (count) => runReports(Math.ceil(count / size));
}
