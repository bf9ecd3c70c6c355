import { captureTicklessError, log, sim } from './support.js';

test('a constant rate produces exponential intervals from the time of the call', () => {
  sim.run({ until: 50 });
  const intervals = sim.tally('intervals');
  let previousTime = 50;
  sim.scheduleArrivals({ rate: 4, name: 'calls' }, () => {
    intervals.add(sim.now - previousTime);
    previousTime = sim.now;
  });
  expect(sim.peek().label).toBe('calls');
  sim.run({ until: 5000 });
  const { mean, sd } = intervals.summary();
  expect([mean, sd]).toEqual([expect.closeTo(0.25, 2), expect.closeTo(0.25, 2)]);
});

test('a repeating schedule follows the simulated clock when it starts within a period', () => {
  sim.run({ until: 35 });
  const counts = [0, 0, 0];
  const steps = [
    [0, 1],
    [10, 0],
    [20, 5],
  ];
  sim.scheduleArrivals({ rate: { steps, repeat: 30 } }, () => counts[Math.floor((sim.now % 30) / 10)]++);
  sim.run({ until: 35 + 30_000 });
  expect(counts.map((count) => count / 10_000)).toEqual([expect.closeTo(1, 1), 0, expect.closeTo(5, 1)]);
});

test('a run ends when the rate remains 0', () => {
  sim.scheduleArrivals({ rate: 0 }, () => log.push('never'));
  sim.scheduleArrivals(
    {
      rate: {
        steps: [
          [0, 100],
          [3, 0],
        ],
      },
    },
    () => {},
  );
  expect(sim.run()).toMatchObject({ reason: 'empty', now: expect.closeTo(3, 0) });
  expect(log).toEqual([]);
});

test('the returned function cancels the arrivals, also from the handler and after a reset', () => {
  const cancelArrivals = sim.scheduleArrivals({ rate: 1 }, () => log.push(sim.now) === 3 && cancelArrivals());
  expect(sim.run().events).toBe(3);
  sim.reset();
  sim.scheduleArrivals({ rate: 1 }, () => {});
  cancelArrivals();
  expect(sim.peek().time).toBe(log[0]);
});

test.each([
  [-1, 'rate must be a finite number, 0 or more, or a schedule'],
  [[[0, 1]], 'a rate schedule must be { steps'],
  [{ steps: [[1, 1]] }, 'the time in rate.steps[0] must be 0'],
  [{ steps: [[0, Infinity]] }, 'the rate in rate.steps[0] must be a finite number'],
  [1e300, 'rate must be low enough for the clock to advance'],
])('the rate %j throws INVALID_ARGUMENT', (rate, message) => {
  sim.run({ until: 1 });
  const error = captureTicklessError(() => sim.scheduleArrivals({ rate }, () => {}));
  expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });
  expect(sim.size).toBe(0);
});
