import jStat from 'jstat';
import { draws, experiment, findReplicationsBelow, getExpectedDraws, queue } from './library.js';

const DRAW_METRIC = 'tallies.draw.mean';

function computeHalfWidth(values) {
  return (jStat.studentt.inv(0.975, values.length - 1) * jStat.stdev(values, true)) / Math.sqrt(values.length);
}

test("the interval is Student's t at 95%, for every number of replications", async () => {
  const model = (sim) => sim.tally('draw').add(sim.random('draws').exponential(1));
  for (const replications of [...Array.from({ length: 33 }, (_, i) => i + 2), 100, 1000]) {
    const { mean, low, high, values } = (await experiment({ model, replications })).scenarios[0].metrics[DRAW_METRIC];
    expect(mean).toBeCloseTo(jStat.mean(values), 12);
    expect((high - mean) / computeHalfWidth(values)).toBeCloseTo(1, 6);
    expect((mean - low) / computeHalfWidth(values)).toBeCloseTo(1, 6);
  }
});

test('intervals of five replications cover a known mean 95% of the time', async () => {
  const model = (sim, { trial }) => sim.tally('draw').add(sim.random(`trial ${trial}`).normal(10, 3));
  const sweep = { trial: Array.from({ length: 2000 }, (_, trial) => trial) };
  const { scenarios } = await experiment({ model, sweep, replications: 5 });
  const coveringScenarios = scenarios.filter(
    ({ metrics }) => metrics[DRAW_METRIC].low <= 10 && 10 <= metrics[DRAW_METRIC].high,
  );
  // Three standard deviations either way. Normal intervals, in place of Student's, would cover 88%.
  expect(coveringScenarios.length / 2000).toBeGreaterThan(0.935);
  expect(coveringScenarios.length / 2000).toBeLessThan(0.965);
});

test("intervals cover M/M/1's mean time in the system about 95% of the time", async () => {
  let coverageCount = 0;
  for (let seed = 0; seed < 300; seed++) {
    const { scenarios } = await experiment({
      model: queue,
      seed,
      until: 4000,
      warmup: 100,
      replications: 8,
      workers: 0,
    });
    const { low, high } = scenarios[0].metrics['system.time.mean'];
    if (low <= 2 && 2 <= high) coverageCount++;
  }
  expect(coverageCount / 300).toBeGreaterThan(0.91);
  expect(coverageCount / 300).toBeLessThan(0.99);
});

test('one replication has a mean and no interval', async () => {
  const { scenarios } = await experiment({ model: draws, replications: 1, workers: 1 });
  const values = getExpectedDraws(1);
  expect(scenarios[0].metrics[DRAW_METRIC]).toEqual({ mean: values[0], low: null, high: null, count: 1, values });
});

test('a replication that leaves a metric undefined is null in values, and is not counted as zero', async () => {
  const params = { below: 0.5, failureMode: 'skip' };
  const { metrics, failures } = (await experiment({ model: draws, params, replications: 20, workers: 1 })).scenarios[0];
  const definedDraws = getExpectedDraws(20).filter((draw) => draw >= 0.5);
  expect(metrics[DRAW_METRIC].values).toEqual(getExpectedDraws(20).map((draw) => (draw < 0.5 ? null : draw)));
  expect(metrics[DRAW_METRIC]).toMatchObject({
    mean: expect.closeTo(jStat.mean(definedDraws), 12),
    count: definedDraws.length,
  });
  expect(failures).toEqual([]);
});

test('the mean of a tally that only some replications create is null in the others', async () => {
  const model = (sim) => sim.random('draws').exponential(1) < 0.5 && sim.tally('rare').add(1);
  const { values } = (await experiment({ model, replications: 20 })).scenarios[0].metrics['tallies.rare.mean'];
  expect(values).toEqual(getExpectedDraws(20).map((draw) => (draw < 0.5 ? 1 : null)));
});

