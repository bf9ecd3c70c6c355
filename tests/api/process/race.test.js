import { captureProcessError, log, sim, sleep, startAt } from './support.js';

/** Starts a process that yields the result of `createWait`, and logs the result with the time. */
function logResult(createWait) {
  return sim.process(function* () {
    log.push([yield createWait(), sim.now]);
  });
}

describe('race', () => {
  test('withdraws a get that loses to a timeout, so that a later get receives the item', () => {
    const messageStore = sim.store();
    sim.process(function* () {
      for (let round = 0; round < 2; round++)
        log.push([yield sim.race([messageStore.get(), sim.timeout(10)]), sim.now]);
    });
    sim.schedule(15, () => messageStore.tryPut('letter'));
    expect(sim.run().now).toBe(15);
    expect(log).toEqual([
      [{ index: 1, value: undefined }, 10],
      [{ index: 0, value: 'letter' }, 15],
    ]);
  });

  test('is won immediately by the first ready entry, and the others have no effect', () => {
    const [emptyStore, firstStore, secondStore] = [sim.store(), sim.store(), sim.store()];
    firstStore.tryPut('a');
    secondStore.tryPut('b');
    logResult(() => sim.race([sim.timeout(0), emptyStore.get(), firstStore.get(), secondStore.get()]));
    expect(sim.run().events).toBe(1);
    expect(log).toEqual([[{ index: 2, value: 'a' }, 0]]);
    expect([secondStore.size, emptyStore.waitingToGet]).toEqual([1, 0]);
  });

  describe('checks the readiness of the entries of an all cumulatively', () => {
    const createStore = (...items) => {
      const store = sim.store({ capacity: 3 });
      for (const item of items) store.tryPut(item);
      return store;
    };
    const isOdd = (item) => item % 2 === 1;
    /** Each function returns a factory of waits, of which exactly two can be fulfilled immediately. */
    const waitFactories = {
      servers:
        (resource = sim.resource({ capacity: 5 })) =>
        () =>
          resource.acquire({ amount: 2 }),
      items:
        (store = createStore(1, 2)) =>
        () =>
          store.get(),
      'filtered items':
        (store = createStore(2, 1, 3)) =>
        () =>
          store.get(isOdd),
      slots:
        (store = createStore(1)) =>
        () =>
          store.put(0),
      amounts:
        (container = sim.container({ level: 0.5 })) =>
        () =>
          container.get(0.2),
      puts:
        (container = sim.container({ capacity: 5 })) =>
        () =>
          container.put(2),
    };

    test.each(Object.keys(waitFactories))(
      'so that an excessive request for %s does not delay a ready entry',
      (kind) => {
        const createWait = waitFactories[kind]();
        const [createFlatWait, createNestedWait] = [
          () => sim.all([createWait(), createWait(), createWait()]),
          () =>
            sim.all([
              sim.all([createWait()]),
              sim.race([sim.all([createWait(), createWait()]), createWait()]),
              createWait(),
            ]),
        ];
        logResult(() =>
          sim.race([createFlatWait(), createNestedWait(), sim.all([createWait(), createWait()]), createWait()]),
        );
        expect(sim.run()).toMatchObject({ events: 1, waiting: 0 });
        expect(log).toMatchObject([[{ index: 2 }, 0]]);
      },
    );
  });

  test('removes one item when two arrive in one handler', () => {
    const stores = [sim.store(), sim.store()];
    logResult(() => sim.race(stores.map((store) => store.get())));
    sim.schedule(1, () => {
      stores[1].tryPut('b');
      stores[0].tryPut('a');
    });
    sim.run();
    expect(log).toEqual([[{ index: 1, value: 'b' }, 1]]);
    expect(stores[0].size).toBe(1);
  });

  test('acquires one server when two of the same resource become available together', () => {
    const resource = sim.resource({ capacity: 0 });
    logResult(() => sim.race([resource.acquire(), resource.acquire()]));
    sim.schedule(1, () => {
      resource.setCapacity(2);
      expect(resource.inUse).toBe(1);
    });
    sim.run();
    expect(resource.stats()).toMatchObject({ arrived: 2, served: 1, withdrawn: 1, wait: { count: 1 } });
  });

  test('that is won immediately evicts no holder, and joins no queue', () => {
    const [resource, store] = [sim.resource({ preemptive: true }), sim.store()];
    store.tryPut('a');
    logResult(() => resource.use(5));
    logResult(() => sim.race([resource.use(1, { priority: -1 }), store.get()]));
    sim.run();
    expect(resource.stats()).toMatchObject({ arrived: 1, preempted: 0 });
  });

  test("does not grant the winner's released server to a loser", () => {
    const resource = sim.resource();
    logResult(() => sim.race([resource.use(5), resource.use(1)]));
    sim.run();
    expect(resource.stats()).toMatchObject({ served: 1, withdrawn: 1, wait: { count: 1 } });
  });

  test('makes a timeout lose to any other entry at the same time', () => {
    const messageStore = sim.store();
    logResult(() => sim.race([sim.timeout(10), messageStore.get()]));
    sim.schedule(5, () => sim.schedule(5, () => messageStore.tryPut('just in time'), { priority: 2 ** 31 - 1 }));
    sim.run();
    expect(log).toEqual([[{ index: 1, value: 'just in time' }, 10]]);
  });

  test('counts a losing request as withdrawn, and only an expired patience as reneged', () => {
    const [closedResource, openResource] = [sim.resource({ capacity: 0 }), sim.resource()];
    logResult(() => sim.race([closedResource.acquire({ patience: 9 }), openResource.use(2)]));
    logResult(() => sim.race([closedResource.acquire({ patience: 1 }), openResource.use(2)]));
    sim.run();
    expect(closedResource.stats()).toMatchObject({
      arrived: 2,
      reneged: 1,
      withdrawn: 1,
      renegedWait: { count: 1, mean: 1 },
    });
  });

  test('leaves a losing process running', () => {
    const slowProcess = sim.process(sleep(9));
    logResult(() => sim.race([slowProcess, sim.process(sleep(2, 'quick'))]));
    expect(sim.run().now).toBe(9);
    expect(log).toEqual([[{ index: 1, value: 'quick' }, 2]]);
  });

  test('releases the server of a use that loses during service', () => {
    const resource = sim.resource();
    logResult(() => sim.race([resource.use(10), sim.timeout(4)]));
    logResult(() => resource.use(1));
    expect(sim.run().now).toBe(5);
    expect(resource.stats()).toMatchObject({ served: 1, withdrawn: 1 });
  });

  test('throws unless its argument is a non-empty array of waits', () => {
    for (const entries of [[], [3], 'waits']) {
      captureProcessError(function* () {
        yield sim.race(entries);
      });
    }
  });
});

