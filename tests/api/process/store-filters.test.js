import fc from 'fast-check';
import { Simulation } from 'tickless';
import { captureTicklessError, log, sim } from './support.js';

function startGet(createWait) {
  sim.process(function* () {
    log.push([yield createWait(), sim.now]);
  });
}

describe('a filter that depends on time or state', () => {
  test.each([
    ['put', (store) => store.put('new')],
    ['tryPut', (store) => void store.tryPut('new')],
    ['get', (store) => store.get()],
    ['tryGet', (store) => void store.tryGet()],
  ])('is retested before a later %s', (_, applyOperation) => {
    const store = sim.store();
    store.tryPut('old');
    startGet(() => store.get((item) => item === 'old' && sim.now >= 5));
    sim.process(function* () {
      yield sim.timeout(7);
      yield applyOperation(store) ?? sim.timeout(0);
    });
    sim.run();
    expect(log).toEqual([['old', 7]]);
  });

  test.each([
    ['an item near the front', {}, 2],
    ['any item with statefulFilters', { statefulFilters: true }, 777],
  ])('is retested against %s after the retest budget is spent', (_, options, target) => {
    const store = sim.store(options);
    let selectedItem;
    startGet(() => store.get((item) => item === selectedItem));
    sim.run();
    for (let item = 0; item < 1000; item++) store.tryPut(item);
    selectedItem = target;
    store.tryPut(-1);
    sim.run();
    expect(log).toEqual([[target, 0]]);
  });

  test('is retested completely from its first match on', () => {
    const store = sim.store();
    let selectedItem;
    for (let count = 0; count < 2; count++) startGet(() => store.get((item) => item === selectedItem));
    sim.run();
    for (let item = 0; item < 1000; item++) {
      if (item === 10) selectedItem = 5;
      store.tryPut(item);
    }
    selectedItem = 777;
    store.tryPut(-1);
    sim.run();
    expect(log.map(([item]) => item)).toEqual([5, 777]);
  });
});

describe('the number of filter calls is linear', () => {
  const count = 20_000;
  let callCount;
  const countCalls = (callback) => (item) => {
    callCount++;
    return callback(item);
  };
  beforeEach(() => {
    callCount = 0;
  });

  test('when items accumulate beside a get that rejects them', () => {
    const store = sim.store();
    startGet(() => store.get(countCalls(() => false)));
    for (let item = 0; item < count; item++) sim.schedule(item, () => store.tryPut(item));
    sim.run();
    expect(callCount).toBeLessThan(50 * count);
  });

  test('when filters throw behind many that reject', () => {
    const store = sim.store();
    for (let index = 0; index < count; index++) {
      sim.process(function* () {
        try {
          yield store.get(countCalls((item) => index >= count / 2 && item.missing.property));
        } catch {
          log.push(index);
        }
      });
    }
    sim.schedule(1, () => store.tryPut('item'));
    sim.run();
    expect([callCount, log.length]).toEqual([count, count / 2]);
  });

  test.each([true, false])('when items are put in reverse and taken by key (gets first: %p)', (areGetsFirst) => {
    const store = sim.store({ key: countCalls((item) => `job ${item}`) });
    for (let index = 0; index < count; index++) startGet(() => store.getByKey(`job ${index}`));
    if (areGetsFirst) sim.run();
    for (let item = count - 1; item >= 0; item--) store.tryPut(item);
    expect(sim.run().waiting).toBe(0);
    expect(callCount).toBeLessThan(3 * count);
  });
});

describe('a lookup by key', () => {
  test('behaves as the equivalent filter in any mix of operations', () => {
    // The last two keys have the same FNV-1a hash.
    const key = fc.constantFrom(1, 2, '1', 'costarring', 'liquid');
    const operation = fc.tuple(fc.constantFrom('put', 'put', 'get', 'tryGet', 'any', 'all'), key, fc.nat(2));
    function runOperations(operations, usesKeys) {
      const sim = new Simulation();
      const store = sim.store({ capacity: 6, key: usesKeys ? (item) => item.key : undefined });
      const getItem = (key) => (usesKeys ? store.getByKey(key) : store.get((item) => item.key === key));
      const trace = [];
      for (const [index, [kind, key, priority]] of operations.entries()) {
        sim.process(function* () {
          yield sim.timeout(index);
          const createWait = {
            put: () => store.put({ key, index }, { priority }),
            get: () => getItem(key),
            tryGet: () => sim.timeout(0, usesKeys ? store.tryGetByKey(key) : store.tryGet((item) => item.key === key)),
            any: () => store.get(),
            all: () => sim.all([getItem(key), store.get(), getItem(key)]),
          }[kind];
          trace.push([index, yield sim.race([createWait(), sim.timeout(8)]), store.waitingToGet]);
        });
      }
      sim.run();
      trace.push(sim.fingerprint, store.items());
      sim.dispose();
      return trace;
    }
    fc.assert(
      fc.property(fc.array(operation, { minLength: 20, maxLength: 40 }), (operations) => {
        expect(runOperations(operations, true)).toEqual(runOperations(operations, false));
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('throws without the option key, and for a key that is not a string or a number', () => {
    expect(captureTicklessError(() => sim.store().tryGetByKey(1)).message).toMatch(/option key/);
    const store = sim.store({ key: (item) => item.id });
    expect([captureTicklessError(() => store.tryPut({})).message, store.size]).toEqual([
      expect.stringMatching(/undefined/),
      0,
    ]);
  });
});
