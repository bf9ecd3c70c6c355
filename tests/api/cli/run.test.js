import { once } from 'node:events';
import Papa from 'papaparse';
import { draws, experiment, getExpectedDraws, getFixturePath, queue, simulate } from '../experiment/library.js';
import { useCommand } from './command.js';

const { tickless, start, writeText } = useCommand();
const QUEUE_ARGS = [getFixturePath('queue.json'), '--until', '200'];

describe('--format json', () => {
  test('equals the result of simulate for a single run', () => {
    const flags = ['--seed', '3', '--warmup', '10', '--only-replication', '4', '--format', 'json'];
    const { status, stdout, stderr } = tickless('run', ...QUEUE_ARGS, ...flags);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(JSON.parse(stdout)).toEqual(simulate(queue, { seed: 3, until: 200, warmup: 10, replication: 4 }));
  });

  test.each([
    [['--replications', '5'], { replications: 5 }],
    [['--set', 'stations.desk.servers=1..3'], { sweep: { 'stations.desk.servers': [1, 2, 3] } }],
    [['--precision', 'system.time.mean=10%'], { precision: { metric: 'system.time.mean', relative: 0.1 } }],
    [
      ['--precision', 'events=0.5', '--min-replications', '25'],
      { precision: { metric: 'events', relative: 0.5, min: 25 } },
    ],
    [
      [
        '--set',
        'stations.desk.discipline=fifo,lifo',
        '--set',
        'stations.desk.service=1.5,{"type":"uniform","min":1,"max":2}',
      ],
      {
        sweep: {
          'stations.desk.discipline': ['fifo', 'lifo'],
          'stations.desk.service': [1.5, { type: 'uniform', min: 1, max: 2 }],
        },
      },
    ],
  ])('equals the result of experiment with %j', async (flags, options) => {
    const { stdout } = tickless('run', ...QUEUE_ARGS, ...flags, '--format', 'json');
    expect(stdout).toBe(`${JSON.stringify(await experiment({ model: queue, until: 200, workers: 0, ...options }))}\n`);
  });

  test.each([1, 3])('contains none of the output of the model with %i replications', (replications) => {
    const flags = ['--set', 'output=one two three', '--replications', String(replications), '--workers', '1'];
    const { stdout, stderr } = tickless('run', draws, ...flags, '--format', 'json');
    expect(stderr).toBe('one\ntwo\nthree\n'.repeat(replications));
    expect(JSON.stringify(JSON.parse(stdout))).toContain(String(getExpectedDraws(1)[0]));
  });
});

