import fc from 'fast-check';
import { Simulation, TicklessError } from 'tickless';
import { attach, checkModel, ModelError, simulate } from 'tickless/network';
import { createSequence, createSingleStation, simulateWithVisits } from './helpers.js';
import { createIntegerArbitrary, modelArbitrary, STATIONS, schedule } from './model-arbitrary.js';
import { createMutatedModel } from './mutation.js';

const sumField = (records, count) => Object.values(records).reduce((sum, record) => sum + record[count], 0);
const SETTINGS = { seed: 4, numRuns: 300 };

test('the counts balance in any model', () => {
  fc.assert(
    fc.property(modelArbitrary, fc.constantFrom(0, 10), (model, warmup) => {
      const { system, sources, stations } = simulate(model, { until: 60, warmup });
      for (const flow of [system, ...Object.values(sources)]) {
        expect(flow.inSystemAtStart + flow.arrived).toBe(flow.completed + flow.rejected + flow.reneged + flow.inSystem);
        expect(flow.time.count).toBe(flow.completed);
      }
      for (const count of ['inSystemAtStart', 'arrived', 'completed', 'inSystem'])
        expect(sumField(sources, count)).toBe(system[count]);
      for (const count of ['rejected', 'reneged']) expect(sumField(stations, count)).toBe(system[count]);
      for (const { utilization, blocked } of Object.values(stations))
        expect(utilization + blocked).toBeLessThan(1 + 1e-9);
    }),
    SETTINGS,
  );
});

test('each visit starts when the previous one ends, and is logged once', () => {
  fc.assert(
    fc.property(modelArbitrary, (model) => {
      const { visits, stations } = simulateWithVisits(model, { until: 60 });
      const previousVisits = new Map();
      const invalidVisits = visits.filter((visit) => {
        const previousVisit = previousVisits.get(visit.customer);
        previousVisits.set(visit.customer, visit);
        const startTime = visit.started ?? visit.arrived;
        return (
          startTime < visit.arrived ||
          visit.left < startTime ||
          (previousVisit && (previousVisit.outcome !== 'served' || previousVisit.left !== visit.arrived))
        );
      });
      expect(invalidVisits).toEqual([]);
      for (const outcome of ['served', 'rejected', 'reneged']) {
        expect(visits.filter((visit) => visit.outcome === outcome)).toHaveLength(sumField(stations, outcome));
      }
    }),
    SETTINGS,
  );
});

test('an attached network that is run in two segments equals the simulated one', () => {
  fc.assert(
    fc.property(modelArbitrary, createIntegerArbitrary(0, 60), (model, pause) => {
      const { reason, now, events, fingerprint, ...expected } = simulate(model, { until: 60, seed: 3 });
      fc.pre(reason !== 'deadlock');
      const sim = new Simulation({ seed: 3 });
      const network = attach(sim, model);
      sim.run({ until: pause });
      network.report();
      sim.run({ until: 60 });
      expect(network.report()).toEqual(expected);
      expect([sim.now, sim.eventCount, sim.fingerprint]).toEqual([now, events, fingerprint]);
      sim.dispose();
    }),
    { ...SETTINGS, numRuns: 200 },
  );
});

/** Models whose stations form a ring with small queue capacities, and so often block one another. */
const blockingModelArbitrary = modelArbitrary.map(({ sources, stations }) => {
  const addBlocking = (name, index) => {
    const to = { [STATIONS[(index + 1) % 3]]: 0.7, [STATIONS[(index + 2) % 3]]: 0.2, exit: 0.1 };
    return [name, { queueCapacity: 0, ...stations[name], whenFull: 'block', to }];
  };
  return { sources, stations: Object.fromEntries(STATIONS.map(addBlocking)) };
});

test('simulate stops at the first deadlock, and a deadlock is permanent', () => {
  let deadlockCount = 0;
  fc.assert(
    fc.property(blockingModelArbitrary, (model) => {
      const { events, deadlock, stations } = simulate(model, { until: 60 });
      const sim = new Simulation();
      const network = attach(sim, model);
      sim.run({ until: 60, maxEvents: deadlock ? events - 1 : Infinity });
      expect(network.report().deadlock).toBeUndefined();
      if (deadlock) {
        deadlockCount++;
        sim.run({ until: 200 });
        const laterReport = network.report();
        expect(laterReport.deadlock).toEqual(expect.arrayContaining(deadlock));
        for (const name of deadlock) expect(laterReport.stations[name].served).toBe(stations[name].served);
      }
      sim.dispose();
    }),
    SETTINGS,
  );
  expect(deadlockCount).toBeGreaterThan(10);
});

