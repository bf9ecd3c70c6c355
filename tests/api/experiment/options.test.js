import { draws, experiment, queue, TicklessError } from './library.js';

const createRange = (length) => Array.from({ length }, (_, i) => i + 1);
const precision = { metric: 'events', relative: 0.1 };

const addManyTallies = (sim) => createRange(200).map((i) => sim.tally(`tally ${i}`).add(sim.random('draws').uniform()));

async function captureRejection(options) {
  const error = await experiment({ model: queue, until: 10, workers: 0, ...options }).catch((rejection) => rejection);
  expect(error).toBeInstanceOf(TicklessError);
  return error;
}

test.each([
  [{ replicatons: 5 }, 'unknown option "replicatons"; did you mean "replications"?'],
  [{ model: 5 }, 'model must be a network, the URL of a module, or a function; got 5'],
  [{ model: () => {}, workers: 2 }, 'a function cannot be sent to a worker'],
  [{ model: function* () {} }, 'the model is a generator function'],
  [{ replications: 0 }, 'replications must be an integer, 1 or more; got 0'],
  [{ replications: '5' }, 'got "5"'],
  [{ replications: 5, precision }, 'not both'],
  [{ precision: { ...precision, relative: 2 } }, '(0.02 is ±2%); got 2'],
  [{ precision: { ...precision, min: 50, max: 20 } }, 'precision.min must be at most precision.max, 20; got 50'],
  [{ workers: -1 }, 'workers must be an integer, 0 or more; got -1'],
  [{ seed: 'x' }, 'seed'],
  [{ allowFailures: 'yes' }, 'allowFailures must be a boolean; got "yes"'],
  [{ onProgress: true }, 'onProgress must be a function'],
  [{ signal: new AbortController() }, 'signal must be an AbortSignal'],
  [{ sweep: { 'stations.desk.servers': 2 } }, 'must be a non-empty array; got 2'],
  [{ sweep: { 'stations.desk.servers': [] } }, 'got an empty list'],
  [{ sweep: { 'stations.dsek.servers': [1] } }, 'did you mean "stations.desk.servers"?'],
  [{ sweep: { 'stations.desk.servres': [1] } }, 'servers'],
  [{ sweep: { 'stations.desk.servers': [1, -2] } }, 'with stations.desk.servers = -2: '],
  [{ sweep: { 'stations.desk.service.mean.x': [1] } }, 'stations.desk.service.mean is 1'],
  [{ sweep: { '__proto__.polluted': [1] } }, 'unknown path'],
  [{ sweep: { servers: [1] } }, 'unknown path "servers"; did you mean "stations.desk.servers"?'],
  [
    { model: { sources: { a: { times: [1] } }, stations: {} }, params: { 'sources.a.times.length': 5 } },
    'unknown path',
  ],
  [{ precision: { ...precision, metric: 'stations.desk.wait' } }, 'did you mean "stations.desk.wait.mean"?'],
  [{ sweep: { timeUnit: ['s'] } }, 'timeUnit'],
  [{ model: { ...queue, warmup: 20 } }, "above 20; got 10; that warm-up is the model's own"],
  [{ until: undefined }, 'until'],
  [{ model: draws, workers: 1, sweep: { maen: [1] } }, 'unknown parameter "maen"; did you mean "mean"?'],
  [{ model: draws, workers: 1, params: { mean: () => 1 } }, 'must be data that can be sent to a worker'],
  [{ model: draws, workers: 1, until: Number.NaN }, 'until must be a finite time, 0 or more; got NaN'],
  [{ model: draws, workers: 1, warmup: 20 }, 'until includes the warm-up, so it must be above 20; got 10'],
])('experiment rejects %j', async (options, message) => {
  expect((await captureRejection(options)).message).toContain(message);
});

test.each([
  [
    '10,000 scenarios; got 1,000,000,000',
    { sweep: { a: createRange(1000), b: createRange(1000), c: createRange(1000) } },
  ],
  ['1,000,000 replications; got 1,000,001', { replications: 1_000_001 }],
  ['1,000,000 replications; got 1,010,000', { sweep: { a: createRange(101) }, precision }],
  ['256 workers; got 257', { workers: 257 }],
  ['1,000,000 intervals', { model: addManyTallies, sweep: { a: createRange(1000) } }],
  ['20,000,000 values', { replications: 1_000_000 }],
])('beyond %s, experiment rejects before it reports progress', async (limit, options) => {
  const onProgress = jest.fn();
  const { code, message } = await captureRejection({ ...options, onProgress });
  expect({ code, message }).toEqual({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(limit) });
  expect(onProgress).not.toHaveBeenCalled();
});

test('a precision stops at the limit on values, and returns the replications so far', async () => {
  // Only the first scenario is large, and it has a hundredth of the limit.
  const model = (sim, { a }) => (a === 1 ? addManyTallies(sim) : sim.tally('tally 1').add(1));
  const precision = { metric: 'tallies.tally 1.mean', relative: 1e-6 };
  const [largeScenario, smallScenario] = (await experiment({ model, sweep: { a: createRange(100) }, precision }))
    .scenarios;
  expect(largeScenario).toMatchObject({
    precise: false,
    replications: Math.floor(200_000 / Object.keys(largeScenario.metrics).length),
  });
  expect(smallScenario).toMatchObject({ precise: true, replications: 10 });
});

test('a sweep of 10,000 scenarios runs', async () => {
  const sweep = { a: createRange(100), b: createRange(100) };
  const { scenarios } = await experiment({
    model: (sim, { a, b }) => sim.schedule(a * b, () => {}),
    sweep,
    replications: 1,
  });
  expect(scenarios).toHaveLength(10_000);
  expect(scenarios.at(-1).metrics.now.mean).toBe(10_000);
});
