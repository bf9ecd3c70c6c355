import { Interrupt, Simulation } from 'tickless';
import { captureError } from '../core/support.js';
import { getEndTimes, log, sim } from './support.js';

const repeatValue = (count, value) => Array(count).fill(value);

describe('preemption', () => {
  test('evicts the latest arrivals, which later resume their remaining time', () => {
    const server = sim.resource({ capacity: 10, preemptive: true });
    expect(getEndTimes(server, [...repeatValue(5, [0, 10]), [1, 10, { amount: 7, priority: -1 }]])).toEqual([
      10, 10, 10, 19, 19, 11,
    ]);
    expect(server.stats()).toMatchObject({ preempted: 2, served: 6, wait: { count: 6, max: 0 } });
  });

  test('evicts the highest priority number first, and never an equal', () => {
    const jobs = [
      [0, 10, { priority: 5 }],
      [1, 10, { priority: 1 }],
      [2, 2, { priority: 1 }],
      [3, 1, { priority: 1 }],
    ];
    expect(getEndTimes(sim.resource({ capacity: 2, preemptive: true }), jobs)).toEqual([13, 11, 4, 5]);
  });

  test('evicts no holder unless that frees enough units', () => {
    const jobs = [
      [0, 5, { priority: -9 }],
      [0, 10],
      [1, 2, { amount: 2, priority: -1 }],
    ];
    expect(getEndTimes(sim.resource({ capacity: 2, preemptive: true }), jobs)).toEqual([5, 12, 7]);
  });

  test('returns an evicted use to its previous queue position', () => {
    expect(
      getEndTimes(sim.resource({ preemptive: true }), [
        [0, 4],
        [1, 4],
        [2, 1, { priority: -1 }],
      ]),
    ).toEqual([5, 9, 3]);
  });

  test('does not evict a service that ends at the same time', () => {
    const server = sim.resource({ preemptive: true });
    expect(
      getEndTimes(server, [
        [5, 20, { priority: -1 }],
        [0, 5],
      ]),
    ).toEqual([25, 5]);
    expect(server.stats().preempted).toBe(0);
  });

  test('interrupts the owner of a claim, and identifies the evicting process', () => {
    const server = sim.resource({ preemptive: true });
    sim.process(function* () {
      const claim = yield server.acquire();
      try {
        yield sim.timeout(10);
      } catch (error) {
        const { resource, by, since } = error.cause;
        log.push(
          error instanceof Interrupt,
          sim.now,
          resource === server,
          error.cause.claim === claim,
          by === urgentProcess,
          since,
        );
        claim.release();
        log.push(server.inUse);
      }
    });
    const urgentProcess = sim.process(function* () {
      yield sim.timeout(3);
      yield server.use(2, { priority: -1 });
    });
    expect(sim.run().now).toBe(5);
    expect(log).toEqual([true, 3, true, true, true, 0, 1]);
  });

  test('that is not caught names the process and the resource', () => {
    const server = sim.resource({ name: 'desk', preemptive: true });
    sim.process(function* clerk() {
      yield server.acquire();
      yield sim.timeout(10);
    });
    sim.schedule(2, () => server.setCapacity(0));
    const error = captureError(() => sim.run());
    expect(error).toBeInstanceOf(Error);
    expect(error).toMatchObject({ process: 'clerk', simTime: 2, message: expect.stringMatching(/desk.*capacity/) });
  });

  test('does not evict the claims of a process that is ending', () => {
    const server = sim.resource({ capacity: 2, preemptive: true });
    sim.process(function* () {
      yield server.acquire({ priority: -1 });
      yield server.acquire({ priority: 1 });
      yield sim.timeout(3);
    });
    expect(getEndTimes(server, [[1, 1, { amount: 2 }]])).toEqual([4]);
    expect(server.stats()).toMatchObject({ served: 3, preempted: 0 });
  });

  test('rejects 50,000 large requests that cannot evict, among 50,000 holders', () => {
    const count = 50_000;
    const server = sim.resource({ capacity: count + 1, preemptive: true });
    const holders = [[0, 2, { priority: -9 }], ...repeatValue(count, [0, 2, { priority: 5 }])];
    const largeJobs = repeatValue(count, 0).map((_, index) => [
      1 + index / count,
      1,
      { amount: count + 1, priority: index % 2, patience: 0 },
    ]);
    getEndTimes(server, [...holders, ...largeJobs]);
    expect(server.stats()).toMatchObject({ served: count + 1, reneged: count, preempted: 0 });
  });

  test('computes the remaining time from a rescheduled end event', () => {
    sim.schedule(1, () => sim.reschedule(sim.pending().find(({ time }) => time === 10).id, { time: 6 }));
    expect(
      getEndTimes(sim.resource({ preemptive: true }), [
        [0, 10],
        [2, 3, { priority: -1 }],
      ]),
    ).toEqual([9, 5]);
  });
});

describe('capacity', () => {
  test.each([false, true])(
    'that decreases at the end time of a service does not preempt it (preemptive: %p)',
    (preemptive) => {
      const server = sim.resource({
        preemptive,
        capacity: {
          steps: [
            [0, 0],
            [5, 1],
            [10, 0],
            [15, 1],
          ],
        },
      });
      expect(getEndTimes(server, repeatValue(3, [0, 5]))).toEqual([10, 20, 25]);
      expect(server.stats().preempted).toBe(0);
    },
  );

  test.each([
    [false, [6, 7, 8]],
    [true, [6, 9, 13]],
  ])('that decreases evicts holders only if the resource is preemptive (%p)', (preemptive, endTimes) => {
    const server = sim.resource({ capacity: 3, preemptive });
    sim.schedule(4, () => server.setCapacity(1));
    expect(
      getEndTimes(server, [
        [0, 6],
        [1, 6],
        [2, 6],
      ]),
    ).toEqual(endTimes);
  });

  test('repeats, by the simulated clock', () => {
    const sim = new Simulation({ startTime: 27 });
    const server = sim.resource({
      capacity: {
        steps: [
          [2, 1],
          [6, 3],
        ],
        repeat: 10,
      },
    });
    for (const until of [27, 31, 32, 35, 36, 1002]) {
      sim.run({ until });
      log.push(server.capacity);
    }
    expect(log).toEqual([3, 3, 1, 1, 3, 1]);
  });

  test('shifts extend a run only while they could admit a waiting request', () => {
    const server = sim.resource({
      capacity: {
        steps: [
          [0, 0],
          [5, 1],
        ],
        repeat: 10,
      },
    });
    expect(sim.run()).toMatchObject({ reason: 'empty', now: 0 });
    expect(sim.step()).toBe(false);
    expect(
      getEndTimes(server, [
        [0, 7],
        [0, 1],
      ]),
    ).toEqual([12, 16]);
    expect(sim.now).toBe(16);
    for (let count = 0; count < 2; count++) {
      sim.process(function* () {
        yield server.acquire();
        yield sim.signal().wait();
      });
    }
    expect(sim.run()).toMatchObject({ reason: 'empty', now: 16, waiting: 2 });
  });

  test('may be unlimited', () => {
    const server = sim.resource({ capacity: Number.POSITIVE_INFINITY });
    expect(getEndTimes(server, repeatValue(3, [0, 5]))).toEqual([5, 5, 5]);
    expect(server.stats()).toMatchObject({ utilization: null, meanInUse: 3 });
  });
});
