import { Simulation, TicklessError } from 'tickless';
import { captureTicklessError, createLoggingSimulation, noop, sleep } from './support.js';

function createInfiniteLoop() {
  const sim = new Simulation();
  const loop = { sim, eventCount: 0 };
  const scheduleNext = () => {
    loop.eventCount++;
    sim.schedule(0, scheduleNext);
  };
  sim.schedule(0, scheduleNext);
  return loop;
}

/** Polls until `condition` returns true. It has no timeout of its own, so machine load cannot fail it. */
async function waitUntil(condition) {
  while (!condition()) await sleep(1);
}

describe('runAsync', () => {
  test.each([undefined, 1000])('at speed %p, returns the same result and fingerprint as run', async (speed) => {
    const [syncSim, asyncSim] = [new Simulation(), new Simulation()];
    for (const sim of [syncSim, asyncSim]) sim.every(0.3, () => void sim.schedule(sim.now % 2, noop));
    expect(await asyncSim.runAsync({ until: 50, speed })).toEqual(syncSim.run({ until: 50 }));
    expect(asyncSim.fingerprint).toBe(syncSim.fingerprint);
  });

  test.each([undefined, 1000])('at speed %p without until, ends at the time of the last event', async (speed) => {
    const sim = new Simulation();
    sim.schedule(7, noop);
    expect(await sim.runAsync({ speed })).toEqual({ reason: 'empty', events: 1, now: 7, waiting: 0 });
  });

  test("a handler's promise is awaited before the next event, without advancing the clock", async () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(1, async () => {
      await sleep(20);
      log.push(sim.now);
      sim.schedule(0.5, note('scheduled late'));
    });
    sim.schedule(2, note('next'));
    await sim.runAsync({ speed: 1e4 });
    expect(log).toEqual([1, 'scheduled late', 'next']);
  });

  test("a handler's error or rejection propagates unchanged, and the simulation can resume", async () => {
    const sim = new Simulation();
    const [thrownError, rejectionError] = [new Error('thrown'), new Error('rejected')];
    sim.schedule(1, () => {
      throw thrownError;
    });
    sim.schedule(2, () => Promise.reject(rejectionError));
    sim.schedule(3, noop);
    await expect(sim.runAsync()).rejects.toBe(thrownError);
    await expect(sim.runAsync()).rejects.toBe(rejectionError);
    expect(await sim.runAsync()).toMatchObject({ events: 1, now: 3 });
  });

  test.each([undefined, 1])('at speed %p timers fire during an infinite zero-delay loop', async (speed) => {
    const { sim } = createInfiniteLoop();
    setTimeout(() => sim.stop(), 1);
    expect(await sim.runAsync({ speed })).toMatchObject({ reason: 'stopped', now: 0 });
  });

  test('timers fire during an infinite loop of async handlers', async () => {
    const sim = new Simulation();
    const scheduleNext = async () => void sim.schedule(0, scheduleNext);
    sim.schedule(0, scheduleNext);
    setTimeout(() => sim.stop(), 1);
    expect((await sim.runAsync()).reason).toBe('stopped');
  });

  test('an abort rejects with its reason and leaves the state consistent', async () => {
    const loop = createInfiniteLoop();
    const controller = new AbortController();
    const reason = new Error('aborted');
    setTimeout(() => controller.abort(reason), 1);
    await expect(loop.sim.runAsync({ signal: controller.signal })).rejects.toBe(reason);
    const uninterruptedSim = createInfiniteLoop().sim;
    uninterruptedSim.run({ maxEvents: loop.eventCount });
    expect([loop.sim.size, loop.sim.fingerprint]).toEqual([1, uninterruptedSim.fingerprint]);
  });

  test('no event runs if the signal is already aborted', async () => {
    const loop = createInfiniteLoop();
    await expect(loop.sim.runAsync({ signal: AbortSignal.abort('early') })).rejects.toBe('early');
    expect(loop.eventCount).toBe(0);
  });

  test('calls onProgress with increasing event counts', async () => {
    const { sim } = createInfiniteLoop();
    const reports = [];
    const onProgress = (progress) => {
      if (reports.push(progress.events) === 2) sim.stop();
    };
    const { events } = await sim.runAsync({ onProgress });
    expect(reports[0]).toBeLessThan(reports[1]);
    expect(events).toBe(reports[1]);
  });

  test('run, step and runAsync are rejected while it is in progress', async () => {
    const { sim } = createInfiniteLoop();
    const runPromise = sim.runAsync();
    captureTicklessError(() => sim.run({ maxEvents: 1 }));
    captureTicklessError(() => sim.step());
    await expect(sim.runAsync()).rejects.toBeInstanceOf(TicklessError);
    sim.stop();
    await runPromise;
    expect(sim.step()).toBe(true);
  });
});

describe('a paced run', () => {
  function startPacedRun(options) {
    const fixture = createLoggingSimulation();
    const distantId = fixture.sim.schedule(1e6, fixture.note('distant'));
    return { ...fixture, distantId, runPromise: fixture.sim.runAsync({ speed: 1, ...options }) };
  }

  test('dispatches no event before its wall-clock time', async () => {
    const sim = new Simulation();
    sim.schedule(5, noop);
    const start = performance.now();
    await sim.runAsync({ speed: 100 });
    expect(performance.now() - start).toBeGreaterThanOrEqual(49);
  });

  test('advances the clock between events, and dispatches an event scheduled while it sleeps', async () => {
    const { sim, log, runPromise } = startPacedRun();
    await waitUntil(() => sim.now > 0);
    const expectedTime = sim.now + 0.01;
    sim.schedule(0.01, () => sim.stop());
    expect(await runPromise).toMatchObject({ reason: 'stopped', events: 1, now: expectedTime });
    expect(log).toEqual([]);
  });

  test('dispatches an event that is rescheduled while it sleeps', async () => {
    const { sim, log, distantId, runPromise } = startPacedRun();
    await sleep(1);
    sim.reschedule(distantId, { delay: 0 });
    expect((await runPromise).reason).toBe('empty');
    expect(log).toEqual(['distant']);
  });

  test('ends when its last event is cancelled', async () => {
    const { sim, distantId, runPromise } = startPacedRun();
    await sleep(1);
    sim.cancel(distantId);
    expect(await runPromise).toMatchObject({ reason: 'empty', events: 0 });
  });

  test.each(['stop', 'reset', 'dispose'])('ends on %s while it sleeps', async (method) => {
    const { sim, runPromise } = startPacedRun();
    await sleep(1);
    sim[method]();
    expect(await runPromise).toMatchObject({ reason: 'stopped', events: 0 });
  });

  test('leaves the clock at the start time after a reset', async () => {
    const { sim, runPromise } = startPacedRun();
    await waitUntil(() => sim.now > 0);
    sim.reset();
    await runPromise;
    expect(sim.now).toBe(0);
  });

  test('ends on an abort while it sleeps', async () => {
    const controller = new AbortController();
    const { sim, runPromise } = startPacedRun({ signal: controller.signal });
    await sleep(1);
    controller.abort('aborted');
    await expect(runPromise).rejects.toBe('aborted');
    expect(sim.size).toBe(1);
  });
});
