import fc from 'fast-check';
import { Replay, Simulation } from 'tickless';
import { attach } from 'tickless/network';

function setUpHandlers(sim) {
  const random = sim.random('gaps');
  const gaps = sim.tally('gap');
  const handleHop = ({ hops }) => {
    const gap = random.int(0, 3);
    gaps.add(gap);
    sim.schedule(gap, handleHop, { label: `hop ${hops}`, priority: random.int(-1, 1), data: { hops: hops + 1 } });
  };
  for (let chainIndex = 0; chainIndex < 5; chainIndex++) handleHop({ hops: 0 });
}

function setUpProcesses(sim) {
  const random = sim.random('customers');
  const teller = sim.resource({
    name: 'teller',
    capacity: {
      steps: [
        [0, 1],
        [10, 2],
      ],
      repeat: 20,
    },
    preemptive: true,
  });
  sim.process(function* generateArrivals() {
    while (true) {
      yield sim.timeout(random.exponential(1));
      sim.process(function* customer() {
        yield teller.use(random.exponential(1.4), { priority: random.int(0, 1), patience: 4 });
      });
    }
  });
}

function setUpNetwork(sim) {
  const createExponential = (mean) => ({ type: 'exponential', mean });
  attach(sim, {
    sources: { door: { interarrival: createExponential(1), to: 'desk' } },
    stations: { desk: { servers: 2, service: createExponential(1.2), patience: 5, to: { desk: 0.2, exit: 0.8 } } },
  });
}

const getState = (sim) => ({
  events: sim.eventCount,
  now: sim.now,
  fingerprint: sim.fingerprint,
  pending: sim.pending({ limit: sim.size }).map(({ time, priority, label }) => ({ time, priority, label })),
  report: sim.report(),
});

function runWithoutReplay(model, maxEvents, options) {
  const sim = new Simulation(options);
  model(sim);
  sim.run({ maxEvents });
  return getState(sim);
}

const getLabels = ({ sim }) => sim.pending().map(({ label }) => label);
const matchErrorCode = (code) => expect.objectContaining({ name: 'TicklessError', code });

describe.each(Object.entries({ handlers: setUpHandlers, processes: setUpProcesses, network: setUpNetwork }))(
  'a model of %s',
  (_, model) => {
    test('seeks back 500 of 1,000 events, and runs forward to the same state', async () => {
      const replay = new Replay(model, { seed: 7 });
      expect(replay.run({ maxEvents: 1000 })).toMatchObject({ reason: 'maxEvents', events: 1000 });
      const end = getState(replay.sim);
      expect(end).toEqual(runWithoutReplay(model, 1000, { seed: 7 }));
      await replay.seek(500);
      expect([replay.position, replay.length]).toEqual([500, 1000]);
      expect(getState(replay.sim)).toEqual(runWithoutReplay(model, 500, { seed: 7 }));
      replay.run({ maxEvents: 500 });
      expect(getState(replay.sim)).toEqual(end);
    });

    test('steps back one event at a time to position 0', async () => {
      const replay = new Replay(model);
      replay.run({ until: 4 });
      for (let position = replay.position - 1; position >= 0; position--) {
        expect(await replay.stepBack()).toBe(true);
        expect(getState(replay.sim)).toEqual(runWithoutReplay(model, position));
      }
      expect(await replay.stepBack()).toBe(false);
    });
  },
);

test('any sequence of runs, commands and seeks equals a plain run of the retained commands', async () => {
  const smallCount = fc.nat(40);
  const action = fc.oneof(
    fc.record({ run: smallCount }),
    fc.record({ wait: fc.nat(8) }),
    fc.record({ seek: fc.nat(100) }),
    fc.record({ type: fc.constantFrom('schedule', 'cancel', 'reschedule'), rank: fc.nat(6), delay: fc.nat(3) }),
  );
  const property = fc.asyncProperty(fc.array(action, { maxLength: 14 }), async (actions) => {
    const replay = new Replay(setUpHandlers);
    const appliedCommands = [];
    for (const { run, wait, seek, type, rank, delay } of actions) {
      const { sim } = replay;
      if (run !== undefined) replay.run({ maxEvents: run });
      else if (wait !== undefined) replay.run({ until: sim.now + wait / 2 });
      else if (seek !== undefined) await replay.seek(Math.floor((replay.length * seek) / 100));
      else if (rank < sim.size) {
        appliedCommands.length = replay.toJSON().commands.length;
        appliedCommands.push({ position: sim.eventCount, now: sim.now, type, rank, delay });
        const { id } = sim.pending()[rank];
        replay.apply(
          { schedule: { type, delay, label: 'user' }, cancel: { type, id }, reschedule: { type, id, delay } }[type],
        );
      }
    }
    await replay.seek(replay.length);

    const sim = new Simulation();
    setUpHandlers(sim);
    const advanceTo = (position, now) => {
      sim.run({ maxEvents: position - sim.eventCount });
      if (sim.now < now) sim.run({ until: now });
    };
    for (const { position, now, type, rank, delay } of appliedCommands) {
      advanceTo(position, now);
      if (type === 'schedule') sim.schedule(delay, () => {}, { label: 'user' });
      else sim[type](sim.pending()[rank].id, { delay });
    }
    advanceTo(replay.position, replay.sim.now);
    expect(getState(replay.sim)).toEqual(getState(sim));
  });
  await fc.assert(property, { seed: 5, numRuns: 150 });
});

