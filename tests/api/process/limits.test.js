import { captureProcessError, captureTicklessError, sim } from './support.js';

describe('exceeding a limit throws immediately, and leaves the simulation usable', () => {
  test('2,000,000 processes that have not ended', () => {
    function* doNothing() {}
    for (let count = 0; count < 2_000_000; count++) sim.process(doNothing);
    expect(captureTicklessError(() => sim.process(doNothing)).message).toContain('2,000,000 processes');
    sim.step();
    sim.process(doNothing);
    expect(sim.size).toBe(2_000_000);
  });

  test.each(['resource', 'store', 'container'])('100,000 of %s', (kind) => {
    for (let count = 0; count < 100_000; count++) sim[kind]();
    expect(captureTicklessError(() => sim[kind]()).message).toContain(`100,000 ${kind}s`);
    expect(sim[`${kind}s`]).toHaveLength(100_000);
  });

  test('8,388,608 items in stores', () => {
    const store = sim.store();
    const error = captureTicklessError(() => {
      while (true) store.tryPut(store.size);
    });
    expect([error.code, store.size]).toEqual(['LIMIT_EXCEEDED', 8_388_608]);
    expect([store.tryGet(), store.tryPut('more')]).toEqual([0, true]);
  });

  test('20,000,000 waits in one event', () => {
    const container = sim.container();
    const error = captureProcessError(function* loopWithoutDelay() {
      while (true) yield container.get(0);
    });
    expect(error).toMatchObject({ code: 'ENDLESS_MODEL', process: 'loopWithoutDelay' });
    expect(sim.run().waiting).toBe(0);
  });

  test('100 levels of race and all', () => {
    function* nestSubroutines(depth) {
      let wait = sim.timeout(1);
      for (let level = 0; level < depth; level++) wait = level % 2 ? sim.race([wait]) : sim.all([wait]);
      yield wait;
    }
    expect(captureProcessError(nestSubroutines(101)).code).toBe('LIMIT_EXCEEDED');
    sim.process(nestSubroutines(100));
    expect(sim.run()).toMatchObject({ now: 1, waiting: 0 });
  });
});
