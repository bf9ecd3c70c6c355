// The reference flow models, written as processes. Each expected value is exact or comes from queueing theory.
import { getEndTimes, log, sim, sleep, startAt } from './support.js';

const createExponential = (mean) => ({ type: 'exponential', mean });
const drawTime = (mean) => sim.random('service').exponential(mean);
const startCustomers = (rate, body) => sim.scheduleArrivals({ rate }, () => sim.process(body));

function expectNear(actual, expected, tolerance) {
  expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);
}

/** Runs customers at `rate`, and returns their mean time in `body`. */
function measureMeanTime(rate, body, until) {
  const times = sim.tally('time');
  startCustomers(rate, function* () {
    const arrivalTime = sim.now;
    yield* body();
    times.add(sim.now - arrivalTime);
  });
  sim.run({ until });
  return times.summary().mean;
}

test('a fork to two servers at load 0.5 takes 2.875', () => {
  const servers = [sim.resource(), sim.resource()];
  function* visitBoth() {
    yield sim.all(servers.map((server) => server.use(drawTime(1))));
  }
  expectNear(measureMeanTime(0.5, visitBoth, 100_000), 2.875, 0.04);
});

test('five machines with one mechanic are down 0.1279 of the time', () => {
  const mechanic = sim.resource();
  const failures = { uptime: createExponential(10), repair: createExponential(1), resources: [mechanic] };
  const machines = sim.resource({ capacity: 5, failures });
  sim.run({ until: 500_000 });
  expectNear(machines.stats().down, 0.1279, 0.015);
  expectNear(mechanic.stats().utilization, 0.43605, 0.01);
});

test('an M/M/1 queue whose server fails takes 2.75', () => {
  const server = sim.resource({ failures: { uptime: createExponential(10), repair: createExponential(1 / 0.9) } });
  function* visitServer() {
    yield server.use(drawTime(1));
  }
  expectNear(measureMeanTime(0.5, visitServer, 200_000), 2.75, 0.04);
});

test('an M/M/1 retrial queue takes 3', () => {
  const server = sim.resource();
  function* retryServer() {
    while (!(yield server.use(drawTime(1), { patience: 0 }))) yield sim.timeout(drawTime(1));
  }
  expectNear(measureMeanTime(0.5, retryServer, 100_000), 3, 0.04);
});

test('two skills lose 0.09379 and 0.18668 of their calls', () => {
  const [specialists, generalists] = [sim.resource({ capacity: 2 }), sim.resource({ capacity: 2 })];
  const startCalls = (name, rate, agents, priority, generalistMean) =>
    startCustomers(rate, function* () {
      const claim = yield sim.acquireAny(agents, { priority, patience: drawTime(2) });
      sim.tally(name).add(claim ? 0 : 1);
      if (claim) yield sim.timeout(drawTime(claim.resource === generalists ? generalistMean : 1));
    });
  startCalls('a', 2, [specialists, generalists], 1, 1.5);
  startCalls('b', 1, [generalists], 0, 1);
  sim.run({ until: 40_000 });
  expectNear(sim.tally('a').summary().mean, 0.09379, 0.05);
  expectNear(sim.tally('b').summary().mean, 0.18668, 0.05);
});

test('two of three patients overflow from a doctor to nurses', () => {
  const staff = [sim.resource({ name: 'doctor' }), sim.resource({ name: 'nurse', capacity: 2 })];
  for (const time of [0, 1, 2]) {
    startAt(time, function* () {
      log.push(yield* sleep(5, (yield sim.acquireAny(staff)).resource.name));
    });
  }
  expect([sim.run().now, log]).toEqual([7, ['doctor', 'nurse', 'nurse']]);
});

test('a job of 10 that starts at 2, on a shift that ends at 8, has overtime 4', () => {
  const server = sim.resource({
    capacity: {
      steps: [
        [0, 1],
        [8, 0],
      ],
    },
  });
  expect(getEndTimes(server, [[2, 10]])).toEqual([12]);
  expect(server.stats().overtime).toBe(4);
});
