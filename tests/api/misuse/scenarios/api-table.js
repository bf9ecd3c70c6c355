// The public API as a table of members for each kind of object. A method maps to a function that generates valid
// arguments with the fuzzer, and a getter maps to null.
import { EventQueue, Replay, Simulation } from 'tickless';
import { attach, networksOf, simulate } from 'tickless/network';

const createNoArguments = () => [];
const createEventOptions = (fuzzer) =>
  fuzzer.pickOptions({ priority: fuzzer.pickPriority(), label: 'label', data: fuzzer.pickInvalidValue() });
const createEventArguments = (fuzzer) => [fuzzer.pickAmount(), fuzzer.createCallback(), createEventOptions(fuzzer)];
const createRequestOptions = (fuzzer) =>
  fuzzer.pickOptions({
    priority: fuzzer.pickPriority(),
    amount: fuzzer.pick([1, 1, 2]),
    patience: fuzzer.pickAmount(),
  });
const createPriorityOptions = (fuzzer) => fuzzer.pickOptions({ priority: fuzzer.pickPriority() });
const createNamedOptions = (fuzzer, otherOptions) => [fuzzer.pickOptions({ name: fuzzer.pickName(), ...otherOptions })];
const createRunOptions = (fuzzer) => ({
  ...fuzzer.pickOptions({ until: fuzzer.pickNearTime() }),
  maxEvents: fuzzer.pick([1, 5, 30, 0, -1, 0.5, '3']),
});
const createWaitList = (fuzzer) => [Array.from({ length: fuzzer.pickIndex(4) }, () => fuzzer.createWait())];
const createHistogramArguments = (fuzzer) => [fuzzer.pickOptions({ bins: 1 + fuzzer.pickIndex(9) })];
const createAmountArguments = (count) => (fuzzer) => Array.from({ length: count }, () => fuzzer.pickAmount());
const createSchedule = (fuzzer) => ({
  steps: [
    [0, fuzzer.pickIndex(3)],
    [1 + fuzzer.pickAmount(), fuzzer.pickIndex(3)],
  ],
  repeat: fuzzer.pick([9, undefined]),
});
const createDuration = (fuzzer) =>
  fuzzer.pick([
    1,
    0,
    { type: 'exponential', mean: 1 },
    { type: 'empirical', values: [0, 2] },
    { type: 'sequence', values: [1, 0, 2] },
  ]);

const createResourceList = (fuzzer) =>
  [...new Set([fuzzer.pickObject('resource'), fuzzer.pickObject('resource')])].map((resource) =>
    fuzzer.pick([resource, resource, { resource, amount: fuzzer.pick([1, 2]) }]),
  );
const createJointArguments = (fuzzer) => [
  createResourceList(fuzzer),
  fuzzer.pickOptions({ priority: fuzzer.pickPriority(), patience: fuzzer.pickAmount() }),
];
const createFailures = (fuzzer) => ({
  uptime: fuzzer.pick([2, { type: 'exponential', mean: 1 }]),
  repair: createDuration(fuzzer),
  ...fuzzer.pickOptions({ clock: 'busy', resources: createResourceList(fuzzer) }),
});
const pickModelName = (fuzzer, network, section) => fuzzer.pick(Object.keys(network.model[section] ?? {}));

function createModel(fuzzer) {
  const [a, b] = [fuzzer.pickName(), 'last'].map((name) => `${name} ${fuzzer.pickIndex(1000)}`);
  const createStation = (to) => ({
    ...fuzzer.pickOptions({
      servers: fuzzer.pick([1, 2, 'unlimited', createSchedule(fuzzer)]),
      queueCapacity: fuzzer.pickIndex(3),
      whenFull: fuzzer.pick(['block', 'reject']),
      discipline: fuzzer.pick(['fifo', 'lifo', 'shortest', 'sharing']),
      preemptive: fuzzer.pick([true, false]),
      patience: fuzzer.pickAmount(),
    }),
    service: createDuration(fuzzer),
    to,
  });
  const crew = `crew ${fuzzer.pickIndex(1000)}`;
  return {
    resources: {
      [crew]: { capacity: 1, ...fuzzer.pickOptions({ preemptive: true, failures: { uptime: 2, repair: 1 } }) },
    },
    variables: { open: 1 },
    sources: {
      door: {
        interarrival: createDuration(fuzzer),
        limit: 1 + fuzzer.pickIndex(9),
        attributes: { size: 1 },
        priority: fuzzer.pickPriority(),
        to: a,
      },
    },
    stations: {
      [a]: createStation(b),
      [b]: createStation({ [`${crew} desk`]: 0.5, [a]: 0.2, exit: 0.3 }),
      [`${crew} desk`]: { resources: { [crew]: 1 }, service: 'size', waitUntil: 'open' },
    },
  };
}

