import { compileModel, simulate } from 'tickless/network';
import { createExponential, createSingleStation } from './helpers.js';

const REPLICATIONS = 20;

/** Runs `model`, and returns an assertion that a metric's mean is within four standard errors, and 5%, of a value. */
function runReplications(model) {
  const compiledModel = compileModel(model);
  const reports = Array.from({ length: REPLICATIONS }, (_, replication) =>
    simulate(compiledModel, { seed: 1, replication, until: 51_000, warmup: 1000 }),
  );
  return (getMetric, expected) => {
    const values = reports.map(getMetric);
    const mean = values.reduce((sum, value) => sum + value) / REPLICATIONS;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (REPLICATIONS - 1);
    expect(Math.abs(mean - expected)).toBeLessThan(Math.min(4 * Math.sqrt(variance / REPLICATIONS), 0.05 * expected));
  };
}

/** Returns the stationary distribution of a birth-death process whose death rate in state n is `getDepartureRate(n)`. */
function solveBirthDeath(arrivalRate, getDepartureRate, maxCount) {
  const weights = [1];
  for (let customerCount = 1; customerCount <= maxCount; customerCount++)
    weights.push((weights.at(-1) * arrivalRate) / getDepartureRate(customerCount));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

const computeMeanQueue = (probabilities, servers) =>
  probabilities.reduce((sum, probability, n) => sum + probability * Math.max(0, n - servers), 0);
const getMeanTime = ({ system }) => system.time.mean;
const getMeanWait = ({ stations }) => stations.desk.wait.mean;

test('M/M/1 matches queueing theory', () => {
  const expectMean = runReplications(createSingleStation({ rate: 0.8 }, { service: createExponential(1) }));
  expectMean(getMeanTime, 5);
  expectMean(getMeanWait, 4);
  expectMean(({ stations }) => stations.desk.utilization, 0.8);
  expectMean(({ stations }) => stations.desk.meanQueue, 3.2);
  expectMean(({ system }) => system.time.p95, 5 * Math.log(20));
});

test('M/M/c matches queueing theory', () => {
  const meanQueue = computeMeanQueue(
    solveBirthDeath(2.4, (n) => Math.min(n, 3), 300),
    3,
  );
  runReplications(createSingleStation({ rate: 2.4 }, { service: createExponential(1), servers: 3 }))(
    getMeanWait,
    meanQueue / 2.4,
  );
});

test('M/M/c/K matches queueing theory', () => {
  const probabilities = solveBirthDeath(2.5, (n) => Math.min(n, 2), 5);
  const expectMean = runReplications(
    createSingleStation({ rate: 2.5 }, { service: createExponential(1), servers: 2, queueCapacity: 3 }),
  );
  expectMean(({ system }) => system.rejected / system.arrived, probabilities[5]);
  expectMean(getMeanWait, computeMeanQueue(probabilities, 2) / (2.5 * (1 - probabilities[5])));
});

test('M/M/c with exponential patience (Erlang A) matches queueing theory', () => {
  const meanQueue = computeMeanQueue(
    solveBirthDeath(2.5, (n) => Math.min(n, 2) + Math.max(0, n - 2) / 4, 100),
    2,
  );
  const expectMean = runReplications(
    createSingleStation({ rate: 2.5 }, { service: createExponential(1), servers: 2, patience: createExponential(4) }),
  );
  expectMean(({ system }) => system.reneged / system.arrived, meanQueue / 4 / 2.5);
});

test.each([
  [1, 1],
  [{ type: 'uniform', min: 0, max: 2 }, 4 / 3],
  [{ type: 'lognormal', mean: 1, sd: 1.2 }, 2.44],
])('M/G/1 with the service %j (Pollaczek–Khinchine)', (service, meanSquare) => {
  runReplications(createSingleStation({ rate: 0.7 }, { service }))(getMeanWait, (0.7 * meanSquare) / (2 * 0.3));
});

test.each([
  [false, 1 + 0.7 / 0.7, 1 + 0.7 / (0.7 * 0.3)],
  [true, 1 / 0.7, 1 / 0.7 + 0.7 / (0.7 * 0.3)],
])('two priority classes (preemptive: %s)', (preemptive, high, low) => {
  const expectMean = runReplications({
    sources: { high: { rate: 0.3, priority: -1, to: 'desk' }, low: { rate: 0.4, to: 'desk' } },
    stations: { desk: { service: createExponential(1), preemptive } },
  });
  expectMean(({ sources }) => sources.high.time.mean, high);
  expectMean(({ sources }) => sources.low.time.mean, low);
});

test('processor sharing slows every job by the same factor, regardless of its size', () => {
  const expectMean = runReplications({
    sources: { small: { rate: 0.6, to: 'desk' }, large: { rate: 0.08, to: 'desk' } },
    stations: { desk: { service: { bySource: { small: 0.5, large: 5 } }, discipline: 'sharing' } },
  });
  expectMean(({ sources }) => sources.small.time.mean, 0.5 / 0.3);
  expectMean(({ sources }) => sources.large.time.mean, 5 / 0.3);
});

test('a Jackson network with a loop matches queueing theory', () => {
  const model = createSingleStation({ rate: 0.3 }, { service: createExponential(1), to: { disk: 0.5, exit: 0.5 } });
  model.stations.disk = { service: createExponential(2.5), to: 'desk' };
  const expectMean = runReplications(model);
  expectMean(({ stations }) => stations.disk.utilization, 0.75);
  expectMean(getMeanTime, (0.6 / 0.4 + 0.75 / 0.25) / 0.3);
});
