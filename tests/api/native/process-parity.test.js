// tests/engine/coroutine_parity_test.cpp runs the C++ form of each model against the same fixture.
import { readFileSync } from 'node:fs';
import { Interrupt, Simulation } from 'tickless';

/** Timers, use, acquire, priorities, timeouts, shifts and preemption. */
function buildClinic(sim, random, record) {
  const steps = [
    [0, 3],
    [30, 1],
  ];
  const doctors = sim.resource({ name: 'doctors', capacity: { steps, repeat: 50 }, preemptive: true });
  const reception = sim.resource();
  function* visit() {
    if (!(yield reception.use(random.exponential(0.8), { patience: 2 }))) return;
    const claim = yield doctors.acquire({ priority: random.int(0, 2), patience: 6 });
    if (claim === undefined) return;
    try {
      yield sim.timeout(random.exponential(2));
    } catch (error) {
      record(error.cause.since);
      yield doctors.use(1, { priority: 1 });
    }
    claim.release();
  }
  sim.process(function* () {
    yield sim.until(3);
    while (true) {
      sim.process(visit);
      yield sim.timeout(random.exponential(1));
    }
  });
}

/** Bounded stores, filters, keys, containers, race and all. */
function buildFactory(sim, random, record) {
  const parts = sim.store({ capacity: 4, key: (part) => part % 3 });
  const fuel = sim.container({ capacity: 10, level: 5 });
  const machine = sim.resource({ name: 'machine' });
  sim.every(1.5, () => record(fuel.tryPut(1.1) ? fuel.level : (parts.tryGet() ?? -1)));
  sim.process(function* () {
    for (let part = 0; ; part++) {
      yield sim.race([parts.put(part, { priority: part % 2 }), sim.timeout(1)]);
      yield sim.timeout(random.exponential(0.7));
    }
  });
  function* assemble(key) {
    while (true) {
      const inputs = sim.all([machine.acquire(), parts.getByKey(key), fuel.get(1.3)]);
      const { index, value } = yield sim.race([inputs, sim.timeout(4)]);
      if (index === 1) {
        record(yield parts.get((part) => part % 2 === 0));
        yield sim.race([fuel.put(0.5), sim.timeout(1)]);
        continue;
      }
      record(value[1]);
      yield sim.timeout(random.exponential(1));
      value[0].release();
    }
  }
  for (const key of [0, 1, 2]) sim.process(assemble(key));
}

/** Signals, joins, failures, interrupts, subroutines and returned allocations. */
function buildController(sim, random, record) {
  const readingSignal = sim.signal();
  const tick = sim.signal();
  const crane = sim.resource({ name: 'crane' });
  sim.every(1, () => {
    readingSignal.emit(random.uniform(0, 1));
    tick.emit();
  });
  function* measure() {
    const value = yield readingSignal.wait((emittedValue) => emittedValue > 0.5);
    if (value > 0.9) throw new RangeError('reading out of range');
    return value;
  }
  function* measureOrDefault() {
    try {
      return yield sim.process(measure);
    } catch {
      return -2;
    }
  }
  function* acquireCrane() {
    return yield crane.acquire();
  }
  function* operate() {
    while (true) {
      const claim = yield sim.process(acquireCrane);
      try {
        record(yield* measure());
        record((yield sim.all([sim.process(measureOrDefault), tick.wait()]))[0]);
      } catch (error) {
        record(error instanceof Interrupt ? error.cause : -1);
      }
      claim.release();
    }
  }
  const controller = sim.process(operate);
  sim.every(7.3, () => crane.inUse === 1 && controller.interrupt(sim.now));
}

const MODELS = { clinic: buildClinic, factory: buildFactory, controller: buildController };

test('the fingerprint and statistics of each process model equal those of its C++ coroutine form', () => {
  const lines = Object.entries(MODELS).map(([name, build]) => {
    const sim = new Simulation({ seed: 7, replication: 2 });
    const tally = sim.tally('values');
    const level = sim.level('latest');
    build(sim, sim.random('model'), (value) => {
      tally.add(value);
      level.set(value);
    });
    sim.resetStatsAt(20);
    const { events } = sim.run({ until: 2000 });
    const { resources, tallies, levels } = sim.report();
    const values = [events, tallies.values.count, tallies.values.mean, tallies.values.p95, levels.latest.mean];
    for (const stats of Object.values(resources)) {
      values.push(stats.utilization, stats.wait.mean, stats.served, stats.reneged, stats.withdrawn, stats.preempted);
    }
    return [name, sim.fingerprint, ...values].join(' ');
  });
  const fixture = readFileSync(new URL('fixtures/process-parity.inc', import.meta.url), 'utf8');
  expect(lines).toEqual(JSON.parse(`[${fixture}]`));
});
