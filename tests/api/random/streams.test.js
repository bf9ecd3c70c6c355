import { Simulation } from 'tickless';
import { captureTicklessError } from '../core/support.js';
import { drawGoldenValues, GOLDEN_VALUES } from './golden-values.js';

const drawSamples = (count, drawSample) => Array.from({ length: count }, () => drawSample());
const drawFiveUniforms = (random) => drawSamples(5, () => random.uniform());
const createStream = (name = 'a', options = {}) => new Simulation(options).random(name);

test('a fixed seed reproduces the golden values', () => {
  expect(drawGoldenValues(Simulation)).toEqual(GOLDEN_VALUES);
});

test('a name identifies one stream, which draws from other streams do not affect', () => {
  const sim = new Simulation();
  let otherStreamCount = 0;
  const draws = drawSamples(5, () => {
    sim.random(`other ${otherStreamCount++}`).normal(0, 1);
    return sim.random('a').uniform();
  });
  expect(draws).toEqual(drawFiveUniforms(createStream()));
  expect(sim.random('a')).toBe(sim.random('a'));
});

test('seeds 1 and 2 with ten replications each produce twenty distinct sequences', () => {
  const runs = [1, 2].flatMap((seed) =>
    Array.from({ length: 10 }, (_, replication) => drawFiveUniforms(createStream('a', { seed, replication }))),
  );
  expect(new Set(runs.flat()).size).toBe(100);
  expect(drawFiveUniforms(createStream('a', { seed: 1, replication: 7 }))).toEqual(runs[7]);
});

test('every bit of a seed and every character of a name affects the stream', () => {
  const seeds = [0, -1, 2 ** 32, 2 ** 52].map((seed) => createStream('a', { seed }));
  const names = ['', '\0', 'a\0b', 'a\0c', 'é', 'è', '😀', '😁', '__proto__'].map((name) => createStream(name));
  expect(new Set([...seeds, ...names].map((random) => random.uniform())).size).toBe(13);
});

test('reset rewinds streams and their samplers, and resetStats does not', () => {
  const sim = new Simulation();
  const drawSample = sim.random('a').sampler({ type: 'uniform', min: 0, max: 1 });
  const [firstDraw, secondDraw] = drawFiveUniforms(createStream());
  expect(drawSample()).toBe(firstDraw);
  sim.resetStats();
  expect(drawSample()).toBe(secondDraw);
  sim.reset();
  expect([drawSample(), sim.random('a').uniform()]).toEqual([firstDraw, secondDraw]);
});

test('a degenerate distribution returns its only value', () => {
  const random = createStream();
  expect([
    random.uniform(3, 3),
    random.int(3, 3),
    random.normal(3, 0),
    random.lognormal(3, 0),
    random.triangular(3, 3, 3),
  ]).toEqual([3, 3, 3, 3, 3]);
  expect([
    random.poisson(0),
    random.bernoulli(0),
    random.bernoulli(1),
    random.choice(['x']),
    random.shuffle([]),
  ]).toEqual([0, false, true, 'x', []]);
});

describe('sampler', () => {
  test.each([
    { type: 'uniform', min: 1, max: 2 },
    { type: 'int', min: 1, max: 6 },
    { type: 'exponential', mean: 6 },
    { type: 'normal', mean: 1, sd: 2 },
    { type: 'normal', mean: 1, sd: 2, min: 0 },
    { type: 'lognormal', mean: 12, sd: 5 },
    { type: 'triangular', min: 1, mode: 2, max: 7 },
    { type: 'gamma', shape: 2, scale: 3 },
    { type: 'weibull', shape: 2, scale: 3 },
    { type: 'pareto', shape: 2, min: 3 },
    { type: 'poisson', mean: 4 },
    { type: 'bernoulli', p: 0.3 },
    { type: 'choice', items: ['a', 'b', 'c'] },
    { type: 'choice', items: [...'abcdefg'], weights: [0, 0.1, 0, 0, 0.7, 0.2, 0] },
  ])('%j returns the same samples as the corresponding method', (distribution) => {
    const { type, ...parameters } = distribution;
    const random = createStream();
    expect(drawSamples(200, createStream().sampler(distribution))).toEqual(
      drawSamples(200, () => random[type](...Object.values(parameters))),
    );
  });

  test('a constant does not advance the stream', () => {
    const random = createStream();
    expect(random.sampler(4)()).toBe(4);
    expect(drawFiveUniforms(random)).toEqual(drawFiveUniforms(createStream()));
  });

  test('an empirical sampler copies its values', () => {
    const values = Float64Array.of(2, 3, 15);
    const drawSample = createStream().sampler({ type: 'empirical', values });
    values.fill(0);
    expect(new Set(drawSamples(100, drawSample))).toEqual(new Set([2, 3, 15]));
  });
});

