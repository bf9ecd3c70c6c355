import jStat from 'jstat';
import { experiment, queue, Simulation } from './library.js';

const SD_METRIC = 'tallies.x.sd';

/** Returns 0 to 4 values that share a random offset, so most of the variance lies between replications. */
function drawValues(sim, { scale = 1 } = {}) {
  const random = sim.random('values');
  const offset = random.normal(0, 4);
  return Array.from({ length: random.int(0, 4) }, () => scale * (offset + random.normal(0, 3)));
}

function setUpModel(sim, params) {
  for (const value of drawValues(sim, params)) sim.tally('x').add(value);
}

const listObservations = (replications) =>
  Array.from({ length: replications }, (_, replication) => drawValues(new Simulation({ replication })));

test.each([1, 1e200, 1e-200])('sd is that of the observations of all replications, at scale %p', async (scale) => {
  const observations = listObservations(40);
  const { mean, count } = (await experiment({ model: setUpModel, params: { scale }, replications: 40 })).scenarios[0]
    .metrics[SD_METRIC];
  expect(mean / scale).toBeCloseTo(jStat.stdev(observations.flat(), true), 10);
  expect(count).toBe(observations.filter((values) => values.length > 0).length);
});

test('the intervals of sd and of its paired difference cover the true values about 95% of the time', async () => {
  const coverageCounts = [0, 0];
  for (let seed = 0; seed < 200; seed++) {
    const { scenarios } = await experiment({ model: setUpModel, seed, sweep: { scale: [1, 2] } });
    for (const [index, { low, high }] of [
      scenarios[0].metrics[SD_METRIC],
      scenarios[1].differences[SD_METRIC],
    ].entries()) {
      if (low <= 5 && 5 <= high) coverageCounts[index]++;
    }
  }
  expect(Math.min(...coverageCounts)).toBeGreaterThan(180);
  expect(Math.max(...coverageCounts)).toBeLessThan(198);
});

test("the sd of M/M/1's time covers the true value, although the replications' own average less", async () => {
  const options = { model: queue, warmup: 50, until: 100, replications: 1000, workers: 0 };
  const { low, high, values } = (await experiment(options)).scenarios[0].metrics['system.time.sd'];
  expect([low < 2, high > 2, high - low < 0.5]).toEqual([true, true, true]);
  expect(jStat.mean(values)).toBeLessThan(1.7);
});

test('sd is that of one replication if all have the same observations', async () => {
  const setUpConstantModel = (sim) => [1, 2, 3].map((value) => sim.tally('x').add(value));
  const { metrics } = (await experiment({ model: setUpConstantModel })).scenarios[0];
  expect(metrics[SD_METRIC]).toMatchObject({ mean: 1, low: 1, high: 1 });
});

test('a precision applies to the pooled sd, also with one observation in each replication', async () => {
  const setUpSingleValueModel = (sim) => sim.tally('x').add(sim.random('values').normal(0, 5));
  const precision = { metric: SD_METRIC, relative: 0.1 };
  const [{ metrics, precise }] = (await experiment({ model: setUpSingleValueModel, precision })).scenarios;
  const { mean, low, high } = metrics[SD_METRIC];
  expect([precise, low < 5, high > 5, high <= 1.1 * mean]).toEqual([true, true, true, true]);
});

test('with allowFailures, sd omits the observations of failed replications', async () => {
  const setUpFailingModel = (sim) => {
    setUpModel(sim);
    if (sim.tally('x').count === 4) throw new Error('too many values');
  };
  const { metrics } = (await experiment({ model: setUpFailingModel, replications: 40, allowFailures: true }))
    .scenarios[0];
  const observations = listObservations(40).filter((values) => values.length < 4);
  expect(metrics[SD_METRIC].mean).toBeCloseTo(jStat.stdev(observations.flat(), true), 10);
});
