import { checkModel, readTable, simulate } from 'tickless/network';
import { createColumn, createColumnSequence, resolveArrivals, resolveDurations, resolveModel } from './helpers.js';

describe('minus', () => {
  const options = { column: 'out', minus: 'in' };

  test('an end minus a start is the service time of that row', async () => {
    const csv = 'in,out\n2026-05-02 10:00,2026-05-02 10:10\n2026-05-02 10:03,2026-05-02 10:07\n';
    const model = await resolveModel(
      csv,
      { times: createColumn('in') },
      { service: createColumnSequence('out', options) },
    );
    expect(model.stations.desk.service).toEqual({ type: 'sequence', values: [10, 4], rowsOf: ['a'] });
    expect(simulate(model).stations.desk.wait.max).toBe(7);
  });

  test.each([
    ['numbers in the units of their headers', 'in (s),out (min)\n30,2\n', {}, [1.5]],
    ['Unix times', 'in,out\n1777716000,1777716090\n', { unit: 's' }, [1.5]],
    ['different UTC offsets', 'in,out\n2026-05-02T10:00Z,2026-05-02T12:05+02:00\n', {}, [5]],
    ['a clock change', 'in,out\n2026-03-29 01:50,2026-03-29 03:10\n', { timeZone: 'Europe/Berlin' }, [20]],
    ['times of day across midnight', 'date,in,out\n2026-05-02,23:58,0:03\n', {}, [5]],
    ['an empty cell and "empty"', 'in,out\n10:00,\n10:01,10:04\n,\nx,\n', { empty: 0 }, [0, 3, 0]],
    ['"scale"', 'in,out\n10:00,10:04\n', { scale: 0.5 }, [2]],
  ])('subtracts with %s', async (_, csv, extraOptions, expected) => {
    expect(await resolveDurations(csv, { ...options, ...extraOptions })).toEqual(expected);
  });

  test.each([
    ['in,out\n10:05,10:00\n', 'row 2, column "out": "10:00" is before the value in column "in"'],
    ['in,out\n14:05:00,0:00:00\n', '"0:00:00" is before the value in column "in"'],
    ['in,out\n5,10:00\n', '"10:00" is a timestamp, unlike "5" in the "minus" column'],
    ['in,out\n10:00,2026-05-02 10:00\n', 'has no date, unlike row 2'],
  ])('rejects %j', async (csv, message) => {
    await expect(resolveDurations(csv, options)).rejects.toThrow(message);
  });

  test('a timestamp minus a duration is an arrival time', async () => {
    const csv = 'answered,wait (s)\n2026-05-02 10:00:00,90.5\n2026-05-02 10:02:00,0.5\n';
    expect(await resolveArrivals(csv, { columnOptions: { column: 'answered', minus: 'wait' } })).toEqual({
      times: [0, 3.5],
      origin: '2026-05-02T09:58:29.5',
    });
  });
});

describe('where and distinct', () => {
  const EVENTS = 'order,event,line,time\nX,new,1,10:00\nX,done,1.0,10:04\nY,new,2,10:06\nY,done,3,10:09\n';
  const resolveTimes = async (options) =>
    (await resolveArrivals(EVENTS, { origin: '10:00', columnOptions: { column: 'time', ...options } })).times;

  test.each([
    [{ where: { event: 'new' } }, [0, 6]],
    [{ distinct: 'order' }, [0, 6]],
    [{ where: { event: { not: ['new', 'lost'] } } }, [4, 9]],
    [{ where: { line: [1, 3] } }, [0, 4, 9]],
    [{ where: { line: 1, Event: 'done' } }, [4]],
    [{ where: { line: { not: 2 } }, distinct: 'order' }, [0, 9]],
    [{ column: 4, where: { 2: 'done' } }, [4, 9]],
  ])('%j selects the times %j', async (options, expected) => {
    expect(await resolveTimes(options)).toEqual(expected);
  });

  test.each([
    [{ where: { event: 'donne' } }, '"where" selects no row, as no cell equals "donne"; did you mean "done"?'],
    [{ where: { event: 'new', line: 3 } }, 'no row satisfies all the conditions of "where"'],
    [{ where: { evnt: 'new' } }, 'there is no column "evnt"; did you mean "event"?'],
    [{ where: { event: true } }, 'times.where.event must be a string or a number; got true'],
  ])('%j is rejected', async (options, message) => {
    await expect(resolveTimes(options)).rejects.toThrow(message);
  });

  test.each(['NEW CALL', 'new  call', 'New call.', 'ｎｅｗ call'])(
    'the label "new call" matches the cell %j',
    async (cell) => {
      const columnOptions = { where: { event: 'new call' } };
      expect((await resolveArrivals(`time,event\n1,new call\n2,recall\n7,${cell}\n`, { columnOptions })).times).toEqual(
        [1, 7],
      );
    },
  );

  test('a non-ASCII label is rejected for a file that is not UTF-8', async () => {
    const columnOptions = { where: { site: { not: 'Café' } } };
    await expect(
      resolveArrivals(Buffer.from('time,site\n1,Café\n2,Bar\n', 'latin1'), { columnOptions }),
    ).rejects.toThrow('is not UTF-8');
  });

  const CALLS = 'time,kind,talk\n0,sales,7\n1,test,n/a\n2,help,3\n3,sales,1\n';
  const selectKind = (kind) => ({ times: createColumn('time', { where: { kind } }), to: 'desk' });

  test('a sequence uses the rows of the arrivals, and parses no other row', async () => {
    const model = await resolveModel(CALLS, selectKind('sales'), { service: createColumnSequence('talk') });
    expect(model.stations.desk.service).toEqual({ type: 'sequence', values: [7, 1], rowsOf: ['a'] });
  });

  test('sources that select different rows of one file each keep their own cells', async () => {
    const sources = { sales: selectKind('sales'), help: selectKind('help') };
    const model = await resolveModel(CALLS, {}, { service: createColumnSequence('talk') }, { sources });
    // Service runs from 0 to 7, from 7 to 10 and from 10 to 11.
    expect(simulate(model).stations.desk.wait).toMatchObject({ max: 7, mean: 4 });
  });

  test('a sequence that excludes the rows of the arrivals is rejected', async () => {
    const service = createColumnSequence('line', { where: { event: 'done' } });
    await expect(
      resolveModel(EVENTS, { times: createColumn('time', { distinct: 'order' }) }, { service }),
    ).rejects.toThrow('stations.desk.service.values excludes rows that are arrivals of the source "a"');
  });
});

