import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { draws, experiment, queue, simulate } from '../experiment/library.js';
import { FIXTURE_PATH, readFixture } from '../snapshot/fixture.js';
import { useCommand } from './command.js';

const { tickless, getPath, listFiles, writeText } = useCommand();

test('a run that is saved, advanced in place and continued ends with the fingerprint of the unbroken run', () => {
  writeText('queue.json', queue);
  expect(tickless('run', 'queue.json', '--until', '100', '--save-snapshot', 'a.snapshot').status).toBe(0);
  expect(tickless('run', 'a.snapshot', '--until', '200', '--save-snapshot', 'a.snapshot').status).toBe(0);
  const { stdout } = tickless('run', 'a.snapshot', '--until', '300', '--format', 'json');
  expect(stdout).toContain(simulate(queue, { until: 300 }).fingerprint);
  expect(listFiles()).toEqual(['a.snapshot', 'queue.json']);
});

test('the shards of a snapshot merge to the result of the experiment', async () => {
  const flags = ['--until', '160', '--set', 'resources.pallet.capacity=9,12', '--replications', '3', '--workers', '1'];
  for (const index of [1, 2])
    tickless('run', FIXTURE_PATH, ...flags, '--shard', `${index}/2`, '--out', `${index}.json`);
  const options = { until: 160, sweep: { 'resources.pallet.capacity': [9, 12] }, replications: 3, workers: 0 };
  const expectedResult = await experiment({ snapshot: readFixture(), ...options });
  tickless('merge', '1.json', '2.json', '--out', 'result.json');
  expect(JSON.parse(readFileSync(getPath('result.json'), 'utf8'))).toEqual(JSON.parse(JSON.stringify(expectedResult)));
});

test.each([
  [[draws, '--until', '1', '--save-snapshot', 'b.snapshot'], 'use forkTime (--fork-time)'],
  [['a.snapshot', '--until', '200', '--replications', '2', '--save-snapshot', 'b.snapshot'], 'is for one run'],
  [['truncated.snapshot', '--until', '200'], 'truncated.snapshot: the snapshot is truncated or corrupt'],
])('run %j is a usage error that writes no file', (args, expectedText) => {
  copyFileSync(FIXTURE_PATH, getPath('a.snapshot'));
  writeFileSync(getPath('truncated.snapshot'), readFixture().subarray(0, 100));
  expect(tickless('run', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(expectedText) });
  expect(listFiles()).toEqual(['a.snapshot', 'truncated.snapshot']);
});
