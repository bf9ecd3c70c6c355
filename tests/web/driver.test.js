import fc from 'fast-check';
import { Replay, Simulation } from 'tickless';
import { attach } from 'tickless/network';
import { Driver } from '../../web/elements/driver/driver.ts';
import inventory from '../../web/examples/inventory.js';
import { waitUntil } from './wait-until.js';

const noop = () => {};
const getView = async (driver, query) => (await driver.snapshot([query])).results[0];
const getStatus = async (driver) => (await driver.snapshot([])).status;
const waitForPause = (driver) => waitUntil(async () => (await getStatus(driver)).playing, false);

const ALL_QUERIES = [
  { view: 'queue', offset: 2, limit: 5 },
  { view: 'history', offset: 0, limit: 5 },
  { view: 'timeline', edges: [-10, -1, 0, 1, 10] },
  ...['network', 'lines', 'levels', 'waits', 'statistics', 'warnings'].map((view) => ({ view })),
];

/** Sets up handlers, processes and a network in one simulation. */
function setUpMixedModel(sim) {
  const random = sim.random('work');
  const ticks = sim.level('ticks');
  const teller = sim.resource({ name: 'teller' });
  sim.every(1, () => {
    ticks.add(1);
    sim.process(function* customer() {
      yield teller.use(random.exponential(1), { patience: 2 });
    });
  });
  attach(sim, { sources: { door: { rate: 1, to: 'desk' } }, stations: { desk: { service: 0.9 } } });
}

test('no sequence of commands, speeds and queries changes a result or a chart', async () => {
  const getResults = async (driver, sim) => [sim.fingerprint, sim.report(), await getView(driver, { view: 'lines' })];
  const referenceSim = new Simulation();
  setUpMixedModel(referenceSim);
  const referenceDriver = new Driver(referenceSim);
  referenceSim.run({ until: 400 });
  const unobservedSim = new Simulation();
  setUpMixedModel(unobservedSim);
  unobservedSim.run({ until: 400 });
  expect([referenceSim.fingerprint, referenceSim.report()]).toEqual([
    unobservedSim.fingerprint,
    unobservedSim.report(),
  ]);

  const command = fc.oneof(
    fc.record({ type: fc.constantFrom('play', 'pause', 'step', 'stepBack', 'nextInstant', 'reset', 'undo') }),
    fc.record({ type: fc.constant('speed'), speed: fc.constantFrom(1, 300, 5000) }),
    fc.record({ type: fc.constant('breakOn'), label: fc.constantFrom('', 'patience', 'desk') }),
  );
  const property = fc.asyncProperty(fc.array(command, { maxLength: 12 }), async (commands) => {
    const replay = new Replay(setUpMixedModel);
    const driver = new Driver(replay, { speed: 2000, until: 200 });
    for (const nextCommand of [...commands, { type: 'pause' }, { type: 'breakOn', label: '' }]) {
      if (nextCommand.type === 'play' && replay.sim.now >= 200) continue;
      await driver.send(nextCommand);
      await new Promise((resolve) => setTimeout(resolve, 2));
      expect((await driver.snapshot(ALL_QUERIES)).status.notice?.kind).not.toBe('error');
      if (replay.sim.now >= 200) await driver.send({ type: 'pause' });
    }
    await driver.send({ type: 'runUntil', time: 400 });
    await waitForPause(driver);
    expect(await getResults(driver, replay.sim)).toEqual(await getResults(referenceDriver, referenceSim));
  });
  await fc.assert(property, { seed: 3, numRuns: 10 });
});

test('a chart records a change at its exact time, whether a handler or a process caused it', async () => {
  const sim = new Simulation({ startTime: 10 });
  const driver = new Driver(sim);
  const stock = sim.level('stock', 5);
  sim.schedule(1, () => stock.set(4));
  sim.process(function* () {
    yield sim.timeout(2);
    stock.set(9);
    yield sim.timeout(0);
    stock.set(3);
  });
  sim.schedule(4, () => stock.set(2));
  sim.run({ until: 20 });
  const [{ points }] = (await getView(driver, { view: 'levels' })).series;
  expect(points.map(({ time, min, max }) => `${time}: ${min}-${max}`)).toEqual([
    '10: 5-5',
    '11: 4-4',
    '12: 3-9',
    '12: 3-3',
    '14: 2-2',
    '20: 2-2',
  ]);
});

