import fs from 'node:fs';
import os from 'node:os';
import { experiment } from './library.js';

afterEach(() => jest.restoreAllMocks());

/** Returns the number of workers that an experiment starts by default on 8 cores, with these cgroup files. */
async function countDefaultWorkers(membership, cgroupFiles) {
  const files = { '/proc/self/cgroup': membership };
  for (const [path, text] of Object.entries(cgroupFiles)) files[`/sys/fs/cgroup/${path}`] = `${text}\n`;
  const { readFileSync } = fs;
  jest.spyOn(os, 'availableParallelism').mockReturnValue(8);
  jest.spyOn(fs, 'readFileSync').mockImplementation((path, options) => {
    if (!/^\/(proc|sys)\//.test(path)) return readFileSync(path, options);
    return files[path.replace('//', '/')] ?? readFileSync('', options);
  });
  const startWorker = jest.fn(() => {
    throw new Error('not started');
  });
  await expect(experiment({ model: { startWorker } })).rejects.toThrow('not started');
  return startWorker.mock.calls.length;
}

const V1_MEMBERSHIP = '5:cpuset:/other\n4:cpu,cpuacct:/docker/a\n';
const createV1Files = (directory, quota) => ({
  [`${directory}/cpu.cfs_quota_us`]: quota,
  [`${directory}/cpu.cfs_period_us`]: 100_000,
});

test.each([
  ['a v2 quota', '0::/\n', { 'cpu.max': '250000 100000' }, 3],
  ['a v2 quota below one core', '0::/\n', { 'cpu.max': '10000 100000' }, 1],
  ['a v2 quota on an ancestor', '0::/a/b\n', { 'a/b/cpu.max': 'max 100000', 'a/cpu.max': '200000 100000' }, 2],
  ['a v2 quota above the core count', '0::/\n', { 'cpu.max': '2000000 100000' }, 8],
  ['a v1 quota', V1_MEMBERSHIP, createV1Files('cpu,cpuacct/docker/a', 400_000), 4],
  ['a v1 quota that is mounted as the root', V1_MEMBERSHIP, createV1Files('cpu,cpuacct', 200_000), 2],
  ['an unlimited v1 cgroup', V1_MEMBERSHIP, createV1Files('cpu,cpuacct', -1), 8],
  ['no cgroup', undefined, {}, 8],
])('the default worker count follows %s', async (_, membership, cgroupFiles, expected) => {
  expect(await countDefaultWorkers(membership, cgroupFiles)).toBe(expected);
});
