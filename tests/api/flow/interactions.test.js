import { simulate } from 'tickless/network';

const UNIT = { capacity: 1 };
const FAILURES = { uptime: 100, repair: 1 };

test("a source's priority applies against a station's own, even if it is the only source", () => {
  const { stations } = simulate({
    resources: {
      crew: {
        capacity: {
          steps: [
            [0, 0],
            [10, 1],
          ],
        },
      },
    },
    sources: { door: { times: [0, 1], priority: 5, to: { roundRobin: ['routine', 'urgent'] } } },
    stations: {
      routine: { resources: { crew: 1 }, service: 1 },
      urgent: { resources: { crew: 1 }, service: 1, priority: 1 },
    },
  });
  expect([stations.urgent.wait.max, stations.routine.wait.max]).toEqual([9, 11]);
});

test.each([
  [0, [50, 50]],
  [-1, [0, 100]],
])('saturated sources that share a resource take turns unless their priorities differ (%d)', (priority, expected) => {
  const station = { resources: { crew: 1 }, service: 1 };
  const { stations } = simulate({
    until: 100,
    resources: { crew: UNIT },
    sources: { first: { saturated: true, to: 'a' }, second: { saturated: true, priority, to: 'b' } },
    stations: { a: station, b: station },
  });
  expect([stations.a.served, stations.b.served]).toEqual(expected);
});

test('failures do not prolong a run whose saturated source awaits a condition', () => {
  const { now } = simulate({
    variables: { count: 0 },
    sources: { door: { saturated: true, limit: 10, to: 'desk' } },
    stations: { desk: { service: 1, waitUntil: 'count < 3', assign: { count: 'count + 1' }, failures: FAILURES } },
  });
  expect(now).toBe(3);
});

test('a blocked customer is admitted when the one ahead of it times out', () => {
  const { stations } = simulate({
    sources: { door: { times: [0, 4], attributes: { isReady: 'now > 0' }, to: 'desk' } },
    stations: {
      desk: { servers: 2, service: 0.5, timeout: 5, to: 'gate' },
      gate: { service: 1, queueCapacity: 0, whenFull: 'block', waitUntil: 'isReady' },
    },
  });
  expect([stations.desk.reneged, stations.gate.served]).toEqual([1, 1]);
});

test('a blocking batch station never exceeds its queue capacity', () => {
  const { stations } = simulate({
    resources: { crew: UNIT },
    sources: { door: { times: [0], batch: 6, to: 'cut' } },
    stations: {
      cut: { servers: 1, resources: { crew: 1 }, service: 1, to: 'oven' },
      oven: { resources: { crew: 1 }, service: 1, batchService: { maxSize: 2 }, queueCapacity: 1, whenFull: 'block' },
    },
  });
  expect([stations.oven.maxQueue, stations.oven.served]).toEqual([1, 6]);
});

test('the discipline "shortest" does not let customers into a full station whose head awaits its condition', () => {
  const { stations } = simulate({
    sources: { door: { times: [0, 1, 2, 3], attributes: { isReady: 'now > 0' }, to: 'desk' } },
    stations: { desk: { service: '1 + now', discipline: 'shortest', queueCapacity: 1, waitUntil: 'isReady' } },
  });
  expect(stations.desk.maxQueue).toBeLessThanOrEqual(1);
  expect(stations.desk.arrived + stations.desk.rejected).toBe(4);
});

test('a resource whose repair requires itself is reported as a deadlock', () => {
  const { reason, deadlock } = simulate({
    until: 500,
    resources: { press: { capacity: 1, failures: { ...FAILURES, resources: { press: 1 } } } },
    sources: { door: { interarrival: 10, to: 'desk' } },
    stations: { desk: { resources: { press: 1 }, service: 1 } },
  });
  expect([reason, deadlock]).toEqual(['deadlock', ['desk']]);
});

test('a timeout returns only the units of its own visit, even if an earlier one began at the same time', () => {
  const { resources } = simulate({
    resources: { bed: { capacity: 2 } },
    sources: { door: { times: [0], to: 'admit' } },
    stations: {
      admit: {
        acquire: { bed: 1 },
        service: 'visits * 10',
        assign: { visits: 'visits + 1' },
        timeout: 1,
        to: 'admit',
        onRenege: 'ward',
      },
      ward: { service: 9 },
    },
  });
  expect(resources.bed.meanInUse).toBeCloseTo(1.1);
});