describe('scale and empty', () => {
  test('scale converts a size to a duration in "unit"', async () => {
    expect(await resolveDurations('tokens\n2000\n500\n', { scale: 0.03, unit: 's' })).toEqual([1, 0.25]);
  });

  test('scale compresses the time since the origin', async () => {
    expect((await resolveArrivals('at\n10:00\n10:08\n', { columnOptions: { scale: 0.25 } })).times).toEqual([0, 2]);
  });

  test.each(['talk,id\n,a\n2,b\n', 'talk,id\n,a\n0:02:00,b\n'])('empty replaces an empty cell of %j', async (csv) => {
    expect(await resolveDurations(csv, { column: 'talk', empty: 9 })).toEqual([9, 2]);
  });
});

describe('dateFormat', () => {
  test.each([{ dateOrder: 'ymd' }, { dateFormat: 'yyMMdd' }])('%j reads six-digit dates', async (options) => {
    const csv = 'date,entered\n260502,9:00:00\n260502,9:02:00\n';
    const report = simulate(await resolveModel(csv, { times: createColumn('entered', options) }));
    expect([report.origin, report.stations.desk.wait.max]).toEqual(['2026-05-02T09:00:00', 3]);
  });

  test('six-digit dates that are valid in several orders are rejected', async () => {
    await expect(resolveArrivals('at\n260502 9:00\n')).rejects.toThrow('set "dateOrder" to "dmy" or "ymd"');
  });

  test.each([
    ['yyMMdd', '260502', '2026-05-02T00:00:00'],
    ['ddMMMyyyy', '02OCT2026 09:30:15', '2026-10-02T09:30:15'],
    ['ddMMMyyyy:HH:mm:ss', '02MAY2026:09:30:15', '2026-05-02T09:30:15'],
    ["yyyy-dd-MM'T'HH:mm:ssZZ", '2026-02-05T09:30:15+02:00', '2026-05-02T09:30:15+02:00'],
    ['d/M/yyyy h:mm a', '2/5/2026 9:30 PM', '2026-05-02T21:30:00'],
    ['dd.MM.yyyy HH.mm', '02.05.2026 09.30', '2026-05-02T09:30:00'],
    ['yyMMddHHmmssSSS', '260502093015250', '2026-05-02T09:30:15.25'],
    ['HH:mm dd/MM/yyyy', '09:30 02/05/2026', '2026-05-02T09:30:00'],
    ['yyMMddHHmm', '2605012400', '2026-05-02T00:00:00'],
    ['HHmm', '0930', '09:30:00'],
  ])('%s reads %s', (dateFormat, cell, origin) => {
    expect(readTable(`at,id\n${cell},a\n`).times('at', { dateFormat }).origin).toBe(origin);
  });

  test.each([{ dateFormat: 'HHmm' }, { dateFormat: 'yyyyMMdd HHmm', dateColumn: 'date' }])(
    '%j reads a date column and a time column',
    (options) => {
      expect(readTable('date,at\n20260502,0930\n').times('at', options).origin).toBe('2026-05-02T09:30:00');
    },
  );

  test.each(['yyMMdd', 'yyMMdd HHmm'])('a cell that does not match %s is rejected', async (dateFormat) => {
    await expect(resolveArrivals('at\n2026-05-02\n', { columnOptions: { dateFormat } })).rejects.toThrow(
      `row 2, column "at": "2026-05-02" does not match the "dateFormat" "${dateFormat}"`,
    );
  });

  test.each(['YYYY-MM-DD', '%y%m%d', 'yymmdd', 'MM-dd HH:mm', 'hh:mm', 'dMdMdMyy', '', "'yyMMdd"])(
    'the pattern %j is invalid',
    (dateFormat) => {
      const problems = checkModel({ sources: { a: { times: createColumn(1, { dateFormat }) } }, stations: {} });
      expect(problems).toMatchObject([{ message: expect.stringContaining('dateFormat must be a pattern such as') }]);
    },
  );
});
