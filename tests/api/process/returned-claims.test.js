import { captureProcessError, log, sim, startAt } from './support.js';

describe('a returned claim', () => {
  function* acquireClaim(resource, wrapClaim = (claim) => claim) {
    return wrapClaim(yield resource.acquire());
  }

  test.each([
    ['directly', (claim) => claim],
    ['in an array', (claim) => [1, claim]],
    ['in a nested object', (claim) => ({ result: { index: 0, value: claim } })],
  ])('passes to the waiting process when it is returned %s', (_, wrapClaim) => {
    const server = sim.resource();
    for (let count = 0; count < 3; count++) {
      sim.process(function* () {
        yield sim.process(acquireClaim(server, wrapClaim));
        yield sim.timeout(10);
        log.push(sim.now);
      });
    }
    sim.run();
    expect([log, server.inUse]).toEqual([[10, 20, 30], 0]);
  });

  test('is the only claim that its process keeps, and its recipient can release it or be evicted', () => {
    const [firstResource, secondResource] = [sim.resource({ capacity: 2, preemptive: true }), sim.resource()];
    sim.process(function* () {
      const claims = yield sim.process(function* () {
        yield secondResource.acquire();
        return yield sim.all([firstResource.acquire(), firstResource.acquire()]);
      });
      claims[0].release();
      log.push([firstResource.inUse, secondResource.inUse]);
      try {
        yield sim.timeout(10);
      } catch (error) {
        log.push([sim.now, error.cause.claim === claims[1]]);
      }
    });
    sim.schedule(3, () => firstResource.setCapacity(0));
    sim.run();
    expect(log).toEqual([
      [1, 0],
      [3, true],
    ]);
  });

  test('is released when the all that received it is withdrawn', () => {
    const server = sim.resource();
    sim.process(function* () {
      yield sim.race([sim.all([sim.process(acquireClaim(server)), sim.timeout(9)]), sim.timeout(4)]);
      yield sim.timeout(100);
    });
    startAt(1, function* () {
      yield server.use(1);
      log.push(sim.now);
    });
    sim.run();
    expect(log).toEqual([5]);
  });

  test('is released if no process waits for it, and a later join throws', () => {
    const server = sim.resource();
    const child = sim.process(acquireClaim(server));
    const error = captureProcessError(function* () {
      yield sim.timeout(1);
      yield child;
    });
    expect([error.code, server.inUse]).toEqual(['STALE_OBJECT', 0]);
  });
});
