import { simulate } from 'tickless/network';
import { captureError, createArrivals, createRepeatingSchedule, createSingleStation } from './helpers.js';

describe('a run without until', () => {
  const failures = { uptime: 4, repair: 10 };

  test.each([
    ['a failure', { service: 1, failures }, {}, 1],
    ['a repair for which no customer waits', { service: 4, failures }, {}, 4],
    ['a timeout of a customer that has left', { service: 1, timeout: 50 }, {}, 1],
    [
      'a timer of a batch that has started',
      { service: 1, batchService: { minSize: 1, maxSize: 2, timeout: 50 } },
      {},
      1,
    ],
    [
      'a shift of an idle resource',
      { service: 1, resources: { clerk: 1 } },
      { resources: { clerk: { capacity: createRepeatingSchedule(9, [0, 1], [5, 0]) } } },
      1,
    ],
    ['a report interval', { service: 1 }, { report: { interval: 50 } }, 1],
  ])('is not extended by %s', (_, station, modelFields, expectedEnd) => {
    expect(simulate(createSingleStation({ times: [0] }, station, modelFields))).toMatchObject({
      reason: 'empty',
      now: expectedEnd,
    });
  });

  test('is extended by a repair that admits a waiting customer', () => {
    expect(simulate(createSingleStation({ times: [0] }, { service: 5, failures }))).toMatchObject({
      reason: 'empty',
      now: 15,
    });
  });

  test("is extended by the shift of a repair's resource", () => {
    const resources = { mechanic: { capacity: createRepeatingSchedule(30, [0, 0], [20, 1]) } };
    const station = { service: 5, failures: { ...failures, resources: { mechanic: 1 } } };
    expect(simulate(createSingleStation({ times: [0] }, station, { resources })).now).toBe(31);
  });

  test.each([
    ['a waitUntil that is never true', { waitUntil: 'isOpen' }],
    ['a batch that never fills', { batchService: { maxSize: 2 } }],
  ])('ends with a customer that waits for %s, despite shifts and failures', (_, fields) => {
    const station = { service: 1, servers: createRepeatingSchedule(9, [0, 1], [5, 0]), failures, ...fields };
    const report = simulate(createSingleStation({ times: [0] }, station, { variables: { isOpen: 0 } }));
    expect([report.reason, report.deadlock, report.system.inSystem]).toEqual(['empty', undefined, 1]);
  });

  test('ends when waitUntil stops a saturated source, despite failures', () => {
    const station = {
      service: 1,
      waitUntil: 'startCount < 3',
      assignAtStart: { startCount: 'startCount + 1' },
      failures,
    };
    const model = createSingleStation({ saturated: true, limit: 9 }, station, { variables: { startCount: 0 } });
    expect(simulate(model)).toMatchObject({ reason: 'empty', now: 3 });
  });

  test('ends when waitUntil blocks a customer upstream, despite failures', () => {
    const model = createSingleStation({ times: [0] }, { service: 1, to: 'gate' }, { variables: { isOpen: 0 } });
    model.stations.gate = { service: 1, waitUntil: 'isOpen', queueCapacity: 0, whenFull: 'block', failures };
    expect(simulate(model)).toMatchObject({ reason: 'empty', now: 1 });
  });

  test('ends when every unit waits for a repair that requires one of those units, despite shifts', () => {
    const resources = {
      robot: {
        capacity: createRepeatingSchedule(50, [0, 1], [40, 0]),
        failures: { ...failures, resources: { robot: 1 } },
      },
    };
    const model = createSingleStation({ times: [5] }, { service: 1, resources: { robot: 1 } }, { resources });
    expect(simulate(model)).toMatchObject({ now: 5, system: { inSystem: 1 } });
  });

  test('throws ENDLESS_MODEL for a setup that is longer than every uptime', () => {
    const source = { times: [0, 1], attributes: { kind: 'now' } };
    const model = createSingleStation(source, { service: 1, setup: { attribute: 'kind', duration: 5 }, failures });
    expect(captureError(() => simulate(model))).toMatchObject({
      code: 'ENDLESS_MODEL',
      message: expect.stringContaining('setups'),
    });
  });

  test('throws ENDLESS_MODEL for a saturated source with no limit', () => {
    expect(captureError(() => simulate(createSingleStation({ saturated: true }, { service: 1 }))).code).toBe(
      'ENDLESS_MODEL',
    );
  });
});

