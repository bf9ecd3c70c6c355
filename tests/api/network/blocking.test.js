import { simulate } from 'tickless/network';
import {
  createRepeatingSchedule,
  createSequence,
  createSingleStation,
  createStepSchedule,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

describe('a full station', () => {
  test('rejects the customers that exceed its queue capacity', () => {
    const result = simulateWithVisits(createSingleStation({ times: [0, 1, 2, 3] }, { service: 10, queueCapacity: 1 }));
    expect(listVisitField(result, 'desk', 'outcome')).toEqual(['served', 'served', 'rejected', 'rejected']);
    expect([result.system.rejected, result.sources.a.rejected, result.stations.desk.rejected]).toEqual([2, 2, 2]);
  });

  test('rejects arrivals from a source even if it blocks others', () => {
    const model = createSingleStation({ times: [0, 1] }, { service: 10, queueCapacity: 0, whenFull: 'block' });
    expect(simulate(model).system).toMatchObject({ completed: 1, rejected: 1 });
  });

  test.each([{ interarrival: 2, limit: 50 }, { times: [0, 2, 4, 6] }])(
    'processes departures before simultaneous arrivals: %j',
    (source) => {
      expect(simulate(createSingleStation(source, { service: 2, queueCapacity: 0 })).system.rejected).toBe(0);
    },
  );

  test('processes its own departure before a simultaneous transfer', () => {
    const model = createSingleStation(
      { times: [0, 0, 0] },
      { servers: 3, service: createSequence(2, 4, 6), to: 'next' },
    );
    model.stations.next = { service: 2, queueCapacity: 0 };
    expect(simulate(model).system).toMatchObject({ completed: 3, rejected: 0 });
  });
});

describe('blocking', () => {
  const blockingStation = { queueCapacity: 0, whenFull: 'block' };
  const createTandem = (sources, upstreamOptions) => ({
    sources: { first: { times: [0], to: 'down' }, ...sources },
    stations: { up: { service: 2, to: 'down', ...upstreamOptions }, down: { service: 10, ...blockingStation } },
  });

  test('blocked customers keep their servers, and are admitted one at a time', () => {
    const result = simulateWithVisits(createTandem({ pair: { times: [0, 0], to: 'up' } }, { servers: 2 }));
    expect(listVisitField(result, 'down', 'left')).toEqual([10, 20, 30]);
    expect(listVisitField(result, 'up', 'left')).toEqual([10, 20]);
    expect(result.stations.up.utilization).toBeCloseTo(4 / 60, 12);
    expect(result.stations.up.blocked).toBeCloseTo(26 / 60, 12);
    expect(result.stations.down.arrived).toBe(3);
  });

  test('customers are admitted in the order in which they were blocked, regardless of priority', () => {
    const result = simulateWithVisits(
      createTandem({ low: { times: [0], to: 'up' }, high: { times: [1], priority: -1, to: 'up' } }, { servers: 2 }),
    );
    expect(result.visits.filter(({ station }) => station === 'down').map(({ source }) => source)).toEqual([
      'first',
      'low',
      'high',
    ]);
  });

  test('a blocked customer is not preempted', () => {
    const result = simulateWithVisits(
      createTandem(
        { low: { times: [0], to: 'up' }, high: { times: [3], priority: -1, to: 'up' } },
        { preemptive: true },
      ),
    );
    expect([listVisitField(result, 'up', 'started'), result.stations.up.preempted]).toEqual([[0, 10], 0]);
  });

  test('reneging or a new shift admits a blocked customer', () => {
    const model = createTandem({ waiter: { times: [1], to: 'down' }, late: { times: [0], to: 'up' } });
    Object.assign(model.stations.down, { queueCapacity: 1, patience: 4 });
    expect(listVisitField(simulateWithVisits(model), 'up', 'left')).toEqual([5]);
    const closedModel = createTandem({ late: { times: [0], to: 'up' } });
    closedModel.stations.down.servers = createRepeatingSchedule(50, [0, 0], [7, 1]);
    expect(listVisitField(simulateWithVisits(closedModel), 'down', 'left')).toEqual([0, 17]);
  });

  test('a loop to the same station never blocks', () => {
    const model = createSingleStation(
      { times: [0, 0] },
      { service: 1, queueCapacity: 1, whenFull: 'block', to: 'desk' },
    );
    const report = simulate(model, { until: 10 });
    expect(report).toMatchObject({ reason: 'until', stations: { desk: { served: 10, blocked: 0, rejected: 0 } } });
  });

  const createCycle = (right) => ({
    sources: { a: { times: [0], to: 'left' }, b: { times: [0], to: 'right' } },
    stations: {
      left: { service: 3, ...blockingStation, to: 'right' },
      right: { service: 5, ...blockingStation, to: 'left', ...right },
    },
  });

  test.each([{}, { until: 100 }, { until: 100, warmup: 50 }])(
    'two stations that block each other are a deadlock: %j',
    (options) => {
      expect(simulate(createCycle(), options)).toMatchObject({
        reason: 'deadlock',
        now: 5,
        deadlock: ['left', 'right'],
      });
    },
  );

  test('there is no deadlock if a later shift adds capacity', () => {
    const report = simulate(createCycle({ servers: createStepSchedule([0, 1], [20, 2]) }), { until: 100 });
    expect([report.reason, report.deadlock]).toEqual(['until', undefined]);
  });

  test('a deadlock is found while the rest of the network is active', () => {
    const model = createCycle();
    model.sources.c = { interarrival: 1, to: 'other' };
    model.stations.other = { service: 0.5 };
    expect(simulate(model, { until: 100 })).toMatchObject({ reason: 'deadlock', now: 5, deadlock: ['left', 'right'] });
  });
});