test('the history and the charts stay bounded, and the charts span the whole run', async () => {
  const sim = new Simulation();
  const driver = new Driver(sim);
  const level = sim.level('count');
  sim.every(1, () => level.add(1));
  sim.run({ until: 50_000 });
  const times = (await getView(driver, { view: 'levels' })).series[0].points.map(({ time }) => time);
  expect([times[0], times.at(-1)]).toEqual([0, 50_000]);
  expect(times.length).toBeLessThanOrEqual(802);
  expect(times.filter((time) => time < 25_000).length).toBeGreaterThan(100);
  expect((await getStatus(driver)).historySize).toBe(2000);
});

test('each segment of a long chart covers every value in its time range', async () => {
  const sim = new Simulation({ seed: 1 });
  const driver = new Driver(sim);
  inventory(sim);
  const samples = [];
  sim.betweenEvents(() => samples.push([sim.now, ...sim.levels.map(({ value }) => value)]));
  sim.run({ until: 3650 });
  const { series } = await getView(driver, { view: 'levels' });
  expect(series.map(({ name }) => name)).toEqual(['stock', 'on order']);
  for (const [index, { name, points }] of series.entries()) {
    let segment = 0;
    const isOutside = (value, { min, max }) => value < min || value > max;
    const outOfRangeSamples = samples.filter(([time, ...values]) => {
      while (points[segment + 1]?.time < time) segment++;
      // At a boundary, the value belongs to one of the segments that meet there.
      const candidates = points
        .slice(segment, segment + 4)
        .filter((point, offset) => offset === 0 || point.time === time);
      return candidates.every((point) => isOutside(values[index], point));
    });
    expect(outOfRangeSamples).toEqual([]);
    const { min, max } = sim.report().levels[name];
    expect([Math.min(...points.map(({ min }) => min)), Math.max(...points.map(({ max }) => max))]).toEqual([min, max]);
  }
});

test('the peak of a long queue chart equals the reported maximum', async () => {
  const sim = new Simulation();
  const driver = new Driver(sim);
  setUpMixedModel(sim);
  sim.run({ until: 20_000 });
  const { series } = await getView(driver, { view: 'lines' });
  const peaks = series.map(({ points }) => Math.max(...points.map(({ max }) => max)));
  expect(peaks).toEqual(sim.resources.map((resource) => resource.stats().maxQueue));
});

test('undo reverts edits and resets in reverse order, and restores a discarded later run', async () => {
  const replay = new Replay(setUpMixedModel);
  const driver = new Driver(replay);
  const getState = () => [replay.position, replay.sim.now, replay.sim.size, replay.getRecording()];
  const states = [];
  const applyEdit = async (action) => {
    states.push(getState());
    await action();
  };
  replay.run({ until: 20.5 });
  await applyEdit(() => driver.send({ type: 'cancel', id: replay.sim.peek().id }));
  await applyEdit(() => driver.edit([1, 2, 3].map((delay) => ({ type: 'schedule', delay }))));
  const lastEditPosition = replay.position;
  replay.run({ until: 60 });
  await driver.send({ type: 'seek', position: lastEditPosition - 5 });
  await applyEdit(() => driver.send({ type: 'schedule', delay: 1 }));
  expect((await getStatus(driver)).notice.text).toMatch(/discarded the later run/);
  await applyEdit(() => driver.send({ type: 'reset' }));
  expect(await getStatus(driver)).toMatchObject({ undoLabel: 'reset', editCount: 4 });
  while (states.length > 0) {
    await driver.send({ type: 'undo' });
    expect(getState()).toEqual(states.pop());
  }
  expect(await getStatus(driver)).toMatchObject({ undoLabel: undefined, editCount: 8, notice: undefined });
});

test('one undo restores the run after more consecutive resets than the undo depth', async () => {
  const replay = new Replay((sim) => sim.every(1, noop));
  const driver = new Driver(replay);
  replay.run({ maxEvents: 7 });
  for (let count = 0; count < 101; count++) await driver.send({ type: 'reset' });
  await driver.send({ type: 'undo' });
  expect(replay.position).toBe(7);
});

