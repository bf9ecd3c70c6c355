import { Simulation } from 'tickless';
import * as bank from '../../web/examples/bank.js';
import * as emergency from '../../web/examples/emergency-department.js';
import * as inventory from '../../web/examples/inventory.js';
import * as machineShop from '../../web/examples/machine-shop.js';
import * as mm1 from '../../web/examples/mm1.js';
import * as retryStorm from '../../web/examples/retry-storm.js';

/** Returns the report from `warmup` to `until`, which default to the example's own values. */
function runExample(
  { default: model, about },
  params,
  { warmup = about.warmup ?? 0, until = about.until, replication } = {},
) {
  const sim = new Simulation({ replication });
  model(sim, params);
  sim.run({ until: warmup });
  sim.resetStats();
  sim.run({ until });
  const report = sim.report();
  sim.dispose();
  return report;
}

const computeSum = (numbers) => numbers.reduce((total, x) => total + x);
const expectNear = (value, expected, relativeTolerance) =>
  expect(Math.abs(value / expected - 1)).toBeLessThan(relativeTolerance);

/** Returns a function that computes the stationary mean of any function of a birth-death chain's state. */
function solveBirthDeathChain(birthRate, deathRate) {
  const weights = [1];
  for (let n = 1; n < 500; n++) weights.push((weights[n - 1] * birthRate(n - 1)) / deathRate(n));
  return (getStateValue) => computeSum(weights.map((weight, n) => weight * getStateValue(n))) / computeSum(weights);
}

describe.each([
  [
    'M/M/1',
    mm1,
    ({ arrivalRate, serviceRate }) => {
      const mean = solveBirthDeathChain(
        () => arrivalRate,
        () => serviceRate,
      );
      const meanQueueLength = mean((n) => Math.max(n - 1, 0));
      return {
        'resources.server.utilization': mean((n) => Math.min(n, 1)),
        'resources.server.meanQueue': meanQueueLength,
        'resources.server.wait.mean': meanQueueLength / arrivalRate,
        'tallies.time in system.mean': mean((n) => n) / arrivalRate,
      };
    },
  ],
  [
    'the bank',
    bank,
    ({ tellers, meanGap: meanInterarrivalTime, meanService, meanPatience }) => {
      const [countBusy, countWaiting] = [(n) => Math.min(n, tellers), (n) => Math.max(n - tellers, 0)];
      const mean = solveBirthDeathChain(
        () => 1 / meanInterarrivalTime,
        (n) => countBusy(n) / meanService + countWaiting(n) / meanPatience,
      );
      return {
        'resources.teller.utilization': mean(countBusy) / tellers,
        'resources.teller.meanQueue': mean(countWaiting),
        'tallies.walked out.mean': (mean(countWaiting) / meanPatience) * meanInterarrivalTime,
      };
    },
  ],
  [
    'the machine shop',
    machineShop,
    ({ machines, mechanics, meanUptime, meanRepair }) => {
      const getFaultRate = (n) => Math.max(machines - n, 0) / meanUptime;
      const mean = solveBirthDeathChain(getFaultRate, (n) => Math.min(n, mechanics) / meanRepair);
      const meanDownCount = mean((n) => n);
      return {
        'levels.machines down.mean': meanDownCount,
        'tallies.downtime.mean': meanDownCount / mean(getFaultRate),
      };
    },
  ],
])('%s', (_, example, computeTheory) => {
  const { theory, params } = example.about;

  test('declares theoretical values that match the Markov chain', () => {
    for (const [path, value] of Object.entries(theory)) expectNear(value, computeTheory(params)[path], 1e-3);
  });

  test('matches its theoretical values within four standard errors of ten replications', () => {
    const reports = Array.from({ length: 10 }, (_, replication) => runExample(example, params, { replication }));
    for (const [path, expected] of Object.entries(theory)) {
      const values = reports.map((report) => path.split('.').reduce((parent, key) => parent[key], report));
      const mean = computeSum(values) / 10;
      const standardError = Math.sqrt(computeSum(values.map((x) => (x - mean) ** 2)) / 90);
      expect(Math.abs(mean - expected)).toBeLessThan(4 * standardError);
      expectNear(mean, expected, 0.05);
    }
  });
});

