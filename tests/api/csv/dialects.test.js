import { readTable } from 'tickless/network';
import { LOG, readLog, resolveDurations, SEMICOLON_LOG } from './helpers.js';

const DECIMAL_COMMA_LOG = SEMICOLON_LOG.replaceAll('.', ',');

describe('dialect detection', () => {
  test.each(
    Object.entries({
      'no variation': LOG,
      bytes: Buffer.from(LOG),
      'byte-order mark': Buffer.from(`\uFEFF${LOG}`),
      CRLF: LOG.replaceAll('\n', '\r\n'),
      'CRLF and quotes': LOG.replace(/[^,\n]+/g, '"$&"').replaceAll('\n', '\r\n'),
      CR: LOG.replaceAll('\n', '\r'),
      'mixed line endings': LOG.replace('\n', '\r\n'),
      semicolons: SEMICOLON_LOG,
      'decimal commas': DECIMAL_COMMA_LOG,
      'points between thousands': DECIMAL_COMMA_LOG.replace('1234', '1.234'),
      'no-break spaces between thousands': DECIMAL_COMMA_LOG.replace('1234', '1\u00a0234'),
      'commas between thousands': LOG.replace('1234.25', '"1,234.25"'),
      'quoted decimal commas': LOG.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
      tabs: LOG.replaceAll(',', '\t'),
      'tabs and decimal commas': DECIMAL_COMMA_LOG.replaceAll(';', '\t'),
      'quotes and spaces': LOG.replace(/[^,\n]+/g, ' "$&"'),
      'a title': `Visits, March 2026; all desks\n\n${LOG}`,
      'quotes in a title': `"Front" and "back"\n${LOG}`,
      'a padded title': `Service;\n;\n${DECIMAL_COMMA_LOG}`,
      'metadata rows': `sep=,\nExported,2026-03-15\nService,front desk,north\n\n${LOG}`,
      'empty rows': `\n${LOG.replace('1.5\n', '1.5\n\n  \n,\n')},\n\n`,
      'a header in another case': LOG.replace('arrived,service', ' ARRIVED ,Service '),
      'other columns': LOG.replace(/^(?=.)/gm, '"a, b\nc",').replace(/(?<=[\de])\n/g, ',\n'),
      'Windows-1252 in another column': Buffer.from(LOG.replace(/^(?=.)/gm, 'café,'), 'latin1'),
      exponents: LOG.replace('1234.25', '1.23425E+03'),
    }),
  )('reads the same values from a file with %s', (_, contents) => {
    expect(readLog(contents)).toEqual({
      origin: '2026-03-14T08:00:00',
      values: [0, 1.5, 300],
      service: [1.5, 1234.25, 3],
    });
  });

  test('space-separated columns with no header are read by number', () => {
    const table = readTable('   12.448    13.919 \r\n  122.242     4.606\r\n', { columns: [1, 2] });
    expect([table.columns, table.numbers(1), table.numbers(2)]).toEqual([[], [12.448, 122.242], [13.919, 4.606]]);
  });

  test('reading by number skips a title and a header, but no data row', () => {
    expect(readTable('Log\n\nat;took\n1,5;2\n3;4\n', { columns: [1] }).numbers(1)).toEqual([1.5, 3]);
    expect(readTable('Log\n1,a\n3,b\n', { columns: [1] }).numbers(1)).toEqual([1, 3]);
  });

  test.each(['n/a', 'NaN', '#DIV/0!', 'about 1.5', '5 min'])(
    'a first data row of %j is not skipped as a header',
    (cell) => {
      expect(() => readTable(`Dauer\n${cell}\n2`, { columns: [1] }).numbers(1)).toThrow(
        `row 2, column "Dauer": "${cell}"`,
      );
    },
  );

  test('a first data row with full-width digits is not skipped as a header', () => {
    expect(readTable('１．５\n2', { columns: [1] }).numbers(1)).toEqual([1.5, 2]);
  });

  test('a single column may have decimal commas, or timestamps with spaces', () => {
    expect(readTable('x\n1,5\n2\n', { columns: ['x'] }).numbers('x')).toEqual([1.5, 2]);
    expect(readTable('2026-03-14 08:00\n2026-03-14 08:01\n', { columns: [1] }).times(1).values).toEqual([0, 60]);
  });

  test('reads text and optional columns, and substitutes `empty` for empty cells', () => {
    const options = { columns: ['time'], optional: ['label', 'priority', 'colour'] };
    const table = readTable('Time,Label,Priority\n\n5,"a, ""b""",-1\n2,c\n', options);
    expect([table.length, table.row(0), table.has('colour')]).toEqual([2, 3, false]);
    expect([table.text('label'), table.numbers('priority', { empty: 0 })]).toEqual([
      ['a, "b"', 'c'],
      [-1, 0],
    ]);
  });
});

