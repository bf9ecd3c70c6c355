import { compileModel, simulate } from 'tickless/network';
import { createExponential, createSingleStation } from './helpers.js';

const REPLICATION_COUNT = 16;

/** Runs `model`, and returns an assertion that a metric's mean is within four standard errors, and 3%, of a value. */
function runReplications(model, until = 20_000) {
  const compiledModel = compileModel(model);
  const reports = Array.from({ length: REPLICATION_COUNT }, (_, replication) =>
    simulate(compiledModel, { seed: 1, replication, until, warmup: until / 20 }),
  );
  return (getMetric, expected) => {
    const values = reports.map(getMetric);
    const mean = values.reduce((sum, value) => sum + value) / REPLICATION_COUNT;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (REPLICATION_COUNT - 1);
    const tolerance = Math.min(4 * Math.sqrt(variance / REPLICATION_COUNT), 0.03 * expected);
    expect(mean).toBeGreaterThan(expected - tolerance);
    expect(mean).toBeLessThan(expected + tolerance);
  };
}

const getMeanTime = ({ system }) => system.time.mean;
const getRenegedFraction = ({ reneged, arrived }) => reneged / arrived;

test('a fork to two M/M/1 queues has the mean response time of Nelson and Tantawi', () => {
  const branch = { service: 'exponential(1)', to: 'merge' };
  const expectMean = runReplications({
    sources: { jobs: { rate: 0.5, to: { fork: ['left', 'right'], join: 'merge' } } },
    stations: { left: branch, right: branch, merge: { service: 0 } },
  });
  expectMean(getMeanTime, 2.875);
});

test('five machines with one mechanic match the machine-repair Markov chain', () => {
  const failures = { uptime: createExponential(10), repair: createExponential(1), resources: { mechanic: 1 } };
  const expectMean = runReplications(
    createSingleStation(
      { times: [0] },
      { servers: 5, service: 1, failures },
      { resources: { mechanic: { capacity: 1 } } },
    ),
  );
  expectMean(({ stations }) => stations.desk.down, 0.1279);
  expectMean(({ resources }) => resources.mechanic.utilization, 0.43605);
});

test('service in batches of 2 to 4 matches its Markov chain', () => {
  const station = { service: createExponential(1), batchService: { minSize: 2, maxSize: 4 } };
  runReplications(createSingleStation({ rate: 2 }, station), 10_000)(
    ({ stations }) => stations.desk.wait.mean,
    1.14065,
  );
});

test('M/M/1 with failures on an elapsed clock matches the closed form', () => {
  const station = {
    service: createExponential(1),
    failures: { uptime: 'exponential(10)', repair: 'exponential(1 / 0.9)' },
  };
  runReplications(createSingleStation({ rate: 0.5 }, station), 40_000)(getMeanTime, 2.75);
});

test('the M/M/1 retrial queue has the mean response time of Falin and Templeton', () => {
  const expectMean = runReplications({
    sources: { calls: { rate: 0.5, to: 'server' } },
    stations: {
      server: { service: createExponential(1), queueCapacity: 0, onReject: 'orbit' },
      orbit: { servers: 'unlimited', service: createExponential(1), to: 'server' },
    },
  });
  expectMean(getMeanTime, 3);
  expectMean(({ system }) => system.completed / system.arrived, 1);
});

describe.each([
  ['its own servers', (count) => [{ servers: count }, {}]],
  ['a shared resource', (count) => [{ resources: { agent: 1 } }, { resources: { agent: { capacity: count } } }]],
])('a station with %s', (_, createStaffing) => {
  test('matches Erlang A', () => {
    const [staffing, modelFields] = createStaffing(100);
    const station = { ...staffing, service: createExponential(1), patience: createExponential(1), waitTarget: 0 };
    const expectMean = runReplications(createSingleStation({ rate: 102 }, station, modelFields), 1000);
    expectMean(({ stations }) => stations.desk.serviceLevel, 0.408);
    expectMean(({ system }) => getRenegedFraction(system), 0.0499);
  });

  test('has the service level of Erlang C', () => {
    const [staffing, modelFields] = createStaffing(14);
    const station = { ...staffing, service: createExponential(3), waitTarget: 1 / 3 };
    const expectMean = runReplications(createSingleStation({ rate: 100 / 30 }, station, modelFields), 6000);
    expectMean(({ stations }) => stations.desk.serviceLevel, 0.88835);
  });
});

test('abandonment with specialists and generalists matches its Markov chain', () => {
  const patience = createExponential(2);
  const alternatives = [
    { resources: { specialist: 1 }, service: createExponential(1) },
    { resources: { generalist: 1 }, service: createExponential(1.5), priority: 1 },
  ];
  const model = {
    resources: { specialist: { capacity: 2 }, generalist: { capacity: 2 } },
    sources: { a: { rate: 2, to: 'skillA' }, b: { rate: 1, to: 'skillB' } },
    stations: {
      skillA: { alternatives, patience },
      skillB: { resources: { generalist: 1 }, service: createExponential(1), patience },
    },
  };
  const expectMean = runReplications(model, 10_000);
  expectMean(({ sources }) => getRenegedFraction(sources.a), 0.09379);
  expectMean(({ sources }) => getRenegedFraction(sources.b), 0.18668);
});

test("Law's job shop has the utilizations of its traffic equations", () => {
  // For each job type, the [machine group, mean service time] of each operation.
  const routings = {
    a: [
      [3, 0.5],
      [1, 0.6],
      [2, 0.85],
      [5, 0.5],
    ],
    b: [
      [4, 1.1],
      [1, 0.8],
      [3, 0.75],
    ],
    c: [
      [2, 1.2],
      [5, 0.25],
      [1, 0.7],
      [4, 0.9],
      [3, 1],
    ],
  };
  const stations = Object.fromEntries(
    [3, 2, 4, 3, 1].map((servers, index) => [
      `group${index + 1}`,
      {
        servers,
        service: { switch: 'jobType', cases: {}, default: 0 },
        to: { switch: 'jobType', cases: {}, default: 'exit' },
      },
    ]),
  );
  for (const [jobType, operations] of Object.entries(routings)) {
    operations.forEach(([group, mean], index) => {
      const { service, to } = stations[`group${group}`];
      service.cases[jobType] = `gamma(2, ${mean / 2})`;
      to.cases[jobType] = operations[index + 1] ? `group${operations[index + 1][0]}` : 'exit';
    });
  }
  const jobs = {
    rate: 4,
    attributes: { jobType: { type: 'choice', items: ['a', 'b', 'c'], weights: [3, 5, 2] } },
    to: { switch: 'jobType', cases: { a: 'group3', b: 'group4', c: 'group2' } },
  };
  const expectMean = runReplications({ sources: { jobs }, stations }, 6000);
  [0.96, 0.99, 0.725, 0.9733, 0.8].forEach((expected, index) => {
    expectMean((report) => report.stations[`group${index + 1}`].utilization, expected);
  });
});
