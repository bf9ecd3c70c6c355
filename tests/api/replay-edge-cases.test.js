import { readFileSync } from 'node:fs';
import { Replay } from 'tickless';

const noop = () => {};
const matchErrorCode = (code) => expect.objectContaining({ name: 'TicklessError', code });
const getLabels = ({ sim }) => sim.pending().map(({ label }) => label);
const setUpTicks = (sim) => sim.every(1, noop, { label: 'tick' });

test('seek restores a version 1 recording', async () => {
  const model = (sim) => {
    sim.schedule(sim.random('first').uniform(1, 2), noop, { label: 'first' });
    sim.schedule(3, noop, { label: 'cancelled' });
    sim.schedule(9, noop, { label: 'moved' });
  };
  const recording = {
    ...{ version: 1, seed: 7, replication: 0, startTime: 0, position: 1, now: 2.5, fingerprint: '72d1b0e8ef575955' },
    commands: [
      { at: 1, now: 2.25, type: 'cancel', rank: 0 },
      { at: 1, now: 2.25, type: 'reschedule', time: 4, priority: 1, rank: 0 },
      { at: 1, now: 2.25, type: 'schedule', delay: 3, label: 'user', data: { n: 1 } },
    ],
  };
  const replay = new Replay(model, { recording });
  await replay.seek(1);
  expect(replay.sim.now).toBe(2.5);
  expect(replay.sim.pending()).toMatchObject([
    { label: 'moved', time: 4, priority: 1 },
    { label: 'user', time: 5.25, data: { n: 1 } },
  ]);
});

test('seek restores a version 2 recording, whether or not its id hints match', async () => {
  const model = (sim) => {
    for (const time of [1, 3, 9]) sim.schedule(time, noop, { label: `at ${time}` });
  };
  const recording = JSON.parse(readFileSync(new URL('fixtures/recording-v2.json', import.meta.url), 'utf8'));
  const staleRecording = { ...recording, commands: recording.commands.map((command) => ({ ...command, id: 7 })) };
  for (const input of [recording, staleRecording]) {
    const replay = new Replay(model, { recording: input });
    await replay.seek(1);
    expect(replay.sim.pending()).toMatchObject([{ label: 'at 9', time: 4 }]);
  }
});

test('cancelling and replaying n events lists no part of the queue per command', async () => {
  const eventCount = 20_000;
  let listedCount = 0;
  const replay = new Replay((sim) => {
    for (let index = 0; index < eventCount; index++) sim.schedule(1, noop);
    const listEvents = sim.pending.bind(sim);
    sim.pending = (options = {}) => {
      const events = listEvents(options);
      listedCount += (options.offset ?? 0) + events.length;
      return events;
    };
  });
  for (const { id } of replay.sim.pending().slice(1).reverse()) replay.apply({ type: 'cancel', id });
  await replay.seek(0);
  expect(replay.sim.size).toBe(1);
  expect(listedCount).toBeLessThan(2 * eventCount);
});

test.each([0.5, 2, 2.5, 10])(
  'seek reproduces the statistics of every position when the warm-up ends at %d',
  async (time) => {
    const replay = new Replay((sim) => {
      for (const delay of [1, 2, 2]) sim.schedule(delay, () => sim.tally('x').add(delay));
      sim.resetStatsAt(time);
    });
    const reports = [];
    do reports[replay.position] = [replay.sim.now, replay.sim.report()];
    while (replay.step());
    reports[replay.position] = [replay.sim.now, replay.sim.report()];
    for (const position of [0, 3, 2, 1, 3]) {
      await replay.seek(position);
      expect([replay.sim.now, replay.sim.report()]).toEqual(reports[position]);
    }
  },
);

test('seek succeeds when event data contains ids and the queue was listed during the run', async () => {
  const replay = new Replay((sim) => {
    const random = sim.random();
    const timers = [];
    sim.every(1, () => {
      const index = random.int(0, 199);
      sim.cancel(timers[index]);
      timers[index] = sim.schedule(random.exponential(300), noop, { data: { replaces: timers[index] } });
    });
  });
  for (let round = 0; round < 50; round++) {
    replay.run({ maxEvents: 100 });
    replay.sim.pending();
  }
  await replay.seek(4321);
  expect(replay.position).toBe(4321);
});

test('seek and run reapply commands when only idle shift changes are pending', async () => {
  const steps = [0, 1].map((time) => [time, time + 1]);
  const replay = new Replay((sim) => sim.resource({ name: 'desk', capacity: { steps, repeat: 2 } }));
  replay.run({ until: 10.5 });
  replay.apply({ type: 'schedule', delay: 0.25, label: 'user' });
  const { length } = replay;
  await replay.seek(3);
  expect(replay.run()).toMatchObject({ reason: 'empty', events: length - 3 + 1, now: 10.75 });
});

