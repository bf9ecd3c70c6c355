import { simulate } from 'tickless/network';
import { captureError, createArrivals, createDelay, createSingleStation, expectProblem } from './helpers.js';

describe('a fork', () => {
  const createForkModel = (forkFields = {}, stations = {}, modelFields = {}) => ({
    sources: { jobs: createArrivals('split', [0], { attributes: { size: 1 } }) },
    stations: {
      split: createDelay(1, { fork: ['fast', 'slow'], join: 'merge', ...forkFields }),
      fast: createDelay(2, 'merge'),
      slow: createDelay(5, 'merge'),
      merge: createDelay('size'),
      ...stations,
    },
    ...modelFields,
  });

  test('joins when every branch has ended, and counts branches only at stations', () => {
    const { system, sources, stations } = simulate(createForkModel({ fork: ['fast', 'slow', 'fast'] }));
    for (const flow of [system, sources.jobs])
      expect(flow).toMatchObject({ arrived: 1, completed: 1, inSystem: 0, time: { mean: 7 } });
    expect([stations.fast.served, stations.slow.served, stations.merge.arrived]).toEqual([2, 1, 1]);
  });

  test('counts one customer in the system while its branches run', () => {
    expect(simulate(createForkModel(), { until: 2 }).system.inSystem).toBe(1);
  });

  test('with joinCount joins early, and the remaining branch runs to its end', () => {
    const { system, stations, now } = simulate(createForkModel({ joinCount: 1 }));
    expect([system.completed, system.time.mean, stations.merge.arrived, stations.slow.served, now]).toEqual([
      1, 4, 1, 1, 6,
    ]);
  });

  test('copies attributes to its branches, and discards their changes', () => {
    const fast = createDelay('size * 10', 'merge', { assign: { size: 100 } });
    expect(simulate(createForkModel({}, { fast })).system.time.mean).toBe(12);
  });

  test('copies the priority to its branches', () => {
    const model = createForkModel({}, { slow: { service: 5, to: { bySource: { jobs: 'merge', other: 'exit' } } } });
    model.sources.jobs.priority = -1;
    model.sources.other = createArrivals('slow', [0, 0]);
    expect(simulate(model).sources.jobs.time.mean).toBe(11);
  });

  test.each([
    ['reneged', { timeout: 1 }],
    ['rejected', { balk: 1 }],
    ['completed', { to: { if: 'size', then: 'exit', else: 'merge' } }],
  ])('counts the parent as %s if a required branch leaves with that outcome', (outcome, fields) => {
    const { system, stations } = simulate(createForkModel({}, { fast: createDelay(2, 'merge', fields) }));
    expect(system).toMatchObject({ completed: 0, rejected: 0, reneged: 0, inSystem: 0, [outcome]: 1 });
    expect([stations.slow.served, stations.merge.arrived]).toEqual([1, 0]);
  });

  test('still joins if enough branches remain after one leaves', () => {
    const { system } = simulate(createForkModel({ joinCount: 1 }, { fast: createDelay(2, 'merge', { timeout: 1 }) }));
    expect(system).toMatchObject({ completed: 1, reneged: 0, time: { mean: 7 } });
  });

  test('ends a branch whose onRenege route is the join station', () => {
    const slow = createDelay(5, 'merge', { timeout: 3, onRenege: 'merge' });
    expect(simulate(createForkModel({}, { slow })).system).toMatchObject({ completed: 1, time: { mean: 5 } });
  });

  test('nests, and each branch ends at its innermost join', () => {
    const { system, stations } = simulate(
      createForkModel(
        {},
        {
          fast: createDelay(2, { fork: ['leaf', 'leaf'], join: 'innerMerge' }),
          leaf: { service: 3, to: 'innerMerge' },
          innerMerge: createDelay(1, 'merge'),
        },
      ),
    );
    expect([system.time.mean, stations.innerMerge.served, stations.merge.served]).toEqual([11, 1, 1]);
  });

  test("keeps the parent's units, which a branch cannot release, and returns a branch's units at the join", () => {
    const model = createForkModel(
      {},
      { fast: createDelay(2, 'merge', { release: ['bed'], acquire: { tool: 1 } }) },
      { resources: { bed: { capacity: 1 }, tool: { capacity: 1 } } },
    );
    model.stations.split.acquire = { bed: 1 };
    const { resources } = simulate(model, { until: 10 });
    expect([resources.bed.utilization, resources.tool.utilization]).toEqual([expect.closeTo(0.7), expect.closeTo(0.2)]);
  });

  test.each(['fast', 'merge'])('is rejected, not blocked, by the full station %s', (name) => {
    const model = createForkModel();
    model.stations[name] = {
      service: 100,
      queueCapacity: 0,
      whenFull: 'block',
      to: name === 'fast' ? 'merge' : 'exit',
    };
    model.sources.other = createArrivals(name, [0]);
    expect(simulate(model).sources.jobs).toMatchObject({ rejected: 1, inSystem: 0 });
  });

  test.each([
    { fork: [] },
    { fork: ['fast', 'missing'] },
    { join: 'missing' },
    { joinCount: 0 },
    { joinCount: 3 },
    { fork: Array(1e5).fill('fast') },
  ])('is rejected with the invalid fields of case %#', (fields) => {
    expectProblem(createForkModel(fields), 'stations.split.to');
  });

  test.each([[['desk', 'desk']], [['desk']]])('to %j that recurses without end throws LIMIT_EXCEEDED', (fork) => {
    const model = createSingleStation({ times: [0] }, createDelay(1, { fork, join: 'merge' }));
    model.stations.merge = createDelay(1);
    expect(captureError(() => simulate(model, { until: 1e9 })).code).toBe('LIMIT_EXCEEDED');
  });
});
