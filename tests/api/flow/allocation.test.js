import { simulate } from 'tickless/network';
import { createJob, createRepeatingSchedule, createStepSchedule, PREEMPTIVE_UNIT, runStations } from './helpers.js';

describe('allocation', () => {
  test('is atomic: a request that waits for the nurse does not hold the doctor', () => {
    const { spans } = runStations(
      { nurse: 1, doctor: 1 },
      {
        a: createJob([0], { nurse: 1 }, 70),
        b: createJob([1], { doctor: 1, nurse: 1 }, 5),
        c: createJob([2], { doctor: 1 }, 5),
      },
    );
    expect(spans).toEqual({ a: [[0, 70]], b: [[70, 75]], c: [[2, 7]] });
  });

  test('starts the head with the lowest priority number, then the one that joined first', () => {
    const clerk = { clerk: 1 };
    const { spans } = runStations(clerk, {
      a: createJob([0, 3], clerk, 5),
      b: createJob([2], clerk, 5),
      c: createJob([4], clerk, 5, { priority: -1, source: { priority: 9 } }),
    });
    expect(spans).toEqual({
      a: [
        [0, 5],
        [15, 20],
      ],
      b: [[10, 15]],
      c: [[5, 10]],
    });
  });

  test('reserves nothing for a head that cannot start', () => {
    const { spans } = runStations(
      { tool: 2 },
      { small: createJob([0, 2], { tool: 1 }, 4), large: createJob([1], { tool: 2 }, 1, { priority: -1 }) },
    );
    expect(spans).toEqual({
      small: [
        [0, 4],
        [2, 6],
      ],
      large: [[6, 7]],
    });
  });

  test('repeats until no head can start', () => {
    const { spans } = runStations(
      { tool: 3 },
      { a: createJob([0], { tool: 3 }, 4), b: createJob([1, 3, 3], { tool: 1 }, 1), c: createJob([2], { tool: 1 }, 1) },
    );
    expect(spans).toMatchObject({
      b: [
        [4, 5],
        [4, 5],
        [5, 6],
      ],
      c: [[4, 5]],
    });
  });

  test("is limited by the station's servers as well as by its resources", () => {
    expect(runStations({ tool: 5 }, { a: createJob([0, 0], { tool: 1 }, 2, { servers: 1 }) }).spans.a).toEqual([
      [0, 2],
      [2, 4],
    ]);
  });

  test('offers returned units to waiting customers before the departing one joins its next station', () => {
    const clerk = { clerk: 1 };
    const { spans } = runStations(clerk, {
      first: createJob([0, 1], clerk, 2, { to: 'second' }),
      second: { resources: clerk, service: 1, priority: -1 },
    });
    expect(spans).toEqual({
      first: [
        [0, 2],
        [2, 4],
      ],
      second: [
        [4, 5],
        [5, 6],
      ],
    });
  });

  test('returns the resources of a blocked customer, but not its server', () => {
    const { spans } = runStations(
      { clerk: 1 },
      {
        a: createJob([1, 1], { clerk: 1 }, 1, { servers: 1, to: 'full' }),
        full: { times: [0], service: 10, queueCapacity: 0, whenFull: 'block' },
        b: createJob([1.5], { clerk: 1 }, 1),
      },
    );
    expect(spans).toMatchObject({
      a: [
        [1, 10],
        [10, 20],
      ],
      b: [[2, 3]],
    });
  });

  test('admits a customer to a full station only if it can start immediately', () => {
    const { stations } = runStations(
      { clerk: 1 },
      { a: createJob([0], { clerk: 1 }, 5), b: createJob([1, 5, 6], { clerk: 1 }, 3, { queueCapacity: 0 }) },
    );
    expect(stations.b).toMatchObject({ served: 1, rejected: 2 });
  });

  test('admits a blocked customer when another station returns the resource that it requires', () => {
    const { spans } = runStations(
      { clerk: 1 },
      {
        a: createJob([0], { clerk: 1 }, 5),
        upstream: { times: [0], service: 1, to: 'b' },
        b: { resources: { clerk: 1 }, service: 2, queueCapacity: 0, whenFull: 'block' },
      },
    );
    expect(spans).toMatchObject({ upstream: [[0, 5]], b: [[5, 7]] });
  });

  test('applies a capacity change before a simultaneous end of service', () => {
    const { spans } = runStations(
      { clerk: createRepeatingSchedule(10, [0, 1], [4, 0]) },
      { a: createJob([0, 0], { clerk: 1 }, 4) },
    );
    expect(spans.a).toEqual([
      [0, 4],
      [10, 14],
    ]);
  });

  test('starts a customer whose patience expires as the resource is returned', () => {
    const { spans } = runStations(
      { clerk: 1 },
      { a: createJob([0], { clerk: 1 }, 5), b: createJob([1], { clerk: 1 }, 1, { patience: 4 }) },
    );
    expect(spans.b).toEqual([[5, 6]]);
  });

  test('starts the next customer when the head that held up the queue reneges', () => {
    const source = { attributes: { isReady: 'now > 0' } };
    const { spans } = runStations({}, { a: { times: [0, 1], source, waitUntil: 'isReady', service: 1, patience: 3 } });
    expect(spans.a).toEqual([
      [null, 3],
      [3, 4],
    ]);
  });
});

