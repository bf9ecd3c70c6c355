import { simulate } from 'tickless/network';
import {
  captureError,
  createArrivals,
  createDelay,
  createSingleStation,
  expectProblem,
  listServiceSpans,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

describe('a conditional route', () => {
  test('nests if, switch and the other forms', () => {
    const byIndex = { switch: 'index', cases: { 1: 'b', 2: { c: 1 } }, default: { roundRobin: ['b', 'exit'] } };
    const result = simulateWithVisits({
      sources: {
        jobs: {
          times: [0, 1, 2, 3, 4],
          attributes: { index: 'now' },
          to: { if: 'index == 0', then: 'a', else: byIndex },
        },
      },
      stations: { a: createDelay(1), b: createDelay(1), c: createDelay(1) },
    });
    expect(['a', 'b', 'c'].map((name) => listVisitField(result, name, 'arrived'))).toEqual([[0], [1, 3], [2]]);
  });

  test('is chosen after assign, and after the resources are returned', () => {
    const to = { if: "passCount < 3 && available('clerk') == 1", then: 'desk', else: 'exit' };
    const station = { resources: { clerk: 1 }, service: 2, assign: { passCount: 'passCount + 1' }, to };
    expect(
      simulate(createSingleStation({ times: [0] }, station, { resources: { clerk: { capacity: 1 } } })).system.time
        .mean,
    ).toBe(6);
  });

  test('with no matching case stops the run with its path, the value and the time', () => {
    const model = createSingleStation({ times: [1] }, { service: 2, to: { switch: 'now * 3', cases: { 1: 'exit' } } });
    expect(captureError(() => simulate(model)).message).toMatch(/stations\.desk\.to.*\b9\b.*time 3\b/);
  });

  test('to an unknown station is rejected with its nested path', () => {
    const to = { if: 'true', then: 'exit', else: { switch: 'now', cases: { 1: 'dsk' } } };
    expectProblem(createSingleStation({ times: [0] }, { service: 1, to }), 'stations.desk.to.else.cases');
  });
});

describe('balking and overflow', () => {
  test('a customer that balks counts as rejected', () => {
    const { system, stations } = simulate(
      createSingleStation({ times: [0, 1, 2, 3] }, { service: 9, balk: "queueLength('desk') >= 1" }),
    );
    expect(system).toMatchObject({ completed: 2, rejected: 2 });
    expect(stations.desk).toMatchObject({ arrived: 2, rejected: 2 });
  });

  test('balk is a probability', () => {
    const { system } = simulate(createSingleStation({ interarrival: 1, limit: 10_000 }, { service: 0.5, balk: 0.3 }));
    expect(Math.abs(system.rejected - 3000)).toBeLessThan(180);
  });

  test('customers that a doctor with no queue rejects are served by nurses, and complete', () => {
    const { system, stations } = simulate({
      sources: { patients: createArrivals('doctor', [0, 1, 2]) },
      stations: { doctor: { service: 5, queueCapacity: 0, onReject: 'nurse' }, nurse: { servers: 2, service: 5 } },
    });
    expect([system.completed, system.rejected, stations.doctor.rejected, stations.nurse.served]).toEqual([3, 0, 2, 2]);
  });

  test('a customer counts as reneged in the system only when onRenege routes it directly to the exit', () => {
    const model = createSingleStation(
      { times: [0, 0] },
      { service: 100, patience: 1, onRenege: { if: 'retries < 2', then: 'backoff', else: 'exit' } },
    );
    model.stations.backoff = createDelay('pow(2, retries)', 'desk', { assign: { retries: 'retries + 1' } });
    const result = simulateWithVisits(model);
    expect(listVisitField(result, 'desk', 'arrived')).toEqual([0, 0, 2, 5]);
    expect([result.system.reneged, result.stations.desk.reneged]).toEqual([1, 3]);
  });

  test.each([
    ['onReject', { queueCapacity: 0 }],
    ['onRenege', { patience: 1 }],
  ])('%s into a full blocking station is rejected there', (key, fields) => {
    const model = createSingleStation({ times: [0, 0, 0] }, { service: 9, ...fields, [key]: 'overflow' });
    model.stations.overflow = { service: 9, queueCapacity: 0, whenFull: 'block' };
    expect(simulate(model).system).toMatchObject({ completed: 2, rejected: 1, reneged: 0 });
  });

  test('two full stations that overflow to each other throw instead of looping', () => {
    const model = createSingleStation({ times: [0, 0, 0] }, { service: 9, queueCapacity: 0, onReject: 'other' });
    model.stations.other = { service: 9, queueCapacity: 0, onReject: 'desk' };
    expect(captureError(() => simulate(model, { until: 5 })).code).toMatch(/ENDLESS_MODEL|LIMIT_EXCEEDED/);
  });
});

describe('a timeout', () => {
  test('removes a customer from the queue or from service, and frees the server', () => {
    const result = simulateWithVisits(
      createSingleStation({ times: [0, 1, 2] }, { service: 'now == 2 ? 1 : 9', timeout: 'now == 1 ? 2 : 4' }),
    );
    expect(listServiceSpans(result)).toEqual([
      [0, 4],
      [null, 3],
      [4, 5],
    ]);
    expect(result.stations.desk).toMatchObject({ served: 1, reneged: 2 });
  });

  test('does not apply to a service that ends at the same time', () => {
    expect(simulate(createSingleStation({ times: [0] }, { service: 4, timeout: 4 })).system.completed).toBe(1);
  });

  test('returns only the units acquired on that visit, and runs neither assign nor release', () => {
    const { resources, variables } = simulate({
      variables: { endCount: 0 },
      resources: { bed: { capacity: 3 } },
      sources: { patients: createArrivals('admit', [0]) },
      stations: {
        admit: { acquire: { bed: 1 }, to: 'treat' },
        treat: {
          acquire: { bed: 2 },
          service: 9,
          timeout: 2,
          release: ['bed'],
          assign: { endCount: 1 },
          onRenege: 'recover',
        },
        recover: { service: 8 },
      },
    });
    expect([resources.bed.meanInUse, variables.endCount.value]).toEqual([expect.closeTo(1.4), 0]);
  });

  test('removes an evicted customer, to which patience no longer applies', () => {
    const source = { times: [0, 1], priority: '-now' };
    const station = { service: 5, preemptive: true, patience: 2, timeout: 'now == 0 ? 4 : 9' };
    expect(listServiceSpans(simulateWithVisits(createSingleStation(source, station)))).toEqual([
      [0, 4],
      [1, 6],
    ]);
  });

  test('removes a customer from a sharing station, and the other customer speeds up', () => {
    const station = { service: 4, discipline: 'sharing', timeout: 'now == 0 ? 3 : 99' };
    expect(listVisitField(simulateWithVisits(createSingleStation({ times: [0, 1] }, station)), 'desk', 'left')).toEqual(
      [3, 6],
    );
  });
});

describe('a saturated source', () => {
  test('keeps every server busy, with no queue', () => {
    const { stations, system } = simulate(createSingleStation({ saturated: true }, { servers: 2, service: 3 }), {
      until: 10,
    });
    expect(stations.desk).toMatchObject({ served: 6, utilization: 1, maxQueue: 0 });
    expect(system).toMatchObject({ arrived: 8, inSystem: 2 });
  });

  test('with acquire limits the work in progress, and stops at its limit', () => {
    const model = createSingleStation(
      { saturated: true, limit: 5 },
      { acquire: { card: 1 }, to: 'line' },
      { resources: { card: { capacity: 2 } } },
    );
    model.stations.line = createDelay(4);
    expect(listVisitField(simulateWithVisits(model), 'desk', 'arrived')).toEqual([0, 0, 4, 4, 8]);
  });

  test('fills a batch', () => {
    const { system } = simulate(
      createSingleStation({ saturated: true }, { service: 4, batchService: { maxSize: 3 } }),
      { until: 9 },
    );
    expect(system.completed).toBe(6);
  });

  test('starts a batch below minSize after its timeout, if too few units can be acquired', () => {
    const station = { service: 4, acquire: { tray: 1 }, batchService: { maxSize: 3, timeout: 1 } };
    const model = createSingleStation({ saturated: true }, station, { resources: { tray: { capacity: 2 } } });
    expect(simulate(model, { until: 5 }).system.completed).toBe(2);
  });

  test('sends no customer while its station is blocked', () => {
    const model = createSingleStation({ saturated: true, limit: 4 }, { service: 1, to: 'slow' });
    model.stations.slow = { service: 5, queueCapacity: 0, whenFull: 'block' };
    expect(listVisitField(simulateWithVisits(model), 'desk', 'arrived')).toEqual([0, 1, 6, 11]);
  });

  test.each([
    [{}, { servers: 'unlimited' }],
    [{ to: { desk: 0.5, exit: 0.5 } }, {}],
    [{ rate: 1 }, {}],
  ])('with %j and a station with %j is rejected', (source, station) => {
    expectProblem(createSingleStation({ saturated: true, ...source }, { service: 1, ...station }), 'sources.a');
  });
});
