import { createChromiumVariant } from '../harness/chromium.js';

/** Starting a browser is slow, so a default run has one case for each part of the package. */
const DEFAULT_CASES = [
  'hold/js/exponential',
  'events/js/runAsync',
  'waits/js/use',
  'random/js/exponential',
  'mm1/js/processes',
  'mm1/js/network',
  'experiment/js/tiny',
];

/** Returns a group that compares each JavaScript case of `groups` in Chromium with the same case in Node. */
export function createBrowserGroup(groups) {
  const timedCases = groups.filter((group) => !group.unit).flatMap((group) => group.cases);
  return {
    title: 'Chromium',
    description: 'The same cases in a page.',
    cases: timedCases
      .filter(({ name }) => name.includes('/js/'))
      .map((benchmarkCase) => ({
        ...benchmarkCase,
        name: benchmarkCase.name.replace('/js/', '/chromium/'),
        slow: !DEFAULT_CASES.includes(benchmarkCase.name),
        subject: createChromiumVariant(benchmarkCase.subject),
        peers: [{ ...benchmarkCase.subject, label: 'Node' }],
      })),
  };
}