describe('commands', () => {
  const scheduleThreeEvents = (sim) => {
    for (const time of [1, 2, 3]) sim.scheduleAt(time, () => {}, { label: `at ${time}` });
  };

  test('are reapplied at their recorded time, and not by a run that ends before it', async () => {
    const replay = new Replay(scheduleThreeEvents);
    replay.run({ until: 1.5 });
    replay.apply({ type: 'schedule', delay: 1, label: 'user' });
    replay.run();
    await replay.seek(0);
    replay.run({ until: 1.4 });
    expect(getLabels(replay)).toEqual(['at 2', 'at 3']);
    replay.run({ until: 1.5 });
    expect(replay.sim.pending()[1]).toMatchObject({ label: 'user', time: 2.5 });
  });

  test('applied after a backward seek discard the later run', async () => {
    const replay = new Replay(scheduleThreeEvents);
    replay.step();
    replay.apply({ type: 'schedule', time: 9, label: 'discarded' });
    replay.run();
    await replay.seek(0);
    expect(replay.apply({ type: 'cancel', id: replay.sim.peek().id })).toBe(true);
    expect(replay.length).toBe(0);
    expect(replay.run()).toMatchObject({ reason: 'empty', events: 2, now: 3 });
  });

  test('that are invalid or have no effect retain the later run', async () => {
    const replay = new Replay(scheduleThreeEvents);
    replay.run();
    await replay.seek(1);
    for (const command of [{ type: 'schedule', delay: -1 }, { type: 'schedule' }, { type: 'explode' }, null]) {
      expect(() => replay.apply(command)).toThrow(expect.objectContaining({ name: 'TicklessError' }));
    }
    expect(replay.apply({ type: 'cancel', id: 123456 })).toBe(false);
    expect([replay.length, replay.toJSON().commands]).toEqual([3, []]);
  });

  test('run the handler option on a fresh copy of their data', async () => {
    const handlerCalls = [];
    const replay = new Replay(scheduleThreeEvents, {
      handler: (data, sim) => handlerCalls.push([data.left--, sim.now]),
    });
    replay.apply({ type: 'schedule', time: 1.5, data: { left: 1 } });
    replay.run();
    await replay.stepBack();
    expect(handlerCalls.length).toBeGreaterThan(1);
    expect(new Set(handlerCalls.map(String))).toEqual(new Set(['1,1.5']));
  });

  test('are cleared by reset', () => {
    const replay = new Replay(scheduleThreeEvents);
    replay.apply({ type: 'schedule', time: 9 });
    replay.run();
    replay.reset();
    expect([replay.position, replay.length, getLabels(replay)]).toEqual([0, 0, ['at 1', 'at 2', 'at 3']]);
  });
});

describe('seek rejects and retains the current run when a model is nondeterministic in', () => {
  let callCount = 0;
  const startTicks = (sim, onTick) => sim.every(1, () => onTick(sim.now));
  const noop = () => {};
  const models = {
    'a delay': (sim) => startTicks(sim, () => sim.schedule(Math.random(), noop)),
    'an event’s data': (sim) => startTicks(sim, () => sim.schedule(0.5, noop, { data: { size: [Math.random()] } })),
    'a label that counts across runs': (sim) =>
      startTicks(sim, () => sim.schedule(0.5, noop, { label: `job ${callCount++}` })),
    'a statistic': (sim) => {
      const tally = sim.tally('noise');
      startTicks(sim, () => tally.add(Math.random()));
    },
    'an event deep in the queue': (sim) => {
      startTicks(sim, noop);
      for (let index = 0; index < 500; index++) sim.schedule(1e6, noop);
      sim.schedule(2e6 + Math.random(), noop);
    },
    'one event after the target position': (sim) =>
      startTicks(sim, (now) => now === 900 && sim.schedule(Math.random(), noop)),
    'the data of one event, pending only at the target position': (sim) =>
      startTicks(sim, (now) => now === 501 && sim.schedule(0, noop, { data: Math.random() })),
  };

  test.each(Object.entries(models))('%s', async (_, model) => {
    const replay = new Replay(model);
    replay.run({ maxEvents: 1000 });
    const { sim } = replay;
    const initialState = getState(sim);
    await expect(replay.seek(501)).rejects.toEqual(matchErrorCode('REPLAY_DIVERGED'));
    expect(replay.sim).toBe(sim);
    expect(getState(sim)).toEqual(initialState);
    expect(replay.step()).toBe(true);
  });

  test('a change that bypasses apply', async () => {
    const replay = new Replay(setUpHandlers);
    replay.run({ maxEvents: 10 });
    replay.sim.schedule(1e6, noop);
    await expect(replay.stepBack()).rejects.toThrow(/does not replay the same.*Math\.random/s);
  });
});