describe('a deadlock', () => {
  /** Returns a model in which two customers acquire one resource each, and then request the other's. */
  const createCycle = (secondStationFields = {}, sources = {}) => ({
    resources: { x: { capacity: 1 }, y: { capacity: 1 } },
    sources: { a: createArrivals('holdX', [0]), b: createArrivals('holdY', [0]), ...sources },
    stations: {
      holdX: { acquire: { x: 1 }, service: 1, to: 'useY' },
      holdY: { acquire: { y: 1 }, service: 1, to: 'useX' },
      useX: { resources: { x: 1 }, service: 1 },
      useY: { resources: { y: 1 }, service: 1, ...secondStationFields },
    },
  });
  const EXPECTED_DEADLOCK = { reason: 'deadlock', deadlock: expect.arrayContaining(['useX', 'useY']) };

  test.each([{}, { until: 100 }])('on acquired units is reported with the options %j', (options) => {
    expect(simulate(createCycle(), options)).toMatchObject(EXPECTED_DEADLOCK);
  });

  test('is reported while arrivals continue', () => {
    const report = simulate(createCycle({}, { more: { interarrival: 2, to: 'holdX' } }), { until: 1e9 });
    expect(report).toMatchObject(EXPECTED_DEADLOCK);
    expect(report.now).toBeLessThan(1e6);
  });

  test.each([{ patience: 500 }, { timeout: 500 }])('is not reported if %j ends it', (fields) => {
    expect(simulate(createCycle(fields), { until: 100 }).reason).toBe('until');
    expect(simulate(createCycle(fields)).system).toMatchObject({ completed: 1, reneged: 1 });
  });

  test('is not reported if a later shift ends it', () => {
    const model = createCycle();
    model.resources.y.capacity = {
      steps: [
        [0, 1],
        [500, 2],
      ],
    };
    expect(simulate(model, { until: 100 }).reason).toBe('until');
    expect(simulate(model).system.completed).toBe(2);
  });

  test('of a blocked customer that holds what the next station requires is reported', () => {
    const report = simulate({
      resources: { pallet: { capacity: 1 } },
      sources: { a: createArrivals('load', [0]) },
      stations: {
        load: { servers: 1, acquire: { pallet: 1 }, service: 1, to: 'pack' },
        pack: { resources: { pallet: 1 }, service: 1, queueCapacity: 0, whenFull: 'block' },
      },
    });
    expect(report.reason).toBe('deadlock');
  });

  test('of a branch that waits for a unit of its parent is reported', () => {
    const report = simulate({
      resources: { bed: { capacity: 1 } },
      sources: { a: createArrivals('admit', [0]) },
      stations: {
        admit: { acquire: { bed: 1 }, to: { fork: ['scan'], join: 'review' } },
        scan: { resources: { bed: 1 }, service: 1, to: 'review' },
        review: { service: 1 },
      },
    });
    expect(report).toMatchObject({ reason: 'deadlock', deadlock: expect.arrayContaining(['scan']) });
  });

  test('is not reported if the holder waits for a waitUntil condition', () => {
    const model = createSingleStation(
      { times: [0, 0] },
      { acquire: { bed: 1 }, to: 'gate' },
      { resources: { bed: { capacity: 1 } }, variables: { isOpen: 0 } },
    );
    model.stations.gate = { waitUntil: 'isOpen' };
    expect(simulate(model)).toMatchObject({ reason: 'empty', system: { inSystem: 2 } });
  });
});
