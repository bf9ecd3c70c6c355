import { simulate } from 'tickless/network';
import {
  createArrivals,
  createSingleStation,
  createStepSchedule,
  expectProblem,
  listServiceSpans,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

const runStation = (source, station, modelFields) =>
  simulateWithVisits(createSingleStation(source, station, modelFields));
const listSpans = (source, station, modelFields) => listServiceSpans(runStation(source, station, modelFields));
const listEndTimes = (source, station, modelFields) =>
  listVisitField(runStation(source, station, modelFields), 'desk', 'left');
/** A duration that is `time` when evaluated at time 0, and too long to elapse afterwards. */
const createSingleUptime = (time) => `now == 0 ? ${time} : 1000`;

describe('batch service', () => {
  test('of 18 customers in batches of 10 with a timeout of 6 ends at 4 and at 10', () => {
    const endTimes = listEndTimes(
      { times: Array(18).fill(0) },
      { service: 4, batchService: { maxSize: 10, timeout: 6 } },
    );
    expect(endTimes).toEqual([...Array(10).fill(4), ...Array(8).fill(10)]);
  });

  test("starts at minSize, is limited to maxSize, and lasts the first customer's service time", () => {
    const station = { service: '5 + now', batchService: { minSize: 2, maxSize: 3 } };
    expect(listSpans({ times: [0, 1, 2, 3, 4, 5] }, station)).toEqual([
      [1, 6],
      [1, 6],
      [6, 13],
      [6, 13],
      [6, 13],
    ]);
  });

  test('holds one set of resources, and runs acquire and assignments for each customer', () => {
    const station = {
      service: 4,
      batchService: { maxSize: 3 },
      resources: { operator: 1 },
      acquire: { tray: 1 },
      assignAtStart: { total: 'total + 1' },
      assign: { total: 'total + 10' },
    };
    const modelFields = { resources: { operator: { capacity: 5 }, tray: { capacity: 5 } }, variables: { total: 0 } };
    const { resources, variables, stations } = runStation({ times: [0, 0, 0] }, station, modelFields);
    expect([resources.operator.meanInUse, resources.tray.meanInUse, variables.total.value]).toEqual([1, 3, 33]);
    expect(stations.desk).toMatchObject({ utilization: 1, served: 3 });
  });

  test('starts on its timer before a simultaneous patience expires', () => {
    expect(listSpans({ times: [0] }, { service: 1, patience: 3, batchService: { maxSize: 2, timeout: 3 } })).toEqual([
      [3, 4],
    ]);
  });

  test('measures its timeout from the arrival of the current head', () => {
    const station = { service: 1, patience: 'now == 0 ? 2 : 99', batchService: { maxSize: 3, timeout: 3 } };
    expect(listSpans({ times: [0, 1] }, station)).toEqual([
      [null, 2],
      [4, 5],
    ]);
  });

  test('resumes an evicted batch with the same members', () => {
    const station = {
      service: 4,
      batchService: { minSize: 2, maxSize: 3 },
      failures: { uptime: createSingleUptime(1), repair: 3 },
    };
    expect(listEndTimes({ times: [0, 0, 2, 2] }, station)).toEqual([7, 7, 11, 11]);
  });

  test('continues for the other members when the first one times out', () => {
    const station = { service: 5, batchService: { maxSize: 2 }, timeout: 'now == 0 ? 3 : 99' };
    expect(listSpans({ times: [0, 1, 2, 2] }, station)).toEqual([
      [1, 3],
      [1, 6],
      [6, 11],
      [6, 11],
    ]);
  });

  test('holds the server and the later members while one member is blocked', () => {
    const model = createSingleStation(
      { times: Array(6).fill(0) },
      { service: 1, batchService: { maxSize: 3 }, to: 'next' },
    );
    model.stations.next = { service: 5, queueCapacity: 0, whenFull: 'block' };
    expect(listServiceSpans(simulateWithVisits(model))).toEqual([
      [0, 1],
      [0, 6],
      [0, 11],
      [11, 16],
      [11, 21],
      [11, 26],
    ]);
  });

  test.each([
    { batchService: { maxSize: 4 }, queueCapacity: 2 },
    { batchService: { minSize: 3, maxSize: 2 } },
    { batchService: { maxSize: 0 } },
  ])('is rejected with %j', (fields) => {
    expectProblem(createSingleStation({ times: [0] }, { service: 1, ...fields }), 'stations.desk');
  });
});

describe('a setup', () => {
  const setup = { attribute: 'color', duration: 2 };
  /** Returns a source whose customers are blue from time 1 to time 2, and otherwise red. */
  const createSource = (...times) => ({ times, attributes: { color: "now >= 1 && now <= 2 ? 'blue' : 'red'" } });

  test('precedes service when the attribute changes, ends the wait, and is not utilization', () => {
    const result = runStation(createSource(0, 1, 2, 3), { service: 4, setup });
    expect(listServiceSpans(result)).toEqual([
      [0, 4],
      [4, 10],
      [10, 14],
      [14, 20],
    ]);
    expect(result.stations.desk).toMatchObject({
      setup: expect.closeTo(0.2),
      utilization: expect.closeTo(0.8),
      wait: { max: 11 },
    });
  });

  test('is avoided by choosing the free server that has the same value', () => {
    expect(listEndTimes(createSource(0.5, 1, 2, 5), { servers: 2, service: 0.75, setup })).toEqual([
      1.25, 1.75, 2.75, 5.75,
    ]);
  });

  test('starts with assignAtStart, and holds the resources', () => {
    const station = { service: 1, setup, resources: { operator: 1 }, assignAtStart: { startTime: 'now' } };
    const modelFields = { resources: { operator: { capacity: 1 } }, variables: { startTime: 0 } };
    const { variables, resources, now } = runStation(createSource(0, 1), station, modelFields);
    expect([variables.startTime.value, resources.operator.meanInUse, now]).toEqual([1, 1, 4]);
  });

  test('restarts after an interruption', () => {
    const failures = { uptime: createSingleUptime(2), repair: 3 };
    expect(listEndTimes(createSource(0, 1), { service: 1, setup, failures })).toEqual([1, 8]);
  });

  test('is not repeated when service resumes on the same server', () => {
    const failures = { uptime: createSingleUptime(3.5), repair: 3 };
    expect(listEndTimes(createSource(0, 1), { service: 1, setup, failures })).toEqual([1, 7]);
  });

  test('of a batch depends on its first customer', () => {
    expect(listEndTimes(createSource(0, 1, 2, 3), { service: 1, setup, batchService: { maxSize: 2 } })).toEqual([
      2, 2, 6, 6,
    ]);
  });

  test('on an undefined attribute is rejected', () => {
    expectProblem(createSingleStation({ times: [0] }, { service: 1, setup }), 'stations.desk.setup.attribute');
  });
});

describe('a failure', () => {
  test('on the elapsed clock evicts the customer, who resumes after the repair', () => {
    const result = runStation({ times: [3] }, { service: 7, failures: { uptime: 4, repair: 1 } });
    expect(listServiceSpans(result)).toEqual([[3, 12]]);
    expect(result.stations.desk).toMatchObject({ down: expect.closeTo(2 / 12), utilization: expect.closeTo(7 / 12) });
  });

  test('on the busy clock counts only service time', () => {
    expect(
      listEndTimes({ times: [10, 20] }, { service: 3, failures: { uptime: 4, repair: 5, clock: 'busy' } }),
    ).toEqual([13, 28]);
  });

  test('follows a simultaneous end of service, and precedes a simultaneous arrival', () => {
    expect(listSpans({ times: [0, 4] }, { service: 'now == 0 ? 4 : 1', failures: { uptime: 4, repair: 2 } })).toEqual([
      [0, 4],
      [6, 7],
    ]);
  });

  test('of a resource evicts its holder', () => {
    const resources = { tool: { capacity: 1, failures: { uptime: 4, repair: 1 } } };
    const result = runStation({ times: [3] }, { service: 7, resources: { tool: 1 } }, { resources });
    expect([listServiceSpans(result), result.resources.tool.down]).toEqual([[[3, 12]], expect.closeTo(2 / 12)]);
  });

  test('of an acquired unit is deferred until the unit is returned', () => {
    const resources = { bed: { capacity: 1, failures: { uptime: createSingleUptime(2), repair: 3 } } };
    expect(listSpans({ times: [0, 1] }, { service: 5, acquire: { bed: 1 } }, { resources })).toEqual([
      [0, 5],
      [8, 13],
    ]);
  });

  test('of a blocked server is deferred until its customer leaves', () => {
    const model = createSingleStation(
      { times: [0, 0, 0] },
      { service: 1, failures: { uptime: createSingleUptime(3), repair: 2 }, to: 'next' },
    );
    model.stations.next = { service: 5, queueCapacity: 0, whenFull: 'block' };
    expect(listServiceSpans(simulateWithVisits(model))).toEqual([
      [0, 1],
      [1, 6],
      [8, 11],
    ]);
  });

  test('off duty is repaired off duty, and is not downtime', () => {
    const station = {
      servers: createStepSchedule([0, 0], [5, 1]),
      service: 3,
      failures: { uptime: createSingleUptime(2), repair: 4 },
    };
    const result = runStation({ times: [0] }, station);
    expect([listServiceSpans(result), result.stations.desk.down]).toEqual([[[6, 9]], expect.closeTo(0.25)]);
  });

  test('waits for its repair resources, in the order of failure times', () => {
    const createMachine = (uptime) => ({
      service: 5,
      failures: { uptime: createSingleUptime(uptime), repair: 4, resources: { mechanic: 1 } },
    });
    const result = simulateWithVisits({
      resources: { mechanic: { capacity: 1 } },
      sources: { a: createArrivals('a', [0]), b: createArrivals('b', [0]), c: createArrivals('c', [0]) },
      stations: { a: createMachine(3), b: createMachine(2), c: createMachine(1) },
    });
    expect(['a', 'b', 'c'].flatMap((name) => listVisitField(result, name, 'left'))).toEqual([15, 12, 9]);
  });

  test('has a repair that neither evicts nor is evicted', () => {
    const result = simulateWithVisits({
      resources: { operator: { capacity: 1, preemptive: true } },
      sources: {
        a: createArrivals('machine', [0]),
        low: createArrivals('desk', [0], { priority: 5 }),
        high: createArrivals('desk', [4], { priority: -5 }),
      },
      stations: {
        machine: { service: 2, failures: { uptime: createSingleUptime(1), repair: 4, resources: { operator: 1 } } },
        desk: { service: 3, resources: { operator: 1 } },
      },
    });
    expect([listServiceSpans(result), listServiceSpans(result, 'machine')]).toEqual([
      [
        [0, 3],
        [7, 10],
      ],
      [[0, 8]],
    ]);
  });

  test('with a zero uptime and a zero repair time throws instead of looping', () => {
    const model = createSingleStation(
      { times: [0] },
      { service: 1, failures: { uptime: 'now * 0', repair: 'now * 0' } },
    );
    expect(() => simulate(model, { until: 5 })).toThrow(expect.objectContaining({ code: expect.any(String) }));
  });

  test('on a station with unlimited servers is rejected', () => {
    expectProblem(
      createSingleStation({ times: [0] }, { servers: 'unlimited', service: 1, failures: { uptime: 1, repair: 1 } }),
      'stations.desk',
    );
  });
});
