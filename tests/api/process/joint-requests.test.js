import { Interrupt, Simulation } from 'tickless';
import { captureProcessError, captureTicklessError, log, sim, startAt } from './support.js';

const createResources = (names, options) => names.map((name) => sim.resource({ name, ...options }));
const listUnitsInUse = () => sim.resources.map((resource) => resource.inUse);

/** At `time`, starts a process that waits for `createWait()`, logs its result, and ends after `duration`. */
function startJob(label, time, createWait, duration = 1) {
  return sim.process(
    function* () {
      yield sim.until(time);
      const result = yield createWait();
      const names = [result ?? []].flat().map((claim) => claim.resource?.name);
      log.push(`${label} ${sim.now} ${names}`.trim());
      yield sim.timeout(duration);
    },
    { name: label },
  );
}

describe('acquireAll', () => {
  test('holds nothing while it waits, and does not delay a different request', () => {
    const [nurse, doctor] = createResources(['nurse', 'doctor']);
    startJob('busy', 0, () => nurse.acquire(), 70);
    startJob('both', 1, () => sim.acquireAll([nurse, doctor]));
    startAt(2, function* () {
      yield doctor.use(5);
      log.push(`doctor only ends ${sim.now}`);
    });
    sim.run();
    expect(log).toEqual(['busy 0 nurse', 'doctor only ends 7', 'both 70 nurse,doctor']);
    expect(listUnitsInUse()).toEqual([0, 0]);
    expect(doctor.stats()).toMatchObject({ arrived: 2, served: 2, maxQueue: 1, wait: { max: 69 } });
  });

  test('serves requests by priority and then by arrival, in any order of their items', () => {
    const [a, b] = createResources(['a', 'b']);
    startJob('first', 0, () => sim.acquireAll([a, b]), 5);
    startJob('second', 1, () => sim.acquireAll([b, a]));
    startJob('single', 2, () => a.acquire());
    startJob('urgent', 3, () => sim.acquireAll([a, b], { priority: -1 }));
    sim.run();
    expect(log).toEqual(['first 0 a,b', 'urgent 5 a,b', 'second 6 b,a', 'single 7 a']);
    expect(Object.keys(sim.report().resources)).toEqual(['a', 'b']);
  });

  test('returns claims with their amounts, which are released separately', () => {
    const [a, b] = createResources(['a', 'b'], { capacity: 3 });
    sim.process(function* () {
      const claims = yield* sim.acquireAll([{ resource: a, amount: 2 }, { resource: b }]);
      log.push(
        claims.map((claim) => claim.amount),
        listUnitsInUse(),
      );
      claims[0].release();
      log.push(listUnitsInUse());
    });
    sim.run();
    expect([...log, listUnitsInUse()]).toEqual([
      [2, 1],
      [2, 1],
      [0, 1],
      [0, 0],
    ]);
  });

  test('returns undefined after its timeout, which counts at each resource', () => {
    const [a, b] = createResources(['a', 'b']);
    startJob('holder', 0, () => a.acquire(), 9);
    startJob('late', 0, () => sim.acquireAll([a, b], { patience: 4 }));
    sim.run({ until: 1 });
    expect(sim.peek().label).toBe('late: patience at several resources');
    sim.run();
    expect(log).toEqual(['holder 0 a', 'late 4']);
    expect(b.stats()).toMatchObject({ reneged: 1, waiting: 0, renegedWait: { mean: 4 } });
  });

  test('passes returned claims to the joining process', () => {
    const resources = createResources(['a', 'b']);
    function* acquireBoth() {
      return yield sim.acquireAll(resources);
    }
    startJob('parent', 0, () => sim.process(acquireBoth), 3);
    sim.run({ until: 2 });
    expect(listUnitsInUse()).toEqual([1, 1]);
    sim.run();
    expect(listUnitsInUse()).toEqual([0, 0]);
  });

  test('evicts only if the whole request then fits, and loses only its evicted claim', () => {
    const [a, b] = [sim.resource({ name: 'a', preemptive: true }), sim.resource({ name: 'b' })];
    startAt(0, function* () {
      yield a.use(10, { priority: 5 });
      log.push(`victim ends ${sim.now}`);
    });
    startJob('holder', 0, () => b.acquire(), 3);
    startAt(1, function* () {
      const claims = yield sim.acquireAll([a, b]);
      try {
        yield sim.timeout(9);
      } catch ({ cause }) {
        log.push([sim.now, cause.since, cause.by.name, cause.claim === claims[0], claims.map(({ held }) => held)]);
      }
    });
    startJob('urgent', 4, () => a.acquire({ priority: -1 }));
    sim.run();
    expect(log).toEqual(['holder 0 b', 'urgent 4 a', [4, 3, 'urgent', true, [false, true]], 'victim ends 12']);
  });
});

