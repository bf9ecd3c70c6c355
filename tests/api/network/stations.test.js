import { resolveLogs, simulate } from 'tickless/network';
import {
  captureError,
  createRepeatingSchedule,
  createSequence,
  createSingleStation,
  createStepSchedule,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

const createFieldReader = (field) => (source, station, options) =>
  listVisitField(simulateWithVisits(createSingleStation(source, station), options), 'desk', field);
const listEndTimes = createFieldReader('left');
const listStartTimes = createFieldReader('started');

/** Returns a model in which each of `sources` routes to the station "desk". */
const createMultiSourceModel = (sources, desk) => ({
  sources: Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, { to: 'desk', ...source }])),
  stations: { desk },
});

describe('service', () => {
  test('two servers serve two customers concurrently', () => {
    expect(listEndTimes({ times: [0, 2, 4, 6] }, { servers: 2, service: 5 })).toEqual([5, 7, 10, 12]);
  });

  test("a run reproduces Banks, Carson, Nelson and Nicol's single-server table", () => {
    const intervals = createSequence(0, 8, 6, 1, 8, 3, 8, 7, 2, 3, 1, 1, 5, 6, 3, 8, 1, 2, 4, 5);
    const service = createSequence(4, 1, 4, 3, 2, 4, 5, 4, 5, 3, 3, 5, 4, 1, 5, 4, 3, 3, 2, 3);
    const { now, reason, system, stations, visits } = simulateWithVisits(
      createSingleStation({ interarrival: intervals }, { service }),
    );
    expect([now, reason, system.completed]).toEqual([86, 'empty', 20]);
    expect(stations.desk.wait.mean * 20).toBeCloseTo(56, 9);
    expect(visits.filter(({ arrived, started }) => started > arrived)).toHaveLength(13);
    expect(system.time.mean * 20).toBeCloseTo(124, 9);
    expect((1 - stations.desk.utilization) * 86).toBeCloseTo(18, 9);
  });

  test.each([
    ['fifo', [4, 7, 8, 10]],
    ['lifo', [4, 10, 7, 6]],
    ['shortest', [4, 10, 5, 7]],
  ])('the discipline %s determines the order of service', (discipline, expected) => {
    expect(listEndTimes({ times: [0, 1, 2, 3] }, { service: createSequence(4, 3, 1, 2), discipline })).toEqual(
      expected,
    );
  });

  test('sharing divides the servers among the customers present, at most one each', () => {
    const station = { service: createSequence(4, 1), discipline: 'sharing' };
    expect(listEndTimes({ times: [0, 1] }, station)).toEqual([5, 3]);
    expect(listEndTimes({ times: [0, 1] }, { ...station, servers: 3 })).toEqual([4, 2]);
    expect(listEndTimes({ times: [0, 0, 0] }, { ...station, servers: 2, service: 4 })).toEqual([6, 6, 6]);
  });

  test('shared service is suspended while no server is on duty', () => {
    const servers = createStepSchedule([0, 1], [2, 0], [10, 2]);
    expect(listEndTimes({ times: [0, 0] }, { service: 3, discipline: 'sharing', servers })).toEqual([12, 12]);
  });

  test('no customer waits for unlimited servers', () => {
    expect(listEndTimes({ times: [0], batch: 1000 }, { service: 3, servers: 'unlimited' })).toEqual(
      Array(1000).fill(3),
    );
  });

  test('priority takes precedence over the discipline', () => {
    const model = createMultiSourceModel(
      { low: { times: [0, 1] }, high: { times: [2], priority: -1 } },
      { service: 5 },
    );
    expect(listVisitField(simulateWithVisits(model), 'desk', 'left')).toEqual([5, 15, 10]);
  });

  test('a service time is drawn on joining, so a customer who reneges consumes one', () => {
    expect(listEndTimes({ times: [0, 1, 9] }, { service: createSequence(10, 100, 3), patience: 2 })).toEqual([
      10, 3, 13,
    ]);
  });

  test('the error for an exhausted sequence names the station', () => {
    const error = captureError(() => simulate(createSingleStation({ times: [1, 7] }, { service: createSequence(1) })));
    expect(error).toMatchObject({ code: 'SEQUENCE_EXHAUSTED', message: expect.stringMatching(/desk.*7/) });
  });
});

describe('patience', () => {
  const runWithTimeout = (timeout) =>
    simulateWithVisits(
      createSingleStation({ times: [0, 1, 6] }, { service: 10, patience: createSequence(0, timeout, 99) }),
    );

  test('a customer who reneges leaves the queue and the network', () => {
    const result = runWithTimeout(4);
    expect(listVisitField(result, 'desk', 'left')).toEqual([10, 5, 20]);
    expect(listVisitField(result, 'desk', 'outcome')).toEqual(['served', 'reneged', 'served']);
    expect(result.system).toMatchObject({ completed: 2, reneged: 1, time: { count: 2 } });
    expect(result.stations.desk).toMatchObject({ reneged: 1, wait: { count: 2, max: 4 }, renegedWait: { mean: 4 } });
  });

  test('a customer whose timeout coincides with a departure is served', () => {
    expect(listVisitField(runWithTimeout(9), 'desk', 'started')).toEqual([0, 10, 20]);
  });
});

