import { captureProcessError, captureTicklessError, log, sim, startAt } from './support.js';

/** Starts a process that yields the result of `createWait`, and logs its name, its result and the time. */
function startWaiter(name, createWait) {
  return sim.process(function* () {
    try {
      const result = yield createWait();
      log.push(`${name} ${result ?? 'done'} ${sim.now}`);
    } catch (error) {
      log.push(`${name} ${error.cause ?? error.message} ${sim.now}`);
    }
  });
}

describe('a store', () => {
  test('returns items by priority, then in insertion order', () => {
    const store = sim.store();
    for (const [item, priority] of Object.entries({ a: 1, b: 0, c: 1, d: -1, e: 0 })) store.tryPut(item, { priority });
    expect(Array.from({ length: 6 }, () => store.tryGet())).toEqual(['d', 'b', 'e', 'a', 'c', undefined]);
  });

  test('serves gets in arrival order, and removes the item before they resume', () => {
    const store = sim.store();
    startWaiter('first', () => store.get());
    startWaiter('second', () => store.get());
    sim.run({ until: 2 });
    store.tryPut('a');
    expect([store.size, store.waitingToGet, store.tryGet()]).toEqual([0, 1, undefined]);
    store.tryPut('b');
    sim.run();
    expect(log).toEqual(['first a 2', 'second b 2']);
  });

  test('blocks puts while it is full, and discards the item of a withdrawn put', () => {
    const store = sim.store({ capacity: 1 });
    const puts = ['a', 'b', 'c'].map((item) => startWaiter(item, () => store.put(item)));
    sim.run({ until: 1 });
    expect([store.tryPut('d'), store.waitingToPut]).toEqual([false, 2]);
    puts[1].interrupt('interrupted');
    expect([store.tryGet(), store.tryGet(), store.tryGet()]).toEqual(['a', 'c', undefined]);
    sim.run();
    expect(log).toEqual(['a done 0', 'b interrupted 1', 'c done 1']);
  });

  test('serves later gets before a filtered get that matches no item', () => {
    const store = sim.store();
    store.tryPut(1);
    startWaiter('even', () => store.get((item) => item % 2 === 0));
    startWaiter('any', () => store.get());
    startWaiter('later', () => store.get());
    sim.schedule(1, () => store.tryPut(3));
    sim.schedule(2, () => [5, 4].map((item) => store.tryPut(item)));
    sim.run();
    expect(log).toEqual(['any 1 0', 'later 3 1', 'even 4 2']);
    expect(store.tryGet((item) => item > 5)).toBeUndefined();
    expect(store.items()).toEqual([5]);
  });

  test("throws a filter's error in its own process, and retains the item", () => {
    const store = sim.store();
    startWaiter('faulty', () => store.get((item) => item.missing.part));
    startWaiter('meddling', () => store.get(() => store.tryPut('b')));
    sim.schedule(1, () => store.tryPut('a'));
    sim.run();
    expect(log).toEqual([expect.stringMatching(/^faulty .*part/), expect.stringMatching(/^meddling .*filter/)]);
    expect(store.items()).toEqual(['a']);
  });

  test('passes 100,000 items in order through a capacity of 1', () => {
    const pipe = sim.store({ capacity: 1 });
    for (let item = 0; item < 100_000; item++) startWaiter('put', () => pipe.put(item));
    let inOrderCount = 0;
    sim.process(function* () {
      yield sim.timeout(1);
      while ((yield pipe.get()) === inOrderCount) inOrderCount++;
    });
    sim.run();
    expect(inOrderCount).toBe(100_000);
  });

  test('reports time-weighted statistics of its size', () => {
    const store = sim.store();
    store.tryPut('a');
    sim.schedule(2, () => sim.resetStats());
    sim.schedule(4, () => store.tryPut('b'));
    sim.run({ until: 10 });
    expect(store.stats()).toEqual({ mean: 1.75, min: 1, max: 2 });
  });

  test('rejects invalid arguments', () => {
    expect(captureTicklessError(() => sim.store({ capacity: 0 })).message).toMatch(/capacity.*0/);
    expect(captureTicklessError(() => sim.store({ size: 3 })).message).toMatch(/size/);
    expect(captureTicklessError(() => sim.store().tryPut('a', { priority: 0.5 })).message).toMatch(/0\.5/);
    expect(captureTicklessError(() => sim.store().tryGet('even')).message).toMatch(/even/);
  });
});

