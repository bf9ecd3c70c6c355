import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { manifest } from '../../../bindings/toolchain/entries.js';
import { getExpectedDraws, queue } from '../experiment/library.js';
import { useCommand } from './command.js';

const { tickless, runInShell, start, getPath, listFiles, readText, writeText } = useCommand();
const readFixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8');

// The model prints a dot for each run. If the file "block" exists, it blocks in replication 6 of the last scenario. Each run
// lasts longer than a batch, so every earlier result has been sent by then.
const BLOCKING_MODEL = `
  import { existsSync, readFileSync, writeFileSync } from 'node:fs';
  const sleep = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  export default (sim, { shift = 0 }) => {
    console.log('.');
    sleep(30);
    const sample = sim.random('draws').exponential(1);
    if (shift === 0 && sample === ${getExpectedDraws(7)[6]} && existsSync('block')) {
      writeFileSync('block', 'blocked');
      sleep(Infinity);
    }
    for (const factor of [1, 2, 3]) sim.tally('x').add(shift + factor * sample * readFileSync('scale.txt', 'utf8'));
  };`;
const ARGS = ['run', 'model.mjs', '--workers', '1', '--format', 'json'];
const FIXED_ARGS = [...ARGS, '--replications', '8', '--out', 'result.json'];
const countRuns = (stderr) => stderr.match(/^\.$/gm)?.length ?? 0;

beforeEach(() => {
  writeText('model.mjs', BLOCKING_MODEL);
  writeText('scale.txt', '1');
});

/** Starts the command, sends `signal` repeatedly once the model blocks and `isReady` holds, and returns its stderr. */
async function interruptRun(args, signal = 'SIGINT', isReady = () => true) {
  writeText('block', '');
  const child = start(...args);
  const stderr = text(child.stderr);
  while (readText('block') === '' || !isReady()) await sleep(20);
  // A second signal, such as the one that npx forwards, must not interrupt the save.
  const timer = setInterval(() => child.kill(signal), 1);
  expect(await once(child, 'close').finally(() => clearInterval(timer))).toEqual([null, signal]);
  rmSync(getPath('block'));
  return stderr;
}

test.each([
  ['a sweep', 'SIGINT', ['--set', 'shift=1,0', '--replications', '8']],
  ['a precision run', 'SIGTERM', ['--precision', 'tallies.x.mean=0.01', '--max-replications', '12']],
  ['a shard', 'SIGHUP', ['--replications', '12', '--shard', '1/2']],
  ['a periodic checkpoint', 'SIGKILL', ['--replications', '8']],
])('%s resumes after %s with the bytes of an uninterrupted run', async (_, signal, flags) => {
  const expected = tickless(...ARGS, ...flags);
  const args = [...ARGS, ...flags, '--out', 'result.json'];
  await interruptRun(args, signal, () => signal !== 'SIGKILL' || existsSync(getPath('result.json.checkpoint')));
  expect(listFiles()).toEqual(['model.mjs', 'result.json.checkpoint', 'scale.txt']);

  const { status, stderr } = tickless(...args);
  expect([status, readText('result.json')]).toEqual([0, expected.stdout]);
  expect(countRuns(stderr)).toBeLessThan(countRuns(expected.stderr));
  expect(listFiles()).toEqual(['model.mjs', 'result.json', 'scale.txt']);
});

test('without --out, the checkpoint is in the cache directory and its path is printed', async () => {
  const args = [...ARGS, '--replications', '8'];
  const [, checkpointPath] = /saved in (\S+);/.exec(await interruptRun(args));
  expect([existsSync(checkpointPath), listFiles()]).toEqual([true, ['model.mjs', 'scale.txt']]);
  const { stdout, stderr } = tickless(...args);
  expect(stderr).toContain(`Resuming from ${checkpointPath}`);
  expect([existsSync(checkpointPath), stdout]).toEqual([false, tickless(...args).stdout]);
});

test('a result that cannot be written is not computed again, even with another --out', () => {
  writeText('network.json', queue);
  const args = ['run', 'network.json', '--until', '100', '--replications', '5', '--format', 'json'];
  expect(runInShell('"$@" > /dev/full', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('saved in'),
  });
  expect(tickless(...args, '--out', 'result.json').stderr).toContain('(replications: 5)');
  expect(readText('result.json')).toBe(tickless(...args).stdout);
});

test("a checkpoint is not used after a change to a network's log", () => {
  writeText('network.json', { ...queue, sources: { log: { times: { file: 'log.csv', column: 'time' }, to: 'desk' } } });
  writeText('log.csv', 'time\n1\n');
  const args = ['run', 'network.json', '--replications', '2'];
  expect(runInShell('"$@" > /dev/full', ...args).stderr).toContain('saved in');
  writeText('log.csv', 'time\n2\n');
  expect(tickless(...args)).toMatchObject({ status: 0, stderr: '' });
});

