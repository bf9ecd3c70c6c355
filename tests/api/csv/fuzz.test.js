import fc from 'fast-check';
import { DateTime } from 'luxon';
import { LogError, readTable } from 'tickless/network';
import { createTable, readLog } from './helpers.js';

const SETTINGS = { seed: 1, numRuns: 500, endOnFailure: true };
const TOKENS = [
  ...'0159,;.:/-+ \t\n\r"|TZe(',
  ...[
    '2026-10-25 02:',
    '14/03/26',
    '20260314',
    'Mar',
    ' PM',
    '+01:00',
    '30',
    '1773475200',
    'E+12',
    'x',
    'x (h)',
    'date',
  ],
];

/** Returns the result of `readValues`, or undefined if it throws a `LogError`. */
function catchLogError(readValues) {
  try {
    return readValues();
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
    expect(error.message).not.toMatch(/undefined|NaN/);
  }
}

test('arbitrary text yields one finite number for each row, or a LogError', () => {
  const text = fc.string({ unit: fc.constantFrom(...TOKENS), maxLength: 12 });
  const options = fc.record(
    { decimal: fc.constantFrom('.', ','), unit: fc.constantFrom('s', 'd'), timeZone: fc.constant('Europe/Berlin') },
    { requiredKeys: [] },
  );
  let successCount = 0;
  fc.assert(
    fc.property(
      fc.constantFrom('', 'x\n', 'x,date\n'),
      text,
      fc.constantFrom(1, 'x'),
      options,
      (header, body, name, timeOptions) => {
        const table = catchLogError(() => readTable(header + body, { columns: [name] }));
        const times = table && catchLogError(() => table.times(name, timeOptions));
        if (!times) return;
        successCount++;
        expect(times.values.filter(Number.isFinite)).toHaveLength(table.length);
      },
    ),
    { ...SETTINGS, numRuns: 2000 },
  );
  expect(successCount).toBeGreaterThan(50);
});

test('an arbitrary second column never changes or drops a value of the first', () => {
  const cell = fc.oneof(fc.nat().map(String), fc.string({ unit: fc.constantFrom(...'019,;.:/- \tTe') }));
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), cell), { minLength: 1 }), (rows) => {
      const result = catchLogError(() => readLog(`arrived,service\n${rows.join('\n')}`));
      if (result) expect(result.values).toEqual(rows.map(([time]) => time));
    }),
    SETTINGS,
  );
});

test('a formatted timestamp is parsed to the instant that it was formatted from', () => {
  const datePattern = fc.constantFrom(
    'yyyy-MM-dd',
    'yyyy/M/d',
    'd.M.yyyy',
    'dd/MM/yy',
    'd-MMM-yy',
    'EEE, MMMM d, yyyy',
  );
  const timePattern = fc.constantFrom('HH:mm:ss', 'H:mm:ss.SSS', 'h:mm:ss a', 'HH:mm:ss,SSS');
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 3e9 }), datePattern, timePattern, (second, date, time) => {
      const cell = DateTime.fromSeconds(second, { zone: 'utc', locale: 'en-US' }).toFormat(`${date} ${time}`);
      const { origin } = createTable(cell).times('x', { dateOrder: 'dmy' });
      expect(Date.parse(`${origin}Z`)).toBe(second * 1000);
    }),
    SETTINGS,
  );
});

test('a number that is formatted for a locale is parsed to its value', () => {
  const locales = Object.entries({ 'en-US': '.', 'de-DE': ',', 'fr-FR': ',', 'de-CH': '.', 'sv-SE': ',' });
  const formats = locales.map(([locale, decimal]) => ({ formatter: new Intl.NumberFormat(locale), decimal }));
  fc.assert(
    fc.property(fc.integer(), fc.constantFrom(...formats), (thousandths, { formatter, decimal }) => {
      const value = thousandths / 1000;
      expect(createTable(` ${formatter.format(value)}`.replace('-', '−')).numbers('x', { decimal })).toEqual([value]);
    }),
    SETTINGS,
  );
});