test('in the bank, a fourth teller leaves the arrivals unchanged and halves abandonment', () => {
  const [threeTellerStats, fourTellerStats] = [3, 4].map((tellers) => runExample(bank, { tellers }).resources.teller);
  expect(fourTellerStats.arrived).toBe(threeTellerStats.arrived);
  expect(fourTellerStats.reneged).toBeLessThan(threeTellerStats.reneged / 2);
});

test('in the machine shop, part times include downtime, and the mechanic has a utilization of 1', () => {
  const { resources, tallies, levels } = runExample(machineShop);
  expectNear(tallies['time for a part'].mean, 45 / (1 - levels['machines down'].mean / 6), 0.01);
  expect(resources.mechanic.utilization).toBe(1);
  expect(resources.mechanic.preempted).toBeGreaterThan(1000);
});

describe('the inventory', () => {
  test('stays between 0 and orderUpTo', () => {
    expect(runExample(inventory).levels.stock).toMatchObject({ min: 0, max: expect.any(Number) });
    expect(runExample(inventory).levels.stock.max).toBeLessThanOrEqual(100);
  });

  test('with a high reorder point satisfies all demand, and has four days of demand on order', () => {
    const { tallies, levels } = runExample(inventory, { reorderAt: 300, orderUpTo: 350 });
    expect(tallies.satisfied.mean).toBe(1);
    expectNear(levels['on order'].mean, 4 * 4 * 2.2, 0.04);
  });

  test('costs more with a very low or a very high reorder point', () => {
    const [lateReorderCost, baselineCost, earlyReorderCost] = [0, 40, 90].map(
      (reorderAt) => runExample(inventory, { reorderAt }).tallies['daily cost'].mean,
    );
    expect(baselineCost).toBeLessThan(0.8 * Math.min(lateReorderCost, earlyReorderCost));
  });
});

describe('the emergency department', () => {
  test('has 132 arrivals per day, each of them served, reneged, waiting or in treatment', () => {
    const { doctor } = runExample(emergency, {}, { warmup: 0 }).resources;
    expectNear(doctor.arrived, 132 * 92, 0.03);
    const inServiceCount = doctor.arrived - doctor.served - doctor.reneged - doctor.waiting;
    expect([0, 1, 2, 3]).toContain(inServiceCount);
  });

  test('treats critical patients with no wait, and delays minor ones', () => {
    const { resources, tallies } = runExample(emergency);
    expectNear(tallies['critical stay'].mean, 60, 0.05);
    expect(tallies['minor stay'].mean).toBeGreaterThan(3 * 18);
    expect(resources.doctor.preempted).toBeGreaterThan(0);
    expect(resources.doctor.reneged).toBeGreaterThan(0);
    expect(runExample(emergency, { eveningDoctors: 4 }).resources.doctor.reneged).toBeLessThan(
      resources.doctor.reneged / 2,
    );
  });
});

describe('the web service', () => {
  const runLastMinute = (params, replication) => runExample(retryStorm, params, { warmup: 240, replication });

  test('completes every request in one attempt before the outage', () => {
    expect(runExample(retryStorm, {}, { until: 60 }).tallies).toMatchObject({
      succeeded: { mean: 1 },
      attempts: { max: 1 },
    });
  });

  test.each([0, 1, 2])(
    'has a utilization of 1 and no successful request after the outage (replication %d)',
    (replication) => {
      const { resources, tallies } = runLastMinute({}, replication);
      expect(tallies).toMatchObject({ succeeded: { mean: 0 }, attempts: { mean: 4 } });
      expect(resources.worker.utilization).toBe(1);
      expect(resources.worker.waiting).toBeGreaterThan(1000);
    },
  );

  test('does not recover with a longer backoff', () => {
    expect(runLastMinute({ backoff: 4 }).tallies.succeeded.mean).toBe(0);
  });

  test.each([{ shed: true }, { retries: 0 }])('recovers with %j', (params) => {
    expect(runLastMinute(params).tallies.succeeded.mean).toBe(1);
  });
});
