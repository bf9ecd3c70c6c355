import { readFileSync } from 'node:fs';
import { Replay, Simulation } from 'tickless';
import { attach, compileModel, createNetworkReplay, networksOf } from 'tickless/network';
import { Driver } from '../../web/elements/driver/driver.ts';
import { EventLog, MAX_LOG_LENGTH, recordLastEvents } from '../../web/playground/sandbox/event-log.ts';
import { generateFlowModel } from '../api/flow/model-generator.js';
import { createLehmerGenerator } from '../bench/workloads/delays.js';

const clinic = compileModel(
  JSON.parse(readFileSync(new URL('../../web/examples/clinic.json', import.meta.url), 'utf8')),
);

function createPlainReplay(compiledModel, options) {
  const { warmup } = compiledModel.model;
  const setUpModel = (sim) => {
    attach(sim, compiledModel);
    if (warmup) sim.resetStatsAt(warmup);
  };
  return new Replay(setUpModel, options);
}

const describeState = ({ sim, position, length }) => ({
  position,
  length,
  now: sim.now,
  fingerprint: sim.fingerprint,
  events: sim.pending().map(({ time, priority, label, data }) => [time, priority, label, data]),
  report: JSON.stringify(networksOf(sim)[0].report()),
});

/** Returns the result of `action`, or its error message: a generated model may have an invalid value at run time. */
async function captureOutcome(action) {
  try {
    return await action();
  } catch (error) {
    return error.message;
  }
}

const SEEDS = Array.from({ length: Number(process.env.CHECKPOINT_SEED_COUNT ?? 8) }, (_, index) => index + 1);

test.each(SEEDS)('runs, commands, seeks and undo match a replay from the start (generated model %i)', async (seed) => {
  const drawUniform = createLehmerGenerator(7919 * seed);
  const drawInteger = (count) => Math.floor(drawUniform() * count);
  const model = compileModel(seed % 4 === 0 ? { ...clinic.model, warmup: 50 } : generateFlowModel(seed));
  // The smaller memory limit causes evictions, and so seeks that skip events.
  const checkpointOptions = { interval: 32, observedEventCount: 5, maxByteCount: seed % 2 ? 1e8 : 3e5 };
  const replays = [createNetworkReplay(model, { seed }, checkpointOptions), createPlainReplay(model, { seed })];
  const initialSim = replays[0].sim;
  if (seed % 3 === 0) initialSim.observe(() => {});
  const savepoints = new Map(replays.map((replay) => [replay, replay.createSavepoint()]));
  for (let stepIndex = 0; stepIndex < 30; stepIndex++) {
    const [count, fraction] = [drawInteger(300), drawUniform()];
    const applyToEvent = (replay, command) => {
      const event = replay.sim.pending()[Math.floor(fraction * replay.sim.size)];
      return event && replay.apply({ ...command, id: event.id });
    };
    const actions = [
      (replay) => replay.run({ maxEvents: count }),
      (replay) => replay.run({ until: replay.sim.now + 40 * fraction, maxEvents: 300 }),
      (replay) => replay.seek(Math.round(fraction * replay.length)),
      (replay) => replay.seek(count % 2 ? replay.length : 32 * Math.floor((fraction * replay.length) / 32)),
      (replay) => replay.stepBack(),
      (replay) => void replay.apply({ type: 'schedule', delay: count / 9, label: `note ${count}`, data: { count } }),
      (replay) => applyToEvent(replay, count % 2 ? { type: 'cancel' } : { type: 'reschedule', delay: count / 50 }),
      (replay) => (count % 2 ? savepoints.get(replay)() : void savepoints.set(replay, replay.createSavepoint())),
    ];
    const action = actions[stepIndex === 0 ? 0 : drawInteger(actions.length)];
    expect(await captureOutcome(() => action(replays[0]))).toEqual(await captureOutcome(() => action(replays[1])));
    expect(describeState(replays[0])).toEqual(describeState(replays[1]));
  }
  // An undo to a branch whose checkpoints were evicted replays from the start, in a new simulation.
  if (seed % 2) expect(replays[0].sim === initialSim).toBe(true);
  for (const replay of replays) replay.dispose();
});

