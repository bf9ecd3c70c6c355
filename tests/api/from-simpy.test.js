// The statements of docs/from-simpy.md about idioms and the order of simultaneous events.
import { Simulation } from 'tickless';

let sim;
let log;
beforeEach(() => {
  sim = new Simulation();
  log = [];
});

/** Runs each body from time 1, in this order. */
function runAtTimeOne(...bodies) {
  for (const body of bodies) {
    sim.process(function* () {
      yield sim.timeout(1);
      yield* body();
    });
  }
  sim.schedule(0, () => sim.schedule(1, () => log.push('already due')));
  sim.run();
}

test('a request that is granted immediately continues before the events already due', () => {
  const resource = sim.resource();
  runAtTimeOne(function* () {
    yield resource.acquire();
    log.push('granted');
  });
  expect(log).toEqual(['granted', 'already due']);
});

test('a new process and an interrupt are dispatched after the events already due', () => {
  const sleeper = sim.process(function* () {
    try {
      yield sim.timeout(5);
    } catch {
      log.push('interrupted');
    }
  });
  runAtTimeOne(function* () {
    sleeper.interrupt();
    yield sim.process(function* () {
      log.push('started');
      yield sim.timeout(0);
    });
  });
  expect(log).toEqual(['already due', 'interrupted', 'started']);
});

test('a run can last until a process ends', () => {
  sim.every(1, () => {});
  const job = sim.process(function* () {
    yield sim.timeout(7.5);
  });
  sim.process(function* () {
    yield job;
    sim.stop();
  });
  expect(sim.run()).toMatchObject({ reason: 'stopped', now: 7.5 });
});

test('a handler can start a process after a delay', () => {
  function* car() {
    yield sim.timeout(1);
    log.push(sim.now);
  }
  sim.schedule(5, () => sim.process(car()));
  sim.run();
  expect(log).toEqual([6]);
});

test('a process that throws fails its joiners, before or after it ends', () => {
  const failingProcess = sim.process(function* () {
    yield sim.timeout(9);
    throw new Error('closed');
  });
  for (const arrival of [5, 12]) {
    sim.process(function* () {
      yield sim.until(arrival);
      try {
        yield failingProcess;
      } catch (error) {
        log.push(`${error.message} at ${sim.now}`);
      }
    });
  }
  sim.run();
  expect(log).toEqual(['closed at 9', 'closed at 12']);
});