test('no server idles beside a queue and no customer is stranded, however events are cancelled or delayed', () => {
  const action = fc.tuple(
    fc.constantFrom('run', 'run', 'cancel', 'delay', 'servers', 'resetStats'),
    createIntegerArbitrary(0, 5),
    createIntegerArbitrary(0, 2),
  );
  fc.assert(
    fc.property(
      fc.oneof(modelArbitrary, blockingModelArbitrary),
      fc.array(action, { minLength: 30 }),
      (model, actions) => {
        const sim = new Simulation();
        const network = attach(sim, model);
        const labels = new Set();
        sim.observe(({ event }) => labels.add(event.label));
        for (const [name, amount, index] of actions) {
          const id = sim.pending()[index]?.id;
          if (name === 'run') sim.run({ until: sim.now + amount, maxEvents: 1 + 10 * index });
          else if (name === 'cancel') sim.cancel(id);
          else if (name === 'delay') sim.reschedule(id, { delay: amount });
          else if (name === 'servers') network.station(STATIONS[index]).setCapacity(amount);
          else sim.resetStats();
          expect(sim.resources.filter(({ waiting, inUse, capacity }) => waiting > 0 && inUse < capacity)).toEqual([]);
        }
        const inSystemCount = sim.resources.reduce((sum, { inUse, waiting }) => sum + inUse + waiting, 0);
        expect(network.report().system.inSystem).toBeGreaterThanOrEqual(inSystemCount);
        // Every busy server has a pending completion, unless it is blocked or shared.
        for (const [name, { discipline }] of Object.entries(model.stations)) {
          if (
            discipline === 'sharing' ||
            Object.values(model.stations).some((otherStation) => otherStation.whenFull === 'block')
          )
            continue;
          const completions = sim.pending().filter(({ label }) => label === `${name}: service ends`);
          expect(completions).toHaveLength(network.station(name).inUse);
        }
        expect([...labels].filter((label) => !/^[abpqr]: /.test(label))).toEqual([]);
        sim.dispose();
      },
    ),
    { ...SETTINGS, numRuns: 100 },
  );
});

test('processes and a network produce the same statistics from the same durations', () => {
  const createTimeArbitrary = (max) => createIntegerArbitrary(1, max * 1000).map((value) => value / 1000);
  const customer = fc.record({
    interarrival: createTimeArbitrary(3),
    service: createTimeArbitrary(6),
    patience: createTimeArbitrary(9),
    urgent: fc.boolean(),
  });
  const customers = fc.array(customer, { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(
      customers,
      fc.oneof(createIntegerArbitrary(1, 3), schedule),
      fc.boolean(),
      (rows, servers, preemptive) => {
        const sim = new Simulation();
        const desk = sim.resource({ capacity: servers, preemptive });
        const model = createSingleStation(
          {},
          { servers, preemptive, service: { bySource: {} }, patience: { bySource: {} } },
        );
        model.sources = {};
        let clock = 0;
        for (const [index, { interarrival, service, patience, urgent }] of rows.entries()) {
          // An offset that no sum of durations has keeps arrivals out of ties, which the two implementations order differently.
          clock += interarrival + Math.SQRT2 / 1000;
          const priority = urgent ? -1 : 0;
          sim.scheduleAt(clock, () => {
            sim.process(function* () {
              yield desk.use(service, { priority, patience });
            });
          });
          model.sources[index] = { times: [clock], priority, to: 'desk' };
          model.stations.desk.service.bySource[index] = createSequence(service);
          model.stations.desk.patience.bySource[index] = patience;
        }
        sim.run({ until: 100 });
        expect(simulate(model, { until: 100 }).stations.desk).toMatchObject(desk.stats());
        sim.dispose();
      },
    ),
    { ...SETTINGS, numRuns: 100 },
  );
});

test('a mutated model is either reported as invalid, or runs without crashing the engine', () => {
  let validCount = 0;
  fc.assert(
    fc.property(fc.noBias(fc.tuple(fc.nat(299), fc.nat(), fc.nat())), (indices) => {
      const model = createMutatedModel(...indices);
      if (checkModel(model).length > 0) return void expect(() => simulate(model)).toThrow(ModelError);
      validCount++;
      const sim = new Simulation();
      const network = attach(sim, model);
      try {
        sim.run({ until: 100, maxEvents: 2000 });
      } catch (error) {
        expect(error).toBeInstanceOf(TicklessError);
      }
      expect(network.report().system.inSystem).toBeLessThanOrEqual(network.report().system.arrived);
      sim.dispose();
    }),
    SETTINGS,
  );
  expect(validCount).toBeGreaterThan(30);
});
