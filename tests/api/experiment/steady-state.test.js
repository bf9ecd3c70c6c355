import { draws, estimateSteadyState, experiment, queue } from './library.js';

const MEAN = 'system.time.mean';
const P99 = 'system.time.p99';
const createExponential = (mean) => ({ type: 'exponential', mean });
const containsValue = ({ low, high }, value) => low <= value && value <= high;

/** Returns an M/M/1 queue whose mean service time is 1. */
function createQueue(rate, extraSources = {}) {
  return {
    sources: { door: { rate, to: 'desk' }, ...extraSources },
    stations: { desk: { service: createExponential(1) } },
  };
}

function buildQueue(sim, { rate, capacity = 1 }) {
  const [desk, random] = [sim.resource({ name: 'desk', capacity }), sim.random('queue')];
  function* serveCustomer(duration) {
    yield desk.use(duration);
  }
  const handleArrival = () => {
    sim.process(serveCustomer(random.exponential(1)));
    sim.schedule(random.exponential(1 / rate), handleArrival);
  };
  sim.schedule(0, handleArrival);
}

const estimateInThread = (model, options) =>
  estimateSteadyState({ model, relativePrecision: 0.1, workers: 0, ...options });

describe('estimateSteadyState', () => {
  test('covers the mean and p99 of M/M/1 at load 0.6 for at least 90% of 40 seeds', async () => {
    let coveredCount = 0;
    for (let seed = 0; seed < 40; seed++) {
      const { metrics } = await estimateInThread(createQueue(0.6), { seed, metrics: [MEAN, P99] });
      coveredCount += containsValue(metrics[MEAN], 2.5) + containsValue(metrics[P99], 2.5 * Math.log(100));
    }
    expect(coveredCount).toBeGreaterThanOrEqual(72);
  });

  test('lengthens the runs until every metric is precise, and equals an experiment with the chosen times', async () => {
    const [model, options] = [createQueue(0.9), { metrics: [MEAN, P99], relativePrecision: 0.08 }];
    const result = await estimateInThread(model, options);
    expect(result).toMatchObject({ precise: true, period: null, precisionMetrics: [MEAN, P99] });
    for (const [path, expectedValue] of [
      [MEAN, 10],
      [P99, 10 * Math.log(100)],
    ]) {
      const { mean, low, high } = result.metrics[path];
      expect(Math.max(high - mean, mean - low)).toBeLessThanOrEqual(0.08 * mean);
      expect(Math.abs(mean / expectedValue - 1)).toBeLessThan(0.1);
    }
    const { warmup, until } = result;
    const { scenarios } = await experiment({ model, warmup, until, replications: 32, workers: 0 });
    expect(scenarios[0].metrics[P99]).toEqual(result.metrics[P99]);
  });

  test('returns the same result on two workers as in the calling thread', async () => {
    const options = { sweep: { 'stations.desk.servers': [1, 2] }, seed: 5 };
    const result = await estimateInThread(queue, options);
    expect(await estimateInThread(queue, { ...options, workers: 2 })).toEqual(result);
    expect(result.precisionMetrics).toEqual([MEAN]);
    expect(containsValue(result.scenarios[1].differences[MEAN], 16 / 15 - 2)).toBe(true);
  });

  test('deletes the time in which an initial backlog drains', async () => {
    const { warmup, metrics } = await estimateInThread(
      createQueue(0.5, { backlog: { times: [0], batch: 5000, to: 'desk' } }),
    );
    expect(warmup).toBeGreaterThan(10_000);
    expect(metrics[MEAN].mean).toBeCloseTo(2, 1);
  });

  test('starts after the last step of a schedule that does not repeat', async () => {
    const { warmup, metrics } = await estimateInThread(
      createQueue({
        steps: [
          [0, 0.1],
          [100_000, 0.5],
        ],
      }),
    );
    expect(warmup).toBeGreaterThan(100_000);
    expect(Math.abs(metrics[MEAN].mean - 2)).toBeLessThan(0.1);
  });

  test('measures whole multiples of the common period of the schedules', async () => {
    const model = createQueue({
      steps: [
        [0, 0.2],
        [12, 1],
      ],
      repeat: 24,
    });
    model.stations.desk.servers = {
      steps: [
        [0, 1],
        [9, 2],
      ],
      repeat: 18,
    };
    const { period, warmup, until } = await estimateInThread(model);
    expect([period, warmup % 72, until % 72]).toEqual([72, 0, 0]);
  });

  test('estimates a model written as code, over whole periods of its capacity schedule', async () => {
    const params = { rate: 0.5, capacity: { steps: [[0, 1]], repeat: 7 } };
    const { period, metrics } = await estimateInThread(buildQueue, { params, metrics: ['resources.desk.wait.mean'] });
    expect(period).toBe(7);
    expect(Math.abs(metrics['resources.desk.wait.mean'].mean - 1)).toBeLessThan(0.15);
  });

  // tests/engine/steady_state_threads_test.cpp expects the same numbers from C++.
  test('returns the same bits as the native API', async () => {
    const model = createQueue({
      steps: [
        [0, 0.2],
        [12, 0.8],
      ],
      repeat: 24,
    });
    const { period, warmup, until, metrics } = await estimateInThread(model, {
      relativePrecision: 0.2,
      replications: 10,
    });
    expect([period, warmup, until, metrics[MEAN].mean, metrics[MEAN].high]).toEqual([
      24, 384, 3456, 2.419047371386485, 2.524183482047851,
    ]);
  });

  test('returns the exact values of a deterministic model', async () => {
    const model = { sources: { door: { interarrival: 3, to: 'desk' } }, stations: { desk: { service: 2 } } };
    expect((await estimateInThread(model)).metrics[MEAN]).toMatchObject({ mean: 2, low: 2, high: 2 });
  });

  test('is not precise if maxEvents ends the search first', async () => {
    const result = await estimateInThread(queue, { relativePrecision: 0.0001, maxEvents: 2e6 });
    expect([result.precise, result.scenarios[0].precise]).toEqual([false, false]);
    expect(32 * result.metrics.events.mean).toBeLessThan(2.1e6);
  });

  const finiteQueue = { ...queue, sources: { door: { rate: 0.5, limit: 50_000, to: 'desk' } } };
  test.each([
    [
      'an overloaded station',
      createQueue(1.3),
      {},
      /^the model has no steady state: the queue of the station "desk" grew/,
    ],
    ['a load of exactly 1', createQueue(1), { maxEvents: 1e7 }, /the station "desk" had not converged/],
    [
      'an overloaded scenario',
      queue,
      { sweep: { 'stations.desk.service.mean': [1, 3] } },
      /^with .*mean = 3, the model/,
    ],
    ['an overloaded resource', buildQueue, { params: { rate: 20 } }, /the queue of the resource "desk" grew/],
    ['a network whose sources end', finiteQueue, {}, /its run ends$/],
    ['a module that runs out of events', draws, { workers: 1 }, /its run ends$/],
  ])('rejects %s with NO_STEADY_STATE', async (_, model, options, message) => {
    const expectedError = { code: 'NO_STEADY_STATE', message: expect.stringMatching(message) };
    await expect(estimateInThread(model, options)).rejects.toMatchObject(expectedError);
  });

  test.each([
    [{ metrics: ['system.time.maen'] }, /did you mean "system.time.mean"/],
    [{ metrics: ['system.time.max'] }, /has no limit as a run grows longer/],
    [{ metrics: MEAN }, /metrics must be an array/],
    [{ relativePrecision: 2 }, /relativePrecision must be above 0 and below 1/],
    [{ replications: 3 }, /replications must be an integer, 10 or more/],
    [{ period: 0 }, /period must be a finite time above 0/],
    [{ until: 100 }, /unknown option "until"/],
  ])('rejects the options %j', async (options, message) => {
    await expect(estimateInThread(queue, options)).rejects.toThrow(message);
  });

  test('reports the end time of each stage, and rejects with the reason of an abort', async () => {
    const controller = new AbortController();
    const endTimes = [];
    const onProgress = ({ until }) => endTimes.push(until) && until !== null && controller.abort('cancelled');
    await expect(estimateInThread(queue, { onProgress, signal: controller.signal })).rejects.toBe('cancelled');
    expect([endTimes[0], typeof endTimes.at(-1)]).toEqual([null, 'number']);
  });
});

describe("warmup: 'auto'", () => {
  test('removes the bias of an empty start, and returns the time that it chose', async () => {
    const options = { model: createQueue(0.9), until: 6000, replications: 100, workers: 0 };
    const result = await experiment({ ...options, warmup: 'auto' });
    expect(result.warmup).toBeGreaterThan(400);
    expect(containsValue(result.scenarios[0].metrics['stations.desk.wait.mean'], 9)).toBe(true);
    expect(await experiment({ ...options, warmup: result.warmup })).toEqual(result);
  });

  test('rejects an until that is shorter than the warm-up', async () => {
    const options = { model: createQueue(0.9), until: 480, warmup: 'auto', workers: 0 };
    await expect(experiment(options)).rejects.toThrow(/until includes the warm-up, so it must be above \d+; got 480/);
  });
});