test('seek succeeds when event data contains cycles and engine objects', async () => {
  const replay = new Replay((sim) => {
    const data = {
      sim,
      teller: sim.resource({ name: 'teller' }),
      random: sim.random('r'),
      tally: sim.tally('t'),
      big: 1n,
    };
    data.process = sim.process(function* () {});
    data.self = data;
    sim.every(1, () => {}, { data });
  });
  replay.run({ maxEvents: 20 });
  await replay.seek(7);
  expect(replay.position).toBe(7);
});

test('seek succeeds when handlers throw, stop the run or return promises', async () => {
  const replay = new Replay((sim) => {
    sim.scheduleAt(1, () => {
      throw new Error('user');
    });
    sim.scheduleAt(2, () => sim.stop());
    sim.scheduleAt(3, async () => {
      await null;
      sim.schedule(5, () => {}, { label: 'after the promise' });
    });
    sim.scheduleAt(4, () => {});
  });
  await expect(replay.runAsync()).rejects.toThrow('user');
  expect(await replay.runAsync()).toMatchObject({ reason: 'stopped', now: 2 });
  await replay.runAsync();
  await replay.seek(4);
  expect(getLabels(replay)).toEqual(['after the promise']);
  await replay.seek(0);
  await expect(replay.runAsync()).rejects.toThrow('user');
  expect(await replay.runAsync()).toMatchObject({ reason: 'stopped', now: 2 });
});

test('a paced run reapplies the commands and reaches the original state', async () => {
  const replay = new Replay(setUpHandlers);
  await replay.runAsync({ until: 20.5, speed: 2000 });
  replay.apply({ type: 'cancel', id: replay.sim.peek().id });
  await replay.runAsync({ until: 40, speed: 2000 });
  const end = getState(replay.sim);
  await replay.seek(3);
  expect(await replay.runAsync({ until: 40, speed: 2000 })).toMatchObject({ reason: 'until', events: end.events - 3 });
  expect(getState(replay.sim)).toEqual(end);
});

test('seek reports its progress, and leaves the state unchanged when aborted', async () => {
  const replay = new Replay(setUpHandlers);
  replay.run({ maxEvents: 5000 });
  const initialState = getState(replay.sim);
  const controller = new AbortController();
  const abortHalfway = ({ done, total }) => done > total / 2 && controller.abort('aborted');
  const seekPromise = replay.seek(4000, { signal: controller.signal, onProgress: abortHalfway });
  expect(() => replay.step()).toThrow(matchErrorCode('REPLAY_BUSY'));
  await expect(seekPromise).rejects.toBe('aborted');
  expect(getState(replay.sim)).toEqual(initialState);

  const fractions = [];
  await replay.seek(4000, { onProgress: ({ done, total }) => fractions.push(done / total) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test('onCreate receives the new simulation of a seek before the model does', async () => {
  const replay = new Replay(setUpHandlers);
  const createdSimulations = [];
  replay.onCreate((sim) => createdSimulations.push({ sim, size: sim.size }));
  replay.run({ maxEvents: 100 });
  await replay.seek(37);
  expect(createdSimulations.map(({ sim, size }) => [sim === replay.sim, size])).toEqual([[true, 0]]);
});

test.each([-1, 1.5, 11, '3', Number.NaN])('seek rejects the position %p in a run of 10 events', async (position) => {
  const replay = new Replay(setUpHandlers);
  replay.run({ maxEvents: 10 });
  await expect(replay.seek(position)).rejects.toEqual(matchErrorCode('INVALID_ARGUMENT'));
});

describe('a recording', () => {
  test('restores the same state after a JSON round trip', async () => {
    const replay = new Replay(setUpHandlers, { seed: 3, replication: 2, startTime: 100 });
    replay.run({ until: 110.25 });
    replay.apply({ type: 'reschedule', id: replay.sim.pending()[2].id, delay: 7, priority: 4 });
    replay.run({ until: 130.5 });
    const copy = new Replay(setUpHandlers, { recording: JSON.parse(JSON.stringify(replay)) });
    expect([copy.position, copy.length]).toEqual([0, replay.position]);
    await copy.seek(copy.length);
    expect(getState(copy.sim)).toEqual(getState(replay.sim));
  });

  test('of another model makes seek reject', async () => {
    const replay = new Replay(setUpHandlers);
    replay.run({ maxEvents: 50 });
    const copy = new Replay(setUpProcesses, { recording: replay.toJSON() });
    await expect(copy.seek(10)).rejects.toEqual(matchErrorCode('REPLAY_DIVERGED'));
  });

  test('that is malformed or has a later version makes the constructor throw', () => {
    const recording = new Replay(setUpHandlers).toJSON();
    const changes = [{ version: 3 }, { position: -1 }, { commands: [{ type: 'cancel' }] }, { commands: null }];
    for (const change of changes) {
      expect(() => new Replay(setUpHandlers, { recording: { ...recording, ...change } })).toThrow(
        matchErrorCode('INVALID_RECORDING'),
      );
    }
  });
});