describe('acquired units', () => {
  const admit = { times: [0, 1], acquire: { bed: 1 }, to: 'treat' };

  test('are held until service ends at the station that releases them', () => {
    const { spans, resources } = runStations(
      { bed: 1 },
      { admit, treat: { service: 4, release: ['bed'], to: 'pay' }, pay: { service: 2 } },
    );
    expect(spans.admit).toEqual([
      [0, 0],
      [4, 4],
    ]);
    expect(resources.bed).toMatchObject({
      utilization: expect.closeTo(0.8),
      wait: { count: 2, max: 3 },
      meanQueue: expect.closeTo(0.3),
    });
  });

  test.each([
    ['completes', { service: 4 }],
    ['reneges', { service: 1, servers: createStepSchedule([0, 0], [99, 1]), patience: 4 }],
    ['times out', { service: 9, timeout: 4 }],
  ])('are returned when the customer %s and leaves the network', (_, treat) => {
    expect(runStations({ bed: 1 }, { admit, treat }).spans.admit[1]).toEqual([4, 4]);
  });

  test('of several visits are all returned by one release', () => {
    const { spans } = runStations(
      { bed: 3 },
      {
        admit: { ...admit, times: [0] },
        treat: { acquire: { bed: 2 }, service: 4, release: ['bed'], to: 'pay' },
        pay: { service: 9 },
        clean: createJob([1], { bed: 3 }, 1),
      },
    );
    expect(spans.clean).toEqual([[4, 5]]);
  });

  test('are never evicted', () => {
    const { spans } = runStations(
      { bed: PREEMPTIVE_UNIT },
      {
        admit: { times: [0], acquire: { bed: 1 }, service: 5 },
        urgent: createJob([1], { bed: 1 }, 1, { priority: -1 }),
      },
    );
    expect(spans).toEqual({ admit: [[0, 5]], urgent: [[5, 6]] });
  });
});

describe('alternatives', () => {
  const capacities = { expert: 1, novice: 1 };
  const createAlternatives = (noviceFields) => [
    { resources: { expert: 1 } },
    { resources: { novice: 1 }, ...noviceFields },
  ];

  test('are tried in order, and override the service time', () => {
    const { spans } = runStations(capacities, {
      a: { times: [0, 0, 0], service: 2, alternatives: createAlternatives({ service: 5 }) },
    });
    expect(spans.a).toEqual([
      [0, 2],
      [0, 5],
      [2, 4],
    ]);
  });

  test("with minWait become eligible after that wait, before the customer's patience expires", () => {
    const alternatives = createAlternatives({ minWait: 3 });
    const { spans } = runStations(capacities, { a: { times: [0, 1, 2], service: 10, patience: 3, alternatives } });
    expect(spans.a).toEqual([
      [0, 10],
      [4, 14],
      [null, 5],
    ]);
  });

  test("add to the station's resources", () => {
    const { spans } = runStations(
      { ...capacities, room: 1 },
      { a: createJob([0, 0], { room: 1 }, 2, { alternatives: createAlternatives() }) },
    );
    expect(spans.a).toEqual([
      [0, 2],
      [2, 4],
    ]);
  });

  test('compete at their own priority', () => {
    const { spans } = runStations(capacities, {
      a: { times: [0, 1], service: 10, alternatives: createAlternatives({ priority: 1 }) },
      b: createJob([0, 2], { novice: 1 }, 3),
    });
    expect(spans).toEqual({
      a: [
        [0, 10],
        [6, 16],
      ],
      b: [
        [0, 3],
        [3, 6],
      ],
    });
  });
});

test('a station whose resources are never on duty together is rejected', () => {
  const createModel = (lateStart) => ({
    resources: {
      early: {
        capacity: {
          steps: [
            [0, 1],
            [5, 0],
          ],
          repeat: 10,
        },
      },
      late: {
        capacity: {
          steps: [
            [0, 0],
            [lateStart, 1],
          ],
          repeat: 10,
        },
      },
    },
    sources: { door: { times: [1], to: 'desk' } },
    stations: { desk: { resources: { early: 1, late: 1 }, service: 1 } },
  });
  expect(() => simulate(createModel(5))).toThrow('stations.desk can never start a service');
  expect(simulate(createModel(4)).now).toBe(5);
});

test("a resource's offered load includes the work of every station, even if it is overloaded", () => {
  const { resources, stations } = simulate({
    until: 100,
    resources: { doctor: { capacity: 2 } },
    sources: { door: { rate: 1, to: 'assess' } },
    stations: {
      assess: { resources: { doctor: 1 }, service: 1.5, to: 'review' },
      review: { resources: { doctor: 1 }, service: 1 },
    },
  });
  expect([resources.doctor.offeredLoad, stations.review.offeredLoad]).toEqual([1.25, 1.25]);
});
