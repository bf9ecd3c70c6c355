import fc from 'fast-check';
import { Simulation } from 'tickless';
import { attach } from 'tickless/network';

const model = {
  sources: { calls: { interarrival: 1, to: 'agent', limit: 20 } },
  stations: { agent: { service: { type: 'int', min: 0, max: 3 }, patience: 2 } },
};

/** Creates a simulation in which events of several phases coincide at integer times. */
function createSimulation(seed) {
  const sim = new Simulation({ seed });
  const network = attach(sim, model);
  sim.process(function* () {
    for (let tick = 0; tick < 10; tick++) {
      yield sim.timeout(2);
      sim.tally('ticks').add(tick);
    }
  });
  return { sim, getState: () => [sim.now, sim.fingerprint, sim.report(), network.report()] };
}

describe('resetStatsAt', () => {
  test('equals a run to that time followed by resetStats, however the run is split or observed', () => {
    const warmups = fc.integer({ min: 0, max: 70 }).map((halfStepCount) => halfStepCount / 2);
    const property = fc.property(fc.nat(), warmups, fc.integer({ min: 1, max: 50 }), fc.boolean(), (...values) => {
      const [seed, warmup, maxEvents, isObserved] = values;
      const expected = createSimulation(seed);
      expected.sim.run({ until: warmup });
      expected.sim.resetStats();
      expected.sim.run();

      const actual = createSimulation(seed);
      if (isObserved) actual.sim.observe(() => {});
      actual.sim.resetStatsAt(warmup);
      while (actual.sim.run({ maxEvents }).reason === 'maxEvents');
      expect(actual.getState()).toEqual(expected.getState());
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('keeps the statistics until a run goes beyond the warm-up time', () => {
    const { sim } = createSimulation(0);
    sim.resetStatsAt(4);
    sim.run({ until: 4 });
    expect(sim.tally('ticks').count).toBe(2);
    sim.run({ until: 4.5 });
    expect(sim.tally('ticks').count).toBe(0);
  });

  test('is cancelled by reset', () => {
    const sim = new Simulation();
    sim.resetStatsAt(4);
    sim.reset();
    expect(sim.run().now).toBe(0);
  });

  test.each([-1, Infinity, NaN, '4'])('throws for the time %p', (time) => {
    expect(() => new Simulation().resetStatsAt(time)).toThrow('time must be a finite number');
  });
});
