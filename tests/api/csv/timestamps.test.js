import fc from 'fast-check';
import { readTable } from 'tickless/network';
import { createTable } from './helpers.js';

describe('timestamps', () => {
  test.each([
    '2026-03-14T15:04:05',
    '2026/3/14 15:04:05.000',
    '20260314T150405',
    '20260314150405',
    '14/03/2026 15:04:05',
    '3/14/2026 3:04:05 PM',
    '3/14/26, 3:04:05\u202fp.m.',
    '14.03.2026 15:04:05,0',
    '14-Mar-26 15:04:05',
    'Sat, 14 Mar 2026 15:04:05',
    'March 14th, 2026 at 3:04:05 pm',
    'Sat Mar 14 15:04:05 2026',
  ])('parses %s', (cell) => {
    expect(createTable(cell).times('x').origin).toBe('2026-03-14T15:04:05');
  });

  test.each([
    ['2026-03-14T15:04:05Z', 'Z'],
    ['2026-03-14 15:04:05 UTC', 'Z'],
    ['2026-03-14 15:04:05-00', 'Z'],
    ['2026-03-14 15:04:05.1234567+05:30', '.1234567+05:30'],
    ['[14/Mar/2026:15:04:05 -0800]', '-08:00'],
    ['Sat Mar 14 2026 15:04:05 GMT+0100 (Central European Standard Time)', '+01:00'],
  ])('parses the UTC offset of %s', (cell, suffix) => {
    expect(createTable(cell).times('x').origin).toBe(`2026-03-14T15:04:05${suffix}`);
  });

  const readHours = (...cells) => createTable(...cells).times('x', { timeUnit: 'h' }).values;

  test('UTC offsets apply, and local times are read as written when there is no timeZone', () => {
    expect(readHours('2026-03-29T01:00+01:00', '2026-03-29T03:00+02:00', '2026-03-29T00:30Z')).toEqual([0, 1, 0.5]);
    expect(readHours('2026-03-08 01:00', '2026-03-08 02:30', '2026-03-08 04:00')).toEqual([0, 1.5, 3]);
  });

  test('dates with no separators are dates, unless the column has a unit', () => {
    expect(readHours('202603140830', '202603140900')).toEqual([0, 0.5]);
    expect(readHours('20260228', '20260301')).toEqual([0, 24]);
    expect(createTable(20260228, 20260301).times('x', { unit: 's' }).values).toEqual([20260228, 20260301]);
    expect(createTable('0800', '0905').times('x', { unit: 's' }).values).toEqual([800, 905]);
  });

  test('a morning out of order is not reported as a 12-hour clock', () => {
    expect(readHours('11:00', '8:00')).toEqual([3, 0]);
    expect(readHours('11:00 AM', '2:00 AM')).toEqual([9, 0]);
    expect(readHours('2026-03-14 11:00', '2026-03-14 02:00')).toEqual([9, 0]);
    expect(readHours('3/14/2026 11:00', '3/15/2026 2:00')).toEqual([0, 15]);
  });

  test('parses 12 AM, 12 PM and hours above 24', () => {
    expect(readHours('12:30 AM', '12:30 PM', '25:30')).toEqual([0, 12, 25]);
  });

  test('fractions of a second keep their precision beside a date', () => {
    expect(createTable('2026-03-14 08:00:00.0000001', '2026-03-14 08:00:00.0000004').times('x').values).toEqual([
      0, 3e-7,
    ]);
  });

  test('one unambiguous date, or dateOrder, determines the field order of the column', () => {
    expect(createTable('03/04/2026', '13/04/2026').times('x').origin).toBe('2026-04-03T00:00:00');
    expect(createTable('03/04/2026', '03/14/2026').times('x').origin).toBe('2026-03-04T00:00:00');
    expect(createTable('03/04/2026').times('x', { dateOrder: 'mdy' }).origin).toBe('2026-03-04T00:00:00');
  });

  test('two-digit years are 1969 to 2068', () => {
    expect(createTable('14-Mar-68').times('x').origin).toBe('2068-03-14T00:00:00');
    expect(createTable('14-Mar-69').times('x').origin).toBe('1969-03-14T00:00:00');
  });

  test('times of day take their dates from a date column', () => {
    const table = readTable('Date,Time\n2026-03-14,09:00\n2026-03-15,10:00\n', { columns: ['time'] });
    expect(table.times('time', { timeUnit: 'h' }).values).toEqual([0, 25]);
  });

  test('converts Unix times and serial dates with `since`', () => {
    const unixTimes = createTable(1773475200.25, 1773475260).times('x', { since: '1970-01-01T00:00Z', unit: 's' });
    expect(unixTimes).toEqual({ origin: '2026-03-14T08:00:00.25Z', values: [0, 59.75] });
    expect(createTable(46095.3333333333).times('x', { since: '1899-12-30', unit: 'd' }).origin).toBe(
      '2026-03-14T08:00:00',
    );
  });

  test('numbers in the range of an epoch are timestamps in its unit, elapsed times in another, and an error with none', () => {
    const unixTimes = { origin: '2026-03-14T08:00:00Z', values: [0, 1] };
    expect(createTable(1773475200, 1773475201).times('x')).toEqual(unixTimes);
    expect(createTable(1773475200000, 1773475201000).times('x', { unit: 'ms' })).toEqual(unixTimes);
    expect(() => createTable(1773475200).times('x', { timeUnit: 'min' })).toThrow('could be a Unix time in seconds');
    const serialDateTable = createTable(46095.25, 46095.5);
    expect(serialDateTable.times('x', { unit: 'd' })).toEqual({ origin: '2026-03-14T06:00:00', values: [0, 21600] });
    expect(serialDateTable.times('x', { unit: 's' })).toEqual({ values: [46095.25, 46095.5] });
    expect(() => serialDateTable.times('x')).toThrow(
      /row 2.*could be a spreadsheet's serial date; if so, set "unit" to "d"/,
    );
    expect(createTable(40000, 41000).times('x')).toEqual({ values: [40000, 41000] });
  });

  test('differences between arbitrary ISO 8601 timestamps are exact', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 4e9 }), { minLength: 1 }), (seconds) => {
        const csv = seconds.map((second) => new Date(second * 1000).toISOString()).join('\n');
        const { values } = readTable(csv, { allowOutliers: true }).times(1);
        expect(values).toEqual(seconds.map((second) => second - Math.min(...seconds)));
      }),
      { seed: 1, endOnFailure: true },
    );
  });
});

