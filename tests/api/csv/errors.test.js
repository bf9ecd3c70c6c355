import { LIMITS, LogError, readTable } from 'tickless/network';
import { createTable, LOG, readLog, SEMICOLON_LOG } from './helpers.js';

describe('an invalid or ambiguous log', () => {
  test.each([
    [LOG.replaceAll('2026-03-14', '03/04/2026'), 'row 2, column "arrived": "03/04/2026 08:00:00" is ambiguous'],
    [
      LOG.replace('2026-03-14', '14/03/2026').replace('2026-03-14', '03/15/2026'),
      /row 3.*not a date with the day first/,
    ],
    [LOG.replace('03-14 13', '02-30 13'), /row 4.*"2026-02-30 13:00:00" is not a number or a timestamp/],
    [LOG.replace('13:00', '13:60'), /row 4.*is not a number or a timestamp/],
    [LOG.replace('13:00:00', '13:00:00 CST'), /row 4.*has the zone CST/],
    [LOG.replace('2026-03-14 13', '13'), /row 4.*has no date, unlike the rows above/],
    [LOG.replace(':00,', ':00Z,').replace(':30,', ':30+01:00,'), /row 4.*has no zone/],
    ['arrived,service\n23:50,1\n23:58,1\n00:03,1\n', /row 4.*if the log runs past midnight, add the dates/],
    ['arrived,service\n11:50,1\n12:30,1\n1:05,1\n1:30,1\n', /row 4.*"1:05" follows "12:30".*12-hour clock/],
    ['arrived,service\n3/14/2026 11:50,1\n3/14/2026 2:05,1\n', /row 3.*12-hour clock/],
    ['arrived,service\n1015,1\n0855,1\n', /row 3.*"0855" could be a time of day/],
    ['arrived;service\n08.00;1\n08.55;1\n10.05;1\n', /row 2.*"08.00" could be a time of day/],
    [`"Front desk" visits\n${LOG}`, 'row 1: a cell has text after its closing quote'],
    [`"Visits\n1,2\nx,"y"\n${LOG}`, 'row 1: a cell has text after its closing quote'],
    [LOG.replace('1.5', '"1.5" or so'), 'row 2: a cell has text after its closing quote'],
    [`Title\n\n${LOG.replace('1.5', '')}`, 'row 4, column "service": the cell is empty'],
    [LOG.replace(',3\n', '\n'), 'row 4, column "service": the cell is empty'],
    [LOG.replace('1.5', '#N/A'), 'row 2, column "service": "#N/A" is not a number'],
    [LOG.replace('1.5', '0x10'), '"0x10" is not a number'],
    [LOG.replace('1.5', '1e999'), '"1e999" is too large'],
    [LOG.replace('1.5', '1,5'), 'row 2: there are 3 cells, where the table has 2'],
    [LOG.replace('1.5', '"1.5'), 'row 2: a cell opens a quote and does not close it'],
    [SEMICOLON_LOG.replace('1.5', '1,5'), /row 3.*does not fit the column's decimal mark/],
    ['arrived;service\n1;4.808\n2;110\n', /row 2.*"4.808" could be 4.808 or 4808; set "decimal"/],
    ['arrived,service\n1,"4,808"\n2,110\n', /row 2.*"4,808" could be 4808 or 4.808/],
    [`${LOG}Total,1238.75\n`, 'row 5: "Total" marks a summary'],
    [LOG.replace('service', 'servise'), 'there is no column "service"; did you mean "servise"?'],
    [LOG.replace('arrived,service', 'in,took'), 'there is no column "arrived"; row 1 has "in" and "took"'],
    ['arrived,service,service\n1,2,3\n', 'columns 2 and 3 are each named "service"'],
    ['1 2\n3 4\n', "the file has no header; use the column's number, from 1 to 2"],
    ['arrived,service\n', 'there are no rows of data'],
    ['\n', 'the file is empty'],
    [Buffer.from(LOG, 'utf16le'), 'is not UTF-8 text'],
  ])('case %# throws INVALID_LOG with the file, the row and the cause', (contents, cause) => {
    const message = expect.stringMatching(/^log\.csv[,:] /);
    expect(() => readLog(contents)).toThrow(expect.objectContaining({ code: 'INVALID_LOG', message }));
    expect(() => readLog(contents)).toThrow(cause);
  });

  test('a file larger than the limit is rejected', () => {
    expect(() => readLog(new ArrayBuffer(LIMITS.maxLogBytes + 1))).toThrow('larger than the limit of 256 MB');
  });

  test('the error has the location and the fixes as fields', () => {
    const readAmbiguousDate = () => readLog('arrived,service\n03/04/2026,1');
    const expectedFixes = { optionFix: 'set "dateOrder" to "dmy" or "mdy"', fileFix: 'write dates as 2026-03-14' };
    const details = { file: 'log.csv', row: 2, column: 'arrived', ...expectedFixes };
    expect(readAmbiguousDate).toThrow(LogError);
    expect(readAmbiguousDate).toThrow(expect.objectContaining({ details }));
  });
});

describe('option validation', () => {
  test.each([
    { timeUnit: 'hours' },
    { unit: 'sec' },
    { dateOrder: 'uk' },
    { decimal: ';' },
    { since: 'noon' },
    { origin: 'noon' },
    { repeatedHour: 'first' },
    { timeZone: 'Europe/Paris/Berlin' },
    { timeZone: 'BST' },
    { timeZone: '+01:00' },
  ])('times throws for the value in %j', (options) => {
    const [[key, value]] = Object.entries(options);
    expect(() => createTable('1').times('x', options)).toThrow(`${key} must be`);
    expect(() => createTable('1').times('x', options)).toThrow(`got "${value}"`);
  });

  test('an unknown option throws', () => {
    expect(() => createTable('1').times('x', { timeunit: 'min' })).toThrow(/timeUnit.*"timeunit"/);
    expect(() => createTable('1').numbers('x', { unit: 's' })).toThrow('"unit"');
    expect(() => readTable('x\n1', { column: ['x'] })).toThrow('"column"');
  });
});