describe('the exit status', () => {
  test.each([
    [[], 'Usage'],
    [['rnu'], 'Did you mean run?'],
    [['run'], "missing required argument 'model'"],
    [['run', 'absent.json'], 'cannot read absent.json: no such file or directory'],
    [['run', 'log.csv'], 'a model must be a .json network or a JavaScript module'],
    [['run', 'call-center'], 'did you mean "call-centre"?'],
    [['run', getFixturePath('queue.json'), '--replications', '1'], 'until'],
    [['run', ...QUEUE_ARGS, '--warmup', '500'], 'warm-up'],
    [['run', ...QUEUE_ARGS, '--replication', '5'], '--replications'],
    [['run', ...QUEUE_ARGS, '--until', ''], 'Expected a non-negative number'],
    [['run', ...QUEUE_ARGS, '--replications', '0'], '1 or more'],
    [['run', ...QUEUE_ARGS, '--replications', '1e9'], 'at most 1,000,000 replications'],
    [['run', ...QUEUE_ARGS, '--replications', '5', '--precision', 'events=0.1'], 'cannot be used with'],
    [['run', ...QUEUE_ARGS, '--set', 'stations.dsk.servers=1,2'], 'did you mean "stations.desk.servers"?'],
    [['run', ...QUEUE_ARGS, '--set', 'stations.desk.servers=1,,2'], 'empty'],
    [['run', ...QUEUE_ARGS, '--set', 'stations.desk.servers=1..99999999999'], 'at most 10000 scenarios'],
    [['run', ...QUEUE_ARGS, '--set', 'stations.desk.queueCapacity=1,000'], 'write numbers as 1000 and 0.05'],
    [['run', ...QUEUE_ARGS, '--set', 'stations.desk.service=0,05'], 'write numbers as 1000 and 0.05'],
    [['run', ...QUEUE_ARGS, '--until', '1e15', '--out', 'result.xlsx'], 'there is no format for result.xlsx'],
    [['run', ...QUEUE_ARGS, '--set', 'a=1', '--set', 'a=2'], 'a is set twice'],
    [['run', ...QUEUE_ARGS, '--shard', '1/4'], 'requires --replications'],
    [['run', ...QUEUE_ARGS, '--shard', '0/4'], 'from 1/4 to 4/4'],
    [['run', ...QUEUE_ARGS, '--until', '1e15', '--metric', 'system.time.maen'], 'did you mean "system.time.mean"?'],
    [['run', ...QUEUE_ARGS, '--format', 'xml'], 'table, json, csv, html'],
    [['run', ...QUEUE_ARGS, '--replications', '2', '--visit-log', '/dev/stdout'], 'is for one run'],
  ])('is 2 for a usage error: %j', (args, message) => {
    expect(tickless(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('is 1 for an invalid network, and the error names the path', () => {
    writeText('bad.json', { ...queue, stations: { desk: { service: { type: 'exponential', mean: -3 } } } });
    const { status, stderr } = tickless('run', 'bad.json', '--until', '5');
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('stations.desk.service.mean') });
  });

  test('is 1 for a model that throws, with the stack of a single run', () => {
    const { status, stderr } = tickless('run', draws, '--set', 'below=1e9');
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/too small\n.*draws\.js:\d+/) });
  });

  test.each([
    ['an invalid argument', 'export default (sim) => sim.schedule(-1, () => {});', /got -1.*\n.*model\.mjs:1/],
    ['a syntax error', '\nexport default (;', /model\.mjs:2\nexport default \(;\n +\^/],
    [
      'an endless zero-delay loop',
      'export default (sim) => { const repeat = () => sim.schedule(0, repeat); repeat(); };',
      /clock has not advanced/,
    ],
    ['a promise that never settles', 'export default () => new Promise(() => {});', /never settles/],
    ['a call to process.exit', 'export default () => process.exit(0);', /ended the program/],
  ])('is 1 for a module with %s', (_, text, message) => {
    writeText('model.mjs', text);
    expect(tickless('run', 'model.mjs')).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });

  test('is 2 for an unknown metric of a module, and the result is still written', () => {
    expect(tickless('run', draws, '--metric', 'tallies.drew.mean')).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('Tallies'),
      stderr: expect.stringContaining('did you mean "tallies.draw.mean"?'),
    });
  });

  test.each(['1', '2'])('is 1 for a deadlock of processes: %s replications', (count) => {
    const { status, stderr } = tickless('run', getFixturePath('process-deadlock.js'), '--replications', count);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('a, b block each other') });
  });

  test('is 1 for failed replications, which have estimates only with --allow-failures', () => {
    const args = ['run', draws, '--set', 'below=0.5', '--replications', '10', '--format', 'json'];
    const readMean = (stdout) => JSON.parse(stdout).scenarios[0].metrics['tallies.draw.mean'].mean;
    const successfulDraws = getExpectedDraws(10).filter((draw) => draw >= 0.5);
    const { status, stdout } = tickless(...args, '--allow-failures');
    expect([status, readMean(tickless(...args).stdout)]).toEqual([1, null]);
    expect(readMean(stdout)).toBeCloseTo(
      successfulDraws.reduce((sum, draw) => sum + draw) / successfulDraws.length,
      12,
    );
  });

  test('is 1 for a deadlock, whose report is still written', () => {
    const { status, stdout, stderr } = tickless(
      'run',
      getFixturePath('deadlock.json'),
      '--until',
      '50',
      '--format',
      'json',
    );
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('deadlock at 5') });
    expect(JSON.parse(stdout).reason).toBe('deadlock');
    const csv = tickless('run', getFixturePath('deadlock.json'), '--until', '50', '--format', 'csv').stdout;
    expect(Papa.parse(csv, { header: true }).data[0].failed).toBe('1');
  });
});

test.each(['1', '2'])('a .js model runs without a warning in a package with no type: %s replications', (count) => {
  writeText('package.json', {});
  writeText('model.js', "export default (sim) => sim.tally('one').add(1);");
  expect(tickless('run', 'model.js', '--replications', count)).toMatchObject({ status: 0, stderr: '' });
});

test('a bundled example is not run when the user has a model of the same name', () => {
  writeText('call-centre.json', queue);
  expect(tickless('run', 'call-centre')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('call-centre.json?'),
  });
});

test.each(['1', '2'])('a long run of a module without --until prints a hint: %s replications', async (count) => {
  writeText('model.mjs', 'export default (sim) => { sim.every(1, () => {}); };');
  const child = start('run', 'model.mjs', '--replications', count, '--workers', '1');
  const [message] = await once(child.stderr, 'data');
  child.kill();
  await once(child, 'close');
  expect(String(message)).toContain('pass --until');
});
