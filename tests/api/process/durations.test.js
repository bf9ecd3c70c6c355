import { Simulation } from 'tickless';
import { captureProcessError, captureTicklessError, log, sim } from './support.js';

describe('a positive duration that cannot advance the clock', () => {
  test.each([
    ['use', (resource) => resource.use(0.1)],
    ['timeout', () => sim.timeout(0.1)],
    ['patience', (resource) => resource.acquire({ patience: 0.1 })],
    ['an entry of a race', (resource) => sim.race([resource.use(5), sim.timeout(0.1)])],
  ])('throws in %s, and has no effect', (_, createWait) => {
    const resource = sim.resource();
    const error = captureProcessError(function* () {
      yield sim.timeout(1.7e15);
      yield createWait(resource);
    });
    expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(/clock.*0\.1/) });
    expect([resource.stats().arrived, sim.size]).toEqual([0, 0]);
  });

  test('throws in schedule and reschedule', () => {
    const sim = new Simulation({ startTime: 1.7e15 });
    const id = sim.schedule(0, () => {});
    for (const call of [
      () => sim.schedule(0.1, () => {}),
      () => sim.schedule(0.1, () => {}, { priority: 1 }),
      () => sim.reschedule(id, { delay: 0.1 }),
    ]) {
      expect(captureTicklessError(call).message).toMatch(/clock.*0\.1/);
    }
    expect(sim.size).toBe(1);
  });

  test('throws when it is a constant among much longer durations', () => {
    const error = captureProcessError(function* () {
      yield sim.until(1.7e15);
      for (let count = 0; count < 2; count++) {
        yield sim.timeout(1e9);
        yield sim.timeout(0.1);
      }
    });
    expect(error.message).toMatch(/clock.*0\.1/);
  });

  test.each([0, 1.7e12])('is tolerated as a random draw from the start time %p', (startTime) => {
    const sim = new Simulation({ startTime });
    let lostCount = 0;
    sim.process(function* () {
      yield sim.timeout(1000);
      for (let count = 0; count < 5000; count++) {
        const delay = sim.random().gamma(0.1, 1e4);
        if (sim.now + delay === sim.now) lostCount++;
        yield sim.timeout(delay);
      }
    });
    expect(sim.run().waiting).toBe(0);
    expect(lostCount).toBeGreaterThan(50);
  });
});

test.each(['timeout', 'until'])('%s(Infinity) schedules no event, and lasts until an interrupt', (method) => {
  const process = sim.process(function* () {
    log.push(yield sim.race([sim[method](Infinity), sim.timeout(2)]));
    try {
      yield sim[method](Infinity);
    } catch (error) {
      log.push(error.cause);
    }
  });
  expect(sim.run()).toMatchObject({ reason: 'empty', now: 2, waiting: 1 });
  process.interrupt('alarm');
  sim.run();
  expect(log).toEqual([{ index: 1, value: undefined }, 'alarm']);
});
