import { createNativeVariant } from '../harness/variants.js';

const SAMPLERS = 'uniform|int|exponential|normal|lognormal|triangular|gamma|weibull|pareto|bernoulli|poisson';

/** Matches the Node cases that have an equivalent in the C++ API. */
const SHARED_CASES = new RegExp(
  `^(${[
    'events/js/(options|closures|step|cancel|reschedule|peek|every|eventQueue|pending-.*|create)',
    'waits/js/(use|acquire|priority|patience|preemption|store|container)',
    `random/js/(${SAMPLERS})`,
    'statistics/js/(tally|level)',
    'mm1/js/processes',
  ].join('|')})$`,
);

/** Returns a group that compares each such case of `groups` in C++ with the same case in Node. */
export function createCppGroup(groups) {
  return {
    title: 'C++',
    description:
      'The same cases in the C++ API: `options` is a member function with data, `closures` is an `Event`, ' +
      '`eventQueue` is an `EventManager`, and a process is a callback except in `coroutines`.',
    cases: groups
      .flatMap((group) => group.cases)
      .filter(({ name }) => SHARED_CASES.test(name))
      .flatMap((benchmarkCase) =>
        benchmarkCase.name === 'mm1/js/processes'
          ? [benchmarkCase, { ...benchmarkCase, name: 'mm1/js/coroutines' }]
          : [benchmarkCase],
      )
      .map((benchmarkCase) => ({
        ...benchmarkCase,
        name: benchmarkCase.name.replace('/js/', '/cpp/'),
        subject: createNativeVariant('tickless', 'features', benchmarkCase.name.replace('/js/', '/')),
        peers: [{ ...benchmarkCase.subject, label: 'Node' }],
      })),
  };
}
