import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { manifest } from '../../../bindings/toolchain/entries.js';
import { useCommand } from './command.js';

const { tickless, start, getPath, listFiles, readText, writeText } = useCommand();
const readFixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8');
const countRuns = (stderr) => stderr.match(/^\.$/gm)?.length ?? 0;

const MODULE_ARGS =
  'optimize model.mjs --search x=1..5 --minimize metrics.loss --max-replications 100 --workers 1'.split(' ');

// Four customers arrive together, and each takes 5 minutes.
const NETWORK = {
  sources: { door: { times: { file: 'log.csv', column: 'at' }, to: '<desk>' } },
  stations: { '<desk>': { service: 5, servers: 1 } },
};
const PATH = 'stations.<desk>.servers';
const NETWORK_ARGS = [
  ...['optimize', 'model.json', '--search', `${PATH}=1..4`, '--minimize', "stations['<desk>'].servers"],
  ...['--max-replications', '100', '--workers', '1'],
];

beforeEach(() => {
  writeText('model.mjs', readFixture('optimize-model.js'));
  writeText('model.json', NETWORK);
  writeText('log.csv', 'at\n0\n0\n0\n0\n');
});

test('prints the decision, and saves a model that still refers to its log', () => {
  mkdirSync(getPath('plans'));
  const { status, stdout } = tickless(
    ...NETWORK_ARGS,
    '--constraint',
    'system.time.max <= 10',
    '--save-model',
    'plans/best.json',
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/system.time.max <= 10 +10 +10 +10 +20 +holds/);
  expect(stdout).toContain(
    "Best feasible plan: stations['<desk>'].servers = 2\nDifference from the model as given (1, fails 1 constraint): +1\n",
  );
  expect(JSON.parse(readText('plans/best.json'))).toEqual({
    sources: { door: { times: { file: '../log.csv', column: 'at' }, to: '<desk>' } },
    stations: { '<desk>': { service: 5, servers: 2 } },
  });
});

test('exits with status 1 and writes the least infeasible plan as CSV if no plan is feasible', () => {
  const { status, stdout, stderr } = tickless(
    ...NETWORK_ARGS,
    '--constraint',
    'system.time.max <= 4',
    '--format',
    'csv',
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('system.time.max <= 4 fails by 1')]);
  expect(stdout).toContain(`selected,value,${PATH},4,,,\r\n`);
  expect(stdout).toContain('selected,constraint,system.time.max <= 4,5,5,5,false\r\n');
});

test('plots staffing, service level by interval and the trade-off in HTML, with names as text', () => {
  const station = {
    service: 5,
    servers: {
      steps: [
        [0, 1],
        [20, 1],
      ],
    },
    waitTarget: 5,
  };
  const sources = { door: { times: [0, 0, 0, 0, 20, 20], to: '<desk>' } };
  writeText('model.json', { until: 40, sources, stations: { '<desk>': station }, report: { interval: 20 } });
  const search = ['--search', `${PATH}.steps.*.1=1..3`, '--minimize', 'stations.*.servers.steps.*.1'];
  const options = [
    '--constraint',
    'intervals.*.stations.*.serviceLevel >= 1',
    '--max-replications',
    '200',
    '--workers',
    '1',
  ];
  const { status, stdout } = tickless('optimize', 'model.json', ...search, ...options, '--format', 'html');
  expect(status).toBe(0);
  expect(stdout).toContain('Best feasible plan: stations.*.servers.steps.*.1 = 3');
  expect(stdout.match(/<svg /g)).toHaveLength(3);
  expect(stdout).toContain('Staffing against demand: stations.&#60;desk&#62;');
  expect(stdout).not.toContain('<desk>');
});

test.each([
  [['--search', `${PATH}=4..1`], 'is searched twice'],
  [['--save-model', 'model.json'], 'this command also uses that file'],
  [['--constraint', 'system.tim.max <= 4'], 'did you mean "system.time.max"?'],
])('exits with status 2 and writes no file for %j', (args, message) => {
  const { status, stderr } = tickless(...NETWORK_ARGS, ...args, '--out', 'result.json');
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(listFiles()).toEqual(['log.csv', 'model.json', 'model.mjs']);
});

test('resumes after SIGINT, or from a stored checkpoint, with the result of an uninterrupted search', async () => {
  const expected = tickless(...MODULE_ARGS, '--format', 'json');
  expect(JSON.parse(expected.stdout)).toMatchObject({ params: { x: 3 }, baseline: { params: { x: 1 } } });

  writeText('block', '');
  const child = start(...MODULE_ARGS, '--out', 'result.json');
  const interruptedOutput = text(child.stderr);
  while (readText('block') === '') await sleep(20);
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  expect(await interruptedOutput).toMatch(/best plan so far.*\n {2}x = 3\n.*saved in result.json.checkpoint/);
  rmSync(getPath('block'));

  const storedCheckpoint = readFixture('optimize-checkpoint-v1.jsonl').replaceAll('"RELEASE"', `"${manifest.version}"`);
  for (const checkpoint of [readText('result.json.checkpoint'), storedCheckpoint]) {
    writeText('result.json.checkpoint', checkpoint);
    const { stderr } = tickless(...MODULE_ARGS, '--out', 'result.json');
    expect(readText('result.json')).toBe(expected.stdout);
    expect(countRuns(stderr)).toBeLessThanOrEqual(countRuns(expected.stderr) - 40);
    expect(listFiles()).not.toContain('result.json.checkpoint');
  }
});