describe('all', () => {
  test('returns the results in the order of its entries', () => {
    logResult(() => sim.all([sim.process(sleep(5, 'a')), sim.process(sleep(2, 'b')), sim.timeout(3)]));
    logResult(() => sim.all([]));
    sim.run();
    expect(log).toEqual([
      [[], 0],
      [['a', 'b', undefined], 5],
    ]);
  });

  test('restores servers, items in their order, and amounts when it is withdrawn', () => {
    const [resource, store, container] = [sim.resource(), sim.store(), sim.container({ level: 5 })];
    for (const item of ['a', 'b', 'c']) store.tryPut(item);
    logResult(() =>
      sim.race([
        sim.all([resource.acquire(), store.get(), store.get(), container.get(4), container.get(4)]),
        sim.timeout(3),
      ]),
    );
    startAt(1, function* () {
      expect([resource.inUse, store.size, container.level]).toEqual([1, 1, 1]);
      yield resource.use(1);
    });
    expect(sim.run()).toMatchObject({ now: 4, waiting: 0 });
    expect([store.tryGet(), store.tryGet(), store.tryGet(), container.level]).toEqual(['a', 'b', 'c', 5]);
  });

  test('restores the item that a nested race had won, which a waiting get then receives', () => {
    const store = sim.store();
    store.tryPut('a');
    logResult(() => sim.race([sim.all([sim.race([store.get()]), sim.timeout(9)]), sim.timeout(3)]));
    logResult(() => store.get());
    sim.run();
    expect(log).toContainEqual(['a', 3]);
  });

  test('fails with its first failure, and withdraws the rest', () => {
    const resource = sim.resource();
    function* throwAfterDelay() {
      yield sim.timeout(2);
      throw new Error('boom');
    }
    sim.process(function* () {
      try {
        yield sim.all([resource.acquire(), sim.timeout(50), sim.process(throwAfterDelay)]);
      } catch (error) {
        log.push([error.message, resource.inUse]);
      }
    });
    expect(sim.run().now).toBe(2);
    expect(log).toEqual([['boom', 0]]);
  });

  test('joins 100,000 processes', () => {
    logResult(() => sim.all(Array.from({ length: 100_000 }, (_, index) => sim.process(sleep(index % 7, index)))));
    sim.run();
    expect(log[0][0].every((value, index) => value === index)).toBe(true);
  });
});