const resourceMembers = {
  ...{
    name: null,
    capacity: null,
    inUse: null,
    waiting: null,
    preemptive: null,
    stats: createNoArguments,
    waitHistogram: createHistogramArguments,
  },
  setCapacity: (fuzzer) => [fuzzer.pick([0, 1, 2, 3, Infinity])],
};
const runMembers = {
  step: createNoArguments,
  run: (fuzzer) => [createRunOptions(fuzzer)],
  runAsync: (fuzzer) => [{ ...createRunOptions(fuzzer), onProgress: fuzzer.createCallback() }],
};
const bufferMembers = { name: null, waitingToPut: null, waitingToGet: null, stats: createNoArguments };
const createTransferArguments = (fuzzer) => [fuzzer.pickAmount(), createPriorityOptions(fuzzer)];

export const API_MEMBERS = {
  sim: {
    ...{ now: null, size: null, eventCount: null, currentId: null, currentProcess: null, fingerprint: null },
    ...{ resources: null, stores: null, containers: null, tallies: null, levels: null },
    ...{
      peek: createNoArguments,
      stop: createNoArguments,
      reset: createNoArguments,
      dispose: createNoArguments,
      resetStats: createNoArguments,
      report: createNoArguments,
      ...runMembers,
    },
    warnings: createNoArguments,
    deadlock: createNoArguments,
    resetStatsAt: (fuzzer) => [fuzzer.pickNearTime()],
    reseed: (fuzzer) => [{ replication: fuzzer.pick([0, 1, 7]) }],
    schedule: createEventArguments,
    every: createEventArguments,
    scheduleAt: (fuzzer) => [fuzzer.pickNearTime(), fuzzer.createCallback(), createEventOptions(fuzzer)],
    cancel: (fuzzer) => [fuzzer.pickEventId()],
    get: (fuzzer) => [fuzzer.pickEventId()],
    reschedule: (fuzzer) => [
      fuzzer.pickEventId(),
      fuzzer.pickOptions({ delay: fuzzer.pickAmount(), time: fuzzer.pickNearTime(), priority: fuzzer.pickPriority() }),
    ],
    pending: (fuzzer) => [
      fuzzer.pickOptions({ offset: fuzzer.pickIndex(5), limit: fuzzer.pickIndex(5), from: fuzzer.pickNearTime() }),
    ],
    density: (fuzzer) => [[0, fuzzer.pickNearTime(), 1e9]],
    observe: (fuzzer) => [fuzzer.createCallback()],
    betweenEvents: (fuzzer) => [fuzzer.createCallback()],
    onReset: (fuzzer) => [fuzzer.createCallback()],
    process: (fuzzer) => [fuzzer.createProcessBody(), ...createNamedOptions(fuzzer)],
    timeout: createAmountArguments(1),
    until: (fuzzer) => [fuzzer.pickNearTime()],
    race: createWaitList,
    all: createWaitList,
    acquireAll: createJointArguments,
    acquireAny: createJointArguments,
    scheduleArrivals: (fuzzer) => [
      { rate: fuzzer.pick([fuzzer.pickAmount(), createSchedule(fuzzer)]), ...createNamedOptions(fuzzer)[0] },
      fuzzer.createCallback(),
    ],
    resource: (fuzzer) =>
      createNamedOptions(fuzzer, {
        capacity: fuzzer.pick([1, 2, 0, createSchedule(fuzzer)]),
        preemptive: fuzzer.pick([true, false]),
        failures: createFailures(fuzzer),
      }),
    store: (fuzzer) => createNamedOptions(fuzzer, { capacity: 1 + fuzzer.pickIndex(3) }),
    container: (fuzzer) => createNamedOptions(fuzzer, { capacity: 4, level: fuzzer.pickAmount() }),
    signal: createNamedOptions,
    random: (fuzzer) => [fuzzer.pickName()],
    tally: (fuzzer) => [fuzzer.pickName()],
    level: (fuzzer) => [fuzzer.pickName(), fuzzer.pickAmount()],
  },
  resource: {
    ...resourceMembers,
    use: (fuzzer) => [fuzzer.pickAmount(), createRequestOptions(fuzzer)],
    acquire: (fuzzer) => [createRequestOptions(fuzzer)],
  },
  station: resourceMembers,
  claim: {
    resource: null,
    amount: null,
    held: null,
    since: null,
    release: createNoArguments,
    handTo: (fuzzer) => [fuzzer.pickObject('process')],
  },
  process: { name: null, done: null, interrupt: (fuzzer) => [fuzzer.pickInvalidValue()] },
  store: {
    ...{
      ...bufferMembers,
      size: null,
      items: createNoArguments,
      put: createTransferArguments,
      tryPut: createTransferArguments,
    },
    get: (fuzzer) => [fuzzer.pick([undefined, fuzzer.createCallback()])],
    tryGet: (fuzzer) => [fuzzer.pick([undefined, fuzzer.createCallback()])],
  },
  container: {
    ...bufferMembers,
    level: null,
    put: createTransferArguments,
    get: createTransferArguments,
    tryPut: createTransferArguments,
    tryGet: createTransferArguments,
  },
  signal: {
    emit: createAmountArguments(1),
    on: (fuzzer) => [fuzzer.createCallback()],
    wait: (fuzzer) => [fuzzer.pick([undefined, fuzzer.createCallback()])],
  },
  random: {
    ...{
      uniform: createAmountArguments(2),
      int: createAmountArguments(2),
      exponential: createAmountArguments(1),
      normal: createAmountArguments(3),
      lognormal: createAmountArguments(2),
    },
    ...{
      triangular: createAmountArguments(3),
      gamma: createAmountArguments(2),
      weibull: createAmountArguments(2),
      pareto: createAmountArguments(2),
      poisson: createAmountArguments(1),
    },
    bernoulli: createAmountArguments(1),
    choice: (fuzzer) => [['a', 'b'], createAmountArguments(2)(fuzzer)],
    shuffle: () => [[1, 2, 3]],
    sampler: (fuzzer) => [
      fuzzer.pick([
        createDuration(fuzzer),
        { type: 'choice', items: [1, 2], weights: createAmountArguments(2)(fuzzer) },
      ]),
    ],
  },
  tally: {
    count: null,
    add: createAmountArguments(1),
    summary: createNoArguments,
    quantile: createAmountArguments(1),
    histogram: createHistogramArguments,
  },
  level: { value: null, set: createAmountArguments(1), add: createAmountArguments(1), summary: createNoArguments },
  network: {
    report: createNoArguments,
    station: (fuzzer, network) => [pickModelName(fuzzer, network, 'stations')],
    getResource: (fuzzer, network) => [pickModelName(fuzzer, network, 'resources')],
    getVariable: () => ['open'],
    setVariable: (fuzzer) => ['open', fuzzer.pickIndex(2)],
    sendCustomer: (fuzzer, network) => [
      pickModelName(fuzzer, network, 'stations'),
      fuzzer.pickOptions({ size: fuzzer.pickAmount() }),
      fuzzer.pickOptions({ source: 'door' }),
    ],
    onDeparture: (fuzzer, network) => [pickModelName(fuzzer, network, 'stations'), fuzzer.createCallback()],
  },
  queue: {
    ...{
      size: null,
      peek: createNoArguments,
      pop: createNoArguments,
      reset: createNoArguments,
      dispose: createNoArguments,
    },
    add: (fuzzer) => [fuzzer.pickAmount(), 'value', fuzzer.pickPriority()],
    cancel: (fuzzer) => [fuzzer.pickEventId()],
  },
  replay: {
    ...{
      sim: null,
      position: null,
      length: null,
      stepBack: createNoArguments,
      reset: createNoArguments,
      toJSON: createNoArguments,
      dispose: createNoArguments,
      ...runMembers,
    },
    seek: (fuzzer) => [fuzzer.pickIndex(9), fuzzer.pickOptions({ onProgress: fuzzer.createCallback() })],
    onCreate: (fuzzer) => [fuzzer.createCallback()],
    apply: (fuzzer) => [
      fuzzer.pick([
        { type: 'schedule', delay: fuzzer.pickAmount() },
        { type: 'cancel', id: fuzzer.pickEventId() },
        { type: 'reschedule', id: fuzzer.pickEventId(), time: fuzzer.pickNearTime() },
      ]),
    ],
  },
  /** Samplers and unsubscribe functions. */
  function: { call: createNoArguments },
  module: {
    sim: (fuzzer) => [
      fuzzer.pickOptions({
        seed: fuzzer.pickIndex(9),
        replication: fuzzer.pickIndex(9),
        startTime: fuzzer.pickAmount(),
      }),
    ],
    queue: createNoArguments,
    replay: (fuzzer) => [
      fuzzer.pick([fuzzer.createCallback(), (sim) => void sim.every(1, () => {})]),
      fuzzer.pickOptions({ seed: 1, handler: fuzzer.createCallback() }),
    ],
    attach: (fuzzer) => [
      fuzzer.pickObject('sim'),
      createModel(fuzzer),
      fuzzer.pickOptions({ visitLog: fuzzer.createCallback() }),
    ],
    networksOf: (fuzzer) => [fuzzer.pickObject('sim')],
    simulate: (fuzzer) => [
      createModel(fuzzer),
      fuzzer.pickOptions({
        seed: 1,
        until: 9,
        warmup: fuzzer.pickAmount(),
        onProgress: fuzzer.createCallback(),
        visitLog: fuzzer.createCallback(),
      }),
    ],
  },
};

export const entryPoints = {
  sim: (options) => new Simulation(options),
  queue: () => new EventQueue(),
  replay: (...args) => new Replay(...args),
  ...{ attach, networksOf, simulate },
};

/** The kind of a member's result, where it differs from the member's name. */
export const RESULT_KINDS = {
  ...{
    attach: 'network',
    getResource: 'resource',
    onDeparture: 'function',
    scheduleArrivals: 'function',
    observe: 'function',
    betweenEvents: 'function',
    onReset: 'function',
    onCreate: 'function',
    on: 'function',
  },
  ...{ sampler: 'function', schedule: 'id', scheduleAt: 'id', every: 'id', add: 'id' },
};

/** The methods that return a wait that a process can yield. */
export const WAIT_METHODS = {
  sim: ['timeout', 'until', 'race', 'all', 'acquireAll', 'acquireAny', 'process'],
  resource: ['use', 'acquire'],
  store: ['put', 'get'],
  container: ['put', 'get'],
  signal: ['wait'],
};
