import { Interrupt } from 'tickless';
import { log, sim, sleep } from './support.js';

describe('an interrupt', () => {
  function* sleepUntilInterrupted(...durations) {
    for (const duration of durations) {
      try {
        yield sim.timeout(duration);
        log.push(`woke at ${sim.now}`);
      } catch (error) {
        expect(error).toBeInstanceOf(Interrupt);
        log.push(`${error.cause} at ${sim.now}`);
      }
    }
  }

  test('cancels the pending timeout of the process', () => {
    const process = sim.process(sleepUntilInterrupted(10, 20));
    sim.schedule(3, () => log.push(process.interrupt('alarm')));
    sim.run({ until: 4 });
    expect(sim.size).toBe(1);
    sim.run();
    expect(log).toEqual([true, 'alarm at 3', 'woke at 23']);
    expect(process.interrupt()).toBe(false);
  });

  test('is delivered at a separate yield when two are simultaneous', () => {
    const process = sim.process(sleepUntilInterrupted(10, 10, 10));
    sim.schedule(3, () => {
      process.interrupt('first');
      process.interrupt('second');
    });
    sim.run();
    expect(log).toEqual(['first at 3', 'second at 3', 'woke at 13']);
  });

  test('is delivered at the next yield of a process that is running or has not started', () => {
    const process = sim.process(function* () {
      yield* sleepUntilInterrupted(10);
      process.interrupt('itself');
      yield* sleepUntilInterrupted(10);
    });
    process.interrupt('early');
    sim.run();
    expect(log).toEqual(['early at 0', 'itself at 0']);
  });

  test('that follows a fulfilled get is delivered at the next yield, and the item is received', () => {
    const messageStore = sim.store();
    const process = sim.process(function* () {
      log.push(yield messageStore.get());
      yield* sleepUntilInterrupted(10);
    });
    sim.schedule(1, () => {
      messageStore.tryPut('letter');
      process.interrupt('alarm');
    });
    sim.run();
    expect(log).toEqual(['letter', 'alarm at 1']);
  });

  test('propagates out of run when it is not caught', () => {
    const process = sim.process(sleep(10));
    sim.schedule(1, () => process.interrupt('alarm'));
    expect(() => sim.run()).toThrow(Interrupt);
  });
});

describe('an error in a process', () => {
  function* throwAfterDelay(error) {
    yield sim.timeout(4);
    throw error;
  }

  test('propagates out of run with its stack, the process name and the time, and the run can continue', () => {
    const error = new RangeError('boom');
    const { stack } = error;
    sim.process(throwAfterDelay(error), { name: 'pump' });
    sim.process(sleep(9));
    expect(() => sim.run()).toThrow(error);
    expect(error).toMatchObject({ message: 'boom', process: 'pump', simTime: 4, stack });
    expect(sim.run()).toMatchObject({ now: 9, waiting: 0 });
  });

  test('propagates to the joiners, and names the process that threw it', () => {
    const child = sim.process(throwAfterDelay(new Error('boom')), { name: 'child' });
    sim.process(function* () {
      try {
        yield child;
      } catch (error) {
        log.push([error.message, error.process, sim.now]);
      }
    });
    sim.run();
    expect(log).toEqual([['boom', 'child', 4]]);
  });

  test('propagates out of run when the only join has been withdrawn', () => {
    sim.process(function* () {
      yield sim.race([sim.process(throwAfterDelay(new Error('late'))), sim.timeout(1)]);
    });
    expect(() => sim.run()).toThrow('late');
  });

  test.each([['text'], [undefined], [Object.freeze(new Error('frozen'))]])('may be %p', (thrownValue) => {
    sim.process(throwAfterDelay(thrownValue));
    try {
      sim.run();
    } catch (error) {
      log.push(error);
    }
    expect(log).toEqual([thrownValue]);
  });
});

test('200,000 queued interrupts are delivered in order, one at each yield', () => {
  const count = 200_000;
  const targetProcess = sim.process(function* () {
    while (true) {
      try {
        return yield sim.timeout(1);
      } catch ({ cause }) {
        log.push(cause);
        if (cause === count / 2) targetProcess.interrupt(count);
      }
    }
  });
  for (let cause = 0; cause < count; cause++) targetProcess.interrupt(cause);
  expect(sim.run().now).toBe(1);
  expect([log.length, log.every((cause, position) => cause === position)]).toEqual([count + 1, true]);
});
