import { Simulation } from 'tickless';
import { captureProcessError, captureTicklessError, log, sim, sleep } from './support.js';

describe('a usage error identifies its cause', () => {
  test('a forgotten yield, before another wait or at the end', () => {
    const firstError = captureProcessError(function* omitYield() {
      sim.timeout(5);
      yield sim.timeout(1);
    });
    expect(firstError.message).toMatch(/omitYield.*timeout.*yield/);
    const resource = sim.resource({ name: 'desk' });
    // biome-ignore lint/correctness/useYield: the usage error under test
    const secondError = captureProcessError(function* () {
      resource.use(5);
    });
    expect(secondError.message).toMatch(/use desk.*yield/);
    expect(sim.size).toBe(0);
    expect(resource.stats().arrived).toBe(0);
  });

  test.each([
    ['directly', (generator) => generator],
    ['through a function', (generator) => () => generator],
  ])('one generator started twice, %s', (_, wrapGenerator) => {
    const generator = sleep(2);
    sim.process(wrapGenerator(generator));
    expect(captureTicklessError(() => sim.process(wrapGenerator(generator))).message).toMatch(/started already/);
    expect(sim.run()).toMatchObject({ now: 2, events: 2, waiting: 0 });
  });

  test('a generator function as a listener, or an async filter', () => {
    const [signal, inbox] = [sim.signal(), sim.store()];
    for (const subscribe of [
      signal.on.bind(signal),
      ...['observe', 'betweenEvents', 'onReset'].map((key) => sim[key].bind(sim)),
    ]) {
      expect(captureTicklessError(() => subscribe(sleep)).message).toMatch(/generator function/);
    }
    inbox.tryPut(1);
    const filterAsynchronously = async (item) => item > 5;
    expect(captureTicklessError(() => inbox.tryGet(filterAsynchronously)).message).toMatch(/filter cannot be async/);
    for (const wait of [() => inbox.get(filterAsynchronously), () => signal.wait(filterAsynchronously)]) {
      const error = captureProcessError(function* () {
        yield wait();
      });
      expect(error.message).toMatch(/cannot be async/);
    }
    expect(inbox.size).toBe(1);
  });

  test('a capacity schedule passed as an array', () => {
    expect(captureTicklessError(() => sim.resource({ capacity: [[0, 4]] })).message).toMatch(/steps/);
  });

  test('a forgotten yield among waits that were used', () => {
    const messageStore = sim.store({ name: 'inbox' });
    const error = captureProcessError(function* () {
      const getRequest = messageStore.get();
      messageStore.put('letter');
      yield sim.race([getRequest, sim.timeout(1)]);
    });
    expect(error).toMatchObject({ code: 'INVALID_WAIT', message: expect.stringContaining('put in inbox') });
  });

  test('a wait that is yielded twice, or put in a race twice', () => {
    expect(
      captureProcessError(function* () {
        const wait = sim.timeout(1);
        yield wait;
        yield wait;
      }).message,
    ).toMatch(/once/);
    expect(
      captureProcessError(function* () {
        const wait = sim.timeout(1);
        yield sim.race([wait, wait]);
      }).message,
    ).toMatch(/once/);
  });

  test.each([
    [5, /yielded 5.*timeout/],
    [undefined, /yielded undefined/],
    [[], /sim\.all/],
    [Promise.resolve(), /promise/],
    [sleep(1), /yield\*/],
  ])('yielding %p', (value, message) => {
    expect(
      captureProcessError(function* () {
        yield value;
      }).message,
    ).toMatch(message);
  });

  test('a process body that is not a generator', () => {
    expect(captureTicklessError(() => sim.process(async () => log.push('ran'))).message).toMatch(/async/);
    expect(captureTicklessError(() => sim.process(async function* () {})).message).toMatch(/async/);
    expect(captureTicklessError(() => sim.process(() => {})).message).toMatch(/function\*/);
    expect(captureTicklessError(() => sim.process(7)).message).toMatch(/7/);
    expect(captureTicklessError(() => sim.process(sleep(1), { nmae: 'x' })).message).toMatch(/nmae/);
    expect([sim.size, log]).toEqual([0, []]);
  });

  test('a wait outside a process', () => {
    expect(captureTicklessError(() => sim.timeout(1)).message).toMatch(/process/);
    expect(captureTicklessError(() => sim.store().put(1)).message).toMatch(/tryPut/);
  });

  test('a process that waits for itself', () => {
    const process = sim.process(function* () {
      yield process;
    });
    expect(captureTicklessError(() => sim.run()).message).toMatch(/itself/);
  });

  test.each([[-2], [Number.NaN], ['5']])('a timeout of %p, which changes nothing', (delay) => {
    const messageStore = sim.store();
    sim.process(function* () {
      try {
        yield sim.race([messageStore.get(), sim.timeout(delay)]);
      } catch (error) {
        log.push(error.message);
      }
      yield sim.timeout(1);
    });
    expect(sim.run()).toMatchObject({ now: 1, waiting: 0 });
    expect(log).toEqual([expect.stringContaining(String(delay))]);
  });

  test('a time in the past', () => {
    sim.run({ until: 10 });
    expect(
      captureProcessError(function* () {
        yield sim.until(7);
      }).message,
    ).toMatch(/7/);
  });

  test("another simulation's resource or process", () => {
    const otherSim = new Simulation();
    const resource = otherSim.resource();
    const foreignProcess = otherSim.process(function* () {});
    for (const getTarget of [() => resource.use(1), () => foreignProcess, () => sim.all([foreignProcess])]) {
      expect(
        captureProcessError(function* () {
          yield getTarget();
        }).message,
      ).toMatch(/another simulation/);
    }
  });
});

