import { readEvents } from '../../web/playground/sandbox/read-events.ts';

const readText = (text, timeUnit) => readEvents(new TextEncoder().encode(text), 'rows.csv', 1, timeUnit);

test.each([
  ['Time (s),label\n90,a\n', 'min', [1.5]],
  ['Deliveries\n\n"time [h]";label\n0,5;a\n', 'min', [30]],
  ['time_min\n40000.5\n', 'min', [40000.5]],
  ['time (min)\n4\n', undefined, [4]],
  ['time (d)\n46095.5\n46095.25\n', 'h', [7, 1]],
  ['time (s),time\n90,2\n', 'min', [2]],
  ['time\n4\n', 'weeks', [4]],
  ['time (weeks)\n4\n', 'weeks', [4]],
  ['Time in hours\n2\n', 'min', [120]],
  ['timeSeconds\n90\n', 'min', [1.5]],
])('%j with the time unit %s schedules events at %j', (text, timeUnit, times) => {
  expect(readText(text, timeUnit).commands.map(({ time }) => time)).toEqual(times);
});

test.each([
  ['time\n03/04/2026 08:00\n', 'min', /row 2.*write dates as 2026-03-14/],
  ['time;label\n1.234;a\n', 'min', /row 2.*1\.234 or 1234.*commas between cells/],
  ['time\n40000.5\n', 'min', /row 2.*put the unit in the header/],
  ['time\n2026-10-25 02:50\n2026-10-25 02:10\n', 'min', /row 3.*append a UTC offset/],
  ['time (h)\n4\n', 'weeks', /cannot be converted to "weeks"/],
  ['4,a\n5,b\n', 'min', /no header; add one/],
  ['time (s),label\nn/a,a\n2,b\n', 'min', /row 2.*"n\/a" is not a number/],
  ['time\n2026-03-14 08:00\n', 'weeks', /cannot be converted to "weeks"/],
])('%j with the time unit %s throws with a fix that edits the file', (text, timeUnit, message) => {
  expect(() => readText(text, timeUnit)).toThrow(message);
  expect(() => readText(text, timeUnit)).not.toThrow('set "');
});

test('only the columns that are not read are listed as ignored', () => {
  expect(readText('Time (min),Label,Note\n4,a,b\n', 'min').ignoredColumns).toEqual(['Note']);
});