test('next instant applies the commands that were recorded before the following event', async () => {
  const replay = new Replay((sim) => sim.every(1, noop));
  const driver = new Driver(replay);
  replay.run({ until: 1.5 });
  await driver.send({ type: 'schedule', delay: 5 });
  await driver.send({ type: 'stepBack' });
  await driver.send({ type: 'nextInstant' });
  await waitForPause(driver);
  expect([replay.position, replay.sim.now, replay.sim.size]).toEqual([1, 1.5, 2]);
});

test('the warnings view reports a network’s deadlock before its overload', async () => {
  const sim = new Simulation();
  const station = { service: 1, queueCapacity: 0, whenFull: 'block' };
  attach(sim, {
    sources: { door: { interarrival: 0.5, to: 'a' } },
    stations: { a: { ...station, to: 'b' }, b: { ...station, to: { a: 0.9, exit: 0.1 } } },
  });
  sim.run({ until: 100 });
  const [firstWarning, ...otherWarnings] = await getView(new Driver(sim), { view: 'warnings' });
  expect(firstWarning).toMatch(/^Deadlock.*a, b/);
  expect(otherWarnings).toContainEqual(expect.stringContaining('offered load'));
});

test('the warnings view reports the deadlock and the overload of a model written as code', async () => {
  const sim = new Simulation();
  const driver = new Driver(sim);
  const [fork, knife, oven] = ['fork', 'knife', 'oven'].map((name) => sim.resource({ name }));
  function* acquireBoth(firstResource, secondResource) {
    yield firstResource.acquire();
    yield sim.timeout(1);
    yield secondResource.acquire();
  }
  sim.process(acquireBoth(fork, knife));
  sim.process(acquireBoth(knife, fork));
  sim.every(1, () => {
    sim.process(function* bake() {
      yield oven.use(3);
    });
  });
  expect(await getView(driver, { view: 'warnings' })).toEqual([]);
  sim.run({ until: 1000 });
  expect(await getView(driver, { view: 'warnings' })).toEqual([
    expect.stringMatching(/fork.*knife/),
    expect.stringContaining('oven'),
  ]);
});

test('the network view labels each route with its rule, and with its source under bySource', async () => {
  const sim = new Simulation();
  attach(sim, {
    sources: { a: { rate: 1, to: { shortestQueue: ['x', 'y'] } }, b: { rate: 1, to: 'x' } },
    stations: { x: { service: 0.1, to: { bySource: { a: { y: 0.25, exit: 0.75 }, b: 'exit' } } }, y: { service: 0.1 } },
  });
  const { nodes, routes } = await getView(new Driver(sim), { view: 'network' });
  expect(routes.map(({ from, to, label }) => `${nodes[from].name}>${nodes[to].name} ${label}`.trim())).toEqual([
    'a>x shortest',
    'a>y shortest',
    'b>x',
    'x>y a 25%',
    'x>exit a 75%, b',
    'y>exit',
  ]);
});

test('a tie between phases is not attributed to priority, including at the edge of the queried rows', async () => {
  const sim = new Simulation();
  attach(sim, { sources: { door: { times: [5], to: 'desk' } }, stations: { desk: { service: 1 } } });
  for (const priority of [7, 7, 8]) sim.scheduleAt(5, noop, { priority });
  const driver = new Driver(sim);
  const getTieBreaks = async (offset, limit) =>
    (await getView(driver, { view: 'queue', offset, limit })).rows.map(({ tieBreak }) => tieBreak);
  expect(await getTieBreaks(0, 9)).toEqual(['scheduledFirst', 'scheduledLater', 'priority', 'late']);
  expect(await getTieBreaks(1, 1)).toEqual(['scheduledLater']);
});

test('a time that differs by less than the displayed precision is labelled slightlyLater', async () => {
  const sim = new Simulation();
  for (const time of [0.3, 0.1 + 0.2, 0.4]) sim.scheduleAt(time, noop);
  const { rows } = await getView(new Driver(sim), { view: 'queue', offset: 0, limit: 3 });
  expect(rows.map(({ tieBreak }) => tieBreak)).toEqual([undefined, 'slightlyLater', undefined]);
});