describe('reset and dispose', () => {
  test('abandon processes, and make later use of their objects throw', () => {
    const [resource, inbox, container, signal] = [sim.resource(), sim.store(), sim.container(), sim.signal()];
    let claim;
    const process = sim.process(function* () {
      claim = yield resource.acquire();
      try {
        yield sim.timeout(5);
      } finally {
        log.push('resumed');
      }
    });
    sim.run({ until: 1 });
    sim.reset();
    const operations = [
      () => resource.stats(),
      () => resource.inUse,
      () => resource.setCapacity(2),
      () => inbox.tryPut(1),
      () => inbox.size,
      () => container.tryGet(1),
      () => signal.emit(),
      () => process.interrupt(),
      () => claim.release(),
    ];
    for (const operation of operations) expect(captureTicklessError(operation).message).toMatch(/reset/);
    expect(sim.run()).toMatchObject({ events: 0, waiting: 0 });
    expect([log, sim.resources]).toEqual([[], []]);
  });

  test.each(['reset', 'dispose', 'run'])('%s from inside a filter or a predicate ends in an error', (method) => {
    const [store, signal] = [sim.store(), sim.signal()];
    store.tryPut('a');
    sim.process(function* () {
      yield signal.wait(() => sim[method]());
    });
    sim.run();
    if (method === 'run')
      expect(captureTicklessError(() => store.tryGet(() => sim.run())).code).toBe('ALREADY_RUNNING');
    const error = captureTicklessError(() => {
      signal.emit();
      sim.run();
    });
    expect(error.code).toBe({ reset: 'STALE_OBJECT', dispose: 'DISPOSED', run: 'ALREADY_RUNNING' }[method]);
  });

  test('a wait created after reset() inside a process names the reset', () => {
    const error = captureProcessError(function* resetFromProcess() {
      sim.reset();
      yield sim.timeout(1);
    });
    expect(error).toMatchObject({
      code: 'STALE_OBJECT',
      message: expect.stringMatching(/resetFromProcess.*after reset/),
    });
    expect(captureTicklessError(() => sim.timeout(1)).code).toBe('INVALID_WAIT');
  });

  test.each(['reset', 'dispose'])('%s from inside a process ends the run safely', (method) => {
    const resource = sim.resource();
    sim.process(function* () {
      yield resource.acquire();
      const wait = sim.timeout(1);
      sim[method]();
      yield wait;
      log.push('resumed');
    });
    sim.process(sleep(5));
    expect(sim.run().events).toBe(1);
    expect(log).toEqual([]);
  });
});
