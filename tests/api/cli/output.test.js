import { once } from 'node:events';
import { chmodSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import Papa from 'papaparse';
import { draws, getFixturePath, queue, simulate } from '../experiment/library.js';
import { useCommand } from './command.js';

const { tickless, execute, runInShell, start, startOnTerminal, getPath, listFiles, readText, writeText } = useCommand();
const QUEUE_ARGS = [getFixturePath('queue.json'), '--until', '200'];

describe('--out', () => {
  test('infers the format from the extension, follows a symbolic link, and preserves the file mode', () => {
    writeText('old.csv', 'old');
    chmodSync(getPath('old.csv'), 0o600);
    symlinkSync('old.csv', getPath('result.csv'));
    expect(tickless('run', ...QUEUE_ARGS, '--out', 'result.csv')).toMatchObject({ status: 0, stdout: '' });
    expect(readText('old.csv')).toMatch(/^\uFEFFmetric,mean,/);
    expect(listFiles()).toEqual(['old.csv', 'result.csv']);
    expect(lstatSync(getPath('old.csv')).mode & 0o777).toBe(0o600);
  });

  test('preserves the old file and prints the result when the write fails', () => {
    writeText('result.json', 'old');
    const { status, stdout, stderr } = runInShell(
      'ulimit -f 2; exec "$@"',
      'run',
      ...QUEUE_ARGS,
      '--out',
      'result.json',
    );
    expect(JSON.parse(stdout)).toEqual(simulate(queue, { until: 200 }));
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('cannot write result.json') });
    expect([listFiles(), readText('result.json')]).toEqual([['result.json'], 'old']);
  });

  test.each([
    ['absent/result.json', 'no such file or directory'],
    ['directory', 'it is a directory'],
    ['model.json', 'this command also uses that file'],
    ['./log.csv', 'this command also uses that file'],
  ])('%s is rejected before the run', (outputPath, cause) => {
    mkdirSync(getPath('directory'));
    writeText('log.csv', 'at\n1\n');
    const log = { times: { file: 'log.csv', column: 'at' }, to: 'desk' };
    writeText('model.json', { ...queue, sources: { ...queue.sources, log } });
    const { status, stderr } = tickless('run', 'model.json', '--until', '1e15', '--out', outputPath);
    expect({ status, stderr }).toEqual({ status: 2, stderr: `error: cannot write ${outputPath}: ${cause}\n` });
  });

  test('/dev/stdout appends when standard output is opened for appending', () => {
    writeText('all.txt', 'old\n');
    runInShell('"$@" >> all.txt', 'run', ...QUEUE_ARGS, '--out', '/dev/stdout');
    expect(readText('all.txt')).toMatch(/^old\nqueue.json/);
  });

  test('writes to a named pipe without replacing it', () => {
    execute('mkfifo', ['pipe']);
    const { stdout } = runInShell('cat pipe & "$@"; wait', 'run', ...QUEUE_ARGS, '--out', 'pipe');
    expect(stdout).toContain('p95 wait');
    expect(lstatSync(getPath('pipe')).isFIFO()).toBe(true);
  });
});

test.each([
  ['workers', ['--replications', '4', '--workers', '2']],
  ['a single run', []],
])('Ctrl-C terminates %s in an endless loop, and preserves the --out file', async (_, flags) => {
  writeText('result.json', 'old');
  const spinFlags = ['--set', 'output=spinning', '--set', 'below=1e9', '--set', 'failureMode=spin'];
  const child = start('run', draws, ...spinFlags, ...flags, '--out', 'result.json');
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  // 'close' waits for every process that shares the command's output.
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  expect([listFiles(), readText('result.json')]).toEqual([['result.json'], 'old']);
});

describe('--visit-log', () => {
  test('contains the visit log of simulate, and does not change the result', () => {
    let log = '';
    const report = simulate(queue, { until: 100_000, visitLog: (csv) => (log += csv) });
    const { stdout } = tickless(
      'run',
      ...QUEUE_ARGS,
      '--until',
      '100000',
      '--visit-log',
      'visits.csv',
      '--format',
      'json',
    );
    expect(JSON.parse(stdout)).toEqual(report);
    expect([listFiles(), readText('visits.csv')]).toEqual([['visits.csv'], `\uFEFF${log}`]);
    expect(Papa.parse(log).data.length).toBeGreaterThan(report.system.completed);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])(
    'preserves the old log and leaves no temporary file after %s',
    async (signal) => {
      writeText('visits.csv', 'old');
      const child = startOnTerminal('run', ...QUEUE_ARGS, '--until', '1e15', '--visit-log', 'visits.csv');
      await once(child.stderr, 'data'); // The progress bar shows that the run has started.
      child.kill(signal);
      expect(await once(child, 'close')).toEqual([null, signal]);
      expect([listFiles(), readText('visits.csv')]).toEqual([['visits.csv'], 'old']);
    },
  );

  test('writes directly to a pipe, without a byte-order mark', () => {
    const { stdout } = runInShell('"$@" | cat', 'run', ...QUEUE_ARGS, '--visit-log', '/dev/stdout');
    expect(stdout).toMatch(/^customer,source,.*p95 wait/s);
  });

  test('preserves the old log when the run fails', () => {
    writeText('visits.csv', 'old');
    writeText('short.json', { ...queue, stations: { desk: { service: { type: 'sequence', values: [1] } } } });
    expect(tickless('run', 'short.json', '--until', '100', '--visit-log', 'visits.csv').status).toBe(1);
    expect([listFiles(), readText('visits.csv')]).toEqual([['short.json', 'visits.csv'], 'old']);
  });
});

test.each([
  ['a redirect to a file', '"$@" > out.csv', '\uFEFFmetric,'],
  ['--out /dev/stdout redirected to a file', '"$@" --out /dev/stdout > out.csv', '\uFEFFmetric,'],
  ['a pipe', '"$@" | cat > out.csv', 'metric,'],
  ['an append', 'echo old > out.csv; "$@" >> out.csv', 'old\nmetric,'],
])('CSV has a byte-order mark only at the start of a file: %s', (_, script, expectedStart) => {
  runInShell(script, 'run', ...QUEUE_ARGS, '--format', 'csv');
  expect(readText('out.csv').slice(0, expectedStart.length)).toBe(expectedStart);
});

test('a closed standard error does not prevent the result from being written', () => {
  writeText(
    'model.mjs',
    "export default (sim) => { console.error('x'.repeat(1e5), '\\n'); console.log('y'); sim.tally('one').add(1); };",
  );
  runInShell('"$@" 2>&1 | head -1', 'run', 'model.mjs', '--replications', '200', '--out', 'result.json');
  expect(JSON.parse(readText('result.json')).scenarios[0].metrics['tallies.one.mean'].count).toBe(200);
});