test('the cause of a periodic event’s tick is the previous tick', async () => {
  const sim = new Simulation();
  const driver = new Driver(sim);
  const id = sim.every(2, noop, { label: 'bus' });
  sim.run({ until: 5 });
  expect(await getView(driver, { view: 'inspect', id })).toMatchObject({
    event: { time: 6 },
    cause: { time: 4, position: 2 },
  });
  expect(await getView(driver, { view: 'inspect', id, position: 1 })).toMatchObject({
    cause: 'external',
    effects: [{ time: 4 }],
  });
});

test('the inspector formats large and cyclic data briefly, and calls no getter', async () => {
  const sim = new Simulation();
  const data = {
    get secret() {
      throw new Error('a getter was called');
    },
    text: 'x'.repeat(1e6),
    list: new Float64Array(1e6),
    bare: Object.create(null),
    others: [1n, Symbol('s'), new Map([[1, 2]]), sim],
  };
  data.self = data;
  const id = sim.schedule(1, noop, { data });
  const formattedData = (await getView(new Driver(sim), { view: 'inspect', id })).data;
  expect(formattedData).toMatch(/secret: \(getter\).*bare: \{\}.*Symbol\(s\)/s);
  expect(formattedData.length).toBeLessThan(5000);
});

test('an outlier does not set the timeline’s horizon, and is included in laterCount', async () => {
  const sim = new Simulation();
  for (const time of [1, 2, 3, 1e6]) sim.scheduleAt(time, noop);
  expect(await getView(new Driver(sim), { view: 'timeline', edges: [-1, 4] })).toMatchObject({
    horizon: 3,
    laterCount: 1,
  });
});

test('an event kind retains its lane while out of view, until the lane is stale', async () => {
  const sim = new Simulation();
  sim.schedule(0.5, noop, { label: 'once' });
  sim.every(1, noop, { label: 'tick 1' });
  const driver = new Driver(sim);
  const getLanesAt = async (until) => {
    sim.run({ until });
    return (await getView(driver, { view: 'timeline', edges: [-2, 2] })).lanes;
  };
  expect([await getLanesAt(0), await getLanesAt(10), await getLanesAt(1000)]).toEqual([
    ['once', 'tick'],
    ['once', 'tick'],
    ['tick'],
  ]);
});

test('the wait histogram defaults to the resource with the longest mean queue', async () => {
  const sim = new Simulation();
  attach(sim, {
    sources: { door: { interarrival: 1, to: 'quick' } },
    stations: { quick: { service: 0.5, to: 'slow' }, slow: { service: 2 } },
  });
  sim.run({ until: 10 });
  expect((await getView(new Driver(sim), { view: 'waits' })).name).toBe('slow');
});

test('close ends the run and stops observing', async () => {
  const sim = new Simulation();
  sim.every(1, noop);
  const driver = new Driver(sim, { speed: Infinity });
  await driver.send({ type: 'play' });
  driver.close();
  await waitForPause(driver);
  const getLatestEvent = () => getView(driver, { view: 'history', offset: 0, limit: 1 });
  const previousEvent = await getLatestEvent();
  expect(sim.run({ maxEvents: 5 }).events).toBe(5);
  expect(await getLatestEvent()).toEqual(previousEvent);
});

test.each([
  [{ type: 'paly' }, 'paly'],
  [{ type: 'speed', speed: 0 }, 'above 0'],
  [{ type: 'runUntil', time: -1 }, 'or later'],
  [{ type: 'runTo', id: 12345 }, 'no longer pending'],
  [{ type: 'seek', position: 1e9 }, 'integer'],
  [{ type: 'schedule', delay: -1 }, '-1'],
])('send rejects %j, and the run continues', async (command, message) => {
  const driver = new Driver(new Replay(setUpMixedModel));
  await driver.send({ type: 'play' });
  const rejection = await driver.send(command).catch((error) => error);
  const { playing } = await getStatus(driver);
  driver.close();
  expect(rejection).toMatchObject({ name: 'TicklessError', message: expect.stringContaining(message) });
  expect(playing).toBe(true);
});
