import { Simulation } from 'tickless';
import { sim, startAt } from './support.js';

describe('deadlock detection', () => {
  /** Starts two processes that hold one of the resources "a" and "b" each, and then yield `createWait(other)`. */
  function startOpposingProcesses(createWait, options) {
    const [resourceA, resourceB] = ['a', 'b'].map((name) => sim.resource({ name, ...options }));
    for (const [heldResource, otherResource] of [
      [resourceA, resourceB],
      [resourceB, resourceA],
    ]) {
      sim.process(function* () {
        yield heldResource.acquire();
        yield sim.timeout(1);
        yield createWait(otherResource);
      });
    }
    sim.every(1, () => {});
    return resourceA;
  }

  test.each([
    ['acquire', (otherResource) => otherResource.acquire()],
    ['use', (otherResource) => otherResource.use(1)],
    ['an all with a timeout', (otherResource) => sim.all([otherResource.acquire(), sim.timeout(500)])],
    ['a race with an infinite timeout', (otherResource) => sim.race([otherResource.acquire(), sim.timeout(Infinity)])],
    ['a race of two requests', (otherResource) => sim.race([otherResource.acquire(), otherResource.use(1)])],
    [
      'a child process',
      (otherResource) =>
        sim.process(function* () {
          yield otherResource.use(1);
        }),
    ],
  ])('reports only the resources on a cycle through %s, beside a periodic event', (_, createWait) => {
    const resourceA = startOpposingProcesses(createWait);
    const upstream = sim.resource();
    startAt(2, function* () {
      yield upstream.acquire();
      yield resourceA.acquire();
    });
    sim.run({ until: 0.5 });
    expect(sim.deadlock()).toEqual([]);
    sim.run({ until: 50 });
    expect(sim.deadlock()).toEqual(['a', 'b']);
    expect(sim.warnings()).toEqual([
      { code: 'DEADLOCK', resources: ['a', 'b'], message: expect.stringContaining('"a", "b"') },
    ]);
  });

  test.each([
    ['patience', (otherResource) => otherResource.use(1, { patience: 500 })],
    ['a timeout in a race', (otherResource) => sim.race([otherResource.acquire(), sim.timeout(500)])],
    ['a signal in a race', (otherResource) => sim.race([otherResource.acquire(), sim.signal().wait()])],
    [
      'a capacity increase',
      (otherResource) => otherResource.acquire(),
      {
        capacity: {
          steps: [
            [0, 1],
            [500, 2],
          ],
        },
      },
    ],
    [
      'an eviction',
      (otherResource) => otherResource.acquire(),
      {
        preemptive: true,
        capacity: {
          steps: [
            [0, 1],
            [500, 0],
            [501, 1],
          ],
        },
      },
    ],
  ])('reports nothing when %s can end the cycle', (_, createWait, options = {}) => {
    startOpposingProcesses(createWait, options);
    sim.run({ until: 50 });
    expect(sim.warnings()).toEqual([]);
  });

  test.each([
    ['a handler', (claim) => sim.schedule(5, () => claim.release())],
    [
      'another process',
      (claim) =>
        startAt(sim.now + 5, function* () {
          yield sim.timeout(0);
          claim.release();
        }),
    ],
  ])('reports a process whose claims %s releases only once no event is pending', (_, scheduleRelease) => {
    const server = sim.resource({ name: 'server' });
    sim.process(function* () {
      while (true) {
        const claim = yield server.acquire();
        if (sim.now < 100) scheduleRelease(claim);
      }
    });
    sim.run({ until: 52 });
    expect(sim.warnings()).toEqual([]);
    sim.run();
    expect(sim.deadlock()).toEqual(['server']);
  });

  test.each([
    ['acquire', (resource) => resource.acquire()],
    ['use', (resource) => resource.use(1)],
  ])('reports nothing when a watchdog has interrupted a queued %s before', (_, createWait) => {
    const lock = sim.resource();
    const transaction = sim.process(function* () {
      yield lock.acquire();
      while (true) {
        try {
          yield createWait(lock);
        } catch (error) {
          expect(error.cause).toBe('abort');
        }
      }
    });
    sim.every(10, () => transaction.interrupt('abort'));
    sim.run({ until: 55 });
    expect(sim.warnings()).toEqual([]);
  });

  test('reports nothing while setCapacity has lowered a capacity that would end the cycle', () => {
    const resourceA = startOpposingProcesses((otherResource) => otherResource.acquire(), { capacity: 2 });
    for (const resource of sim.resources) resource.setCapacity(1);
    sim.schedule(100, () => resourceA.setCapacity(2));
    sim.run({ until: 50 });
    expect(sim.warnings()).toEqual([]);
    expect(sim.run({ until: 200 }).waiting).toBe(0);
  });

  test('reports processes that join each other', () => {
    const processes = [1, 0].map((otherIndex) =>
      sim.process(function* () {
        yield processes[otherIndex];
      }),
    );
    sim.run();
    expect(sim.warnings()).toMatchObject([{ code: 'DEADLOCK', resources: [] }]);
  });

  test('agrees with the outcome of running random lock orders to the end', () => {
    const outcomes = new Set();
    for (let seed = 0; seed < 200; seed++) {
      const sim = new Simulation({ seed });
      const random = sim.random();
      const resources = [1, 2, 3].map((capacity) => sim.resource({ capacity }));
      for (let count = 0; count < 4; count++) {
        sim.process(function* () {
          for (let step = 0; step < 2; step++) {
            const resource = random.choice(resources);
            const options = { amount: random.int(1, resource.capacity) };
            yield random.bernoulli(0.5) ? resource.acquire(options) : resource.use(1, options);
            yield sim.timeout(random.int(0, 2));
          }
        });
      }
      let wasReported = false;
      while (sim.step()) wasReported ||= sim.deadlock().length > 0;
      expect([seed, wasReported]).toEqual([seed, sim.run().waiting > 0]);
      outcomes.add(wasReported);
      sim.dispose();
    }
    expect(outcomes.size).toBe(2);
  });
});

