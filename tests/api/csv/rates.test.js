import fc from 'fast-check';
import { LogError, simulate } from 'tickless/network';
import { createColumn, resolveModel } from './helpers.js';

const resolveCounts = (csv, options, modelOptions) =>
  resolveModel(csv, { rate: createColumn('calls', { timeColumn: 'from', ...options }) }, { service: 0 }, modelOptions);
const resolveSteps = async (csv, options, modelOptions) =>
  (await resolveCounts(csv, options, { timeUnit: 'h', ...modelOptions })).sources.a.rate.steps;

test('the mean number of arrivals equals the sum of the counts', async () => {
  const model = await resolveCounts('from,calls\n10:00,15\n10:30,24\n');
  expect(model.sources.a.rate).toEqual({
    steps: [
      [0, 0],
      [600, 0.5],
      [630, 0.8],
      [660, 0],
    ],
  });
  const arrivalCounts = Array.from({ length: 100 }, (_, seed) => simulate(model, { seed }).system.arrived);
  // The standard error is sqrt(39 / 100).
  expect(Math.abs(arrivalCounts.reduce((sum, count) => sum + count) / 100 - 39)).toBeLessThan(2.5);
});

test.each([
  ['6AM-7AM', 6, 7],
  ['11PM-12AM', 23, 24],
  ['11 a.m. to 1 p.m.', 11, 13],
  ['11-1PM', 11, 13],
  ['1-3pm', 13, 15],
  ['09:00 – 09:30', 9, 9.5],
  ['09.00-09.30', 9, 9.5],
  ['09:00-09:29', 9, 9.5],
  ['09:00:00-09:59:59', 9, 10],
  ['22-24', 22, 24],
])('the period %s lasts from hour %d to %d', async (label, start, end) => {
  expect(await resolveSteps(`from,calls\n${label},6\n`)).toEqual([
    [0, 0],
    [start, 6 / (end - start)],
    [end, 0],
  ]);
});

test.each([
  ['a gap and unsorted rows', 'from,calls\n04:00,5\n01:00,2\n02:00,2\n', {}, '0:0 1:2 3:0 4:5 5:0'],
  ['an explicit interval', 'from,calls\n01:00,2\n02:00,3\n', { interval: 0.5 }, '0:0 1:4 1.5:0 2:6 2.5:0'],
  ['no time column', 'calls\n2\n6\n', { timeColumn: undefined, interval: 2 }, '0:1 2:3 4:0'],
  ['hours with AM and PM', 'from,calls\n11 AM,2\n12 PM,7\n', {}, '0:0 11:2 12:7 13:0'],
  [
    'a date and an hour',
    'date,hour,calls\n2026-05-02,23,2\n2026-05-03,0,7\n',
    { timeColumn: 'hour' },
    '0:0 23:2 24:7 25:0',
  ],
  ['where and scale', 'from,team,calls\n0,x,2\n0,y,9\n1,x,3\n', { where: { team: 'x' }, scale: 2 }, '0:4 1:6 2:0'],
  [
    'a period across midnight and repeat',
    'from,calls\n22:00-02:00,8\n02:00-03:00,5\n',
    { repeat: 24 },
    '0:2 2:5 3:0 22:2',
  ],
  [
    'repeat, a missing day, a missing row and a partial last day',
    'from,calls\n2026-05-01 09:00,2\n2026-05-01 10:00,8\n2026-05-04 09:00,4\n2026-05-05 09:00,9\n',
    { repeat: 24 },
    '0:0 9:5 10:4 11:0',
  ],
  [
    'repeat across a clock change',
    'from,calls\n2026-03-28 09:00,2\n2026-03-29 09:00,6\n',
    { repeat: 24, interval: 1, timeZone: 'Europe/Berlin' },
    '0:0 9:4 10:0',
  ],
])('counts with %s become a schedule', async (_, csv, options, expected) => {
  expect((await resolveSteps(csv, options)).map((step) => step.join(':')).join(' ')).toBe(expected);
});

test('a repeating rate is aligned with an origin that is not midnight', async () => {
  const steps = await resolveSteps('from,calls\n07:00,2\n08:00,7\n', { repeat: 24 }, { origin: '2026-05-02 08:00' });
  expect(steps).toEqual([
    [0, 7],
    [1, 0],
    [23, 2],
  ]);
});

test.each([
  ['from,calls\n09:00,2\n09:00,7\n', {}, 'row 3, column "from": "09:00" overlaps the interval of row 2'],
  ['from,calls\n09:00,2\n09:30,7\n', { interval: 1 }, 'overlaps the interval of row 2; correct "interval"'],
  ['from,calls\n09:00,2\n', {}, 'starts an interval of unknown length; set "interval"'],
  ['from,calls\n0,2\n2,7\n', { repeat: 3 }, 'set "repeat" to a multiple'],
  ['from,calls\n09:00,2\n10:00,-7\n', {}, 'row 3, column "calls": "-7" must be 0 or more'],
  ['from,calls\n9-10,2\nlunch,7\n10-11,3\n', {}, '"lunch" is not a period such as'],
  [
    'calls\n2\n',
    { timeColumn: undefined },
    'rate.timeColumn is missing; counts require "timeColumn", "interval" or both',
  ],
])('%j with %j is rejected', async (csv, options, message) => {
  await expect(resolveSteps(csv, options)).rejects.toThrow(message);
});

test('any labels and options produce a schedule with the total of the counts, or a LogError', async () => {
  const clock = fc.stringMatching(/^[0-2]?\d([:.][0-6]\d)?( ?[ap]m)?$/);
  const label = fc.oneof(
    clock,
    fc.tuple(clock, clock).map((clocks) => clocks.join('-')),
    fc.string({ unit: fc.constantFrom(...'012:-apm T') }),
  );
  const rowsArbitrary = fc.array(fc.tuple(label, fc.integer({ min: 1, max: 9 })), { minLength: 1, maxLength: 2 });
  const optionsArbitrary = fc.record({
    interval: fc.constantFrom(undefined, 0.25, 1e-12),
    repeat: fc.constantFrom(undefined, 48),
  });
  let acceptedCount = 0;
  const property = fc.asyncProperty(rowsArbitrary, optionsArbitrary, async (rows, options) => {
    const csv = `from,calls\n${rows.join('\n')}\n`;
    const steps = await resolveSteps(csv, options).catch((error) => expect(error).toBeInstanceOf(LogError));
    if (!steps || options.repeat) return;
    acceptedCount++;
    const total = steps.slice(1).reduce((sum, [time], index) => sum + steps[index][1] * (time - steps[index][0]), 0);
    expect(total).toBeCloseTo(rows.reduce((sum, row) => sum + row[1], 0));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(acceptedCount).toBeGreaterThan(10);
});
