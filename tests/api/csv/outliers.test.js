import { resolveLogs } from 'tickless/network';
import { resolveArrivals } from './helpers.js';

const createCsv = (...cells) => ['time', ...cells].join('\n');
const MORNING_TIMESTAMPS = ['2026-03-14 08:00', '2026-03-14 08:05', '2026-03-14 09:30'];
const DAILY_TIMESTAMPS = Array.from({ length: 700 }, (_, day) =>
  new Date(Date.UTC(2025, 0, day + 1)).toISOString().slice(0, 10),
);
const UNIX_TIMESTAMPS = [1773475200, 1773475260, 1773475500];

describe('a placeholder or a mistyped year', () => {
  test.each([
    [MORNING_TIMESTAMPS, '1970-01-01'],
    [MORNING_TIMESTAMPS, '1899-12-30 00:00'],
    [MORNING_TIMESTAMPS, '9999-12-31 23:59'],
    [MORNING_TIMESTAMPS, '2006-03-14 08:02'],
    [MORNING_TIMESTAMPS, '2025-03-14 08:02'],
    [MORNING_TIMESTAMPS, '0'],
    [MORNING_TIMESTAMPS, '-1'],
    [MORNING_TIMESTAMPS, '1900-01-01'],
    [MORNING_TIMESTAMPS, '0001-01-01'],
    [['1996-05-01', '2003-02-01', '2011-07-01', '2019-01-01', '2026-03-14'], '1970-01-01'],
    [DAILY_TIMESTAMPS, '2006-03-14'],
    [UNIX_TIMESTAMPS, '0'],
    [UNIX_TIMESTAMPS, '-1'],
    [UNIX_TIMESTAMPS, '9999999999'],
    [UNIX_TIMESTAMPS, '1142323200'],
    [UNIX_TIMESTAMPS.map((second) => second * 1000), '0'],
    [[46095.25, 46095.5, 46095.75], '0'],
    [[20260314, 20260315, 20260316], '0'],
  ])('case %# is an error that names the row, in any position', async (cells, outlier) => {
    for (const index of [0, 1, cells.length]) {
      const result = resolveArrivals(createCsv(...cells.toSpliced(index, 0, outlier)), { timeUnit: 's' });
      await expect(result).rejects.toThrow(`row ${index + 2}, column "time": "${outlier}"`);
    }
  });

  test('several placeholders at both ends are an error', async () => {
    const csv = createCsv(...MORNING_TIMESTAMPS, '1970-01-01', '1970-01-01', '9999-12-31');
    await expect(resolveArrivals(csv)).rejects.toThrow(/row 5.*days before the other timestamps/);
  });

  test.each([
    [MORNING_TIMESTAMPS, ['1970-01-01', '1970-01-01', '1900-01-01', '1900-01-01']],
    [MORNING_TIMESTAMPS, Array(5).fill('1899-12-30')],
    [MORNING_TIMESTAMPS, Array(5).fill('9999-12-31')],
    [UNIX_TIMESTAMPS, Array(5).fill(0)],
    [UNIX_TIMESTAMPS, [-1, -1, 0, 0]],
    [[20260314, 20260315], Array(3).fill(0)],
  ])('%j with the majority %j is an error that names a placeholder', async (cells, placeholders) => {
    const result = resolveArrivals(createCsv(...cells, ...placeholders), { timeUnit: 's' });
    await expect(result).rejects.toThrow(new RegExp(`column "time": "(${placeholders.join('|')})"`));
  });

  test('a placeholder that is the only row of a second log is an error', async () => {
    const createSource = (file) => ({ times: { file, column: 'time' }, to: 'desk' });
    const sources = { a: createSource('a.csv'), b: createSource('b.csv') };
    const files = { 'a.csv': createCsv(...MORNING_TIMESTAMPS), 'b.csv': createCsv('1970-01-01') };
    const result = resolveLogs({ timeUnit: 's', sources, stations: { desk: { service: 1 } } }, (file) => files[file]);
    await expect(result).rejects.toThrow('b.csv, row 2');
  });

  test('is accepted with allowOutliers, or after an explicit origin', async () => {
    const csv = createCsv('2025-03-14 08:00', ...MORNING_TIMESTAMPS);
    for (const options of [{ columnOptions: { allowOutliers: true } }, { origin: '2025-03-14 08:00' }]) {
      expect((await resolveArrivals(csv, options)).times).toEqual([0, 525_600, 525_605, 525_690]);
    }
  });
});

test.each([
  ['a weekend', ['2026-03-13 16:59', '2026-03-16 08:00', '2026-03-16 08:01', '2026-03-16 08:02']],
  ['a summer break', ['2025-06-20 12:00', '2025-09-01 08:00', '2025-09-01 08:01', '2025-09-01 08:02']],
  [
    'a year between two studies',
    [...MORNING_TIMESTAMPS, ...MORNING_TIMESTAMPS.map((cell) => cell.replace('2026', '2025'))],
  ],
  ['years between rare events', ['2011-05-02', '2014-01-20', '2015-08-09', '2021-02-11', '2026-03-14']],
  ['elapsed times in the range of serial dates', [0, 40000.5, 41000, 50000]],
])('a log with %s is read', async (_, cells) => {
  expect((await resolveArrivals(createCsv(...cells))).times).toHaveLength(cells.length);
});

describe('timestamps in scientific notation', () => {
  const resolveMilliseconds = (...cells) => resolveArrivals(createCsv(...cells), { columnOptions: { unit: 'ms' } });

  test.each([
    [['1.77348E+12', '1.77348E+12', '1.77349E+12'], 2],
    [['1,77348E+12', '1,77349E+12'], 2],
    [['1773475200000', '1.77348E+12'], 3],
    [['1.7734752E+12', '1.7734752E+12', '1.7734752E+12'], 2],
  ])('%j are rounded, which is an error in row %d', async (cells, row) => {
    await expect(resolveMilliseconds(...cells)).rejects.toThrow(new RegExp(`row ${row}.*is a timestamp rounded to`));
  });

  test('a rounded date with no separators is an error', async () => {
    await expect(resolveArrivals(createCsv('2.02603E+13', '2.02603E+13'))).rejects.toThrow('is a timestamp rounded');
  });

  test('are read if they have all their digits', async () => {
    expect((await resolveMilliseconds('1.7734752E12', '1.77347526E12', '1.77348E12')).times).toEqual([0, 1, 80]);
    expect((await resolveMilliseconds('6E+4', '1.2E+5')).times).toEqual([1, 2]);
  });
});
