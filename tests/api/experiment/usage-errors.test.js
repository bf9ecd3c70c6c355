import { experiment, getFixturePath } from './library.js';

const collectWarnings = async (options) => (await experiment(options)).scenarios.map(({ warnings }) => warnings);

describe('the repeatability check', () => {
  let customerCount = 0;
  const scheduleLate = (sim, handler) => sim.every(1, () => sim.now === 60_000 && handler());

  describe.each([1, 2, 10])('with %i replications', (replications) => {
    const delays = [3, 1, 2];
    test.each([
      ['Math.random in a statistic', (sim) => sim.tally('x').add(Math.random()), 'Math.random'],
      [
        'Math.random that rarely matters',
        (sim) => scheduleLate(sim, () => Math.random() < 1e-9 && sim.stop()),
        'Math.random',
      ],
      ['a module-level counter', (sim) => scheduleLate(sim, () => sim.tally('x').add(++customerCount)), 'same twice'],
      [
        'an array that the first run empties',
        (sim) => delays.splice(0).map((delay) => sim.schedule(delay, () => {})),
        'same twice',
      ],
    ])('detects %s', async (_, model, expected) => {
      expect(await collectWarnings({ model, replications, until: 60_001 })).toEqual([
        [expect.stringContaining(expected)],
      ]);
    });
  });

  test('accepts a module-level counter that is used only in labels', async () => {
    const model = (sim) => sim.schedule(sim.random().uniform(), () => {}, { label: `customer ${++customerCount}` });
    expect(await collectWarnings({ model })).toEqual([[]]);
  });

  test('attributes Math.random to the right one of two concurrent experiments', async () => {
    const models = [() => {}, () => Math.random()];
    const warnings = await Promise.all(models.map((model) => collectWarnings({ model, replications: 2 })));
    expect(warnings).toEqual([[[]], [[expect.stringContaining('Math.random')]]]);
  });

  test('restores Math.random and standard output when the model throws', async () => {
    const expected = [Math.random, process.stdout.write];
    let callCount = 0;
    await experiment({ model: () => callCount++ > 0 && JSON.parse('{'), replications: 2 });
    expect([Math.random, process.stdout.write]).toEqual(expected);
  });

  test.each([
    [1, 30, 31],
    [3, 10, 33],
    [10, 2, 22],
  ])('turns %i scenarios of %i replications into %i runs', async (scenarioCount, replications, expected) => {
    const model = jest.fn();
    await experiment({ model, sweep: { index: [...Array(scenarioCount).keys()] }, replications });
    expect(model).toHaveBeenCalledTimes(expected);
  });
});

test('an endless zero-delay loop fails its replication', async () => {
  const model = (sim) => {
    const scheduleZeroDelay = () => sim.schedule(0, scheduleZeroDelay);
    sim.schedule(3, scheduleZeroDelay);
  };
  const { failures } = await experiment({ model, until: 10, replications: 1 });
  expect(failures).toMatchObject([{ kind: 'error', message: expect.stringMatching(/clock has not advanced.*time 3/) }]);
});

test('a parameter that the model never reads produces a warning', async () => {
  const model = (sim, params) => {
    params.rate *= 2;
    sim.schedule(1, () => sim.tally('x').add(params.rate * (params.tellers ?? 1)));
  };
  const { scenarios } = await experiment({ model, params: { rate: 3 }, sweep: { teller: [2] }, replications: 2 });
  expect(scenarios[0].warnings).toEqual([expect.stringContaining('never read the parameter "teller"')]);
  expect(scenarios[0].metrics['tallies.x.mean'].values).toEqual([6, 6]);
});

describe('a model that runs its own simulation', () => {
  const model = (sim) => {
    sim.every(1, () => {});
    sim.run({ until: 100 });
  };

  test('has its events counted', async () => {
    const { scenarios } = await experiment({ model, until: 110, replications: 1 });
    expect(scenarios[0].metrics.events.mean).toBe(110);
  });

  test.each([{ until: 50 }, { warmup: 20, until: 200 }])(
    'fails if the clock passes the end or the warm-up of %j',
    async (runWindow) => {
      const { failures } = await experiment({ model, ...runWindow, replications: 1 });
      expect(failures[0].message).toContain('take sim.run() out');
    },
  );
});

test('processes that acquire resources in opposite orders fail with a deadlock, despite a periodic event', async () => {
  const options = { model: getFixturePath('process-deadlock.js'), sweep: { isCrossed: [false, true] }, workers: 1 };
  const { failures } = await experiment({ ...options, replications: 1 });
  const message = 'deadlock at 50: a, b block each other';
  expect(failures).toEqual([{ scenario: 1, replication: 0, kind: 'deadlock', message }]);
});

test('processes that wait for each other fail with a deadlock', async () => {
  const model = (sim) => {
    const processes = [1, 0].map((otherIndex) =>
      sim.process(function* () {
        yield sim.timeout(1);
        yield processes[otherIndex];
      }),
    );
  };
  expect((await experiment({ model, replications: 1 })).failures).toMatchObject([{ kind: 'deadlock' }]);
});

test('a run that has no event left while requests wait produces a warning', async () => {
  const model = (sim) => {
    const desk = sim.resource({ name: 'desk', capacity: 0 });
    sim.process(function* () {
      yield desk.use(1);
    });
  };
  const [warnings] = await collectWarnings({ model, replications: 2 });
  expect(warnings).toContainEqual(expect.stringContaining('still waited for "desk"'));
});

test('an overloaded resource produces one warning for its scenario', async () => {
  const model = (sim, { duration }) => {
    const desk = sim.resource({ name: 'desk' });
    sim.every(1, () =>
      sim.process(function* () {
        yield desk.use(duration);
      }),
    );
  };
  const warnings = await collectWarnings({ model, sweep: { duration: [0.5, 2] }, until: 1000, replications: 3 });
  expect(warnings).toEqual([[], [expect.stringMatching(/desk/)]]);
});

test.each([
  ['warmUp', 'warmup'],
  ['time_unit', 'timeUnit'],
  ['parameters', 'params'],
])('about.%s is rejected as a misspelling of %s', async (key, expected) => {
  const model = `data:text/javascript,export const about = { title: 'Shop', ${key}: 1 }; export default () => {}`;
  await expect(experiment({ model, workers: 1 })).rejects.toThrow(
    `about.${key} has no effect; did you mean "${expected}"?`,
  );
});

test('a precision run does not stop on the initial zeros of a rare event', async () => {
  const model = (sim) => sim.tally('fire').add(sim.random('sparks').bernoulli(0.03) ? 1 : 0);
  const metric = 'tallies.fire.mean';
  const [{ metrics, precise }] = (await experiment({ model, precision: { metric, relative: 0.02, max: 500 } }))
    .scenarios;
  expect(metrics[metric].values.slice(0, 10)).toEqual(Array(10).fill(0));
  expect([precise, metrics[metric].count]).toEqual([false, 500]);
});