test('a command with no delay is still pending after a seek to its position', async () => {
  const replay = new Replay(setUpTicks);
  replay.run({ until: 2.5 });
  replay.apply({ type: 'schedule', delay: 0, label: 'user' });
  replay.run({ until: 5 });
  await replay.seek(2);
  expect([replay.sim.now, getLabels(replay)]).toEqual([2.5, ['user', 'tick']]);
});

test('apply records a command while a paced run is waiting', async () => {
  const replay = new Replay(setUpTicks);
  const controller = new AbortController();
  const runPromise = replay.runAsync({ speed: 1e-3, signal: controller.signal });
  await new Promise((resolve) => setTimeout(resolve, 15));
  replay.apply({ type: 'schedule', time: 1.5, label: 'user' });
  await expect(replay.seek(0)).rejects.toEqual(matchErrorCode('REPLAY_BUSY'));
  controller.abort('paused');
  await expect(runPromise).rejects.toBe('paused');
  replay.run({ until: 3 });
  await replay.seek(1);
  expect(getLabels(replay)).toEqual(['user', 'tick']);
});

test('apply throws during an event, until the handler’s promise has settled', async () => {
  const command = { type: 'schedule', delay: 1 };
  const replay = new Replay((sim) => {
    sim.schedule(1, () => replay.apply(command));
    sim.schedule(2, () => Promise.resolve().then(() => replay.apply(command)));
  });
  expect(() => replay.step()).toThrow(matchErrorCode('REPLAY_BUSY'));
  await expect(replay.runAsync()).rejects.toEqual(matchErrorCode('REPLAY_BUSY'));
  expect(replay.apply(command)).toBe(replay.sim.peek().id);
});

test('a command is recorded even if an observer throws', async () => {
  const replay = new Replay(setUpTicks);
  const unsubscribe = replay.sim.observe(() => {
    throw new Error('user');
  });
  expect(() => replay.apply({ type: 'schedule', time: 9, label: 'recorded' })).toThrow('user');
  unsubscribe();
  replay.step();
  await replay.stepBack();
  expect(getLabels(replay)).toEqual(['tick', 'recorded']);
});

test('a forward run that diverges throws once, and can then continue', async () => {
  let hasExtraEvent = false;
  const replay = new Replay((sim) => sim.every(1, () => hasExtraEvent && sim.schedule(0.5, noop)));
  replay.run({ maxEvents: 50 });
  await replay.seek(10);
  hasExtraEvent = true;
  expect(() => replay.run({ maxEvents: 40 })).toThrow(matchErrorCode('REPLAY_DIVERGED'));
  expect([replay.position, replay.length]).toEqual([11, 11]);
  expect(replay.run({ maxEvents: 100 }).events).toBe(100);
});

test('seek rejects after sim.reset(), until the replay itself is reset', async () => {
  const replay = new Replay(setUpTicks);
  replay.run({ maxEvents: 5 });
  replay.sim.reset();
  await expect(replay.seek(0)).rejects.toEqual(matchErrorCode('REPLAY_DIVERGED'));
  replay.reset();
  expect(replay.step()).toBe(true);
});

test('dispose rejects a seek in progress, and later calls throw', async () => {
  const replay = new Replay(setUpTicks);
  replay.run({ maxEvents: 5 });
  const seekPromise = replay.seek(2);
  replay.dispose();
  await expect(seekPromise).rejects.toEqual(matchErrorCode('DISPOSED'));
  for (const call of ['step', 'run', 'reset', 'toJSON'])
    expect(() => replay[call]()).toThrow(matchErrorCode('DISPOSED'));
});

test.each([
  ['no model', () => new Replay()],
  ['an async model', () => new Replay(async () => {})],
  ['a misspelt option', () => new Replay(setUpTicks, { sed: 1 })],
  ['a seed beside a recording', () => new Replay(setUpTicks, { seed: 1, recording: new Replay(setUpTicks).toJSON() })],
  ['a misspelt field', () => new Replay(setUpTicks).apply({ type: 'schedule', delay: 1, lable: 'x' })],
  ['data that cannot be copied', () => new Replay(setUpTicks).apply({ type: 'schedule', delay: 1, data: noop })],
])('%s throws INVALID_ARGUMENT', (_, call) => {
  expect(call).toThrow(matchErrorCode('INVALID_ARGUMENT'));
});

test('the constructor throws when the model is a generator function', () => {
  expect(() => new Replay(function* () {})).toThrow('sim.process');
});

test('a replay stays disposed when dispose is called as a seek completes', async () => {
  const replay = new Replay(setUpTicks);
  replay.run({ maxEvents: 5 });
  const onProgress = ({ done, total }) => done === total && queueMicrotask(() => replay.dispose());
  await expect(replay.seek(2, { onProgress })).rejects.toEqual(matchErrorCode('DISPOSED'));
  expect(() => replay.step()).toThrow(matchErrorCode('DISPOSED'));
});
