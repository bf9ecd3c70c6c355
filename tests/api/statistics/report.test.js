import { Simulation } from 'tickless';
import { captureTicklessError } from '../core/support.js';

let sim;
beforeEach(() => {
  sim = new Simulation();
});

describe('a level', () => {
  test('weights each value by its duration, up to now', () => {
    const stock = sim.level('stock', 10);
    sim.schedule(2, () => stock.add(-10));
    sim.schedule(3, () => stock.set(99));
    sim.schedule(3, () => stock.set(4));
    sim.run({ until: 8 });
    expect([stock.value, stock.summary()]).toEqual([4, { mean: 5, min: 0, max: 99 }]);
  });

  test('that is created at 0 on first use covers the time since the statistics started', () => {
    sim.scheduleAt(9, () => sim.level('down').set(1));
    sim.run({ until: 10 });
    expect(sim.level('down').summary()).toEqual({ mean: 0.1, min: 0, max: 1 });
    sim.resetStats();
    sim.scheduleAt(13, () => sim.level('late').set(1));
    sim.run({ until: 14 });
    expect(sim.level('late').summary().mean).toBe(0.25);
  });

  test('with another initial value counts from its creation, and has no mean until time passes', () => {
    sim.run({ until: 100 });
    const lateLevel = sim.level('late', 3);
    expect(lateLevel.summary()).toEqual({ mean: null, min: 3, max: 3 });
    sim.run({ until: 101 });
    expect(lateLevel.summary().mean).toBe(3);
  });

  test.each([
    ['set', Number.NaN],
    ['set', '5'],
    ['add', '5'],
    ['add', null],
    ['add', Number.MAX_VALUE],
  ])('throws on %s(%p), and keeps its value', (method, argument) => {
    const stock = sim.level('stock', 1e308);
    expect(captureTicklessError(() => stock[method](argument)).message).toMatch(
      /the level "stock" must be a finite number/,
    );
    expect(stock.value).toBe(1e308);
  });
});

test('resetStats empties tallies and keeps open intervals: busy 8–14 and 17–25, from 10 to 20, is 0.7', () => {
  const [busyLevel, changes] = [sim.level('busy'), sim.tally('changes')];
  for (const time of [8, 14, 17, 25]) {
    sim.scheduleAt(time, () => {
      busyLevel.set(1 - busyLevel.value);
      changes.add(time);
    });
  }
  sim.scheduleAt(10, () => sim.resetStats());
  sim.run({ until: 20 });
  expect(sim.report()).toMatchObject({ levels: { busy: { mean: 0.7 } }, tallies: { changes: { count: 2, min: 14 } } });
});

test('a name identifies one tally or level, which the report lists under that name', () => {
  const names = ['wait', '__proto__', 'a.b', ''];
  for (const name of [...names, ...names]) {
    sim.tally(name).add(1);
    sim.level(name, 5).add(1);
  }
  const { tallies, levels } = JSON.parse(JSON.stringify(sim.report()));
  expect(Object.entries(tallies).map(([name, { count }]) => [name, count])).toEqual(names.map((name) => [name, 2]));
  expect(Object.entries(levels).map(([name, { max }]) => [name, max])).toEqual(names.map((name) => [name, 7]));
  expect([...sim.tallies, ...sim.levels].map(({ name }) => name)).toEqual([...names, ...names]);
});

test('an invalid name or initial value creates no object', () => {
  sim.level('stock', 5);
  expect(captureTicklessError(() => sim.level('stock', 6)).message).toMatch(/exists already.* is 5; got 6/);
  expect(captureTicklessError(() => sim.level('other', null)).message).toMatch(/got null/);
  expect(captureTicklessError(() => sim.tally()).message).toMatch(/name must be a string/);
  expect([sim.levels.length, sim.tallies.length]).toEqual([1, 0]);
});

test.each([
  ['reset', 'STALE_OBJECT'],
  ['dispose', 'DISPOSED'],
])('after %s, using an earlier tally or level throws', (method, code) => {
  const [tally, level] = [sim.tally('x'), sim.level('x')];
  sim[method]();
  const getterCalls = [
    () => tally.count,
    () => tally.summary(),
    () => tally.histogram(),
    () => level.value,
    () => level.summary(),
  ];
  for (const call of [...getterCalls, () => tally.add(1), () => level.set(1)])
    expect(captureTicklessError(call).code).toBe(code);
});

test('reset empties the report, and frees the names', () => {
  sim.tally('x').add(1);
  sim.level('x', 1);
  sim.reset();
  expect(sim.report()).toEqual({ resources: {}, tallies: {}, levels: {}, stores: {}, containers: {} });
  expect([sim.tally('x').count, sim.level('x', 2).value]).toEqual([0, 2]);
});

test.each([
  ['tally', 100_000],
  ['level', 100_000],
  ['random', 1_000_000],
])('%s throws beyond its limit of %d, and the simulation remains usable', (method, limit) => {
  const firstStatistic = sim[method]('0');
  for (let number = 1; number < limit; number++) sim[method](`${number}`);
  expect(captureTicklessError(() => sim[method]('one more')).code).toBe('LIMIT_EXCEEDED');
  expect(sim[method]('0')).toBe(firstStatistic);
  sim.schedule(1, () => {});
  expect(sim.run().events).toBe(1);
  sim.dispose();
});

test('the report has every store and container, and numbers a repeated name', () => {
  const sim = new Simulation();
  const [, secondBin] = [sim.store({ name: 'bin' }), sim.store({ name: 'bin' })];
  sim.container({ level: 5 });
  sim.schedule(3, () => secondBin.tryPut('part'));
  sim.run({ until: 4 });
  const { stores, containers } = sim.report();
  expect(stores).toEqual({ bin: { mean: 0, min: 0, max: 0 }, 'bin (2)': { mean: 0.25, min: 0, max: 1 } });
  expect(containers).toEqual({ 'container 1': { mean: 5, min: 5, max: 5 } });
});