describe('the origin of a table', () => {
  const CSV = 'start,end\n2026-03-14 08:00,2026-03-14 08:20\n2026-03-14 08:10,2026-03-14 08:45\n';

  test.each([
    ['start', 'end'],
    ['end', 'start'],
  ])('is shared when %s is read before %s', (...names) => {
    const table = readTable(CSV);
    const { start, end } = Object.fromEntries(names.map((name) => [name, table.times(name, { timeUnit: 'min' })]));
    expect(end.values.map((time, index) => time - start.values[index])).toEqual([20, 35]);
    expect(end.origin).toBe(start.origin);
  });

  test('is set by the option `origin`', () => {
    const table = readTable(CSV);
    const origin = '2026-03-14T07:00:00';
    expect(table.times('start', { timeUnit: 'min', origin })).toEqual({ origin, values: [60, 70] });
    expect(table.times('end', { timeUnit: 'min' })).toEqual({ origin, values: [80, 105] });
    expect(() => table.times('start', { origin: '08:05' })).toThrow(/row 2.*is before the model's origin/);
  });

  test.each([
    ['08:20', /column "end".*has no date, unlike row 2.*column "start"/],
    ['2026-03-14 08:20Z', /column "end".*has a zone, unlike row 2.*column "start"/],
  ])('cannot be shared with the incomparable timestamp %s', (end, message) => {
    const table = readTable(`start,end\n2026-03-14 08:00,${end}`);
    table.times('start');
    expect(() => table.times('end')).toThrow(message);
  });
});
