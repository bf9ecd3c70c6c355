import { captureProcessError, getEndTimes, log, sim, startAt } from './support.js';

describe('the wait queue', () => {
  test('serves two requests at a time with a capacity of 2', () => {
    expect(
      getEndTimes(
        sim.resource({ capacity: 2 }),
        [0, 2, 4, 6].map((time) => [time, 5]),
      ),
    ).toEqual([5, 7, 10, 12]);
  });

  test('is ordered by priority, then by arrival', () => {
    const jobs = [0, 2, 1, -1, 1, 2].map((priority, index) => [index, 10, { priority }]);
    expect(getEndTimes(sim.resource(), jobs)).toEqual([10, 50, 30, 20, 40, 60]);
  });

  test('does not grant a small request before an earlier large request', () => {
    const jobs = [7, 7, 1].map((amount, index) => [index, 10, { amount }]);
    expect(getEndTimes(sim.resource({ capacity: 10 }), jobs)).toEqual([10, 20, 20]);
  });

  test('advances when its head reneges', () => {
    const jobs = [
      [0, 10, { amount: 7 }],
      [1, 10, { amount: 7, patience: 3 }],
      [2, 10],
    ];
    expect(getEndTimes(sim.resource({ capacity: 10 }), jobs)).toEqual([10, undefined, 14]);
  });

  test('keeps its order with 100,000 requests at many priorities, half of which renege', () => {
    const resource = sim.resource({ capacity: 0 });
    const customers = Array.from({ length: 100_000 }, (_, id) => ({ id, priority: (id * 7919) % 1000 }));
    function* customer({ id, priority }) {
      if (yield resource.use(1, { priority, patience: id % 2 ? 1 : Number.POSITIVE_INFINITY })) log.push(id);
    }
    for (const value of customers) sim.process(customer(value));
    sim.schedule(2, () => resource.setCapacity(1));
    sim.run();
    const expected = customers.filter(({ id }) => id % 2 === 0).sort((a, b) => a.priority - b.priority);
    expect(log.join()).toBe(expected.map(({ id }) => id).join());
  });

  test('reproduces a hand-computed single-server example', () => {
    const interarrivalTimes = [0, 8, 6, 1, 8, 3, 8, 7, 2, 3, 1, 1, 5, 6, 3, 8, 1, 2, 4, 5];
    const services = [4, 1, 4, 3, 2, 4, 5, 4, 5, 3, 3, 5, 4, 1, 5, 4, 3, 3, 2, 3];
    const arrivals = interarrivalTimes.map((_, index) =>
      interarrivalTimes.slice(0, index + 1).reduce((sum, gap) => sum + gap),
    );
    const server = sim.resource();
    const endTimes = getEndTimes(
      server,
      arrivals.map((time, index) => [time, services[index]]),
    );
    const durations = endTimes.map((end, index) => end - arrivals[index]);
    expect(sim.now).toBe(86);
    expect(durations.reduce((sum, duration) => sum + duration)).toBe(124);
    expect(durations.filter((duration, index) => duration > services[index])).toHaveLength(13);
    const { wait, utilization, meanQueue } = server.stats();
    expect(wait.mean * 20).toBeCloseTo(56, 10);
    expect((1 - utilization) * 86).toBeCloseTo(18, 10);
    expect(meanQueue * 86).toBeCloseTo(56, 10);
  });

  test('is ordered by arrival time, not by process start', () => {
    const resource = sim.resource();
    expect(
      getEndTimes(resource, [
        [5, 1],
        [0, 15],
      ]),
    ).toEqual([16, 15]);
    expect(resource.stats().wait).toMatchObject({ min: 0, max: 10 });
  });
});

