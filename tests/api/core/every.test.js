import { Simulation } from 'tickless';
import { captureError, createLoggingSimulation, noop } from './support.js';

function recordTicks(period, runOptions, options) {
  const sim = new Simulation(options);
  const times = [];
  sim.every(period, () => void times.push(sim.now));
  sim.run(runOptions);
  return { sim, times };
}

describe('every', () => {
  test('period 6 until 1000 dispatches 166 ticks and leaves one pending', () => {
    const { sim, times } = recordTicks(6, { until: 1000 });
    expect([times.length, times[0], sim.now, sim.size]).toEqual([166, 6, 1000, 1]);
  });

  test('period 0.1 until 0.3 dispatches three ticks, and the tenth is at exactly 1', () => {
    expect(recordTicks(0.1, { until: 0.3 }).times).toEqual([0.1, 0.2, 0.3]);
    expect(recordTicks(0.1, { maxEvents: 10 }).sim.now).toBe(1);
  });

  test.each([
    [0.1, 1, 10],
    [0.07, 7, 100],
    [1.1, 11, 10],
    [0.001, 1, 1000],
    [12.345, 12345, 1000],
    [1 / 3, 1, 3],
    [1 / 49, 1, 49],
    [1 / 60, 1, 60],
    [1 / 44100, 1, 44100],
  ])('tick k of %p is at k × %i / %i, with no drift', (period, numerator, denominator) => {
    const { times } = recordTicks(period, { maxEvents: 50_000 });
    expect(times.findIndex((time, i) => time !== ((i + 1) * numerator) / denominator)).toBe(-1);
  });

  test('an irrational period accumulates no rounding error', () => {
    expect(recordTicks(Math.PI, { maxEvents: 100_000 }).sim.now).toBe(100_000 * Math.PI);
  });

  test('tick times are relative to the time of the call', () => {
    expect(recordTicks(2.5, { until: 15 }, { startTime: 7 }).times).toEqual([9.5, 12, 14.5]);
    expect(recordTicks(0.1, { until: 0.4 }, { startTime: 0.1 }).times).toEqual([0.2, 0.3, 0.4]);
  });

  test('the next tick is pending when the handler runs, with the same id and options', () => {
    const sim = new Simulation();
    const options = { priority: 3, label: 'tick', data: 'payload' };
    const observations = [];
    const id = sim.every(2, (data) => void observations.push([data, sim.peek()]), options);
    sim.run({ until: 4 });
    expect(observations).toEqual([4, 6].map((time) => ['payload', { id, time, ...options }]));
  });

  test('cancel stops a periodic event from within its own handler', () => {
    const sim = new Simulation();
    const id = sim.every(1, () => {
      if (sim.now === 3) expect(sim.cancel(id)).toBe(true);
    });
    expect(sim.run({ maxEvents: 99 })).toMatchObject({ reason: 'empty', events: 3, now: 3 });
    expect(sim.cancel(id)).toBe(false);
  });

  test('an event that reuses the slot of a cancelled periodic event runs once', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.cancel(sim.every(1, noop));
    sim.schedule(1, note('once'));
    sim.run({ until: 10 });
    expect(log).toEqual(['once']);
  });

  test('a periodic event stays scheduled when its handler throws', () => {
    const sim = new Simulation();
    sim.every(1, () => {
      throw sim.now;
    });
    expect([1, 2, 3].map(() => captureError(() => sim.run()))).toEqual([1, 2, 3]);
  });

  test('a rescheduled periodic event continues from its new time', () => {
    const sim = new Simulation();
    const times = [];
    const id = sim.every(1, () => void times.push(sim.now));
    sim.reschedule(id, { time: 5.5 });
    sim.run({ maxEvents: 3 });
    expect(times).toEqual([5.5, 6.5, 7.5]);
  });
});
