import fc from 'fast-check';
import { Interrupt, Simulation } from 'tickless';

// Small integers make many events simultaneous, which exercises the ordering rules.
const time = fc.nat(6);
const resourceIndex = fc.nat(1);
const claimOptions = fc.record(
  { priority: fc.integer({ min: -1, max: 2 }), amount: fc.integer({ min: 1, max: 3 }), patience: time },
  { requiredKeys: [] },
);
const { wait } = fc.letrec((tie) => ({
  wait: fc.oneof(
    { maxDepth: 2 },
    fc.record({ kind: fc.constantFrom('use', 'acquire'), resourceIndex, time, options: claimOptions }),
    fc.record({
      kind: fc.constantFrom(
        'timeout',
        'getItem',
        'putItem',
        'getAmount',
        'putAmount',
        'join',
        'subscribe',
        'emit',
        'release',
        'handTo',
      ),
      time,
    }),
    fc.record({ kind: fc.constantFrom('race', 'all'), entries: fc.array(tie('wait'), { minLength: 1, maxLength: 3 }) }),
  ),
}));
const resource = fc.record({
  preemptive: fc.boolean(),
  capacity: fc.oneof(
    fc.integer({ min: 3, max: 4 }),
    fc.tuple(fc.nat(3), fc.nat(3)).map(([a, b]) => ({
      steps: [
        [0, a],
        [3, 3],
        [7, b],
      ],
      repeat: 10,
    })),
  ),
});
const scenario = fc.record({
  resources: fc.tuple(resource, resource),
  scripts: fc.array(fc.array(wait, { minLength: 1, maxLength: 4 }), { minLength: 2, maxLength: 10 }),
  interrupts: fc.array(fc.tuple(fc.nat(20), fc.nat(9)), { maxLength: 6 }),
  changes: fc.array(fc.tuple(fc.nat(20), resourceIndex, fc.nat(4)), { maxLength: 3 }),
});

/** Runs a scenario an event at a time, and calls `checkInvariants` after each. */
function runScenario({ resources, scripts, interrupts, changes }, checkInvariants, observeEvent) {
  const sim = new Simulation();
  const model = {
    sim,
    pools: resources.map((options) => sim.resource(options)),
    store: sim.store(),
    container: sim.container(),
    claims: [],
    items: { count: 0, received: [] },
    expectedLevel: 0,
  };
  const { pools, store, container } = model;
  const signal = sim.signal();
  const findHeldClaim = (index) => model.claims.filter(({ held }) => held)[index % 2];
  if (observeEvent) sim.observe(observeEvent);

  // Items and amounts are added with tryPut, so that the totals are independent of withdrawals.
  const waitFactories = {
    use: ({ resourceIndex, time, options }) => pools[resourceIndex].use(time, options),
    acquire: ({ resourceIndex, options }) => pools[resourceIndex].acquire(options),
    timeout: ({ time }) => sim.timeout(time),
    getItem: ({ time }) => store.get(time < 2 ? (item) => item % 2 === time : undefined),
    putItem: () => {
      store.tryPut(model.items.count++);
      return sim.timeout(0);
    },
    getAmount: ({ time }) => container.get(time),
    putAmount: ({ time }) => {
      container.tryPut(time);
      model.expectedLevel += time;
      return sim.timeout(0);
    },
    join: ({ time }) =>
      sim.process(function* () {
        yield sim.timeout(time);
      }),
    subscribe: ({ time }) => signal.wait((value) => value >= time),
    emit: ({ time }) => {
      signal.emit(time);
      return sim.until(sim.now + 1);
    },
    release: ({ time }) => {
      findHeldClaim(time)?.release();
      return sim.timeout(0);
    },
    handTo: ({ time }) => {
      findHeldClaim(time)?.handTo(sim.currentProcess);
      return sim.timeout(1);
    },
    race: ({ entries }) => sim.race(entries.map(createWait)),
    all: ({ entries }) => sim.all(entries.map(createWait)),
  };
  const createWait = (step) => waitFactories[step.kind](step);

  function recordResult(step, result) {
    if (step.kind === 'acquire' && result) model.claims.push(result);
    if (step.kind === 'getItem') model.items.received.push(result);
    if (step.kind === 'getAmount') model.expectedLevel -= step.time;
    if (step.kind === 'race') recordResult(step.entries[result.index], result.value);
    if (step.kind === 'all') for (const [index, entry] of step.entries.entries()) recordResult(entry, result[index]);
  }

  model.processes = scripts.map((script) =>
    sim.process(function* () {
      for (const step of script) {
        try {
          recordResult(step, yield createWait(step));
        } catch (error) {
          if (!(error instanceof Interrupt)) throw error;
        }
      }
    }),
  );
  for (const [eventTime, target] of interrupts) sim.schedule(eventTime, () => model.processes[target]?.interrupt());
  for (const [eventTime, target, capacity] of changes)
    sim.schedule(eventTime, () => pools[target].setCapacity(capacity));

  do {
    let previousTime = sim.now;
    while (sim.step()) {
      if (sim.now < previousTime) throw new Error(`the clock went back from ${previousTime}`);
      previousTime = sim.now;
      checkInvariants(model);
    }
    // Blocked processes are interrupted, so that every unit and item is returned.
  } while (model.processes.some((process) => process.interrupt()));
  return model;
}