describe('patience', () => {
  test('that expires removes the request, which is never granted', () => {
    const bed = sim.resource();
    startAt(1, function* () {
      log.push([yield bed.acquire({ patience: 4 }), sim.now]);
    });
    expect(
      getEndTimes(bed, [
        [0, 10],
        [6, 1],
      ]),
    ).toEqual([10, 11]);
    expect(log).toEqual([[undefined, 5]]);
    expect(bed.stats()).toMatchObject({ arrived: 3, served: 2, reneged: 1, renegedWait: { count: 1, mean: 4 } });
  });

  test.each([
    ['patience', (bed) => bed.acquire({ patience: 9 })],
    ['a race with a timeout', (bed) => sim.race([sim.timeout(9), bed.acquire()])],
  ])('%s that expires as the server is released does not renege', (_, wait) => {
    const bed = sim.resource();
    sim.process(function* () {
      const claim = yield bed.acquire();
      yield sim.timeout(5);
      yield sim.timeout(5);
      claim.release();
    });
    startAt(1, function* () {
      yield wait(bed);
      log.push([sim.now, bed.inUse]);
    });
    sim.run();
    expect(log).toEqual([[10, 1]]);
    expect(bed.stats().reneged).toBe(0);
  });

  test('of 0 rejects no request that arrives as a service ends', () => {
    const jobs = [0, 2, 4, 6].map((time) => [time, 2, { patience: 0 }]);
    expect(getEndTimes(sim.resource(), jobs)).toEqual([2, 4, 6, 8]);
  });

  test('counts only until service first starts', () => {
    const jobs = [
      [0, 2],
      [0, 5, { patience: 3 }],
      [2.5, 20, { priority: -1 }],
    ];
    expect(getEndTimes(sim.resource({ preemptive: true }), jobs)).toEqual([2, 27, 22.5]);
  });
});

describe('a claim', () => {
  test('is released when its process ends, which grants the waiting requests', () => {
    const resources = [sim.resource(), sim.resource(), sim.resource()];
    const holder = sim.process(function* () {
      for (const resource of resources) yield resource.acquire();
      try {
        yield sim.timeout(100);
      } catch {
        log.push('caught');
      }
    });
    for (const resource of resources) {
      startAt(1, function* () {
        yield resource.acquire();
        log.push(sim.now);
      });
    }
    sim.schedule(5, () => holder.interrupt());
    sim.run();
    expect(log).toEqual(['caught', 5, 5, 5]);
  });

  test('is released when its process throws', () => {
    const resource = sim.resource();
    sim.process(function* () {
      yield resource.acquire();
      throw new Error('boom');
    });
    expect(() => sim.run()).toThrow('boom');
    expect(resource.inUse).toBe(0);
  });

  test("released twice does not free another's server", () => {
    const resource = sim.resource();
    sim.process(function* () {
      const firstClaim = yield resource.acquire();
      firstClaim.release();
      const secondClaim = yield resource.acquire();
      firstClaim.release();
      log.push([resource.inUse, firstClaim.held, secondClaim.held]);
    });
    sim.run();
    expect(log).toEqual([[1, false, true]]);
  });

  test('throws on release after its process has ended, unless handTo transferred it', () => {
    const resource = sim.resource();
    function* acquireClaim(recipient) {
      const claim = yield resource.acquire();
      if (recipient) claim.handTo(recipient);
      return () => claim.release();
    }
    const error = captureProcessError(function* () {
      (yield sim.process(acquireClaim()))();
    });
    expect(error.message).toMatch(/handTo/);
    const recipient = sim.process(function* () {
      yield sim.process(acquireClaim(recipient));
      yield sim.timeout(3);
      log.push(resource.inUse);
    });
    sim.run();
    expect([log, resource.inUse]).toEqual([[1], 0]);
  });

  test('cannot be transferred to a process that has ended', () => {
    const resource = sim.resource();
    const finishedProcess = sim.process(function* () {});
    const error = captureProcessError(function* () {
      (yield resource.acquire()).handTo(finishedProcess);
    });
    expect(error.message).toMatch(/ended/);
  });
});

describe('blocking, by holding one claim while waiting for the next', () => {
  function* visit(firstResource, service, secondResource, secondService) {
    const upstream = yield firstResource.acquire();
    yield sim.timeout(service);
    const downstream = yield secondResource.acquire();
    upstream.release();
    yield sim.timeout(secondService);
    downstream.release();
    log.push(sim.now);
  }

  test('serves each blocked process once when the downstream server is released', () => {
    const [upstream, downstream] = [sim.resource({ capacity: 2 }), sim.resource()];
    for (const name of 'PQ') sim.process(visit(upstream, 2, downstream, 10), { name });
    getEndTimes(downstream, [[0, 10]]);
    expect(log).toEqual([20, 30]);
  });

  test('ends the run with two waiting processes when two resources block each other', () => {
    const [resourceA, resourceB] = [sim.resource(), sim.resource()];
    sim.process(visit(resourceA, 3, resourceB, 5));
    sim.process(visit(resourceB, 5, resourceA, 3));
    expect(sim.run()).toMatchObject({ reason: 'empty', now: 5, waiting: 2 });
  });
});
