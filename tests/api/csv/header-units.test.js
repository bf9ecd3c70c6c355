import { readTable, resolveLogs } from 'tickless/network';
import { resolveArrivals, resolveDurations } from './helpers.js';

test.each([
  ['stay_hours', 120],
  ['length_of_stay_days', 2880],
  ['hours worked', 120],
  ['Hour(s)', 120],
  ['time (s)', 2 / 60],
  ['Time(s)', 2 / 60],
  ['time/s', 2 / 60],
  ['Wait [sec] per call', 2 / 60],
  ['durationMs', 2 / 60_000],
  ['latency_us', 2 / 60e6],
  ['Dauer in Stunden', 120],
  ['Dauer (Std.)', 120],
  ['Durée (jours)', 2880],
  ['lead time (weeks)', 20_160],
  ['Day shift (h)', 120],
  ['load (h/day)', 120],
  ['hours per day', 120],
])('2 under the header %j is %d minutes', async (header, minutes) => {
  expect(await resolveDurations(`${header}\n2`, { column: header })).toEqual([minutes]);
  expect((await resolveArrivals(`${header},note\n2,a`)).times).toEqual([minutes]);
});

test.each(['s', 'd', 'time_of_day', 'second visit', 'service_std', "customer's", 'status', 'min_service'])(
  'the header %j states no unit',
  (header) => {
    expect(readTable(`${header}\n2`).getHeader(1)).toEqual({ name: header, unit: undefined });
  },
);

test.each(['wait_min,wait_max', 'service_day,service_night', 'desk_d,desk_c'])(
  'a suffix is not a unit beside its counterpart in %j',
  async (header) => {
    expect(await resolveDurations(`${header}\n2,3`, {}, { timeUnit: 's' })).toEqual([2]);
  },
);

test('the option `unit` overrides the header', async () => {
  expect(await resolveDurations('stay_hours\n2', { unit: 'min' })).toEqual([2]);
});

test('a column name may omit the unit, and an exact name has precedence', async () => {
  expect(await resolveDurations('Title\n\nid,Stay (h)\na,2', { column: 'stay' })).toEqual([120]);
  expect(await resolveDurations('stay (h),stay\n2,3', { column: 'stay' })).toEqual([3]);
});

test('the header determines the fields of a stopwatch reading and the epoch of a timestamp', async () => {
  expect(await resolveDurations('talk (min:sec)\n1:30')).toEqual([1.5]);
  const expected = { origin: '2026-03-14T08:00:00Z', times: [0, 1] };
  expect(await resolveArrivals('time_ms\n1773475200000\n1773475260000')).toEqual(expected);
  expect(await resolveArrivals('time_us\n1773475200000000\n1773475260000000')).toEqual(expected);
});

test('a header that names the granularity does not change how dates are read', async () => {
  expect((await resolveArrivals('day\n20260228\n20260301')).times).toEqual([0, 1440]);
  expect((await resolveArrivals('hour\n1773475200\n1773478800', { timeUnit: 's' })).times).toEqual([0, 3600]);
  await expect(resolveArrivals('Time (hrs)\n0830\n0905')).rejects.toThrow('could be a time of day');
});

test('a unit with no fixed length is an error', async () => {
  await expect(resolveDurations('life_years\n2')).rejects.toThrow(/row 2.*is in years.*set "unit"/);
});

test('a model with no timeUnit reads numbers unchanged, unless the headers state different units', async () => {
  expect(await resolveDurations('stay_hours\n2', {}, { timeUnit: undefined })).toEqual([2]);
  const service = { type: 'sequence', values: { file: 'log.csv', column: 2 } };
  const sources = { a: { times: { file: 'log.csv', column: 1 }, to: 'desk' } };
  const result = resolveLogs({ sources, stations: { desk: { service } } }, () => 'arrived_min,stay_hours\n1,2');
  await expect(result).rejects.toThrow(/"stay_hours".*is in h, not min.*"timeUnit"/);
});
