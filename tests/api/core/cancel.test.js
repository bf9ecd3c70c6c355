import { Simulation } from 'tickless';
import { createLoggingSimulation, labels, noop } from './support.js';

describe('cancel', () => {
  test('an event cancelled by a simultaneous event does not run, and a second cancel returns false', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(5, () => void log.push(sim.cancel(secondId), sim.cancel(secondId)));
    const secondId = sim.schedule(5, note('B'));
    expect(sim.run().events).toBe(1);
    expect(log).toEqual([true, false]);
  });

  test('a cancelled event is not counted or listed, and does not advance the clock', () => {
    const sim = new Simulation();
    sim.cancel(sim.schedule(7, noop));
    expect([sim.size, sim.peek(), sim.pending(), sim.step()]).toEqual([0, undefined, [], false]);
    expect(sim.run()).toEqual({ reason: 'empty', events: 0, now: 0, waiting: 0 });
  });

  test('an expired id matches no later event when its slot is reused', () => {
    const sim = new Simulation();
    const expiredId = sim.schedule(1, noop);
    sim.run();
    let matchCount = 0;
    for (let i = 0; i < 300_000; i++) {
      const id = sim.schedule(1, noop);
      if (id === expiredId || sim.cancel(expiredId)) matchCount++;
      sim.cancel(id);
    }
    expect(matchCount).toBe(0);
  });

  test('an expired id matches no event scheduled after a reset or after the queue drains', () => {
    const sim = new Simulation();
    const expiredIds = [];
    for (const clearQueue of [() => sim.reset(), () => sim.run(), () => sim.reset(), noop]) {
      const ids = Array.from({ length: 3000 }, (_, i) => sim.schedule(i, noop));
      expect(expiredIds.filter((id) => sim.cancel(id) || sim.reschedule(id, { delay: 1 }))).toEqual([]);
      expect(sim.size).toBe(3000);
      expiredIds.push(...ids);
      clearQueue();
    }
  });

  test('a number that is not an issued id cancels no event', () => {
    const sim = new Simulation();
    const id = sim.schedule(1, noop);
    const tryCancel = (invalidId) => {
      try {
        return sim.cancel(invalidId);
      } catch (error) {
        return error.code === undefined;
      }
    };
    const invalidIds = [id + 0.5, id + 1, id + 2 ** 32, -1, 1e300, Number.NaN, Infinity];
    expect(invalidIds.filter(tryCancel)).toEqual([]);
    expect(sim.size).toBe(1);
  });
});

describe('reschedule', () => {
  function createThreeEventFixture() {
    const sim = new Simulation({ startTime: 10 });
    const ids = ['A', 'B', 'C'].map((label) => sim.schedule(5, noop, { label, data: label, priority: 1 }));
    return { sim, ids };
  }

  test.each([
    [{ delay: 3 }, { time: 13, priority: 1 }],
    [{ time: 12 }, { time: 12, priority: 1 }],
    [{ priority: 0 }, { time: 15, priority: 0 }],
    [
      { delay: 0, priority: -4 },
      { time: 10, priority: -4 },
    ],
  ])('%j changes only the specified fields, and preserves the id, label and data', (options, expected) => {
    const { sim, ids } = createThreeEventFixture();
    expect(sim.reschedule(ids[1], options)).toBe(true);
    expect(sim.peek()).toEqual({ id: ids[1], label: 'B', data: 'B', ...expected });
    expect(sim.size).toBe(3);
  });

  test('a rescheduled event is ordered last among events of equal time and priority', () => {
    const { sim, ids } = createThreeEventFixture();
    sim.reschedule(ids[0], { time: 15 });
    expect(labels(sim.pending())).toEqual(['B', 'C', 'A']);
  });

  test('an event that is rescheduled repeatedly runs once', () => {
    const { sim, log, note } = createLoggingSimulation();
    const id = sim.schedule(5, note('moved'));
    for (let i = 0; i < 1000; i++) sim.reschedule(id, { time: i % 2 ? 5 : 9 });
    expect(sim.run().now).toBe(5);
    expect(log).toEqual(['moved']);
  });

  test('returns false if the event has run or been cancelled', () => {
    const { sim, ids } = createThreeEventFixture();
    sim.step();
    sim.cancel(ids[1]);
    expect(ids.map((id) => sim.reschedule(id, { delay: 1 }))).toEqual([false, false, true]);
  });
});
