import { fitArrivals } from 'tickless/fit';
import { simulate } from 'tickless/network';
import { createVisitLog, expectWithin } from './support.js';

/** Returns the arrival times of `source` up to `until`. */
function generateArrivals(source, until, seed = 1) {
  const model = {
    sources: { door: { ...source, to: 'desk' } },
    stations: { desk: { service: 0, servers: 'unlimited' } },
  };
  const rows = createVisitLog(model, { until, seed }).csv.trim().split('\n').slice(1);
  return rows.map((row) => Number(row.split(',')[3]));
}

const BURSTY_SOURCE = {
  rate: {
    states: [
      { rate: 0.5, duration: 100 },
      { rate: 12, duration: 15 },
    ],
  },
};

test.each([1, 2, 3])('fits a constant rate to Poisson arrivals with seed %i', (seed) => {
  const times = generateArrivals({ rate: 0.2 }, 14 * 1440, seed);
  const { source, dispersion, warnings } = fitArrivals(times, { timeUnit: 'min' });
  expectWithin(source.rate, times.length / (14 * 1440), 0.002);
  expectWithin(dispersion, 1, 0.3);
  expect(warnings).toEqual([]);
});

test.each(['min', undefined])('finds the steps of a daily rate with the time unit %s', (timeUnit) => {
  const steps = [
    [0, 0],
    [480, 0.5],
    [720, 1],
    [1020, 0],
  ];
  const { rate } = fitArrivals(generateArrivals({ rate: { steps, repeat: 1440 } }, 10 * 1440), { timeUnit }).source;
  expect(rate).toEqual({ steps: steps.map(([time, value]) => [time, expect.closeTo(value, 1)]), repeat: 1440 });
});

test('finds a weekly rate with a closed weekend', () => {
  const times = generateArrivals(
    {
      rate: {
        steps: [
          [0, 6],
          [120, 0],
        ],
        repeat: 168,
      },
    },
    4 * 168,
  );
  expect(fitArrivals(times, { timeUnit: 'h' }).source.rate).toEqual({
    steps: [
      [0, expect.closeTo(6, 0)],
      [120, 0],
    ],
    repeat: 168,
  });
});

test('fits interarrival times to arrivals that are more regular than Poisson ones', () => {
  const { source } = fitArrivals(generateArrivals({ interarrival: { type: 'gamma', shape: 6, scale: 1 } }, 12_000));
  expect(source).toEqual({ interarrival: { type: 'gamma', shape: expect.closeTo(6, 0), scale: expect.closeTo(1, 0) } });
});

test('finds a fixed interval and a batch size', () => {
  expect(fitArrivals(generateArrivals({ interarrival: 0.1, batch: 3 }, 20)).source).toEqual({
    interarrival: 0.1,
    batch: 3,
  });
});

describe('bursty arrivals', () => {
  const times = generateArrivals(BURSTY_SOURCE, 6000);
  const { source, meanRate } = fitArrivals(times, { timeUnit: 's' });

  test('have the rates and the durations of their two states', () => {
    expect(source.rate.states).toHaveLength(2);
    for (const [index, { rate, duration }] of BURSTY_SOURCE.rate.states.entries()) {
      expectWithin(source.rate.states[index].rate, rate, 0.1);
      expectWithin(source.rate.states[index].duration, duration, 0.35);
    }
  });

  test('give the p99 of their replay within a factor of 1.5, unlike Poisson arrivals', () => {
    const stations = { gpu: { servers: 8, service: { type: 'lognormal', mean: 0.85, sd: 1.2 } } };
    const measureTail = (timing, until) =>
      simulate({ sources: { door: { ...timing, to: 'gpu' } }, stations }, { until }).system.time.p99;
    const replayedTail = measureTail({ times }, 6000);
    expect(Math.abs(Math.log(measureTail(source, 60_000) / replayedTail))).toBeLessThan(Math.log(1.5));
    expect(measureTail({ rate: meanRate }, 60_000)).toBeLessThan(replayedTail / 2);
  });
});

test.each([
  [[3, 3], {}, 'times must have at least two different values'],
  [[1, Infinity], {}, 'times[1] must be a number'],
  [[1, 2], { timeUnit: 'week' }, 'timeUnit must be'],
])('rejects the times %j with the options %j', (times, options, message) => {
  expect(() => fitArrivals(times, options)).toThrow(message);
});
