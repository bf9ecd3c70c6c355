import { createCimbaVariant, createNativeVariant, createNodeVariant } from '../harness/variants.js';

const createTicklessVariant = (workload, params) => createNodeVariant('tickless', workload, params);
const mm1Defaults = { sizes: [1], expected: 10, theory: true, tolerance: 0.1 };
const mm1Network = createTicklessVariant('networks.mm1');

const mm1Group = {
  title: 'M/M/1',
  description: 'The cost of a customer at a load of 0.9. The answer is the mean time in the system.',
  cases: [
    {
      ...mm1Defaults,
      name: 'mm1/js/processes',
      count: 1_000_000,
      subject: createTicklessVariant('processes.mm1'),
      peers: [{ ...createNodeVariant('simjs', 'simjs.mm1'), target: 5 }],
    },
    {
      ...mm1Defaults,
      name: 'mm1/js/network',
      count: 5_000_000,
      subject: mm1Network,
      peers: [
        { ...createCimbaVariant(), target: 2 },
        { ...createNativeVariant('IT++', 'itpp', 'mm1'), target: 3.6 },
      ],
    },
  ],
};

const createNetworkCase = (model, sizes, workload = 'network') => ({
  name: `network/js/${model}`,
  sizes,
  count: 600_000,
  subject: createTicklessVariant(`networks.${workload}`, { model }),
  peers: [{ ...mm1Network, label: 'M/M/1', unchecked: true, size: 1 }],
  expected: 1,
  tolerance: 0.02,
});

const networkGroup = {
  title: 'Networks',
  description:
    "The cost of one visit to a station. `size` counts stations, servers or a line's length, as fits the case.",
  cases: [
    ...['loops', 'blocking', 'probabilities', 'roundRobin', 'shortestQueue', 'bySource'].map((model) =>
      createNetworkCase(model, [5, 50]),
    ),
    ...['servers', 'patience', 'shifts', 'fifo', 'lifo', 'shortest', 'sharing'].map((model) =>
      createNetworkCase(model, [100, 1000]),
    ),
    createNetworkCase('attached', [10, 100], 'attached'),
    { ...createNetworkCase('visitLog', [10], 'visitLog'), count: 100_000 },
  ],
};

const createFlowCase = (model, sizes = [1], workload = 'network') => ({
  ...createNetworkCase(model, sizes),
  name: `flow/js/${model}`,
  subject: createTicklessVariant(`flow.${workload}`, { model }),
});

const flowGroup = {
  title: 'Flow models',
  description: 'The cost of one visit to a station. `size` counts stations.',
  cases: [
    createFlowCase('department'),
    createFlowCase('attachedDepartment', [1], 'attached'),
    ...['oneResource', 'manyResources', 'waitingStations'].map((model) => createFlowCase(model, [10, 100, 1000])),
    ...['expression', 'intervals', 'failures', 'setup', 'batches', 'skills'].map((model) => createFlowCase(model)),
  ],
};

const createExperimentCase = (name, customers, sizes, target) => ({
  name: `experiment/js/${name}`,
  sizes,
  count: (size) => size,
  params: { customers },
  subject: createNodeVariant('two workers', 'experiments.replications', { workers: 2 }),
  peers: [{ ...createNodeVariant('one worker', 'experiments.replications', { workers: 1 }), target }],
  expected: 1,
});

const experimentGroup = {
  title: 'Experiments and logs',
  description:
    'The cost of one of `size` replications of ten or of a million customers, start-up included; ' +
    'of one search for the staffing of `size` intervals; and of one row of a CSV log, read or discovered.',
  cases: [
    createExperimentCase('tiny', 10, [500, 5000]),
    createExperimentCase('long', 1_000_000, [60], 1.8),
    {
      name: 'optimize/js/staffing',
      sizes: [16, 48],
      count: 1,
      subject: createNodeVariant('two workers', 'optimization.staffing', { workers: 2 }),
      peers: [createNodeVariant('one worker', 'optimization.staffing', { workers: 1 })],
      expected: 1,
    },
    {
      name: 'log/js/read',
      sizes: [100_000, 1_000_000],
      count: (size) => size,
      subject: createTicklessVariant('logs.table'),
      peers: [createNodeVariant('Papa Parse alone', 'logs.papa')],
      expected: 1,
    },
    {
      name: 'log/js/discover',
      sizes: [100_000, 1_000_000],
      count: (size) => size,
      subject: createTicklessVariant('logs.discovery'),
      peers: [],
      expected: 2,
    },
  ],
};

export const modelGroups = [mm1Group, networkGroup, flowGroup, experimentGroup];
