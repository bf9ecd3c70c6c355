import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadModel, logFiles, resolveLogs } from 'tickless/network';
import { ensureBuild } from '../../package/ensure-build.js';

const LOG = 'arrived,service\n2026-03-08 03:30,0:01:30\n2026-03-08 01:30,0:15:00\n';
const createColumn = (column, options) => ({ file: 'log.csv', column, ...options });
const createModel = (source, desk, options) => ({
  sources: { a: { to: 'desk', ...source } },
  stations: { desk },
  ...options,
});
const createLogModel = ({ station, times, values, ...modelOptions } = {}) =>
  createModel(
    { times: createColumn('arrived', times) },
    { service: { type: 'sequence', values: createColumn('service', values) }, ...station },
    { timeUnit: 'min', ...modelOptions },
  );
const RESOLVED_MODEL = createModel(
  { times: [120, 0] },
  { service: { type: 'sequence', values: [1.5, 15], rowsOf: ['a'] } },
  { timeUnit: 'min', origin: '2026-03-08T01:30:00' },
);

describe('resolveLogs', () => {
  const resolveModel = (model, log = LOG) => resolveLogs(model, () => log);

  test('returns lists of numbers, the origin and rowsOf, and does not modify its argument', async () => {
    const model = createLogModel();
    expect(await resolveModel(model)).toEqual(RESOLVED_MODEL);
    expect(model).toEqual(createLogModel());
    expect(await resolveModel(RESOLVED_MODEL)).toEqual(RESOLVED_MODEL);
  });

  test('reads a file once when two paths are equivalent', async () => {
    const model = createLogModel({ values: { file: './data/../log.csv' } });
    expect(logFiles(model)).toHaveLength(1);
    expect(await resolveModel(model)).toEqual(RESOLVED_MODEL);
  });

  test('omits rowsOf for a sequence from another file and for an empirical distribution', async () => {
    const patience = { type: 'empirical', values: createColumn('service') };
    const { desk } = (await resolveModel(createLogModel({ values: { file: 'other.csv' }, station: { patience } })))
      .stations;
    expect([desk.service.rowsOf, desk.patience]).toEqual([undefined, { type: 'empirical', values: [1.5, 15] }]);
  });

  test.each([
    ['midnight when there is a schedule', { station: { servers: { steps: [[0, 1]] } } }, '2026-03-08T00:00:00', 90],
    ['the one that the model specifies', { origin: '2026-03-07 01:30' }, '2026-03-07 01:30', 1440],
    ['a time of day on the earliest date', { origin: '01:00' }, '01:00', 30],
  ])('the origin is %s', async (_, options, origin, firstTime) => {
    expect(await resolveModel(createLogModel(options))).toMatchObject({
      origin,
      sources: { a: { times: [firstTime + 120, firstTime] } },
    });
  });

  test("midnight and an origin with no offset use the log's UTC offset", async () => {
    const log = LOG.replaceAll(':30,', ':30+09:00,');
    const midnight = await resolveModel(createLogModel({ station: { servers: { steps: [[0, 1]] } } }), log);
    expect(midnight).toMatchObject({ origin: '2026-03-08T00:00:00+09:00', sources: { a: { times: [210, 90] } } });
    expect((await resolveModel(createLogModel({ origin: '2026-03-08' }), log)).sources.a.times).toEqual([210, 90]);
  });

  test('several logs share one origin', async () => {
    const model = createLogModel({ station: { service: 1 } });
    model.sources.b = { times: { file: 'early.csv', column: 1 } };
    const { sources } = await resolveLogs(model, (file) => (file === 'log.csv' ? LOG : '2026-03-08 01:00'));
    expect([sources.a.times, sources.b.times]).toEqual([[150, 30], [0]]);
  });

  test.each([
    ['90', 's', 1.5],
    ['1:30', 'min', 1.5],
    ['1:30', 'h', 90],
    ['01:30.6', undefined, 1.51],
  ])('converts the duration %s with the unit %s', async (cell, unit, minutes) => {
    const model = await resolveModel(createLogModel({ values: { unit } }), `arrived,service\n0,${cell}`);
    expect(model.stations.desk.service.values).toEqual([minutes]);
  });

  test.each([
    [createLogModel({ origin: '2026-03-08 02:00' }), LOG, /log.csv, row 3.*is before the model's origin/],
    [createLogModel({ timeUnit: undefined }), 'arrived,service\n08:00,1', /row 2.*only if the model has a "timeUnit"/],
    [createLogModel(), 'arrived,service\n0,1\n1,-2', 'log.csv, row 3, column "service": "-2" must be 0 or more'],
    [createLogModel(), 'arrived,service\n0,1:30', /row 2.*could be minutes and seconds, or hours and minutes/],
  ])('rejects invalid log %#', async (model, log, cause) => {
    await expect(resolveModel(model, log)).rejects.toThrow(cause);
  });

  test('rejects a second source at a station whose sequence follows the rows of a log', async () => {
    const model = createLogModel();
    model.sources.b = { rate: 1, to: 'desk' };
    await expect(resolveModel(model)).rejects.toThrow('follows the rows of "a", but customers of "b" also arrive here');
  });
});

describe('loadModel', () => {
  const root = mkdtempSync(join(tmpdir(), 'tickless-'));
  const directory = join(root, 'été #2 (100%)');
  const file = join(directory, 'model.json');
  beforeAll(() => {
    mkdirSync(directory);
    writeFileSync(file, `\uFEFF${JSON.stringify(createLogModel())}`);
    writeFileSync(join(directory, 'log.csv'), LOG);
    writeFileSync(join(root, 'model.json'), JSON.stringify(createLogModel()));
  });
  afterAll(() => rmSync(root, { recursive: true }));

  test('reads a path or a file URL, and resolves log paths relative to the model', async () => {
    for (const location of [file, pathToFileURL(file), pathToFileURL(file).href]) {
      expect(await loadModel(location)).toEqual(RESOLVED_MODEL);
    }
  });

  test('reads over HTTP', async () => {
    const files = { '/sub/model.json': JSON.stringify(createLogModel()), '/sub/log.csv': LOG };
    const server = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    const base = `http://127.0.0.1:${server.address().port}`;
    try {
      expect(await loadModel(`${base}/sub/model.json`)).toEqual(RESOLVED_MODEL);
      await expect(loadModel(`${base}/model.json`)).rejects.toThrow('the server answered 404');
    } finally {
      server.close();
    }
  });

  test('names the file that cannot be read', async () => {
    await expect(loadModel(join(root, 'model.json'))).rejects.toMatchObject({
      code: 'UNREADABLE_FILE',
      message: `Cannot read ${join(root, 'log.csv')}: there is no such file`,
    });
    await expect(loadModel(directory)).rejects.toThrow(/it is a (folder|directory)/);
    await expect(loadModel(createLogModel())).rejects.toThrow('location of loadModel must be a path or a URL');
  });

  test.each(['America/New_York', 'Asia/Kathmandu', 'Pacific/Kiritimati'])(
    'returns the same model when the machine is in the zone %s',
    (TZ) => {
      const moduleUrl = pathToFileURL(join(ensureBuild('library'), 'network.js'));
      const program = `import(process.argv[1]).then((network) => network.loadModel(process.argv[2])).then(JSON.stringify).then(console.log)`;
      const output = execFileSync(process.execPath, ['-e', program, moduleUrl.href, file], {
        env: { ...process.env, TZ },
      });
      expect(JSON.parse(output)).toEqual(RESOLVED_MODEL);
    },
  );
});
