// Benchmark cases for every feature in Node, at a base size and at ten times that size.
import { createNodeVariant } from '../harness/variants.js';

const createTicklessVariant = (workload, params) => createNodeVariant('tickless', workload, params);

/** The hold workload at the same size, which is the cost of an event that uses no other feature. */
const holdVariant = createNodeVariant('a plain event', 'tickless.hold');
const baseline = { ...holdVariant, unchecked: true };

const createEventCase = (name, overrides) => ({
  name: `events/js/${name}`,
  sizes: [3000, 30_000],
  count: 1_000_000,
  subject: createTicklessVariant(`events.${name}`),
  peers: [holdVariant],
  ...overrides,
});

const operationDefaults = { expected: 1, peers: [baseline] };
const createListingOptions = (depth) => ({
  expected: 1,
  count: 40_000,
  subject: createTicklessVariant('events.pending', { depth }),
  peers: [],
});

const eventGroup = {
  title: 'Events in Node',
  description: 'The cost of one event or call, with `size` events pending.',
  cases: [
    ...['options', 'closures', 'observed', 'step', 'runAsync'].map((name) => createEventCase(name)),
    ...['cancel', 'reschedule', 'peek', 'replay'].map((name) => createEventCase(name, operationDefaults)),
    createEventCase('every', { ...operationDefaults, tolerance: 0.02 }),
    createEventCase('eventQueue', { peers: [createNodeVariant('flatqueue', 'heaps.flatHold')] }),
    createEventCase('pending-near', createListingOptions(0)),
    createEventCase('pending-deep', createListingOptions(0.9)),
    createEventCase('create', { expected: 1, sizes: [1, 10], count: 20_000, peers: [] }),
  ],
};

/** The theoretical number of completed waits per process and time unit. */
const expectedThroughput = {
  ...{ timeout: 1, until: 1, race: 2, all: 2 / 3, child: 1, interrupt: 1 },
  ...{ use: 0.5, acquire: 0.5, priority: 0.5, patience: 0.5, preemption: 0.5 },
  ...{ store: 1, filter: 1, deadline: 1, container: 1, signal: 1 },
};

const createWaitCase = ([name, expected]) => ({
  name: `waits/js/${name}`,
  sizes: [300, 3000],
  count: 200_000,
  subject: createTicklessVariant(`processes.${name}`),
  peers: ['timeout', 'use', 'store'].includes(name)
    ? [createNodeVariant('simjs', `simjs.${name}`)]
    : [{ ...createNodeVariant('a timeout', 'processes.timeout'), unchecked: true }],
  expected,
  tolerance: 0.04,
});

const waitGroup = {
  title: 'Waits in Node',
  description: 'The cost of one completed wait, among `size` processes.',
  cases: Object.entries(expectedThroughput).map(createWaitCase),
};

const unitMeanDefaults = { sizes: [1], count: 2_000_000, expected: 1, tolerance: 0.01 };

const createSamplerCase = (sampler, overrides) => ({
  ...unitMeanDefaults,
  name: `random/js/${sampler}`,
  params: { sampler },
  subject: createTicklessVariant('statistics.sample'),
  peers: [createNodeVariant('d3-random', 'statistics.d3Sample')],
  ...overrides,
});

const uniformBaseline = {
  ...createNodeVariant('a uniform draw', 'statistics.sample', { sampler: 'uniform' }),
  unchecked: true,
};

const statisticsGroup = {
  title: 'Random numbers and statistics in Node',
  description:
    'The cost of one draw or value. `size` is the mean of a Poisson draw, or the number of items or tallies.',
  cases: [
    ...['uniform', 'int', 'exponential', 'normal', 'lognormal', 'triangular'].map((name) => createSamplerCase(name)),
    ...['gamma', 'weibull', 'pareto', 'bernoulli'].map((name) => createSamplerCase(name)),
    createSamplerCase('poisson', { sizes: [5, 50], count: 1_000_000 }),
    createSamplerCase('sampler', { peers: [uniformBaseline] }),
    createSamplerCase('empirical', { sizes: [100, 1000], peers: [uniformBaseline] }),
    createSamplerCase('choice', { sizes: [5, 50], count: 400_000, peers: [uniformBaseline] }),
    {
      ...unitMeanDefaults,
      name: 'statistics/js/tally',
      subject: createTicklessVariant('statistics.tally'),
      peers: [createNodeVariant('a sorted array', 'statistics.sortedArray')],
    },
    {
      ...unitMeanDefaults,
      name: 'statistics/js/level',
      subject: createTicklessVariant('statistics.level'),
      peers: [baseline],
    },
    {
      name: 'statistics/js/report',
      sizes: [10, 100],
      count: 10_000,
      subject: createTicklessVariant('statistics.report'),
      expected: 1,
    },
  ],
};

const snapshotGroup = {
  title: 'Snapshots in Node',
  description: 'The cost of one operation on a run in which `size` customers are present.',
  cases: ['fork', 'reseededFork', 'changedFork', 'save', 'restore'].map((name) => ({
    name: `snapshots/js/${name}`,
    sizes: [1000, 10_000],
    count: 100,
    subject: createTicklessVariant(`snapshots.${name}`),
    expected: 1,
  })),
};

export const featureGroups = [eventGroup, waitGroup, statisticsGroup, snapshotGroup];