describe('a version 1 checkpoint', () => {
  const checkpoint = readFixture('checkpoint-v1.jsonl').replaceAll(
    '"release":"0.1.0"',
    `"release":"${manifest.version}"`,
  );
  const readSamples = (json) => JSON.parse(json).scenarios[0].metrics['tallies.x.mean'].values;
  beforeEach(() => {
    writeText('model.mjs', readFixture('checkpoint-model.js'));
    writeText('result.json.checkpoint', checkpoint);
  });

  test('is resumed after one replication has been verified', () => {
    expect(tickless(...FIXED_ARGS).stderr).toBe('Resuming from result.json.checkpoint (replications: 8).\n.\n');
    expect(readSamples(readText('result.json'))).toEqual(readSamples(tickless(...ARGS, '--replications', '8').stdout));
  });

  test.each([
    ['seed', ['--seed', '1']],
    ['sweep', ['--set', 'shift=2']],
    ['end time', ['--until', '5']],
    ['warm-up', ['--warmup', '0.5']],
    ['replication count', ['--replications', '9']],
    ['shard', ['--shard', '1/1']],
    ['model', [], () => writeText('model.mjs', `${readText('model.mjs')}// edited`)],
    ['release', [], () => writeText('result.json.checkpoint', checkpoint.replaceAll('"release":"', '"release":"9'))],
    [
      'format version',
      [],
      () => writeText('result.json.checkpoint', checkpoint.replaceAll('"version":1', '"version":2')),
    ],
    ['kind of file', [], () => writeText('result.json.checkpoint', 'notes')],
  ])('of another %s is reported, and neither used nor modified', (_, flags, prepareFiles) => {
    prepareFiles?.();
    const expected = readText('result.json.checkpoint');
    const { status, stderr } = tickless(...FIXED_ARGS, ...flags);
    expect([status, readText('result.json.checkpoint')]).toEqual([0, expected]);
    expect(stderr).toContain('ignored and unchanged');
    expect(stderr).not.toContain('Resuming');
  });

  test.each([
    ['a truncated record', checkpoint.slice(0, -40), 8],
    ['a changed digit', checkpoint.replace('"values":[3,', '"values":[4,'), 8],
    [
      'a truncated record and two copies of an intact one',
      `${checkpoint.slice(0, 300)}\n${checkpoint}\n${checkpoint}`,
      1,
    ],
  ])('with %s is reported, and only its intact records are used', (_, damagedText, expectedRunCount) => {
    writeText('result.json.checkpoint', damagedText);
    const { stderr } = tickless(...FIXED_ARGS);
    expect(stderr).toContain('skipped damaged records');
    expect(countRuns(stderr)).toBe(expectedRunCount);
    expect(readSamples(readText('result.json'))).toEqual(readSamples(tickless(...ARGS, '--replications', '8').stdout));
  });
});

test('a checkpoint is rejected and preserved after a change to data that a module reads', async () => {
  await interruptRun(FIXED_ARGS);
  const expected = readText('result.json.checkpoint');
  writeText('scale.txt', '2');
  expect(tickless(...FIXED_ARGS)).toMatchObject({ status: 2, stderr: expect.stringContaining('no longer reproduces') });
  expect([readText('result.json.checkpoint'), listFiles().includes('result.json')]).toEqual([expected, false]);
});

test('a checkpoint is rejected after a change to data that only a later scenario reads', () => {
  const source = "const { readFileSync } = process['getBuiltinModule']('fs');";
  writeText(
    'model.mjs',
    `${source} export default (sim, { file }) => sim.tally('x').add(+readFileSync(file, 'utf8'));`,
  );
  writeText('other.txt', '1');
  const args = [...ARGS, '--set', 'file=scale.txt,other.txt', '--replications', '3'];
  runInShell('"$@" > /dev/full', ...args);
  writeText('other.txt', '2');
  expect(tickless(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('no longer reproduces') });
  writeText('other.txt', '1');
  expect(tickless(...args)).toMatchObject({ status: 0, stderr: expect.stringContaining('(replications: 6)') });
});

test('a model that calls Math.random resumes, with its warning', () => {
  writeText('model.mjs', "import 'node:fs'; export default (sim) => sim.tally('x').add(Math.random());");
  const args = [...ARGS, '--replications', '3'];
  runInShell('"$@" > /dev/full', ...args);
  const { status, stdout, stderr } = tickless(...args);
  expect([status, stderr]).toEqual([0, expect.stringContaining('(replications: 3)')]);
  expect(JSON.parse(stdout).scenarios[0].warnings).toEqual([expect.stringContaining('Math.random')]);
});

test('an experiment whose FILE.checkpoint is taken by another resumes from the cache directory', async () => {
  writeText('result.json.checkpoint', 'notes');
  const [, checkpointPath] = /saved in (\S+);/.exec(await interruptRun(FIXED_ARGS));
  expect(tickless(...FIXED_ARGS).stderr).toContain(`Resuming from ${checkpointPath}`);
  expect(readText('result.json.checkpoint')).toBe('notes');
});