test('checkpoints stay within their memory limit, and are densest near the current position', async () => {
  const replay = createNetworkReplay(clinic, {}, { interval: 1000, observedEventCount: 0, maxByteCount: 3e6 });
  replay.run({ maxEvents: 100_000 });
  let eventCount = 0;
  replay.sim.observe(({ type }) => (eventCount += Number(type === 'dispatch')));
  const countSeekEvents = async (position) => {
    eventCount = 0;
    await replay.seek(position);
    return eventCount;
  };
  expect(await countSeekEvents(99_999)).toBeLessThan(2000);
  const counts = [];
  for (const position of [49_999, 39_999, 59_999]) counts.push(await countSeekEvents(position));
  expect(Math.max(...counts)).toBeGreaterThan(2000);
  expect(Math.max(...counts)).toBeLessThan(20_000);
});

test('a seek leaves simulations that were created before and after the replay unchanged', async () => {
  const sims = [new Simulation()];
  const replay = createNetworkReplay(clinic, {}, { interval: 64 });
  sims.push(new Simulation());
  replay.run({ maxEvents: 500 });
  for (const sim of sims) sim.schedule(3, () => {});
  await replay.seek(10);
  expect(sims.map((sim) => sim.run().now)).toEqual([3, 3]);
});

test('a recording is verified by its first seek, and an aborted seek beyond the checkpoints returns', async () => {
  const original = createPlainReplay(clinic, { seed: 3 });
  original.run({ maxEvents: 200_000 });
  const recording = original.getRecording();
  await expect(createNetworkReplay(clinic, { recording: { ...recording, seed: 4 } }).seek(5)).rejects.toMatchObject({
    code: 'REPLAY_DIVERGED',
  });
  const replay = createNetworkReplay(clinic, { recording });
  await replay.seek(5);
  const [state, controller] = [describeState(replay), new AbortController()];
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(replay.seek(200_000, options)).rejects.toMatchObject({ name: 'AbortError' });
  expect(describeState(replay)).toEqual(state);
  await replay.seek(200_000);
  expect(describeState(replay)).toEqual(describeState(original));
});

test('the history export of a network has the last events of the run, with their positions', async () => {
  const replay = createPlainReplay(clinic, {});
  replay.apply({ type: 'schedule', delay: 1, label: 'note' });
  replay.run({ maxEvents: MAX_LOG_LENGTH });
  const expectedLog = new EventLog(replay.sim);
  replay.run({ maxEvents: 7 });
  const events = (await recordLastEvents(createPlainReplay(clinic, { recording: replay.toJSON() }))).getEvents();
  expect([events.length, events[0].sequenceNumber]).toEqual([MAX_LOG_LENGTH, 8]);
  expect(events.slice(-7)).toEqual(expectedLog.getEvents());
});

describe('the views after a seek', () => {
  async function readViewsAfterSeek(replay, driver, position) {
    await driver.send({ type: 'step' });
    replay.run({ maxEvents: 12_000 });
    await driver.send({ type: 'seek', position });
    const queries = [{ view: 'history', offset: 0, limit: 2000 }, { view: 'lines' }];
    const [history, lines] = (await driver.snapshot(queries)).results;
    const details = (await driver.snapshot([{ view: 'inspect', id: replay.sim.pending().at(-1).id }])).results[0];
    return { history, lines, details };
  }

  async function compareViews(checkpointOptions, position) {
    let driver;
    const getObserver = (sim) => driver?.getRecorder(sim);
    const replay = createNetworkReplay(clinic, {}, { ...checkpointOptions, getObserver });
    driver = new Driver(replay);
    const plainReplay = createPlainReplay(clinic, {});
    const expected = await readViewsAfterSeek(plainReplay, new Driver(plainReplay), position);
    return [await readViewsAfterSeek(replay, driver, position), expected];
  }

  test('equal those of a replay from the start if a checkpoint is near', async () => {
    const [views, expected] = await compareViews({ interval: 512 }, 7000);
    expect(views).toEqual(expected);
  });

  test('have the whole history and charts from time 0 if events were skipped', async () => {
    const [views, expected] = await compareViews({ interval: 256, maxByteCount: 1e6 }, 7000);
    const omitIds = ({ history }) => history.map(({ id, ...row }) => row);
    expect(omitIds(views)).toEqual(omitIds(expected));
    for (const [index, { points }] of views.lines.series.entries()) {
      const expectedPoints = expected.lines.series[index].points;
      const getPeak = (points) => Math.max(...points.map(({ max }) => max));
      const times = points.map(({ time }) => time);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      expect([times[0], points.at(-1), getPeak(points)]).toEqual([0, expectedPoints.at(-1), getPeak(expectedPoints)]);
    }
  });
});
