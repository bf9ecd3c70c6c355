import { jest } from '@jest/globals';
import fc from 'fast-check';
import { readTable } from 'tickless/network';
import { createColumn, createColumnSequence, resolveArrivals, resolveDurations, resolveModel } from './helpers.js';

const VISITS = 'id,in,out\na,N/A,10:01\nb,10:00,10:05\nc,10:02,\nd,10:09,10:04\ne,10:10,10:12\n';

const resolveVisits = (csv, options, onSkippedRows) =>
  resolveModel(
    csv,
    { times: createColumn('in', options) },
    { service: createColumnSequence('out', { minus: 'in' }) },
    { onSkippedRows, origin: '10:00' },
  );

test('the error names the first invalid row and counts the others in every column', async () => {
  await expect(resolveVisits(VISITS)).rejects.toMatchObject({
    code: 'INVALID_LOG',
    message: expect.stringMatching(
      /^log.csv, row 2, column "in": "N\/A" is not .* \(2 more rows are invalid\); set "skipInvalidRows"/,
    ),
    details: { row: 2, invalidRows: [2, 4, 5] },
  });
});

test('skipInvalidRows omits a row from every column of the file, and reports it', async () => {
  const reports = [];
  const model = await resolveVisits(VISITS, { skipInvalidRows: true }, (report) => reports.push(report));
  expect([model.sources.a.times, model.stations.desk.service.values]).toEqual([
    [0, 10],
    [5, 2],
  ]);
  expect(reports).toEqual([
    { file: 'log.csv', rows: [2, 4, 5], message: expect.stringContaining('Skipped 3 of 5 rows as invalid') },
  ]);
});

test('skipped rows are printed as a warning when there is no callback', async () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  await resolveVisits(VISITS, { skipInvalidRows: true });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('Skipped 3 of 5 rows')]]);
  warn.mockRestore();
});

test.each([
  ['every row is invalid', 'x\nfoo\nbar\n', '"foo" is not a number (1 more row is invalid)'],
  ['a number has the other decimal mark', 'x;y\n1,5;a\n2.25;b\n', "does not fit the column's decimal mark"],
])('skipInvalidRows still throws when %s', async (_, csv, message) => {
  await expect(resolveDurations(csv, { column: 'x', skipInvalidRows: true })).rejects.toThrow(message);
});

test('skipInvalidRows does not skip an ambiguous date', async () => {
  const columnOptions = { skipInvalidRows: true };
  await expect(resolveArrivals('at\n03/04/2026 08:00\n', { columnOptions })).rejects.toThrow('is ambiguous');
});

test('a table counts the invalid cells of a column', () => {
  expect(() => readTable('id,x\na,1\nb,\nc,?\nd,4\ne,-\n').numbers('x')).toThrow(
    'row 3, column "x": the cell is empty (2 more rows are invalid)',
  );
});

test('skipping invalid rows is equivalent to deleting them from the file', async () => {
  const formatTime = (minute) => `2026-05-02 10:${String(minute).padStart(2, '0')}`;
  const timeArbitrary = fc.oneof(
    { arbitrary: fc.nat(59), weight: 4 },
    fc.constantFrom('', 'NULL', '2026-02-30 10:00', '10:99'),
  );
  const formatRows = (rows) =>
    `in,out,id\n${rows.map((row) => `${row.map((cell) => (typeof cell === 'number' ? formatTime(cell) : cell))},x\n`).join('')}`;
  const isValid = ([start, end]) => typeof start === 'number' && typeof end === 'number' && start <= end;
  const property = fc.asyncProperty(
    fc.array(fc.tuple(timeArbitrary, timeArbitrary), { minLength: 3 }),
    async (rows) => {
      fc.pre(rows.some(isValid));
      let skippedCount = 0;
      const model = await resolveVisits(formatRows(rows), { skipInvalidRows: true }, (report) => {
        skippedCount = report.rows.length;
      });
      expect(model).toEqual(await resolveVisits(formatRows(rows.filter(isValid))));
      expect(skippedCount).toBe(rows.filter((row) => !isValid(row)).length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
