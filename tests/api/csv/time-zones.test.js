import fc from 'fast-check';
import { resolveLogs } from 'tickless/network';
import { createTable, resolveArrivals } from './helpers.js';

const BERLIN_OPTIONS = { timeZone: 'Europe/Berlin' };
const createCsv = (date, times) => ['time', ...times.split(' ').map((time) => `${date} ${time}`)].join('\n');
/** In Berlin, 02:00 to 03:00 is skipped on the spring date and repeated on the autumn date. */
const createSpringCsv = (times) => createCsv('2026-03-29', times);
const createAutumnCsv = (times) => createCsv('2026-10-25', times);

describe('with timeZone', () => {
  test('the skipped hour takes no time', async () => {
    const expected = { origin: '2026-03-29T01:50:00+01:00', times: [0, 20] };
    expect(await resolveArrivals(createSpringCsv('01:50 03:10'), BERLIN_OPTIONS)).toEqual(expected);
    const options = { timeZone: 'Asia/Tokyo', columnOptions: BERLIN_OPTIONS };
    expect(await resolveArrivals(createSpringCsv('01:50 03:10'), options)).toEqual({
      origin: '2026-03-29T09:50:00+09:00',
      times: [0, 20],
    });
  });

  test('a timestamp in the skipped hour is an error', async () => {
    const result = resolveArrivals(createSpringCsv('01:50 02:30'), BERLIN_OPTIONS);
    await expect(result).rejects.toThrow(/row 3.*does not exist in Europe\/Berlin/);
  });

  test.each([
    ['01:50 02:50 02:10 03:10', [0, 60, 80, 140]],
    ['02:50 02:10', [0, 20]],
    ['01:00 02:00 02:00 03:00', [0, 60, 120, 180]],
    ['03:10 02:10 02:50 01:50', [140, 80, 60, 0]],
    ['01:50 02:20:30 02:20 02:55 02:05 03:10', [0, 30.5, 30, 65, 75, 140]],
    ['01:50 02:30+01:00', [0, 100]],
  ])('the order of the rows %s resolves the repeated hour', async (times, expected) => {
    expect((await resolveArrivals(createAutumnCsv(times), BERLIN_OPTIONS)).times).toEqual(expected);
  });

  test.each(['01:50 02:30 03:10', '01:50 02:30 02:40 03:10', '01:50 02:30 05:00 00:30 02:10 04:00 01:00'])(
    'the order of the rows %s leaves the repeated hour ambiguous',
    async (times) => {
      const message =
        /row 3.*occurs twice in Europe\/Berlin, at the UTC offsets \+02:00 and \+01:00; set "repeatedHour"/;
      await expect(resolveArrivals(createAutumnCsv(times), BERLIN_OPTIONS)).rejects.toThrow(message);
    },
  );

  test.each([
    ['earlier', [0, 40, 140]],
    ['later', [0, 100, 140]],
  ])('repeatedHour %j resolves an ambiguous row', async (repeatedHour, expected) => {
    const options = { ...BERLIN_OPTIONS, columnOptions: { repeatedHour } };
    expect((await resolveArrivals(createAutumnCsv('01:50 02:30 03:10'), options)).times).toEqual(expected);
  });

  test.each([
    [{ origin: '2026-03-29 00:00' }, 180],
    [{ origin: '01:00' }, 120],
    [{ origin: '2026-03-29T00:00Z' }, 120],
    [{ stations: { desk: { service: 1, servers: { steps: [[0, 1]] } } } }, 180],
  ])('the origin of %j is in the zone', async (options, time) => {
    for (const cell of ['04:00', '02:00Z']) {
      expect((await resolveArrivals(createSpringCsv(cell), { ...BERLIN_OPTIONS, ...options })).times).toEqual([time]);
    }
  });

  test.each([
    ['2026-03-29 02:30', 'does not exist'],
    ['2026-10-25 02:30', 'occurs twice'],
  ])('the origin %s is an error', async (origin, reason) => {
    const result = resolveArrivals(createAutumnCsv('04:00'), { ...BERLIN_OPTIONS, origin });
    await expect(result).rejects.toThrow(new RegExp(`"origin".*${reason}.*append a UTC offset`));
  });

  test('a date whose midnight is skipped starts at 01:00', () => {
    const options = { timeZone: 'America/Santiago', timeUnit: 'h' };
    expect(createTable('2026-09-05', '2026-09-06', '2026-09-07').times('x', options).values).toEqual([0, 24, 47]);
  });

  test('serial dates are local times, and other counts are elapsed time', () => {
    const options = { ...BERLIN_OPTIONS, timeUnit: 'h' };
    expect(createTable(46110, 46110.25).times('x', { ...options, unit: 'd' }).values).toEqual([0, 5]);
    expect(createTable(2.5, 6).times('x', { ...options, unit: 'h', since: '2026-03-29' })).toEqual({
      origin: '2026-03-29T03:30:00+02:00',
      values: [0, 3.5],
    });
  });

  test.each([
    ['America/New_York', '2026-11-01T02:00Z'],
    ['America/Santiago', '2026-04-05T00:00Z'],
    ['Australia/Lord_Howe', '2026-04-04T12:00Z'],
    ['Europe/London', '2026-03-28T22:00Z'],
  ])('a sorted log across the change in %s has its true intervals', (timeZone, start) => {
    const formatter = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 400, max: 900 }), { minLength: 50, maxLength: 50 }), (intervals) => {
        const times = intervals.reduce((sums, interval) => sums.concat(sums.at(-1) + interval), [0]);
        const cells = times.map((second) => formatter.format(Date.parse(start) + 1000 * second));
        expect(createTable(...cells).times('x', { timeZone }).values).toEqual(times);
      }),
      { seed: 1, numRuns: 10, endOnFailure: true },
    );
  });
});