test('units, customers, items and amounts are conserved under any mix of waits', () => {
  fc.assert(
    fc.property(scenario, (input) => {
      const { sim, pools, store, container, claims, items, expectedLevel } = runScenario(input, (model) => {
        for (const pool of model.pools) {
          const heldClaims = model.claims.filter((claim) => claim.held && claim.resource === pool);
          const { arrived, served, reneged, withdrawn, waiting } = pool.stats();
          const holders = arrived - served - reneged - withdrawn - waiting;
          const isConsistent =
            pool.inUse >= heldClaims.reduce((sum, { amount }) => sum + amount, 0) &&
            pool.inUse <= 4 &&
            holders <= pool.inUse &&
            pool.inUse <= 3 * holders;
          if (!isConsistent) throw new Error(`${holders} hold ${pool.inUse} units eventTime ${model.sim.now}`);
        }
      });
      for (const pool of pools) {
        const { arrived, served, reneged, withdrawn, renegedWait } = pool.stats();
        expect([pool.inUse, pool.waiting]).toEqual([0, 0]);
        expect([served + reneged + withdrawn, renegedWait.count]).toEqual([arrived, reneged]);
      }
      expect(claims.filter(({ held }) => held)).toEqual([]);
      expect([...items.received, ...store.items()].sort((a, b) => a - b)).toEqual([...Array(items.count).keys()]);
      expect([container.level, container.waitingToGet, store.waitingToGet]).toEqual([expectedLevel, 0, 0]);
      expect(sim.pending().filter(({ label }) => !label.endsWith('shift change'))).toEqual([]);
      expect(sim.run().waiting).toBe(0);
      sim.dispose();
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('observers change no result, and receive every event with the label that it was scheduled with', () => {
  fc.assert(
    fc.property(scenario, (input) => {
      const labels = new Map();
      const observeEvent = ({ type, event: { id, label } }) => {
        if (type === 'schedule') labels.set(id, label);
        else if (labels.has(id) && labels.get(id) !== label) throw new Error(`${labels.get(id)} became ${label}`);
      };
      const [unobservedResult, observedResult] = [undefined, observeEvent].map(
        (value) => runScenario(input, () => {}, value).sim,
      );
      expect([observedResult.fingerprint, observedResult.report()]).toEqual([
        unobservedResult.fingerprint,
        unobservedResult.report(),
      ]);
      expect([...labels.values()].filter((label) => label === undefined)).toHaveLength(
        input.interrupts.length + input.changes.length,
      );
      for (const sim of [unobservedResult, observedResult]) sim.dispose();
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('service time is conserved under preemption, and no server is idle while a request fits', () => {
  const jobs = fc.array(fc.tuple(fc.nat(15), time, claimOptions), { maxLength: 25 });
  fc.assert(
    fc.property(resource, jobs, (options, jobs) => {
      const sim = new Simulation();
      const pool = sim.resource(options);
      let expectedWork = 0;
      for (const [arrival, duration, options] of jobs) {
        sim.process(function* () {
          yield sim.until(arrival);
          if (yield pool.use(duration, options)) expectedWork += duration * (options.amount ?? 1);
        });
      }
      let completedCount = 0;
      for (let until = 0; sim.run({ until }).waiting > 0; until++) {
        completedCount += pool.inUse;
        if (pool.preemptive) expect(pool.inUse).toBeLessThanOrEqual(pool.capacity);
        if (pool.waiting > 0) expect(pool.capacity - pool.inUse).toBeLessThan(3);
      }
      expect(completedCount).toBe(expectedWork);
      expect((pool.stats().meanInUse ?? 0) * sim.now).toBeCloseTo(expectedWork, 9);
      sim.dispose();
    }),
    { seed: 2, numRuns: 300 },
  );
});
