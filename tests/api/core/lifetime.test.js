import { EventQueue, Simulation } from 'tickless';
import { captureTicklessError, collectGarbage, createLoggingSimulation, noop, watchWasmMemory } from './support.js';

const getMemory = watchWasmMemory();
const MB = 2 ** 20;

/** Returns the growth in bytes of the Wasm memory, which never shrinks, during `action`. */
async function measureGrowth(action) {
  const initialByteLength = getMemory().buffer.byteLength;
  await action();
  return getMemory().buffer.byteLength - initialByteLength;
}

function createFilledSimulation(count) {
  const sim = new Simulation();
  for (let i = 0; i < count; i++) sim.schedule(i % 1000, noop);
  return sim;
}

// The tests that allow the least growth come first, before other tests leave free memory that would hide growth.
describe('memory', () => {
  test('is constant while a far timer is scheduled and cancelled two million times', async () => {
    const sim = createFilledSimulation(10);
    const growthInBytes = await measureGrowth(() => {
      for (let i = 0; i < 2_000_000; i++) sim.cancel(sim.scheduleAt(1e9, noop));
    });
    expect(sim.size).toBe(10);
    expect(growthInBytes).toBeLessThan(MB);
  });

  test('is constant while one event is rescheduled a million times', async () => {
    const sim = createFilledSimulation(100);
    const id = sim.schedule(1e9, noop);
    const growthInBytes = await measureGrowth(() => {
      for (let i = 0; i < 1_000_000; i++) sim.reschedule(id, { delay: 1e9 - i });
    });
    expect(growthInBytes).toBeLessThan(MB);
  });

  test('is constant over a long run', async () => {
    const sim = new Simulation();
    for (let i = 1; i <= 1000; i++) sim.every(Math.sqrt(i), noop);
    expect(await measureGrowth(() => sim.run({ maxEvents: 2_000_000 }))).toBeLessThan(MB);
  });

  test.each(['dispose', 'run', 'reset'])('is released immediately by %s', async (method) => {
    const simulations = [];
    const growthInBytes = await measureGrowth(() => {
      while (simulations.push(createFilledSimulation(20_000)) < 50) simulations.at(-1)[method]();
    });
    expect(growthInBytes).toBeLessThan(8 * MB);
  });
});

describe('handlers and data', () => {
  function scheduleWeakly(sim, method) {
    const [handler, data] = [() => {}, {}];
    return { id: sim[method](1, handler, { data }), references: [handler, data].map((value) => new WeakRef(value)) };
  }

  test.each([
    ['schedule', 'cancel'],
    ['schedule', 'step'],
    ['schedule', 'reset'],
    ['schedule', 'dispose'],
    ['every', 'cancel'],
  ])('passed to %s are retained until %s', async (method, releaseMethod) => {
    const sim = new Simulation();
    sim.schedule(99, noop);
    const { id, references } = scheduleWeakly(sim, method);
    const countLiveReferences = async () => {
      await collectGarbage();
      return references.filter((reference) => reference.deref()).length;
    };
    expect(await countLiveReferences()).toBe(2);
    sim[releaseMethod](id);
    expect(await countLiveReferences()).toBe(0);
    sim.dispose();
  });

  test.each(['pop', 'cancel', 'reset'])("an EventQueue's value is released by %s", async (releaseMethod) => {
    const queue = new EventQueue();
    const references = new WeakRef({});
    queue[releaseMethod](queue.add(1, references.deref()));
    await collectGarbage();
    expect([references.deref(), queue.size]).toEqual([undefined, 0]);
  });
});

describe('dispose', () => {
  test.each(
    [
      ['schedule', 1, noop],
      ['scheduleAt', 1, noop],
      ['every', 1, noop],
      ['cancel', 1],
      ['reschedule', 1, { delay: 1 }],
      ['observe', noop],
      ['peek'],
      ['pending'],
      ['step'],
      ['run'],
      ['reset'],
    ].map(([method, ...args]) => [method, args]),
  )('%s throws DISPOSED afterwards, and affects no other simulation', (method, args) => {
    const sim = createFilledSimulation(3);
    sim.dispose();
    const successor = createFilledSimulation(3);
    expect(captureTicklessError(() => sim[method](...args)).code).toBe('DISPOSED');
    expect(successor.run().events).toBe(3);
  });

  test('Symbol.dispose disposes, and a second call does nothing', () => {
    const sim = createFilledSimulation(3);
    sim[Symbol.dispose]();
    sim.dispose();
    expect(captureTicklessError(() => sim.run()).code).toBe('DISPOSED');
  });

  test('inside a handler it ends the run safely', () => {
    const { sim, log, note } = createLoggingSimulation();
    let successor;
    sim.schedule(1, () => {
      sim.dispose();
      successor = createFilledSimulation(3);
    });
    sim.schedule(1, note('never'));
    expect(sim.run({ until: 5 })).toEqual({ reason: 'stopped', events: 1, now: 1, waiting: 0 });
    expect(log).toEqual([]);
    expect([successor.now, successor.size]).toEqual([0, 3]);
  });

  test('a simulation that is disposed and then collected is freed once', async () => {
    createFilledSimulation(100).dispose();
    const successor = createFilledSimulation(100);
    await collectGarbage();
    createFilledSimulation(50);
    expect(successor.run().events).toBe(100);
  });
});