test('differences are paired, so the noise that scenarios share cancels', async () => {
  const sweep = { below: [0, 0.3], shift: [0, 0.01] };
  const { scenarios } = await experiment({ model: draws, sweep, replications: 20, workers: 1, allowFailures: true });
  const matchExactly = (x, count) => {
    const valueMatcher = expect.closeTo(x, 12);
    return { mean: valueMatcher, low: valueMatcher, high: valueMatcher, count };
  };
  const pairs = 20 - findReplicationsBelow(0.3, 20).length;
  expect(scenarios.map(({ differences }) => differences[DRAW_METRIC])).toEqual([
    matchExactly(0, 20),
    matchExactly(0.01, 20),
    matchExactly(0, pairs),
    matchExactly(0.01, pairs),
  ]);
});

describe('an object that is created on first use', () => {
  const model = (sim, { probability }) => {
    if (!sim.random('events').bernoulli(probability)) return;
    sim.tally('x').add(1);
    sim.level('x').set(2);
    const resource = sim.resource({ name: 'x' });
    sim.process(function* () {
      yield resource.use(5);
    });
  };
  const options = { model, until: 10, replications: 40, sweep: { probability: [0, 0.25] } };

  test.each([
    ['tallies.x.count', 1],
    ['resources.x.served', 1],
    ['resources.x.wait.count', 1],
    ['resources.x.utilization', 0.5],
    ['levels.x.mean', 2],
  ])('has a %s of 0 in the replications and scenarios that lack it', async (path, value) => {
    const [zeroProbabilityScenario, positiveProbabilityScenario] = (await experiment(options)).scenarios;
    const expected = positiveProbabilityScenario.metrics['tallies.x.mean'].values.map((mean) =>
      mean === null ? 0 : value,
    );
    expect(new Set(expected).size).toBe(2);
    const mean = expect.closeTo(jStat.mean(expected), 12);
    expect(positiveProbabilityScenario.metrics[path]).toMatchObject({ mean, count: 40, values: expected });
    expect(positiveProbabilityScenario.differences[path]).toMatchObject({ mean, count: 40 });
    expect(zeroProbabilityScenario.metrics[path]).toMatchObject({ mean: 0, count: 40 });
  });

  test('can be the metric of a precision before it first appears', async () => {
    const precision = { metric: 'tallies.x.count', relative: 0.5 };
    const [{ metrics, precise }] = (await experiment({ model, params: { probability: 0.02 }, precision })).scenarios;
    const { low, high, values } = metrics[precision.metric];
    expect(values.indexOf(1)).toBeGreaterThan(10);
    expect([precise, low < 0.02, high > 0.02]).toEqual([true, true, true]);
  });
});

describe('a scenario with failures', () => {
  const options = { model: draws, sweep: { below: [0, 0.3] }, replications: 20, workers: 1 };
  const successfulDraws = getExpectedDraws(20).filter((draw) => draw >= 0.3);
  const nullInterval = { mean: null, low: null, high: null, count: successfulDraws.length };

  test('has values but no estimates, and no differences from or to it', async () => {
    const [completeScenario, failedScenario] = (await experiment(options)).scenarios;
    expect(completeScenario.metrics[DRAW_METRIC].mean).toBeCloseTo(jStat.mean(getExpectedDraws(20)), 12);
    expect(failedScenario.metrics[DRAW_METRIC]).toEqual({
      ...nullInterval,
      values: getExpectedDraws(20).map((x) => (x < 0.3 ? null : x)),
    });
    expect(failedScenario.metrics['tallies.draw.p50']).toMatchObject(nullInterval);
    expect(failedScenario.differences[DRAW_METRIC]).toEqual(nullInterval);
    const reversedResult = await experiment({ ...options, sweep: { below: [0.3, 0] } });
    expect(reversedResult.scenarios[1].differences[DRAW_METRIC]).toEqual(nullInterval);
  });

  test('is estimated from the other replications with allowFailures', async () => {
    const { metrics } = (await experiment({ ...options, allowFailures: true })).scenarios[1];
    expect(metrics[DRAW_METRIC].mean).toBeCloseTo(jStat.mean(successfulDraws), 12);
    expect(metrics['tallies.draw.count']).toMatchObject({ mean: 1, count: successfulDraws.length });
  });

  test.each([false, true])('is never precise, with allowFailures: %p', async (allowFailures) => {
    const precision = { metric: DRAW_METRIC, relative: 0.2 };
    const { scenarios } = await experiment({ ...options, replications: undefined, precision, allowFailures });
    expect(scenarios.map(({ precise }) => precise)).toEqual([true, false]);
    expect(scenarios[1].replications > 100).toBe(allowFailures);
  });
});