describe('a column that is selected by number and contains the separator', () => {
  test.each([
    ['Dauer\n1,5\n2,25', undefined, [1.5, 2.25]],
    ['Dauer\n1,5\n2,25', ',', [1.5, 2.25]],
    ['Dauer (h)\n1,5\n2\n2,25', undefined, [90, 120, 135]],
    ['Bericht, März\n\nDauer\n1.234,5\n2,25', undefined, [1234.5, 2.25]],
    ['Dauer am Schalter\n1,5\n2,25', ',', [1.5, 2.25]],
    ['1,5\n2,25', ',', [1.5, 2.25]],
    ['service\n1,234.5\n2,345', '.', [1234.5, 2345]],
    ['Dauer\n1 234\n2 345', undefined, [1234, 2345]],
    ['Dauer\n0:01:30,6\n0:03:00,0', ',', [1.51, 3]],
    ['Front desk\n\n1,5\t7\t1\n2,25\t8\t1', undefined, [1.5, 2.25]],
    ['Front desk\n\n1,5 7 1\n2,25 8 1', undefined, [1.5, 2.25]],
    ['1,5 7,25\n2,25 8,5', undefined, [1.5, 2.25]],
  ])('%j with the decimal mark %s is not split at it', async (csv, decimal, expected) => {
    expect(await resolveDurations(csv, { decimal })).toEqual(expected);
    expect(readTable(csv).has(1)).toBe(true);
  });

  test.each([
    ['1,5\n2,20', undefined],
    ['1,5\n2,25', '.'],
    ['a,b\n1,5\n2,25', ','],
    ['Front desk\n1,5\n2,25', '.'],
    ['Log\n1,5\n2,25', '.'],
    ['Log\n1,5.5\n2,25', undefined],
  ])('%j with the decimal mark %s has two columns', async (csv, decimal) => {
    expect(await resolveDurations(csv, { decimal })).toEqual([1, 2]);
  });

  test('a file has two columns if the second is requested', () => {
    expect(readTable('Front desk\n1,5\n2,25', { columns: [1, 2] }).numbers(1)).toEqual([1, 2]);
    expect(readTable('0,5\n1,7', { columns: [1, 2] }).numbers(1)).toEqual([0, 1]);
    expect(readTable('0,5\n1,7').numbers(1)).toEqual([0, 1]);
  });

  test.each([
    '1,5\n2,25',
    'Log\n1,5\n2,25',
    'Front desk\n\n1,5\n2,25',
    'Front desk\n1,5\n2,25',
    'Log\n\n1,5\n2,25',
    'Log\n1,5\n2,20',
    '2\n1,5\n2,25',
    '\n1,5\n2,05',
  ])('%j requires "decimal"', (csv) => {
    const table = readTable(csv, { columns: [1] });
    expect(() => table.numbers(1)).toThrow(/row [123].*"1,5" could be one number or two columns; set "decimal"/);
    expect(table.numbers(1, { decimal: ',' })).toContain(1.5);
  });
});

describe('a space-separated file with decimal commas and a text column', () => {
  test('is read by name', async () => {
    const csv = 'Name Dauer\nAnna 1,5\nBen 2,25';
    expect(await resolveDurations(csv, { column: 'Dauer' })).toEqual([1.5, 2.25]);
    expect(readTable(csv).numbers('Dauer')).toEqual([1.5, 2.25]);
  });

  test.each([
    ['Anna 1,5\nBen 2,25', 2],
    ['Name Dauer\nAnna 1,5\nBen 2,25', 2],
    ['1,5 Anna\n2,25 Ben', 1],
    ['08:00 1,5\n08:05 2,25', 2],
    ['Anna Nord 1,5\nBen Süd 2,25', 3],
  ])('%j requires "decimal" if it is read by number', async (csv, column) => {
    await expect(resolveDurations(csv, { column })).rejects.toThrow('"1,5" could be one number or two columns');
    expect(await resolveDurations(csv, { column, decimal: ',' })).toEqual([1.5, 2.25]);
  });

  test('is split at the commas if a header or "decimal" shows that they are separators', async () => {
    expect(await resolveDurations('job id,x\njob 1,5\njob 2,25', { column: 2 })).toEqual([5, 25]);
    expect(await resolveDurations('job 1,5\njob 2,25', { column: 2, decimal: '.' })).toEqual([5, 25]);
  });
});
