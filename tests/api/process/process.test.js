import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { Replay } from 'tickless';
import { log, sim, sleep } from './support.js';

describe('a process', () => {
  test('starts as an event at the current time, in order among others', () => {
    sim.schedule(0, () => log.push('before'));
    sim.process(function* () {
      log.push('process');
      yield sim.timeout(0);
      log.push('resumed');
    });
    sim.schedule(0, () => log.push('after'));
    expect(log).toEqual([]);
    expect(sim.run()).toEqual({ reason: 'empty', events: 4, now: 0, waiting: 0 });
    expect(log).toEqual(['before', 'process', 'after', 'resumed']);
  });

  test('waits for a delay or until a time, with both yield and yield*', () => {
    sim.process(function* () {
      yield sim.timeout(3);
      log.push(sim.now);
      yield* sim.timeout(2);
      log.push(sim.now);
      yield* sim.until(12);
      log.push(sim.now);
    });
    sim.run();
    expect(log).toEqual([3, 5, 12]);
  });

  test('delivers its return value to every joiner, before or after it ends', () => {
    const child = sim.process(sleep(2, 'result'));
    for (const delay of [0, 1, 5]) {
      sim.process(function* () {
        yield sim.timeout(delay);
        log.push([yield* child, sim.now]);
      });
    }
    sim.run();
    expect(log).toEqual([2, 2, 5].map((time) => ['result', time]));
    expect(child.done).toBe(true);
  });

  test('keeps its function name with the option args, and is currentProcess while it runs', () => {
    function* customer(duration, result) {
      log.push(sim.currentProcess);
      return yield sim.timeout(duration, result);
    }
    const process = sim.process(customer, { args: [3, 'paid'] });
    sim.schedule(1, () => log.push(sim.currentProcess, process.value));
    expect(sim.peek().label).toBe('customer: start');
    expect(sim.run().now).toBe(3);
    expect(log[0]).toBe(process);
    expect([...log.slice(1), process.value]).toEqual([undefined, undefined, 'paid']);
  });

  test('accepts a generator from an arrow function or from another realm', () => {
    const crossRealmBody = runInNewContext('(function* (sim) { return yield sim.until(2, "abroad"); })');
    const processes = [sim.process(() => sleep(1, 'arrow')), sim.process(crossRealmBody, { args: [sim] })];
    sim.run();
    expect(processes.map(({ value }) => value)).toEqual(['arrow', 'abroad']);
  });

  test('is inspected and serialized without its simulation, as are a resource and a claim', () => {
    const resource = sim.resource({ name: 'desk', capacity: 2 });
    const process = sim.process(function* clerk() {
      const claim = yield resource.acquire();
      log.push(JSON.parse(JSON.stringify([process, resource, claim])), inspect(resource));
    });
    sim.run();
    expect(log).toEqual([
      [
        { name: 'clerk', done: false },
        { name: 'desk', capacity: 2, inUse: 1, waiting: 0 },
        { resource: 'desk', amount: 1, since: 0, held: true },
      ],
      "{ name: 'desk', capacity: 2, inUse: 1, waiting: 0 }",
    ]);
    expect(inspect(sim)).toBe('{ now: 0, size: 0, eventCount: 1 }');
  });

  test("replays the same when it is in an event's data", async () => {
    const replay = new Replay((sim) => {
      const resource = sim.resource();
      const process = sim.process(function* () {
        while (true) yield resource.use(1);
      });
      sim.every(1, () => {}, { data: { process, resource } });
    });
    replay.run({ maxEvents: 25 });
    const { fingerprint } = replay.sim;
    replay.run({ maxEvents: 25 });
    await replay.seek(25);
    expect(replay.sim.fingerprint).toBe(fingerprint);
    replay.dispose();
  });

  test('starts on an interrupt after its start event is cancelled', () => {
    const process = sim.process(sleep(5));
    sim.cancel(sim.peek().id);
    expect(sim.run()).toMatchObject({ events: 0, waiting: 1 });
    process.interrupt('alarm');
    expect(() => sim.run()).toThrow('alarm');
  });

  test('ends a run by stop, and respects until and maxEvents', () => {
    const resource = sim.resource();
    sim.process(function* () {
      while (true) {
        yield resource.use(1);
        yield sim.timeout(1);
        if (sim.now === 10) sim.stop();
      }
    });
    expect(sim.run({ maxEvents: 4 })).toMatchObject({ reason: 'maxEvents', events: 4, now: 3 });
    expect(sim.run({ until: 6 })).toMatchObject({ reason: 'until', events: 3, now: 6 });
    expect(sim.run()).toMatchObject({ reason: 'stopped', events: 4, now: 10 });
  });

  test('is counted while it waits', () => {
    const unusedSignal = sim.signal();
    sim.process(function* () {
      yield unusedSignal.wait();
    });
    sim.process(sleep(10));
    expect(sim.run({ until: 5 }).waiting).toBe(2);
    expect(sim.run().waiting).toBe(1);
  });

  test('shows in pending() under its name and what it waits for', () => {
    const teller = sim.resource({
      name: 'teller',
      capacity: {
        steps: [
          [0, 1],
          [50, 2],
        ],
      },
    });
    function* customer() {
      yield teller.use(5, { patience: 3 });
    }
    sim.process(customer);
    sim.process(customer(), { name: 'Bo' });
    sim.process(sleep(9), { name: 'Cy' });
    const listLabels = () => sim.pending().map(({ label, time }) => `${time} ${label}`);
    expect(listLabels()).toEqual(['0 customer: start', '0 Bo: start', '0 Cy: start', '50 teller: shift change']);
    sim.run({ until: 1 });
    expect(listLabels()).toEqual([
      '3 Bo: patience at teller',
      '5 customer: use teller',
      '9 Cy: timeout',
      '50 teller: shift change',
    ]);
  });

  test('has events that observers see scheduled, and then run or cancelled, under one label', () => {
    const pendingById = new Map();
    sim.observe(({ type, event }) => {
      if (type === 'schedule') return void pendingById.set(event.id, event.label);
      log.push(`${type} ${event.label}`);
      expect(pendingById.get(event.id)).toBe(event.label);
      pendingById.delete(event.id);
    });
    const resource = sim.resource({ name: 'desk' });
    for (const name of ['A', 'B']) {
      sim.process(
        function* () {
          yield resource.use(2, { patience: 5 });
        },
        { name },
      );
    }
    sim.run();
    expect(pendingById.size).toBe(0);
    expect(log).toContain('cancel B: patience at desk');
    expect(log.at(-1)).toBe('dispatch B: use desk');
  });

  test('follows its wake-up when that is rescheduled, and can still be interrupted when it is cancelled', () => {
    const rescheduledProcess = sim.process(sleep(5));
    const cancelledProcess = sim.process(function* () {
      try {
        yield sim.timeout(6);
      } catch {
        log.push(sim.now);
      }
    });
    sim.run({ until: 1 });
    const [firstEvent, secondEvent] = sim.pending();
    sim.reschedule(firstEvent.id, { time: 8 });
    sim.cancel(secondEvent.id);
    expect(sim.run()).toMatchObject({ now: 8, waiting: 1 });
    expect(rescheduledProcess.done).toBe(true);
    cancelledProcess.interrupt();
    sim.run();
    expect(log).toEqual([8]);
  });

  test('may wait for a chain of 100,000 others', () => {
    function* runChainLink(depth) {
      return depth === 0 ? 0 : 1 + (yield sim.process(runChainLink(depth - 1)));
    }
    sim.process(function* () {
      log.push(yield* runChainLink(100_000));
    });
    sim.run();
    expect(log).toEqual([100_000]);
  });
});