describe('a precision', () => {
  const runScenario = async (sample, precision, seed = 0) => {
    const model = (sim) => sim.tally('draw').add(sample(sim));
    return (await experiment({ model, precision: { metric: DRAW_METRIC, ...precision }, seed })).scenarios[0];
  };
  const sampleExponential = (sim) => sim.random('draws').exponential(1);
  const sampleNarrow = (sim) => sim.random('draws').uniform(1000, 1001);

  test('stops at the first replication that reaches it', async () => {
    const { replications, precise, metrics } = await runScenario(sampleExponential, { relative: 0.07 });
    const previousScenario = await runScenario(sampleExponential, { relative: 0.07, max: replications - 1 });
    const getRelativeError = ({ mean, high }) => high / mean - 1;
    expect([previousScenario.precise, precise]).toEqual([false, true]);
    expect(getRelativeError(previousScenario.metrics[DRAW_METRIC])).toBeGreaterThan(0.07);
    expect(getRelativeError(metrics[DRAW_METRIC])).toBeLessThanOrEqual(0.07);
    expect(metrics[DRAW_METRIC].values).toEqual(getExpectedDraws(replications));
  });

  test.each([1, -1])("extends the interval on the side of the tail by Hall's correction, for sign %d", async (sign) => {
    const { metrics } = await runScenario((sim) => sign * sampleExponential(sim), { relative: 0.01, max: 200 });
    const { mean, low, high } = metrics[DRAW_METRIC];
    const values = getExpectedDraws(200);
    const [tQuantile, coefficient] = [jStat.studentt.inv(0.975, 199), jStat.skewness(values) / (6 * Math.sqrt(200))];
    const correctedT = (1 - Math.cbrt(1 - 6 * coefficient * (tQuantile + coefficient))) / (2 * coefficient);
    const [shortSide, longSide] = sign > 0 ? [mean - low, high - mean] : [high - mean, mean - low];
    expect(shortSide / computeHalfWidth(values)).toBeCloseTo(1, 6);
    expect(longSide / shortSide).toBeCloseTo(correctedT / tQuantile, 2);
  });

  test.each([
    ['a deterministic model', 10, () => 100, {}],
    ['a deterministic zero', 10, () => 0, {}],
    ['a random model', 300, sampleNarrow, {}],
    ['a random model with min: 25', 25, sampleNarrow, { min: 25 }],
    ['a random model with max: 40', 40, sampleNarrow, { max: 40 }],
    ['a constant metric of a random model', 3000, (sim) => Math.floor(sampleNarrow(sim)), {}],
  ])('of %s is reached after %d replications', async (_, replications, sample, bounds) => {
    expect(await runScenario(sample, { relative: 0.02, ...bounds })).toMatchObject({ replications, precise: true });
  });

  test('does not stop before a rare cost has occurred', async () => {
    const sampleCost = (sim) => 100 + 1000 * sim.random('draws').bernoulli(0.05);
    for (let seed = 0; seed < 8; seed++) {
      const { precise, metrics } = await runScenario(sampleCost, { relative: 0.1 }, seed);
      expect(precise).toBe(true);
      expect(Math.abs(metrics[DRAW_METRIC].mean - 150)).toBeLessThan(25);
    }
  });

  test('stops at max, and is then not precise', async () => {
    const scenario = await runScenario(sampleExponential, { relative: 0.001, max: 40 });
    expect(scenario).toMatchObject({ replications: 40, precise: false });
  });

  test('stops at min when every replication fails', async () => {
    expect(await runScenario(() => Number.NaN, { relative: 0.1 })).toMatchObject({ replications: 10, precise: false });
  });

  test('of an unknown metric rejects with the nearest name', async () => {
    const runPromise = runScenario(sampleExponential, { metric: 'tallies.drew.mean', relative: 0.1 });
    await expect(runPromise).rejects.toThrow(`did you mean "${DRAW_METRIC}"?`);
  });
});
