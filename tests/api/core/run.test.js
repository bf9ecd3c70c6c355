import { Simulation } from 'tickless';
import { captureError, captureTicklessError, createLoggingSimulation, noop } from './support.js';

function createFixtureWithEvents(...times) {
  const fixture = createLoggingSimulation();
  for (const time of times) fixture.sim.scheduleAt(time, fixture.note(time));
  return fixture;
}

describe('run and step', () => {
  test('step runs one event, and returns false when the queue is empty', () => {
    const { sim, log } = createFixtureWithEvents(1, 2);
    expect([sim.step(), sim.now, log.length]).toEqual([true, 1, 1]);
    expect([sim.step(), sim.step(), sim.now]).toEqual([true, false, 2]);
  });

  test('without until, the clock stays at the last event', () => {
    expect(createFixtureWithEvents(3, 8).sim.run()).toEqual({ reason: 'empty', events: 2, now: 8, waiting: 0 });
  });

  test('until is inclusive, and the next run dispatches each remaining event once', () => {
    const { sim, log } = createFixtureWithEvents(10, 10, 10, 12);
    expect(sim.run({ until: 10 })).toEqual({ reason: 'until', events: 3, now: 10, waiting: 0 });
    expect(sim.run().events).toBe(1);
    expect(log).toEqual([10, 10, 10, 12]);
  });

  test('until includes zero-delay events scheduled at the until time', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(10, () => void sim.schedule(0, note('child')));
    sim.run({ until: 10 });
    expect(log).toEqual(['child']);
  });

  test('the clock ends at until even if the queue emptied first', () => {
    const { sim } = createFixtureWithEvents(3);
    expect(sim.run({ until: 50 })).toMatchObject({ reason: 'until', events: 1, now: 50 });
    sim.schedule(1, noop);
    expect(sim.peek().time).toBe(51);
  });

  test('after maxEvents the clock stays at the last event', () => {
    const { sim } = createFixtureWithEvents(1, 2, 3);
    expect(sim.run({ maxEvents: 0 })).toMatchObject({ reason: 'maxEvents', events: 0, now: 0 });
    expect(sim.run({ until: 9, maxEvents: 2 })).toMatchObject({ reason: 'maxEvents', events: 2, now: 2 });
    expect(sim.run({ maxEvents: 2 ** 32 })).toMatchObject({ reason: 'empty', events: 1 });
  });
});

describe('stop and reset', () => {
  test('stop ends the run after the current handler, and the next run resumes', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(1, () => {
      sim.stop();
      log.push('finished');
    });
    sim.schedule(1, note('tie'));
    expect(sim.run({ until: 9 })).toMatchObject({ reason: 'stopped', events: 1, now: 1 });
    expect(log).toEqual(['finished']);
    expect(sim.run()).toMatchObject({ reason: 'empty', events: 1 });
  });

  test('stop in the last event does not advance the clock to until', () => {
    const sim = new Simulation();
    sim.schedule(1, () => sim.stop());
    expect(sim.run({ until: 9 })).toMatchObject({ reason: 'stopped', now: 1 });
  });

  test('stop outside a run or during a step does not affect the next run', () => {
    const { sim } = createFixtureWithEvents(2, 3);
    sim.schedule(1, () => sim.stop());
    sim.stop();
    expect(sim.step()).toBe(true);
    expect(sim.run()).toMatchObject({ reason: 'empty', events: 2 });
  });

  test('reset empties the queue and restores the initial clock and fingerprint', () => {
    const sim = new Simulation({ startTime: 4 });
    const initialFingerprint = sim.fingerprint;
    sim.every(1, noop);
    sim.run({ until: 9 });
    sim.reset();
    expect([sim.now, sim.size, sim.peek(), sim.fingerprint]).toEqual([4, 0, undefined, initialFingerprint]);
  });

  test('reset ends a run in progress, and events scheduled after it stay pending', () => {
    const { sim, log, note } = createFixtureWithEvents(2);
    sim.schedule(1, () => {
      sim.reset();
      sim.schedule(3, note('after'));
    });
    expect(sim.run({ until: 9 })).toMatchObject({ reason: 'stopped', events: 1, now: 0 });
    expect(log).toEqual([]);
    expect(sim.run().now).toBe(3);
    expect(log).toEqual(['after']);
  });
});