describe('acquireAny', () => {
  test('takes the first free item, or else the first that is released', () => {
    const resources = createResources(['a', 'b']);
    for (const [index, duration] of [9, 4, 1].entries())
      startJob(`job${index}`, 0, () => sim.acquireAny(resources), duration);
    sim.run();
    expect(log).toEqual(['job0 0 a', 'job1 0 b', 'job2 4 b']);
  });

  test('prefers a free item to an eviction', () => {
    const resources = createResources(['a', 'b'], { preemptive: true });
    startAt(0, function* () {
      yield resources[0].use(10, { priority: 1 });
    });
    for (const time of [1, 2]) startJob('job', time, () => sim.acquireAny(resources), 5);
    expect(sim.run().now).toBe(15);
    expect(log).toEqual(['job 1 b', 'job 2 a']);
  });
});

describe('in a race or an all', () => {
  test('a joint request that loses, or is interrupted, holds nothing', () => {
    const [a, b] = createResources(['a', 'b']);
    startJob('holder', 0, () => b.acquire(), 9);
    const process = sim.process(function* () {
      yield sim.timeout(1);
      log.push((yield sim.race([sim.acquireAll([a, b]), sim.timeout(1)])).index);
      try {
        yield sim.all([sim.acquireAny([b, a]), sim.acquireAll([a, b])]);
      } catch (error) {
        log.push(error instanceof Interrupt, listUnitsInUse(), a.waiting, b.waiting);
      }
    });
    sim.schedule(3, () => log.push(listUnitsInUse()) && process.interrupt());
    sim.run();
    expect(log).toEqual(['holder 0 b', 1, [1, 1], true, [0, 1], 0, 0]);
  });

  test('the readiness check counts the units that the earlier entries of an all take', () => {
    const [a, b, c] = createResources(['a', 'b', 'c']);
    sim.process(function* () {
      const unready = sim.all([sim.acquireAll([a, b]), b.acquire()]);
      const ready = sim.all([a.acquire(), sim.acquireAny([a, b])]);
      const { index, value } = yield sim.race([unready, ready, c.acquire()]);
      log.push(
        index,
        value.map((claim) => claim.resource.name),
      );
    });
    sim.run();
    expect(log).toEqual([1, ['a', 'b']]);
    expect(c.stats().arrived).toBe(0);
  });
});

describe('diagnostics', () => {
  function startCycle(createWait) {
    const [a, b, c] = createResources(['a', 'b', 'c']);
    for (const [held, other] of [
      [a, b],
      [b, a],
    ]) {
      sim.process(function* () {
        yield held.acquire();
        yield sim.timeout(1);
        yield createWait(other, c, held);
      });
    }
    startJob('bystander', 0, () => c.acquire(), 50);
    sim.run({ until: 2 });
  }

  test('a cycle through acquireAll is a deadlock of only the resources on it', () => {
    startCycle((other, c) => sim.acquireAll([c, other]));
    expect(sim.deadlock()).toEqual(['a', 'b']);
  });

  test('a cycle through acquireAny is a deadlock if no item can be released', () => {
    startCycle((other, _, held) => sim.acquireAny([other, held]));
    expect(sim.deadlock()).toEqual(['a', 'b']);
  });

  test('a cycle through acquireAny is no deadlock if a live process holds an item', () => {
    startCycle((other, c) => sim.acquireAny([other, c]));
    expect(sim.warnings()).toEqual([]);
  });

  test('a growing queue of joint requests is an overload of their resources', () => {
    const resources = createResources(['a', 'b']);
    sim.every(1, () => startJob('job', sim.now, () => sim.acquireAll(resources), 2));
    sim.run({ until: 500 });
    expect(sim.warnings().map(({ code, resource }) => `${code} ${resource}`)).toEqual(['OVERLOADED a', 'OVERLOADED b']);
  });
});

test.each([
  [() => [[]], 'resources must be an array of 1 to 1,024 items'],
  [(a) => [a], 'resources must be an array'],
  [(a) => [[a, a]], 'resources[1] must be a distinct resource'],
  [() => [[null]], 'resources[0] must be a distinct resource'],
  [() => [[new Simulation().resource()]], 'of this simulation'],
  [(a) => [[{ resource: a, amount: 2 }]], 'amount must not exceed'],
  [(a) => [[{ resource: a, count: 1 }]], 'count'],
  [(a) => [[a], { amount: 1 }], 'amount'],
  [(a) => [[a], { patience: -1 }], 'patience must be'],
])('invalid arguments %# throw INVALID_ARGUMENT', (createArguments, message) => {
  const resource = sim.resource();
  const error = captureProcessError(function* () {
    yield sim.acquireAll(...createArguments(resource));
  });
  expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });
});

test('a joint request outside a process throws INVALID_WAIT', () => {
  expect(captureTicklessError(() => sim.acquireAny([sim.resource()])).code).toBe('INVALID_WAIT');
});
