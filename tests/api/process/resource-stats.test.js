import { captureProcessError, captureTicklessError, getEndTimes, log, sim } from './support.js';

describe('statistics', () => {
  test('utilization is weighted by the scheduled capacity', () => {
    const resource = sim.resource({
      capacity: {
        steps: [
          [0, 2],
          [10, 1],
        ],
      },
    });
    getEndTimes(resource, [
      [0, 3],
      [0, 1],
      [10, 4],
    ]);
    sim.run({ until: 15 });
    expect(resource.stats().utilization).toBeCloseTo(0.32, 12);
  });

  test('overtime counts as on duty', () => {
    const resource = sim.resource({
      capacity: {
        steps: [
          [0, 1],
          [4, 0],
        ],
      },
    });
    getEndTimes(resource, [[2, 6]]);
    sim.run({ until: 100 });
    expect(resource.stats().utilization).toBe(0.75);
  });

  test('utilization covers only the time since resetStats', () => {
    const resource = sim.resource({ name: 'desk' });
    sim.schedule(10, () => sim.resetStats());
    sim.schedule(20, () => log.push(sim.report().resources.desk));
    getEndTimes(resource, [
      [8, 6],
      [17, 8],
    ]);
    expect(log[0]).toMatchObject({ utilization: 0.7, arrived: 1, served: 1 });
  });

  test('a wait in progress at resetStats is recorded in full', () => {
    const resource = sim.resource();
    sim.schedule(8, () => sim.resetStats());
    getEndTimes(resource, [
      [0, 10],
      [1, 2],
    ]);
    expect(resource.stats()).toMatchObject({ wait: { count: 1, mean: 9 }, meanQueue: 0.5, maxQueue: 1 });
    expect(resource.waitHistogram().map(({ count }) => count)).toEqual([1]);
  });

  test('an undefined statistic is null', () => {
    expect(sim.resource().stats()).toMatchObject({
      utilization: null,
      meanQueue: null,
      maxQueue: 0,
      waiting: 0,
      wait: { count: 0, mean: null },
    });
  });

  test('the report has every resource, whatever its name', () => {
    const resources = [
      sim.resource(),
      sim.resource({ name: '__proto__' }),
      sim.resource({ name: 'resource 3' }),
      sim.resource(),
    ];
    expect(sim.resources).toEqual(resources);
    expect(Object.keys(sim.report().resources)).toEqual(resources.map(({ name }) => name));
  });
});

describe('an invalid argument is named in the error, and changes nothing', () => {
  test.each([
    [{ capacity: -1 }, /-1/],
    [{ capacity: 1.5 }, /1\.5/],
    [{ capacity: '2' }, /2/],
    [{ capcity: 2 }, /capcity/],
    [{ preemptive: 'yes' }, /yes/],
    [{ name: 'taken' }, /taken/],
    [{ capacity: { steps: [] } }, /steps/],
    [
      {
        capacity: {
          steps: [
            [5, 1],
            [3, 2],
          ],
        },
      },
      /steps\[1\].*3/,
    ],
    [{ capacity: { steps: [[0, -2]] } }, /steps\[0\].*-2/],
    [
      {
        capacity: {
          steps: [
            [0, 1],
            [12, 2],
          ],
          repeat: 10,
        },
      },
      /12/,
    ],
    [{ capacity: { steps: [[0, 1]], repeat: 0 } }, /repeat/],
  ])('resource(%j)', (options, message) => {
    sim.resource({ name: 'taken' });
    expect(captureTicklessError(() => sim.resource(options)).message).toMatch(message);
    expect([sim.resources.length, sim.size]).toEqual([1, 0]);
  });

  test.each([
    [-1, {}, /-1/],
    [Number.NaN, {}, /NaN/],
    [1, { amount: 3 }, /3/],
    [1, { amount: 0 }, /0/],
    [1, { amount: 0.5 }, /0\.5/],
    [1, { priority: 0.5 }, /0\.5/],
    [1, { patience: -4 }, /-4/],
    [1, { patince: 4 }, /patince/],
    [1, 7, /7/],
  ])('use(%p, %j)', (duration, options, message) => {
    const resource = sim.resource({ capacity: 2 });
    const error = captureProcessError(function* () {
      yield resource.use(duration, options);
    });
    expect(error.message).toMatch(message);
    expect(resource.stats().arrived).toBe(0);
  });
});