describe('handlers', () => {
  test.each(['run', 'step'])('a thrown value propagates from %s unchanged, and its event is consumed', (method) => {
    const { sim, log } = createFixtureWithEvents(2);
    const thrownValue = { not: 'even an Error' };
    sim.schedule(1, () => {
      throw thrownValue;
    });
    expect(captureError(() => sim[method]())).toBe(thrownValue);
    expect([sim.now, sim.size]).toEqual([1, 1]);
    sim.run();
    expect(log).toEqual([2]);
  });

  test('each remaining event runs once when 100,000 handlers throw', () => {
    const sim = new Simulation();
    const error = new Error('handler error');
    const throwError = () => {
      throw error;
    };
    const runCounts = new Uint8Array(100_000);
    const recordRun = (index) => void runCounts[index]++;
    for (let data = 0; data < runCounts.length; data++) {
      sim.schedule(data, throwError);
      sim.schedule(data, recordRun, { data });
    }
    let caughtCount = 0;
    while (caughtCount < runCounts.length && captureError(() => sim.run()) === error) caughtCount++;
    sim.run();
    expect(caughtCount).toBe(100_000);
    expect(runCounts.every((runCount) => runCount === 1)).toBe(true);
  });

  test.each(['run', 'step'])('calling %s in a handler throws, and the outer run continues', (method) => {
    const { sim, log } = createFixtureWithEvents(2);
    sim.schedule(1, () => {
      captureTicklessError(() => sim[method]());
      captureTicklessError(() => sim[method]());
    });
    expect(sim.run()).toMatchObject({ reason: 'empty', events: 2 });
    expect(log).toEqual([2]);
  });

  test('a handler can run another simulation', () => {
    const outerFixture = createFixtureWithEvents(2);
    const innerFixture = createFixtureWithEvents(50, 60);
    outerFixture.sim.schedule(1, () => void innerFixture.sim.run());
    expect(outerFixture.sim.run()).toMatchObject({ events: 2, now: 2 });
    expect(innerFixture.log).toEqual([50, 60]);
  });

  test('the return value of a handler is ignored', () => {
    const sim = new Simulation();
    for (const value of [null, false, 7, 'text', {}, [], noop]) sim.schedule(1, () => value);
    expect(sim.run()).toMatchObject({ reason: 'empty', events: 7 });
  });

  test.each(['run', 'step'])('%s throws an error that suggests runAsync when a handler returns a promise', (method) => {
    const { sim, log } = createFixtureWithEvents(2);
    sim.schedule(1, async () => {});
    expect(captureTicklessError(() => sim[method]()).message).toContain('runAsync');
    sim.run();
    expect(log).toEqual([2]);
  });

  test.each(['schedule', 'scheduleAt', 'every'])(
    'a generator function passed to %s causes an error that suggests process',
    (method) => {
      const sim = new Simulation();
      const error = captureTicklessError(() => {
        sim[method](1, function* () {});
        sim.run({ until: 2 });
      });
      expect(error.message).toContain('process');
    },
  );
});

describe('the fingerprint', () => {
  function createPeriodicSimulation(lastDelay = 3) {
    const sim = new Simulation();
    sim.every(0.7, () => void sim.schedule(sim.now % 3, noop, { priority: -1 }));
    sim.schedule(lastDelay, noop);
    return sim;
  }

  test('is equal for a segmented run and an uninterrupted run', () => {
    const [uninterruptedSim, segmentedSim] = [createPeriodicSimulation(), createPeriodicSimulation()];
    const { events } = uninterruptedSim.run({ until: 100 });
    let segmentedEventCount = Number(segmentedSim.step());
    for (const runOptions of [{ until: 2.1 }, { maxEvents: 7 }, { until: 50.05 }, { until: 50.05 }, { until: 100 }]) {
      segmentedEventCount += segmentedSim.run(runOptions).events;
      segmentedSim.pending();
    }
    expect([segmentedSim.now, segmentedEventCount, segmentedSim.fingerprint]).toEqual([
      100,
      events,
      uninterruptedSim.fingerprint,
    ]);
  });

  test('is a string that differs when one event time differs by 1 ulp', () => {
    const [firstSim, secondSim] = [createPeriodicSimulation(3), createPeriodicSimulation(3 + 2 ** -51)];
    for (const sim of [firstSim, secondSim]) sim.run({ until: 100 });
    expect(typeof firstSim.fingerprint).toBe('string');
    expect(firstSim.fingerprint).not.toBe(secondSim.fingerprint);
  });

  test('differs when simultaneous events run in a different order', () => {
    const [baselineFingerprint, rescheduledFingerprint] = [0, 1].map((shouldReschedule) => {
      const sim = new Simulation();
      const ids = [sim.schedule(1, noop), sim.schedule(1, noop)];
      if (shouldReschedule) sim.reschedule(ids[0], { time: 1 });
      sim.run();
      return sim.fingerprint;
    });
    expect(baselineFingerprint).not.toBe(rescheduledFingerprint);
  });

  test('is equal when the same events run again after a reset', () => {
    const sim = new Simulation();
    const fingerprints = [0, 1].map(() => {
      for (let i = 0; i < 500; i++) sim.schedule((i * 37) % 101, noop);
      sim.run({ until: 50 });
      const { fingerprint } = sim;
      sim.reset();
      return fingerprint;
    });
    expect(fingerprints[1]).toBe(fingerprints[0]);
  });
});
