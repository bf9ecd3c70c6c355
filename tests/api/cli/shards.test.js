import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { draws, getFixturePath, queue } from '../experiment/library.js';
import { MAIN, useCommand } from './command.js';

const { tickless, execute, listFiles, readText, writeText } = useCommand();
const getShardPath = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));
const [FIRST_SHARD, SECOND_SHARD] = ['shard-v1-1.json', 'shard-v1-2.json'].map(getShardPath);

test('shards written under GNU parallel merge, in any order, to the bytes of the unsharded result', () => {
  const runArgs = [
    'run',
    getFixturePath('queue.json'),
    '--until',
    '500',
    '--set',
    'stations.desk.service.mean=1,3',
    '--replications',
    '70',
  ];
  const shard = ['--workers', '1', '--shard', '{}/3', '--out', 'shard-{}.json'];
  const parallelResult = execute('parallel', [
    '--quote',
    process.execPath,
    MAIN,
    ...runArgs,
    ...shard,
    ':::',
    '1',
    '2',
    '3',
  ]);
  if (parallelResult.error)
    throw new Error('This test needs GNU parallel: apt-get install parallel, or brew install parallel');
  expect(parallelResult.status).toBe(0);

  for (const format of ['json', 'table', 'html']) {
    const mergeResult = tickless('merge', ...listFiles().reverse(), '--format', format);
    expect(mergeResult).toMatchObject({ status: 0, stdout: tickless(...runArgs, '--format', format).stdout });
  }
});

test('failures pass through shards, and a shard may have no jobs', () => {
  const runArgs = ['run', draws, '--set', 'below=0,1e9', '--replications', '1'];
  const statuses = [1, 2, 3].map((i) => tickless(...runArgs, '--shard', `${i}/3`, '--out', `${i}.json`).status);
  expect(statuses).toEqual([0, 1, 0]);
  const { stdout } = tickless(...runArgs, '--format', 'json');
  expect(tickless('merge', ...listFiles(), '--format', 'json')).toMatchObject({ status: 1, stdout });
});

test('merge opens version 1 shards', () => {
  const { scenarios, failures, seed } = JSON.parse(
    tickless('merge', FIRST_SHARD, SECOND_SHARD, '--format', 'json').stdout,
  );
  const { outcomes } = JSON.parse(readFileSync(FIRST_SHARD, 'utf8'));
  expect(seed).toBe(7);
  expect(scenarios.map(({ params }) => params)).toEqual([{ below: 0 }, { below: 1000 }]);
  expect(scenarios[0].metrics['tallies.draw.mean']).toMatchObject({ mean: 2, values: [1, 2, 3] });
  expect(Object.keys(scenarios[0].metrics)).toHaveLength(outcomes[0].values.length);
  expect(failures.map(({ scenario, replication }) => [scenario, replication])).toEqual([
    [1, 0],
    [1, 1],
    [1, 2],
  ]);
});

test('the output of version 1 shards states that their percentiles are averaged', () => {
  const { quantiles, scenarios } = JSON.parse(tickless('merge', FIRST_SHARD, SECOND_SHARD, '--format', 'json').stdout);
  expect([quantiles, scenarios[0].metrics['tallies.draw.p99'].mean]).toEqual(['averaged', 2]);
  const expectedNote = "Each percentile is the mean of the replications' own";
  expect(tickless('merge', FIRST_SHARD, SECOND_SHARD).stdout).toContain(expectedNote);
  expect(tickless('merge', FIRST_SHARD, SECOND_SHARD, '--format', 'csv').stderr).toContain(expectedNote);
});

test('merge opens version 2 shards, and pools their percentiles', () => {
  // Replication k of 4 adds k + 1 times each integer from 50 k - 20 to 50 k + 99 to a tally, and (k + 1) / 10 to another.
  const paths = ['shard-v2-1.json', 'shard-v2-2.json'].map(getShardPath);
  const { quantiles, scenarios } = JSON.parse(tickless('merge', ...paths, '--format', 'json').stdout);
  const values = [0, 1, 2, 3]
    .flatMap((replication) =>
      Array.from({ length: 120 * (replication + 1) }, (_, index) => 50 * replication - 20 + (index % 120)),
    )
    .sort((a, b) => a - b);
  const { metrics } = scenarios[0];
  expect(quantiles).toBe('pooled');
  expect(metrics['tallies.integers.count'].values).toEqual([120, 240, 360, 480]);
  for (const percent of [50, 90, 99])
    expect(metrics[`tallies.integers.p${percent}`].mean).toBe(values[12 * percent - 1]);
  expect(metrics['tallies.tenths.p90']).toMatchObject({ mean: 0.4, values: [0.1, 0.2, 0.3, 0.4] });
});

test('a shard stores at most 32 sketches of a tally, however many replications it has', () => {
  tickless('run', draws, '--replications', '1200', '--shard', '1/1', '--out', 'shard.json');
  const { outcomes } = JSON.parse(readText('shard.json'));
  expect(outcomes.filter(({ sketches }) => 'tallies.draw' in sketches)).toHaveLength(32);
  const { stdout } = tickless('run', draws, '--replications', '1200', '--format', 'json');
  expect(tickless('merge', 'shard.json', '--format', 'json').stdout).toBe(stdout);
});

