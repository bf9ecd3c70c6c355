import fc from 'fast-check';
import { Replay } from 'tickless';
import { attach } from 'tickless/network';

const noop = () => {};

function setUpModel(sim) {
  const random = sim.random('model');
  const teller = sim.resource({ name: 'teller' });
  sim.every(1, () => sim.schedule(random.int(0, 3), noop, { label: 'job' }), { label: 'tick' });
  sim.process(function* generateArrivals() {
    while (true) {
      yield sim.timeout(random.exponential(2));
      sim.process(function* customer() {
        yield teller.use(2);
      });
    }
  });
  attach(sim, { sources: { door: { rate: 0.5, to: 'desk' } }, stations: { desk: { service: 1.5 } } });
  sim.resetStatsAt(3);
}

const getState = ({ sim }) => ({
  position: sim.eventCount,
  now: sim.now,
  fingerprint: sim.fingerprint,
  pending: sim.pending().map(({ time, priority, label }) => ({ time, priority, label })),
  report: sim.report(),
});

const action = fc.oneof(
  fc.record({ type: fc.constant('run'), maxEvents: fc.nat(6) }),
  fc.record({ type: fc.constantFrom('step', 'stepBack', 'undo') }),
  fc.record({ type: fc.constantFrom('seek', 'pause'), fraction: fc.nat(9).map((tenths) => tenths / 10) }),
  fc.record({ type: fc.constantFrom('schedule', 'cancel', 'reschedule'), index: fc.nat(9), delay: fc.nat(3) }),
);

async function executeAction(replay, savepoints, { type, maxEvents, fraction, index, delay }) {
  const { sim } = replay;
  if (type === 'run') return replay.run({ maxEvents });
  if (type === 'step' || type === 'stepBack') return replay[type]();
  if (type === 'seek') return replay.seek(Math.round(fraction * replay.length));
  if (type === 'pause') return replay.run({ until: sim.now + fraction * ((sim.peek()?.time ?? sim.now) - sim.now) });
  if (type === 'undo') {
    const { restore, recording = replay.getRecording() } = savepoints.pop() ?? {};
    await restore?.();
    return expect(replay.getRecording()).toEqual(recording);
  }
  savepoints.push({ restore: replay.createSavepoint(), recording: replay.getRecording() });
  const id = sim.pending().at(index % sim.size)?.id ?? 0;
  return replay.apply({
    type,
    ...(type === 'schedule' ? { label: 'user' } : { id }),
    ...(type !== 'cancel' && { delay }),
  });
}

test('a position has the same state whether a seek, a step, a run, a stop or a recording reaches it', async () => {
  const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 20 }), async (actions) => {
    const replay = new Replay(setUpModel, { seed: 2 });
    const savepoints = [];
    for (const nextAction of actions) await executeAction(replay, savepoints, nextAction);
    const recording = JSON.parse(JSON.stringify(replay.getRecording()));

    const states = [];
    for (let position = replay.length; position >= 0; position--) {
      await replay.seek(position);
      states[position] = getState(replay);
    }
    const restoredReplay = new Replay(setUpModel, { recording });
    const stoppedReplay = new Replay(setUpModel, { recording });
    stoppedReplay.sim.observe(({ type }) => type === 'dispatch' && stoppedReplay.sim.stop());
    for (const [position, state] of states.entries()) {
      if (position > 0) {
        replay.step();
        restoredReplay.run({ until: (restoredReplay.sim.now + restoredReplay.sim.peek().time) / 2, maxEvents: 0 });
        await restoredReplay.runAsync({ maxEvents: 1, speed: 1e9 });
        stoppedReplay.run();
      }
      expect([replay, restoredReplay, stoppedReplay].map(getState)).toEqual([state, state, state]);
    }
    expect(replay.getRecording()).toEqual(recording);
  });
  await fc.assert(property, { seed: 27, numRuns: 60 });
});

test('edits made between events persist across a step back, a step and another edit', async () => {
  const replay = new Replay((sim) => {
    for (const time of [1, 2, 3]) sim.scheduleAt(time, noop, { label: `at ${time}` });
  });
  replay.run({ until: 1.5 });
  replay.apply({ type: 'cancel', id: replay.sim.peek().id });
  replay.apply({ type: 'schedule', time: 4, label: 'first edit' });
  await replay.stepBack();
  expect(replay.toJSON().commands).toEqual([]);
  expect(replay.getRecording()).toMatchObject({ position: 1, now: 1.5, commands: [{ type: 'cancel' }, { time: 4 }] });
  expect(replay.run({ maxEvents: 1 }).now).toBe(1.5);
  replay.apply({ type: 'schedule', time: 5, label: 'second edit' });
  await replay.seek(1);
  expect(replay.sim.pending().map(({ label }) => label)).toEqual(['at 3', 'first edit', 'second edit']);
});