describe('overload detection', () => {
  function getWarningCodes({ seed = 0, rate, batchSize = 1, isPeriodic = false, patience, until = 2000 }) {
    const sim = new Simulation({ seed });
    const [random, server] = [sim.random(), sim.resource()];
    function* customer() {
      yield server.use(random.exponential(1), { patience });
    }
    sim.process(function* () {
      while (true) {
        for (let count = 0; count < batchSize; count++) sim.process(customer);
        yield sim.timeout(isPeriodic ? 1 / rate : random.exponential(1 / rate));
      }
    });
    sim.run({ until });
    const codes = sim.warnings().map(({ code }) => code);
    sim.dispose();
    return codes;
  }

  test('warns at a load of 1.2, and not at 0.9, for each of 20 seeds', () => {
    for (let seed = 0; seed < 20; seed++) {
      expect([1.2, 0.9].map((rate) => getWarningCodes({ seed, rate }))).toEqual([['OVERLOADED'], []]);
    }
  });

  test.each([
    ['abandonment bounds the queue', { rate: 2, patience: 50 }],
    ['an initial backlog is draining', { rate: 1e-4, batchSize: 5000, isPeriodic: true }],
    ['a periodic batch has just arrived', { rate: 1 / 500, batchSize: 250, isPeriodic: true }],
  ])('does not warn when %s', (_, options) => {
    expect(getWarningCodes(options)).toEqual([]);
  });

  test('does not warn about a closed population', () => {
    const server = sim.resource();
    for (let count = 0; count < 200; count++) {
      sim.process(function* () {
        while (true) yield server.use(1);
      });
    }
    sim.run({ until: 300 });
    expect(sim.warnings()).toEqual([]);
  });
});
