import { runScenario } from './support.js';

test('ten million pending events are listed and run in order, in under 1 GB', () => {
  const { peakMegabytes, ...result } = runScenario('scale.runLargeQueue', 10_000_000);
  expect(result).toEqual({ size: 10_000_000, events: 10_000_000, orderViolationCount: 0, isLastListed: true });
  expect(peakMegabytes).toBeLessThan(1000);
});

// For a billion events: node tests/api/misuse/scenarios/main.js scale.measureLongRun 1e9
test('memory use is constant over a long run of handlers, cancelled timers and processes', () => {
  const { events, growth } = runScenario('scale.measureLongRun', 8_000_000);
  expect(events).toBe(8_000_000);
  expect(growth).toBeLessThan(16);
});

test.each([
  [100_000, 'drained'],
  [100_000, 'unfinished'],
  [50_000, 'processes'],
  [20_000, 'bank'],
  [100_000, 'network'],
  [50_000, 'attached'],
])('%i simulations (%s) in one loop, with no dispose, use under 400 MB', (simulationCount, model) => {
  const { completedCount, before, after, peakMegabytes } = runScenario(
    'scale.runManySimulations',
    model,
    simulationCount,
  );
  expect(completedCount).toBe(simulationCount);
  expect(before).toEqual(after);
  expect(peakMegabytes).toBeLessThan(400);
});

test('1,000 overloaded simulations in one loop, with no dispose, use under 700 MB', () => {
  const { completedCount, before, after, peakMegabytes } = runScenario('scale.runManySimulations', 'overloaded', 1000);
  expect(completedCount).toBe(1000);
  expect(before).toEqual(after);
  expect(peakMegabytes).toBeLessThan(700);
});

// Not in Jest's own worker, where Node 20 may stop running finalizers once an earlier file's registry is collected.
test('a simulation releases its memory when it is garbage-collected, although its handlers reference it', () => {
  const growthMegabytes = runScenario('scale.measureUnreachableGrowth', 12);
  expect(growthMegabytes).toBeGreaterThan(4);
  expect(growthMegabytes).toBeLessThan(25);
});

test('finalizers still run after a synchronous loop of undisposed simulations', () => {
  expect(runScenario('scale.checkFinalizers').finalizedCount).toBe(1);
});