describe('shifts and preemption', () => {
  test.each([false, true])('a job that ends together with its shift completes (preemptive: %s)', (preemptive) => {
    const servers = createStepSchedule([0, 0], [5, 1], [10, 0], [15, 1]);
    expect(listEndTimes({ times: [0, 0, 0] }, { service: 5, servers, preemptive })).toEqual([10, 20, 25]);
  });

  test('when servers go off duty, work finishes unless the station is preemptive', () => {
    const station = { service: 6, servers: createStepSchedule([0, 3], [4, 1]) };
    expect(listEndTimes({ times: [0, 1, 2] }, station)).toEqual([6, 7, 8]);
    expect(listEndTimes({ times: [0, 1, 2] }, { ...station, preemptive: true })).toEqual([6, 9, 13]);
  });

  test('a repeating shift does not keep an empty network running', () => {
    const servers = createRepeatingSchedule(10, [0, 1], [5, 0]);
    expect(simulate(createSingleStation({ times: [7] }, { service: 2, servers }))).toMatchObject({
      now: 12,
      reason: 'empty',
    });
  });

  test('an evicted customer is requeued, resumes its remaining time, and no longer reneges', () => {
    const sources = { low: { times: [0] }, high: { times: [1], priority: -1 } };
    const result = simulateWithVisits(
      createMultiSourceModel(sources, { service: 10, preemptive: true, queueCapacity: 0, patience: 2 }),
    );
    expect(listVisitField(result, 'desk', 'left')).toEqual([20, 11]);
    expect(result.stations.desk).toMatchObject({ preempted: 1, rejected: 0, reneged: 0, wait: { count: 2, max: 0 } });
  });

  test('utilization is busy time over time on duty', () => {
    const model = createSingleStation(
      { times: [0, 0, 10] },
      { service: createSequence(3, 1, 4), servers: createStepSchedule([0, 2], [10, 1]) },
    );
    expect(simulate(model, { until: 15 }).stations.desk.utilization).toBeCloseTo(0.32, 12);
  });

  test('a warm-up truncates busy periods, and counts the customers present', () => {
    const report = simulate(createSingleStation({ times: [8, 17] }, { service: createSequence(6, 8) }), {
      warmup: 10,
      until: 20,
    });
    expect(report.stations.desk.utilization).toBeCloseTo(0.7, 12);
    expect(report.system).toMatchObject({
      inSystemAtStart: 1,
      arrived: 1,
      completed: 1,
      inSystem: 1,
      time: { mean: 6 },
    });
  });
});

describe("a log's rows stay together", () => {
  const createColumn = (name) => ({ file: 'log.csv', column: name });
  const createColumnSequence = (name) => ({ type: 'sequence', values: createColumn(name) });
  const runWithLog = async (stations, log) =>
    simulateWithVisits(
      await resolveLogs({ sources: { a: { times: createColumn('at'), to: 'desk' } }, stations }, () => log),
    );

  test('when they are sorted', async () => {
    const { visits } = await runWithLog({ desk: { service: createColumnSequence('took') } }, 'at,took\n5,1\n0,15');
    expect(visits.map(({ arrived, started }) => [arrived, started - arrived])).toEqual([
      [0, 0],
      [5, 10],
    ]);
  });

  test('when a customer is rejected', async () => {
    const report = await runWithLog(
      { desk: { service: createColumnSequence('took'), queueCapacity: 0 } },
      'at,took\n0,5\n1,100\n6,2',
    );
    expect(listVisitField(report, 'desk', 'left')).toEqual([5, 1, 8]);
  });

  test('when a customer is overtaken', async () => {
    const stations = {
      desk: { servers: 2, service: createColumnSequence('first'), to: 'next' },
      next: { servers: 2, service: createColumnSequence('second') },
    };
    expect(listVisitField(await runWithLog(stations, 'at,first,second\n0,9,100\n1,1,20'), 'next', 'left')).toEqual([
      109, 22,
    ]);
  });

  test('when they hold timeouts', async () => {
    const report = await runWithLog(
      { desk: { service: 50, patience: createColumnSequence('waits') } },
      'at,waits\n2,7\n0,1\n1,3',
    );
    expect(listVisitField(report, 'desk', 'left')).toEqual([50, 4, 9]);
  });

  test('when the log has interarrival times', () => {
    const station = { service: { ...createSequence(5, 100, 2), rowsOf: ['a'] }, queueCapacity: 0 };
    expect(listEndTimes({ interarrival: createSequence(0, 1, 5) }, station)).toEqual([5, 1, 8]);
  });

  test('and rows with equal times keep the order of the file', () => {
    expect(listStartTimes({ times: [1, 0, 0] }, { service: { ...createSequence(1, 20, 300), rowsOf: ['a'] } })).toEqual(
      [0, 20, 320],
    );
  });
});
