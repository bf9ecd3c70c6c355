import { Simulation, TicklessError } from 'tickless';
import { captureTicklessError, noop } from './support.js';

/** Asserts that `call` throws at time 12, that the message contains `expectedText`, and that the state is unchanged. */
function expectThrows(call, expectedText) {
  const sim = new Simulation();
  sim.schedule(12, noop);
  const id = sim.schedule(20, noop, { label: 'first' });
  sim.schedule(20, noop, { label: 'second' });
  sim.step();
  const getState = () => [sim.now, sim.size, sim.pending(), sim.fingerprint];
  const initialState = getState();
  const { message } = captureTicklessError(() => call(sim, id));
  expect(message).toContain(expectedText);
  expect(message).toMatch(/\b12\b/);
  expect(getState()).toEqual(initialState);
  expect(sim.run().events).toBe(2);
}

const INVALID_TIMES = [
  [Number.NaN, 'NaN'],
  [-Infinity, '-Infinity'],
  ['55', '55'],
  [null, 'null'],
  [true, 'true'],
  [55n, '55'],
  [Symbol('when'), 'when'],
  [Object.create(null), ''],
];

describe('argument validation', () => {
  describe.each([...INVALID_TIMES, [-2, '-2'], [Infinity, 'Infinity']])('%p', (value, expectedText) => {
    test('is rejected as a delay', () => {
      expectThrows((sim) => sim.schedule(value, noop), expectedText);
      expectThrows((sim) => sim.every(value, noop), expectedText);
      expectThrows((sim, id) => sim.reschedule(id, { delay: value, priority: 1 }), expectedText);
    });

    test('is rejected as an absolute time', () => {
      expectThrows((sim) => sim.scheduleAt(value, noop), expectedText);
      expectThrows((sim, id) => sim.reschedule(id, { time: value }), expectedText);
    });
  });

  test.each([...INVALID_TIMES, [11.5, '11.5']])('run() rejects until = %p', (until, expectedText) => {
    expectThrows((sim) => sim.run({ until }), expectedText);
  });

  test('a past time, an undefined delay and a zero period are rejected', () => {
    expectThrows((sim) => sim.scheduleAt(11.5, noop), '11.5');
    expectThrows((sim) => sim.schedule(undefined, noop), 'undefined');
    expectThrows((sim) => sim.every(0, noop), '0');
  });

  test('a negative delay is rejected even if it is below the clock resolution', () => {
    expectThrows((sim) => sim.schedule(-1e-30, noop), '-1e-30');
    expectThrows((sim, id) => sim.reschedule(id, { delay: -1e-30 }), '-1e-30');
  });

  test('a delay is rejected if the event time overflows to Infinity', () => {
    const sim = new Simulation({ startTime: Number.MAX_VALUE });
    captureTicklessError(() => sim.schedule(Number.MAX_VALUE, noop));
    captureTicklessError(() => sim.every(Number.MAX_VALUE, noop));
    expect(sim.size).toBe(0);
  });

  test.each([0.5, 2 ** 31, -(2 ** 31) - 1, Number.NaN, '3', 3n])('%p is rejected as a priority', (priority) => {
    const expectedText = String(priority);
    for (const method of ['schedule', 'scheduleAt', 'every']) {
      expectThrows((sim) => sim[method](15, noop, { priority }), expectedText);
    }
    expectThrows((sim, id) => sim.reschedule(id, { delay: 1, priority }), expectedText);
  });

  test.each([undefined, null, 'arrive', 55])('%p is rejected as a handler or listener', (handler) => {
    for (const method of ['schedule', 'scheduleAt', 'every']) {
      expectThrows((sim) => sim[method](15, handler), String(handler));
    }
    expectThrows((sim) => sim.observe(handler), String(handler));
  });

  test('reschedule() rejects missing options, non-object options, and delay together with time', () => {
    expectThrows((sim, id) => sim.reschedule(id, { delay: 1, time: 30 }), 'delay');
    expectThrows((sim, id) => sim.reschedule(id), '');
    expectThrows((sim, id) => sim.reschedule(id, 30), '30');
  });

  test.each([-1, 1.5, Number.NaN, '3'])('%p is rejected as maxEvents, offset or limit', (count) => {
    expectThrows((sim) => sim.run({ maxEvents: count }), String(count));
    expectThrows((sim) => sim.pending({ offset: count }), String(count));
    expectThrows((sim) => sim.pending({ limit: count }), String(count));
  });

  test('the error for an unknown option contains its key', () => {
    expectThrows((sim) => sim.run({ untill: 30 }), 'untill');
    expectThrows((sim) => sim.pending({ limt: 1 }), 'limt');
    expectThrows((sim) => sim.every(1, noop, { lable: 'tick' }), 'lable');
    expect(captureTicklessError(() => new Simulation({ sead: 1 })).message).toContain('sead');
  });

  test('a number is rejected as an options object', () => {
    expectThrows((sim) => sim.run(30), '30');
    expectThrows((sim) => sim.schedule(1, noop, 30), '30');
    captureTicklessError(() => new Simulation(42));
  });

  test.each([
    { speed: 0 },
    { speed: -1 },
    { speed: '2' },
    { sped: 2 },
    { until: -1 },
    { signal: {} },
    { onProgress: 1 },
  ])('runAsync rejects %j', async (options) => {
    const sim = new Simulation();
    sim.schedule(0, noop);
    await expect(sim.runAsync(options)).rejects.toBeInstanceOf(TicklessError);
    expect(sim.run().events).toBe(1);
  });

  test.each([{ startTime: Number.NaN }, { startTime: Infinity }, { seed: 0.5 }, { replication: -1 }])(
    'the Simulation constructor rejects %p',
    (options) => {
      expect(captureTicklessError(() => new Simulation(options)).message).toContain(String(Object.values(options)[0]));
    },
  );

  test('TicklessError extends Error and sets name', () => {
    const error = captureTicklessError(() => new Simulation().schedule(-1, noop));
    expect(error).toBeInstanceOf(Error);
    expect(error.name).toBe('TicklessError');
  });
});