describe('a container', () => {
  test('serves three gets of 0.1 from 0.3, and is then exactly empty', () => {
    const container = sim.container({ level: 0.3 });
    for (const name of 'abcd') startWaiter(name, () => container.get(0.1));
    expect(sim.run().waiting).toBe(1);
    expect([log.length, container.level]).toEqual([3, 0]);
  });

  test('accepts three puts of 0.1 into 0.3, and is then exactly full', () => {
    const container = sim.container({ capacity: 0.3 });
    expect([0.1, 0.1, 0.1, 1e-9].map((amount) => container.tryPut(amount))).toEqual([true, true, true, false]);
    expect(container.level).toBe(0.3);
  });

  test('accumulates no error over a million changes, and rejects a real shortage', () => {
    const container = sim.container({ level: 100_000 });
    let servedCount = 0;
    while (container.tryGet(0.1)) servedCount++;
    expect([servedCount, container.level]).toEqual([1_000_000, 0]);
    expect(sim.container({ level: 1e15 }).tryGet(1e15 + 1)).toBe(false);
    expect(sim.container({ level: 1 }).tryGet(1 + 1e-12)).toBe(false);
  });

  test('maintains a strict FIFO queue, which advances when its head is withdrawn', () => {
    const container = sim.container({ level: 3 });
    const largeWaiter = startWaiter('large', () => container.get(5));
    startWaiter('small', () => container.get(1));
    sim.run({ until: 4 });
    expect(container.tryGet(1)).toBe(false);
    expect(container.tryGet(1, { priority: -1 })).toBe(true);
    largeWaiter.interrupt('left');
    sim.run();
    expect([log, container.level]).toEqual([['large left 4', 'small done 4'], 1]);
  });

  test('completes waiting puts and gets that enable each other', () => {
    const container = sim.container({ capacity: 10, level: 8 });
    startWaiter('put', () => container.put(9));
    startWaiter('get', () => container.get(10));
    startAt(2, function* () {
      yield container.get(7, { priority: -1 });
    });
    sim.run();
    expect([log, container.level]).toEqual([['put done 2', 'get done 2'], 0]);
  });

  test('rejects invalid arguments', () => {
    expect(captureTicklessError(() => sim.container({ capacity: 5, level: 6 })).message).toMatch(/6/);
    expect(captureTicklessError(() => sim.container({ capacity: -1 })).message).toMatch(/-1/);
    const container = sim.container({ capacity: 5 });
    for (const amount of [-1, Number.NaN, '2', 6]) {
      const error = captureProcessError(function* () {
        yield container.put(amount);
      });
      expect(error.message).toContain(String(amount));
    }
    expect(container.level).toBe(0);
  });
});

describe('a signal', () => {
  test('resumes its waiters in order, and retains no earlier value', () => {
    const signal = sim.signal();
    signal.emit('too early');
    startWaiter('any', () => signal.wait());
    startWaiter('large', () => signal.wait((value) => value > 5));
    startWaiter('other', () => signal.wait());
    sim.schedule(1, () => signal.emit(2));
    sim.schedule(2, () => signal.emit(7));
    sim.run();
    expect(log).toEqual(['any 2 1', 'other 2 1', 'large 7 2']);
  });

  test('calls its listeners synchronously, until they unsubscribe', () => {
    const signal = sim.signal();
    const unsubscribe = signal.on((value) => {
      log.push(value);
      signal.on((laterValue) => log.push(`later ${laterValue}`));
    });
    signal.emit(1);
    unsubscribe();
    signal.emit(2);
    expect(log).toEqual([1, 'later 2']);
  });

  test('keeps 200,000 listeners in order while they unsubscribe and subscribe during an emit', () => {
    const count = 200_000;
    const signal = sim.signal();
    const unsubscribers = Array.from({ length: count }, (_, index) =>
      signal.on(() => {
        log.push(index);
        for (const listenerIndex of [index, index, index + 1]) unsubscribers[listenerIndex]();
        if (index === 0) signal.on(() => log.push('newcomer'));
      }),
    );
    signal.emit();
    expect([log.length, log.every((index, position) => index === 2 * position)]).toEqual([count / 2, true]);
    signal.emit();
    expect(log.slice(count / 2)).toEqual(['newcomer']);
  });

  test('does not call the predicate of a wait that lost a race', () => {
    const signal = sim.signal();
    const matchItem = (value) => log.push(value);
    sim.process(function* () {
      yield sim.race([signal.wait(matchItem), sim.timeout(1)]);
    });
    sim.schedule(2, () => signal.emit('unheard'));
    sim.run();
    expect(log).toEqual([]);
  });

  test("sends a predicate's error to its own process", () => {
    const signal = sim.signal();
    startWaiter('faulty', () => signal.wait((value) => value.missing.part));
    startWaiter('sound', () => signal.wait());
    sim.schedule(1, () => signal.emit('ring'));
    sim.run();
    expect(log).toEqual([expect.stringMatching(/^faulty .*part/), 'sound ring 1']);
  });
});