describe('without timeZone', () => {
  test.each([
    [createAutumnCsv('01:50 02:50 02:10 03:10'), 4],
    [createAutumnCsv('04:00 03:10 02:10 02:50 01:50'), 5],
    [createCsv('2026-11-01', '00:40 01:20 01:59 01:00 01:30'), 5],
  ])('sorted log %# steps back at a clock change, which is an error', async (csv, row) => {
    await expect(resolveArrivals(csv)).rejects.toThrow(new RegExp(`row ${row}.*set back; set "timeZone"`));
  });

  test.each([
    ['a late row by day', createAutumnCsv('13:50 14:50 14:10 15:10')],
    ['a late row on a night with no clock change', createCsv('2026-07-15', '01:50 02:50 02:10 03:10')],
    ['rows in no order', createAutumnCsv('09:00 02:50 02:10 07:00 01:00 05:00 04:00 08:00')],
  ])('a log with %s is read', async (_, csv) => {
    expect((await resolveArrivals(csv)).times).toHaveLength(csv.split('\n').length - 1);
  });
});

describe('timestamps with and without an offset', () => {
  test('are an error in one column, unless timeZone is set', async () => {
    const csv = createCsv('2026-03-14', '08:00Z 09:05 08:10Z');
    await expect(resolveArrivals(csv)).rejects.toThrow(/row 3.*has no zone, unlike row 2.*set "timeZone"/);
    expect((await resolveArrivals(csv, BERLIN_OPTIONS)).times).toEqual([0, 5, 10]);
  });

  test('are an error in two logs, unless timeZone is set', async () => {
    const createSource = (file) => ({ times: { file, column: 1 }, to: 'desk' });
    const sources = { a: createSource('unix.csv'), b: createSource('local.csv') };
    const model = { timeUnit: 's', sources, stations: { desk: { service: 1 } } };
    const readFile = (file) => (file === 'unix.csv' ? '1773475200' : '2026-03-14 09:01');
    await expect(resolveLogs(model, readFile)).rejects.toThrow(
      /local.csv, row 1.*has no zone, unlike row 1 of unix.csv/,
    );
    expect((await resolveLogs({ ...model, ...BERLIN_OPTIONS }, readFile)).sources.b.times).toEqual([60]);
  });
});