test('a shard that an editor saved with a byte-order mark and CRLF merges the same', () => {
  writeText(
    'saved.json',
    `\uFEFF${JSON.stringify(JSON.parse(readFileSync(SECOND_SHARD, 'utf8')), null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(tickless('merge', FIRST_SHARD, 'saved.json').stdout).toBe(tickless('merge', FIRST_SHARD, SECOND_SHARD).stdout);
});

describe('merge rejects', () => {
  const getErrorOutput = (...shards) => {
    const { status, stdout, stderr } = tickless('merge', ...shards);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    return stderr;
  };

  test('a missing shard and a duplicate', () => {
    expect(getErrorOutput(FIRST_SHARD)).toBe('error: missing shard 2/2\n');
    expect(getErrorOutput(FIRST_SHARD, SECOND_SHARD, FIRST_SHARD)).toContain('shard 1/2 is given twice');
  });

  test.each([
    ['another seed', (shard) => Object.assign(shard.experiment, { seed: 8 }), 'they differ in seed, 7 and 8'],
    ['another sweep', (shard) => shard.experiment.scenarios.reverse(), 'they differ in --set'],
    ['another release', (shard) => Object.assign(shard.experiment, { release: '99.0.0' }), 'they differ in release'],
    ['a later format', (shard) => Object.assign(shard, { version: 4 }), 'has shard format 4'],
    ['another format', (shard) => Object.assign(shard, { version: 2 }), 'they differ in version, 1 and 2'],
    [
      'a malformed sketch',
      (shard) => Object.assign(shard.outcomes[0], { sketches: { 'tallies.draw': 'AAE=' } }),
      'outcomes.0.sketches.tallies.draw: the sketch is malformed',
    ],
    ['a missing replication', (shard) => shard.outcomes.pop(), 'expected 3 outcomes; got 2'],
    ['a missing value', (shard) => shard.outcomes[0].values.pop(), 'outcomes.0 does not match its layout'],
    ['a value that is text', (shard) => shard.outcomes[0].values.fill('1,5'), 'outcomes.0.values.0: Invalid type'],
    ['no format key', (shard) => delete shard.format, 'is not a shard'],
  ])('a shard with %s', (_, change, message) => {
    const shard = JSON.parse(readFileSync(SECOND_SHARD, 'utf8'));
    change(shard);
    writeText('changed.json', shard);
    expect(getErrorOutput(FIRST_SHARD, 'changed.json')).toContain(message);
  });

  test('a truncated shard', () => {
    writeText('cut.json', readFileSync(SECOND_SHARD, 'utf8').slice(0, 200));
    expect(getErrorOutput(FIRST_SHARD, 'cut.json')).toContain('cut.json is a damaged shard');
  });

  test('shards between which a file that the model imports changed', () => {
    writeText('model.mjs', "import { x } from './part.mjs'; export default (sim) => sim.tally('x').add(x);");
    for (const i of [1, 2]) {
      writeText('part.mjs', `export const x = ${i};`);
      tickless('run', 'model.mjs', '--replications', '2', '--shard', `${i}/2`, '--out', `${i}.json`);
    }
    expect(getErrorOutput('1.json', '2.json')).toContain('they differ in their model');
  });

  test("shards between which the model's log changed", () => {
    writeText('model.json', { ...queue, sources: { door: { times: { file: 'log.csv', column: 'at' }, to: 'desk' } } });
    for (const i of [1, 2]) {
      writeText('log.csv', `at\n0\n${i}\n`);
      tickless('run', 'model.json', '--replications', '2', '--shard', `${i}/2`, '--out', `${i}.json`);
    }
    expect(getErrorOutput('1.json', '2.json')).toContain('they differ in their model or its files');
    expect(JSON.parse(readText('1.json'))).toMatchObject({ format: 'tickless-shard', version: 3 });
  });
});

test.each([
  ['Math.random', "export default (sim) => sim.tally('x').add(Math.random());", 'The model called Math.random'],
  [
    'state outside its function',
    "let count = 0; export default (sim) => sim.tally('x').add(count++);",
    'The model did not run the same twice',
  ],
])('a module with %s produces a warning, with or without shards', (_, text, message) => {
  writeText('model.mjs', text);
  const runCommand = (...flags) => tickless('run', 'model.mjs', '--replications', '30', ...flags);
  for (const shardNumber of [1, 2]) runCommand('--shard', `${shardNumber}/2`, '--out', `${shardNumber}.json`);
  const warning = `Warning: ${message}`;
  expect(runCommand().stdout).toContain(warning);
  expect(tickless('merge', '1.json', '2.json', '--format', 'csv').stderr).toContain(warning);
});

test('merge opens version 3 shards, and pools their service levels over customers', () => {
  // The shards hold 4 replications of call-centre.json, without its `report` key.
  const paths = ['shard-v3-1.json', 'shard-v3-2.json'].map(getShardPath);
  const [{ metrics }] = JSON.parse(tickless('merge', ...paths, '--format', 'json').stdout).scenarios;
  const { mean, values } = metrics['stations.answer.serviceLevel'];
  const counts = metrics['stations.answer.arrived'].values;
  const computeSum = (numbers) => numbers.reduce((total, number) => total + number);
  expect(mean).toBeCloseTo(computeSum(values.map((value, index) => value * counts[index])) / computeSum(counts), 12);
  expect(Object.keys(metrics).filter((path) => path.includes('#'))).toEqual([]);
});

test('shards of a flow model whose replications differ in groups and intervals merge to the unsharded result', () => {
  const runArgs = ['run', getFixturePath('call-centre.json'), '--replications', '12', '--workers', '1'];
  for (const index of [1, 2]) tickless(...runArgs, '--shard', `${index}/2`, '--out', `${index}.json`);
  const { stdout } = tickless(...runArgs, '--format', 'json');
  expect(tickless('merge', ...listFiles(), '--format', 'json')).toMatchObject({ status: 0, stdout });
});
