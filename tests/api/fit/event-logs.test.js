import fc from 'fast-check';
import { analyzeSample, discoverModel, fitArrivals, LogError } from 'tickless/fit';
import { checkModel } from 'tickless/network';
import { drawValues, expectWithin } from './support.js';

const formatLog = (header, rows) => [header, ...rows].join('\n');
const discoverRows = (header, rows, options) => discoverModel(formatLog(header, rows), { replications: 0, ...options });
const getObservedValue = ({ validation }, path) => validation.find(({ metric }) => metric === path).observed;

test('counts cases instead of rows, and omits the start and end markers of an export', async () => {
  const rows = ['A', 'B', 'C'].flatMap((id, index) => {
    const formatTime = (minute) => `2026/03/14 ${10 + index}:${minute}:00.000`;
    const steps = [
      ['Start', 10, 10],
      ['Weld', 10, 20],
      ['Pack', 20, 24],
      ['End', 24, 24],
    ];
    return steps.map(([activity, start, end]) => [id, activity, formatTime(start), formatTime(end)]);
  });
  const discovery = await discoverRows('Case ID,Activity,Start Timestamp,Complete Timestamp', rows.reverse(), {
    replications: 2,
  });
  expect(discovery).toMatchObject({
    rowCount: 12,
    caseCount: 3,
    model: { timeUnit: 'min', origin: '2026-03-14T10:10:00' },
  });
  expect(discovery.model.sources).toEqual({ arrivals: { interarrival: 60, limit: 3, to: 'Weld' } });
  expect(discovery.model.stations).toEqual({
    Weld: { servers: 1, service: 10, to: 'Pack' },
    Pack: { servers: 1, service: 4 },
  });
  expect(getObservedValue(discovery, 'system.time.mean')).toBe(14);
});

test('reads mapped columns, outcomes and a filter, with a title and semicolons', async () => {
  const rows = ['0;0;5;A;real', '1;;3;H;real', '2;5;10;A;real', '2;2;99;A;test'];
  const options = {
    columns: { arrival: 'Anruf', start: 2, end: 'Ende', outcome: 'Ergebnis' },
    where: { Art: 'real' },
    replications: 2,
  };
  const discovery = await discoverRows('Hotline\n\nAnruf;Beginn;Ende;Ergebnis;Art', rows, {
    ...options,
    outcomes: { A: 'served', H: 'reneged' },
  });
  expect(discovery.model.stations.service).toMatchObject({ servers: 1, service: 5 });
  expect(
    ['system.arrived', 'system.reneged', 'stations.service.wait.mean'].map((path) => getObservedValue(discovery, path)),
  ).toEqual([3, 1, 1.5]);
});

test('groups named workers by skill, with specialists first', async () => {
  const freeTimes = { ann: 0, bob: 0, cat: 0 };
  const skills = { billing: ['ann', 'bob', 'cat'], support: ['bob', 'cat'] };
  let now = 0;
  const rows = drawValues(2000, (random, index) => {
    now += random.exponential(1);
    const activity = index % 3 === 0 ? 'support' : 'billing';
    const getStartTime = (worker) => Math.max(now, freeTimes[worker]);
    const [worker] = skills[activity].toSorted((a, b) => getStartTime(a) - getStartTime(b));
    const start = getStartTime(worker);
    freeTimes[worker] = start + random.exponential(2);
    return [activity, now, start, freeTimes[worker], worker];
  });
  const { resources, stations } = (await discoverRows('activity,arrival,start,end,agent', rows)).model;
  expect(resources).toEqual({ 'pool 1': { capacity: 1 }, 'pool 2': { capacity: 2 } });
  expect(stations.billing.alternatives).toEqual([{ resources: { 'pool 1': 1 } }, { resources: { 'pool 2': 1 } }]);
  expect(stations.support.resources).toEqual({ 'pool 2': 1 });
});

test('adds a delay station, with a warning, where cases wait while the server is free', async () => {
  const rows = drawValues(200, (random, index) => {
    const start = 100 * index + 1 + random.uniform(20, 40);
    return [
      [index, 'paint', 100 * index, 100 * index + 1],
      [index, 'inspect', start, start + 1],
    ];
  });
  const { model, warnings } = await discoverRows('case,activity,start,end', rows.flat());
  const { service, to } = model.stations['before inspect'];
  expect([model.stations.paint.to, to]).toEqual(['before inspect', 'inspect']);
  expectWithin(service.shape * service.scale, 30, 0.05);
  expect(warnings.map(({ code }) => code)).toContain('UNEXPLAINED_WAITS');
});

describe('rows that cannot be right', () => {
  const rows = ['0,0,2', '1,5,4', '2,,6', '9,7,8', '10,10,12'];

  test('are an error that names the first and counts the others', async () => {
    await expect(discoverRows('arrival,start,end', rows, { file: 'calls.csv' })).rejects.toMatchObject({
      code: 'INVALID_LOG',
      message: expect.stringMatching(
        /^calls.csv, row 3, column "end": "4" is before .* "start" \(2 more rows are invalid\); set "skipInvalidRows"/,
      ),
      details: { invalidRows: [3, 4, 5] },
    });
  });

  test('are omitted and counted with skipInvalidRows', async () => {
    const { model, rowCount, warnings } = await discoverRows('arrival,start,end', rows, { skipInvalidRows: true });
    expect([rowCount, model.stations.service.service]).toEqual([2, 2]);
    expect(warnings[0]).toEqual({ code: 'SKIPPED_ROWS', message: expect.stringContaining('Skipped 3 of 5 rows') });
  });
});

