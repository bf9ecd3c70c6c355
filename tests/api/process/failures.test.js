import { attach } from 'tickless/network';
import { captureTicklessError, getEndTimes, log, sim, startAt } from './support.js';

test('a failure suspends a use, which resumes after the repair', () => {
  const machine = sim.resource({ name: 'machine', failures: { uptime: 4, repair: 2 } });
  expect(sim.peek()).toMatchObject({ time: 4, label: 'machine: failure' });
  expect(getEndTimes(machine, [[1, 5]])).toEqual([8]);
  expect(machine.stats()).toMatchObject({ down: 2 / 8, utilization: 5 / 8, preempted: 1, overtime: 0 });
});

test('a busy clock counts only the time during which the unit is held', () => {
  const machine = sim.resource({ failures: { uptime: 4, repair: 2, clock: 'busy' } });
  expect(
    getEndTimes(machine, [
      [10, 3],
      [20, 3],
    ]),
  ).toEqual([13, 25]);
});

test('a claimed unit fails when it is released', () => {
  const machine = sim.resource({ name: 'machine', failures: { uptime: 4, repair: 2 } });
  startAt(0, function* () {
    yield sim.acquireAll([machine]);
    yield sim.timeout(10);
  });
  sim.run({ until: 10 });
  expect(sim.peek()).toMatchObject({ time: 12, label: 'machine: repair ends' });
  expect(getEndTimes(machine, [[10, 1]])).toEqual([13]);
});

test('a repair waits for a crew that a process holds, and is no deadlock', () => {
  const mechanic = sim.resource();
  const machine = sim.resource({ failures: { uptime: 4, repair: 2, resources: [mechanic] } });
  startAt(0, function* () {
    yield mechanic.use(9);
  });
  sim.schedule(6, () => log.push(mechanic.waiting, sim.warnings()));
  expect(getEndTimes(machine, [[5, 1]])).toEqual([12]);
  expect(log).toEqual([1, []]);
});

test('random failures repeat after a reset, and depend on no other resource', () => {
  const measureDowntime = () => {
    const failures = { uptime: { type: 'normal', mean: 3, sd: 3 }, repair: { type: 'empirical', values: [0, 1, 4] } };
    const machine = sim.resource({ name: 'machine', capacity: 3, failures });
    sim.run({ until: 200 });
    return machine.stats().down;
  };
  const expected = measureDowntime();
  sim.reset();
  sim.resource({ failures: { uptime: { type: 'exponential', mean: 1 }, repair: 1 } });
  expect(measureDowntime()).toBeCloseTo(expected, 12);
  expect(expected).toBeCloseTo(0.3, 1);
});

test('processes and customers compete for a preemptive resource that fails', () => {
  const network = attach(sim, {
    resources: { crane: { capacity: 1, preemptive: true, failures: { uptime: 12, repair: 3 } } },
    sources: {
      routine: { times: [0], priority: 2, to: 'dock' },
      urgent: { times: [5], priority: 0, to: 'dock' },
    },
    stations: { dock: { resources: { crane: 1 }, service: { bySource: { routine: 10, urgent: 1 } } } },
  });
  network.onDeparture('dock', ({ source, left }) => log.push(`${source} leaves ${left}`));
  const [crane, driver] = [network.getResource('crane'), sim.resource()];
  startAt(2, function* () {
    try {
      yield sim.race([sim.acquireAll([crane, driver], { priority: 1 }), sim.timeout(0)]);
      yield sim.timeout(9);
    } catch ({ cause }) {
      log.push(`claim from ${cause.since} evicted ${sim.now} by ${cause.by}`);
    }
    yield crane.use(8, { priority: 1 });
    log.push(`process ends ${sim.now}`);
  });
  sim.scheduleAt(13, () => log.push(sim.warnings().length, crane.waiting));
  sim.run();
  expect(log).toEqual([
    'claim from 2 evicted 5 by undefined',
    'urgent leaves 6',
    0,
    2,
    'process ends 17',
    'routine leaves 25',
  ]);
  expect(crane.stats()).toMatchObject({ down: 3 / 25, utilization: 22 / 25, preempted: 3 });
});

test.each([
  [{ uptime: 0 }, 'failures.uptime must never be negative, and not always be 0'],
  [{ uptime: { type: 'uniform', min: 0, max: 0 } }, 'failures.uptime must'],
  [{ repair: -1 }, 'failures.repair must never be negative; got -1'],
  [{ repair: { type: 'uniform', min: -1, max: 1 } }, 'failures.repair must never be negative'],
  [{ repair: undefined }, 'failures.repair must be a finite number or a distribution'],
  [{ repair: { type: 'exponential', mean: -1 } }, 'exponential: mean'],
  [{ repair: { type: 'choice', items: [1] } }, 'type must be a distribution of durations'],
  [{ clock: 'idle' }, 'failures.clock must be'],
  [{ resources: ['mechanic'] }, 'failures.resources[0] must be'],
])('the failures %j throw, and create no resource', (fields, message) => {
  const error = captureTicklessError(() => sim.resource({ failures: { uptime: 1, repair: 1, ...fields } }));
  expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });
  expect([sim.resources, sim.size]).toEqual([[], 0]);
});

test('a capacity above 100,000 throws if the units fail', () => {
  const failures = { uptime: 1, repair: 1 };
  const machine = sim.resource({ failures });
  for (const action of [
    () => machine.setCapacity(100_001),
    () => sim.resource({ capacity: Infinity, failures }),
    () =>
      sim.resource({
        capacity: {
          steps: [
            [0, 1],
            [5, 100_001],
          ],
        },
        failures,
      }),
  ]) {
    expect(captureTicklessError(action).message).toContain('capacity must be at most 100,000 with failures');
  }
  machine.setCapacity(3);
  expect(sim.size).toBe(3);
});
