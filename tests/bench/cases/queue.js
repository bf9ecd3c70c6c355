import { createNativeVariant, createNodeVariant } from '../harness/variants.js';
import { adversarialPatterns, commonPatterns } from '../workloads/delays.js';

const SIZES = [10, 1000, 100_000, 1_000_000];

// ns-3 rounds every delay to a nanosecond, so its check value agrees only approximately.
const caseDefaults = { sizes: SIZES, count: 2_000_000, tolerance: 1e-5 };

const createTicklessVariant = (workload) => createNodeVariant('tickless, JavaScript', `tickless.${workload}`);
const createCppVariant = (workload) => createNativeVariant('tickless, C++', 'tickless', workload);
const createFlatQueuePeer = (workload, overrides) => ({
  ...createNodeVariant('flatqueue', `heaps.flat${workload}`),
  ...overrides,
});
const createTinyQueuePeer = (workload, overrides) => ({
  ...createNodeVariant('tinyqueue', `heaps.tiny${workload}`),
  ...overrides,
});
const createItppPeer = (workload, overrides) => ({ ...createNativeVariant('IT++', 'itpp', workload), ...overrides });
const createNs3Peer = (workload, overrides) => ({ ...createNativeVariant('ns-3', 'ns3', workload), ...overrides });
const slowOptions = { slow: true };

function createPatternCases(pattern, slowPeers) {
  const patternDefaults = { ...caseDefaults, sizes: SIZES.slice(1), params: { pattern } };
  return [
    {
      ...patternDefaults,
      name: `hold/js/${pattern}`,
      subject: createTicklessVariant('hold'),
      peers: [createFlatQueuePeer('Hold', { target: 1 }), createTinyQueuePeer('Hold', slowOptions)],
    },
    {
      ...patternDefaults,
      name: `hold/cpp/${pattern}`,
      subject: createCppVariant('hold'),
      peers: [createFlatQueuePeer('Hold', { target: 1 }), ...slowPeers],
    },
  ];
}

export const queueGroups = [
  {
    title: 'Hold',
    description: 'The cost of an event that schedules one more, with `size` pending and exponential delays.',
    hasChart: true,
    cases: [
      {
        ...caseDefaults,
        name: 'hold/js/exponential',
        subject: createTicklessVariant('hold'),
        peers: [
          createFlatQueuePeer('Hold', { target: [1, 1.5, 2.5, 4] }),
          createTinyQueuePeer('Hold'),
          createNs3Peer('hold', { target: 2 }),
        ],
      },
      {
        ...caseDefaults,
        name: 'hold/cpp/exponential',
        subject: createCppVariant('hold'),
        peers: [createItppPeer, createNs3Peer].map((peer) => peer('hold', { target: [2, 3, 3, 3] })),
      },
    ],
  },
  {
    title: 'Other delay patterns',
    description: 'The same, with uniform, small-integer, equal, two-cluster and heavy-tailed delays.',
    cases: Object.keys(commonPatterns)
      .filter((pattern) => pattern !== 'exponential')
      .flatMap((pattern) =>
        createPatternCases(pattern, [createItppPeer('hold', slowOptions), createNs3Peer('hold', slowOptions)]),
      ),
  },
  {
    title: 'Hostile delay patterns',
    description: 'The same, with delays chosen to hurt a queue that sorts by buckets.',
    // ns-3's integer clock cannot represent these delays.
    cases: Object.keys(adversarialPatterns).flatMap((name) =>
      createPatternCases(name, [createItppPeer('hold', slowOptions)]),
    ),
  },
  {
    title: 'Draining and cancelling',
    description:
      'The cost of an event when `size` are scheduled and then all run, and of a request whose ' +
      'time-out is cancelled nine times in ten, `size` requests later.',
    cases: [
      {
        name: 'drain/js',
        subject: createTicklessVariant('drain'),
        peers: [createFlatQueuePeer('Drain', { target: 1 }), createTinyQueuePeer('Drain', slowOptions)],
      },
      {
        name: 'drain/cpp',
        subject: createCppVariant('drain'),
        peers: [createNs3Peer('drain'), createItppPeer('drain', slowOptions)],
      },
      {
        name: 'timeouts/js',
        subject: createTicklessVariant('timeouts'),
        peers: [createFlatQueuePeer('Timeouts', { target: 1 })],
      },
      {
        name: 'timeouts/cpp',
        subject: createCppVariant('timeouts'),
        peers: [createNs3Peer('timeouts'), createItppPeer('timeouts', slowOptions)],
      },
    ].map((benchmarkCase) => ({ ...caseDefaults, sizes: SIZES.slice(1), ...benchmarkCase })),
  },
  {
    title: 'Memory',
    description: 'Wasm memory for each pending event in the hold workload, including unused capacity.',
    unit: 'bytes',
    cases: ['exponential', 'equal'].map((pattern) => ({
      ...caseDefaults,
      name: `memory/js/${pattern}`,
      sizes: [100_000, 1_000_000],
      params: { pattern },
      subject: createTicklessVariant('memory'),
      limit: 64,
    })),
  },
];