describe('argument validation', () => {
  test.each([
    ['uniform', [5, 1], 'uniform: max must be at least min; got 1'],
    ['uniform', [5], 'max must be a finite number; got undefined'],
    ['uniform', [undefined, undefined], 'min must be a finite number; got undefined'],
    ['int', [1, 2.5], 'max must be an integer of magnitude below 2^53; got 2.5'],
    ['exponential', [0], 'mean must be above 0; got 0'],
    ['exponential', ['5'], 'mean must be a finite number; got "5"'],
    ['exponential', [5n], 'got 5n'],
    ['exponential', [Infinity], 'got Infinity'],
    ['exponential', [1e301], 'between -1e300 and 1e300'],
    ['normal', [1, -2], 'normal: sd must be 0 or more; got -2'],
    ['normal', [1, 2, null], 'min must be a finite number; got null'],
    ['normal', [1, 0, 2], 'min must be at most mean when sd is 0; got 2'],
    ['lognormal', [-1, 1], 'mean must be above 0; got -1'],
    ['triangular', [1, 7, 2], 'max must be at least mode; got 2'],
    ['gamma', [1, -1], 'scale must be above 0; got -1'],
    ['weibull', [Number.NaN, 1], 'shape must be a finite number; got NaN'],
    ['pareto', [1, 0], 'min must be above 0; got 0'],
    ['poisson', [1e16], 'mean must be at most 1e15'],
    ['bernoulli', [30], 'p must be from 0 to 1; got 30'],
    ['choice', [[]], 'items must have a length of 1 or more; got 0'],
    ['choice', ['abc'], 'items must be an array; got "abc"'],
    ['choice', [[1, 2], [1]], 'weights.length must equal items.length, which is 2; got 1'],
    [
      'choice',
      [
        [1, 2],
        [0, 0],
      ],
      'weights must have a finite sum above 0; got 0',
    ],
    [
      'choice',
      [
        [1, 2],
        [1e308, 1e308],
      ],
      'got Infinity',
    ],
    [
      'choice',
      [
        [1, 2],
        [3, -1],
      ],
      'weights[1] must be a finite number, 0 or more; got -1',
    ],
    [
      'choice',
      [
        [1, 2],
        ['3', 1],
      ],
      'weights[0] must be a finite number, 0 or more; got "3"',
    ],
    ['shuffle', [Object.freeze([1, 2])], 'a mutable array'],
    ['sampler', [Number.NaN], 'got NaN'],
    ['sampler', [{ type: 'toString' }], 'type must be one of uniform, int'],
    ['sampler', [{ type: 'exponential', rate: 2 }], 'are type, mean; got "rate"'],
    ['sampler', [{ type: 'normal', mean: 1 }], 'sd must be a finite number; got undefined'],
    ['sampler', [{ type: 'empirical', values: [1, '2'] }], 'values[1] must be a finite number; got "2"'],
    ['sampler', [{ type: 'choice', items: [1], weights: [0] }], 'a finite sum above 0'],
  ])('%s%p throws with the value and the time, and does not advance the stream', (method, args, expectedText) => {
    const random = createStream('a', { startTime: 12 });
    const error = captureTicklessError(() => random[method](...args));
    expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', time: 12, message: expect.stringContaining(expectedText) });
    expect(drawFiveUniforms(random)).toEqual(drawFiveUniforms(createStream()));
  });

  test.each([7, null, 'x'.repeat(1001)])('invalid stream name %# is rejected', (name) => {
    expect(captureTicklessError(() => createStream(name)).message).toMatch(/name must be a string/);
  });

  test('a stream throws DISPOSED after its simulation is disposed', () => {
    const sim = new Simulation();
    const random = sim.random('a');
    const drawSample = random.sampler({ type: 'exponential', mean: 1 });
    sim.dispose();
    for (const call of [drawSample, () => random.uniform(), () => random.choice([1], [1]), () => sim.random('a')]) {
      expect(captureTicklessError(call).code).toBe('DISPOSED');
    }
  });
});