test.each([
  [
    'von,bis',
    ['1,2'],
    {},
    'no column was recognized as the start or the end of service; the headers are "von" and "bis"',
  ],
  ['start,end', ['1,2'], { columns: { case: 'id' } }, 'there is no column "id"'],
  ['start,end', ['1,2026-03-14 09:00'], {}, 'is a number, unlike the values in column "end"'],
  ['start,end,outcome', ['1,2,abandoned', '3,4,maybe'], {}, 'row 3, column "outcome": "maybe" is not a known outcome'],
  ['start,end,outcome', [',2,abandoned'], {}, 'no row has the outcome "served"'],
  [
    'start,end,class',
    Array.from({ length: 51 }, (_, id) => `1,2,c${id}`),
    {},
    'the class has 51 distinct values; the limit is 50',
  ],
  ['start,end', ['1,2'], { columns: { begin: 'start' } }, 'the options of columns are'],
  ['start,end', ['1,2'], { replications: 1.5 }, 'replications must be an integer from 0 to 10000'],
])('rejects a log with the header %s and invalid contents or options (%#)', async (header, rows, options, message) => {
  await expect(discoverRows(header, rows, options)).rejects.toThrow(message);
});

test('treats activity names that differ only in white space as one', async () => {
  const { model } = await discoverRows('activity,start,end', [
    'Front desk,1,2',
    'Front\u00a0desk,3,4',
    'Front  desk,7,9',
  ]);
  expect(Object.keys(model.stations)).toEqual(['Front desk']);
});

test('ignores an outcome column of business results, with a warning', async () => {
  const { warnings, columns } = await discoverRows('start,end,outcome', ['1,2,approved', '3,4,denied']);
  expect([warnings[0].code, columns]).toEqual(['IGNORED_COLUMN', { start: 'start', end: 'end' }]);
});

test('reports progress, and stops at an aborted signal', async () => {
  const [controller, doneCounts] = [new AbortController(), []];
  const onProgress = ({ done }) => doneCounts.push(done) === 3 && controller.abort(new Error('cancelled'));
  await expect(
    discoverRows('start,end', ['1,2'], { replications: 9, onProgress, signal: controller.signal }),
  ).rejects.toThrow('cancelled');
  expect(doneCounts).toEqual([0, 1, 2]);
});

describe('arbitrary input', () => {
  const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 20) };
  const scale = fc.constantFrom(1, 1, 1e-9, 0.1, 977, 1e12);
  const duration = fc.oneof(fc.nat(3), fc.nat(3000), fc.double({ min: 0, max: 10, noNaN: true }));
  const name = fc.constantFrom(
    'a',
    'b',
    'before a',
    'exit',
    '__proto__',
    'constructor',
    'pool 1',
    'x.y',
    '7',
    'é'.repeat(300),
  );
  const row = fc.tuple(
    fc.nat(12),
    name,
    name,
    fc.constantFrom('', 'w1', 'w2'),
    fc.constantFrom('', '', '', 'reneged', 'rejected'),
    duration,
    duration,
    duration,
  );

  test('gives a log error or a valid model that runs', async () => {
    const property = fc.asyncProperty(
      fc.array(row, { minLength: 1, size: 'large', maxLength: 80 }),
      scale,
      fc.boolean(),
      async (items, factor, hasArrivals) => {
        const rows = items.map((cells) => {
          const [arrival, wait, service] = cells.slice(5);
          return [
            ...cells.slice(0, 5),
            ...[arrival, arrival + wait, arrival + wait + service].map((time) => time * factor),
          ];
        });
        const options = { replications: 1, allowOutliers: true, columns: hasArrivals ? {} : { arrival: null } };
        const result = await discoverRows(
          'case,activity,class,resource,outcome,arrival,start,end',
          rows,
          options,
        ).catch((error) => error);
        if (result instanceof LogError) return;
        expect(result.model ? checkModel(result.model) : result).toEqual([]);
      },
    );
    await fc.assert(property, settings);
  });

  test('gives fits that are valid in a model', () => {
    const property = fc.property(
      fc.array(fc.tuple(duration, fc.boolean()), { minLength: 1, maxLength: 60, size: 'large' }),
      scale,
      (pairs, factor) => {
        const values = pairs.map(([value]) => value * factor);
        const { fits, recommendation, plot } = analyzeSample(values, {
          censored: pairs.map(([, flag], index) => flag && index > 0),
        });
        const services = [recommendation, ...fits.map(({ distribution }) => distribution)];
        const stations = Object.fromEntries(services.map((service, index) => [`s${index}`, { service }]));
        const source = values.some((value) => value !== values[0]) ? fitArrivals(values).source : { rate: 1 };
        expect(checkModel({ sources: { door: { ...source, to: 's0' } }, stations })).toEqual([]);
        expect(JSON.stringify([fits, plot])).not.toContain('null');
      },
    );
    fc.assert(property, settings);
  });
});
