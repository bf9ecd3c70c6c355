// Properties of every generated flow model. Each function throws an AssertionError if its property does not hold.
import assert from 'node:assert';
import { Simulation } from 'tickless';
import { attach, simulate } from 'tickless/network';
import { createLehmerGenerator } from '../../bench/workloads/delays.js';
import { simulateWithVisits } from './helpers.js';

const END_TIME = 60;
const OUTCOMES = ['completed', 'rejected', 'reneged'];
const computeSum = (records, getValue) =>
  Object.values(records).reduce((sum, record) => sum + (getValue(record) ?? 0), 0);
const assertClose = (actual, expected, label) =>
  assert(Math.abs(actual - expected) <= 1e-9 * (1 + Math.abs(expected)), `${label} is ${actual}; expected ${expected}`);
const assertSameJson = (actual, expected) =>
  assert.deepStrictEqual(JSON.parse(JSON.stringify(actual)), JSON.parse(JSON.stringify(expected)));

function assertBalanced(flow) {
  assertClose(
    flow.inSystemAtStart + flow.arrived,
    flow.completed + flow.rejected + flow.reneged + flow.inSystem,
    'inflow',
  );
  assertClose(flow.time.count, flow.completed, 'time.count');
}

export function checkCountBalance(model, seed) {
  const { system, sources, stations, resources } = simulate(model, {
    seed,
    until: END_TIME,
    warmup: seed % 2 ? 0 : 15,
  });
  for (const flow of [system, ...Object.values(sources)]) assertBalanced(flow);
  for (const key of ['arrived', 'inSystem', ...OUTCOMES])
    assertClose(
      computeSum(sources, (flow) => flow[key]),
      system[key],
      `the sources' ${key}`,
    );
  for (const [name, pool] of Object.entries({ ...stations, ...resources })) {
    const fractions = [pool.utilization, pool.blocked, pool.setup, pool.down].map((fraction) => fraction ?? 0);
    assert(
      Math.min(...fractions) > -1e-9 && computeSum(fractions, Number) < 1 + 1e-9,
      `${name} has the time fractions ${fractions}`,
    );
  }
}

export function checkPartitionSums(model, seed) {
  const report = simulate(model, { seed, until: END_TIME });
  for (const partitionKey of ['intervals', 'groups']) {
    const assertSum = (label, getValue) =>
      assertClose(
        computeSum(report[partitionKey], getValue),
        getValue(report) ?? 0,
        `the sum of ${label} over ${partitionKey}`,
      );
    for (const key of ['arrived', ...OUTCOMES]) assertSum(`system.${key}`, ({ system }) => system[key]);
    assertSum('system.time', ({ system }) => system.time.count * system.time.mean);
    for (const name of Object.keys(model.stations)) {
      for (const key of ['arrived', 'served', 'rejected', 'reneged'])
        assertSum(`${name}.${key}`, ({ stations }) => stations[name][key]);
      assertSum(`${name}.wait`, ({ stations }) => stations[name].wait.count * stations[name].wait.mean);
    }
  }
  if (model.report.period) return;
  for (const [poolKind, key] of [
    ['stations', 'meanQueue'],
    ['stations', 'meanInUse'],
    ['resources', 'meanInUse'],
  ]) {
    for (const [name, pool] of Object.entries(report[poolKind])) {
      const integral = computeSum(
        report.intervals,
        (interval) => interval[poolKind][name][key] * (interval.end - interval.start),
      );
      assertClose(integral, pool[key] * report.now, `the integral of ${name}.${key}`);
    }
  }
}

export function checkSplitRun(model, seed) {
  const { reason, now, events, fingerprint, ...expected } = simulate(model, { seed, until: END_TIME });
  if (reason === 'deadlock') return;
  const sim = new Simulation({ seed });
  const network = attach(sim, model);
  for (const until of [seed % 10, 10, 20.5 + (seed % 30), END_TIME]) {
    sim.run({ until });
    network.report();
  }
  assertSameJson([network.report(), sim.eventCount, sim.fingerprint], [expected, events, fingerprint]);
  sim.dispose();
}

export function checkReportIndependence(model, seed) {
  const options = { seed, until: END_TIME };
  const { visits, ...loggedReport } = simulateWithVisits(model, options);
  assertSameJson(loggedReport, simulate(model, options));
  const { system, variables } = simulate({ ...model, report: undefined }, options);
  assertSameJson(
    [system.completed, system.time.mean, variables],
    [loggedReport.system.completed, loggedReport.system.time.mean, loggedReport.variables],
  );
  for (const [name, station] of Object.entries(loggedReport.stations)) {
    const countVisits = (outcome) =>
      visits.filter((visit) => visit.station === name && visit.outcome === outcome).length;
    for (const outcome of ['rejected', 'reneged'])
      assertClose(countVisits(outcome), station[outcome], `the logged count of ${name}.${outcome}`);
  }
}

/** Steps through a run, and checks that the units in use increase only within the capacity. */
export function checkCapacities(model, seed) {
  const sim = new Simulation({ seed });
  attach(sim, model);
  const previousCounts = new Map();
  while (sim.now < END_TIME && sim.step()) {
    for (const { name, inUse, capacity } of sim.resources) {
      if (model.stations[name]?.discipline === 'sharing') continue;
      const maxCount = Math.max(capacity, previousCounts.get(name) ?? 0);
      assert(inUse >= 0 && inUse <= maxCount, `${name} has ${inUse} of ${capacity} units in use at time ${sim.now}`);
      previousCounts.set(name, inUse);
    }
  }
  sim.dispose();
}

/** Runs until no customer can proceed. Returns whether the network emptied, which Little's law and the leak check require. */
export function checkDrainedRun(model, seed) {
  const { system, stations, resources, visits, now, reason } = simulateWithVisits(model, { seed, until: 2000 });
  if (reason === 'deadlock' || system.inSystem > 0 || computeSum(stations, ({ waiting }) => waiting) > 0) return false;
  for (const [name, station] of Object.entries(stations)) {
    assertClose(station.arrived, station.served + station.reneged, `${name}.arrived`);
    if (station.preempted > 0 || model.stations[name].discipline === 'sharing') continue;
    const totalWait = computeSum(visits, (visit) =>
      visit.station === name ? (visit.started ?? visit.left) - visit.arrived : 0,
    );
    assertClose(station.meanQueue * now, totalWait, `the integral of ${name}.meanQueue`);
  }
  const laterReport = simulate(model, { seed, warmup: 2000, until: 2010 });
  const repairResources = Object.values({ ...model.stations, ...model.resources }).flatMap(({ failures }) =>
    Object.keys(failures?.resources ?? {}),
  );
  for (const name of Object.keys({ ...stations, ...resources }).filter((name) => !repairResources.includes(name)))
    assertClose(
      (laterReport.stations[name] ?? laterReport.resources[name]).meanInUse,
      0,
      `${name}.meanInUse after the last departure`,
    );
  return true;
}

/** Checks that the stations of a reported deadlock never become empty. */
export function checkDeadlockPermanence(model, seed) {
  const { deadlock } = simulate(model, { seed, until: END_TIME });
  if (!deadlock) return;
  const sim = new Simulation({ seed });
  const network = attach(sim, model);
  sim.run({ until: 1000 });
  const laterDeadlock = network.report().deadlock;
  assert(
    deadlock.every((name) => laterDeadlock?.includes(name)),
    `the deadlock of ${deadlock} became ${laterDeadlock}`,
  );
  sim.dispose();
}

/** Cancels and delays events, changes capacities, and adds customers and processes. The counts must still balance. */
export function checkInterventions(model, seed) {
  const drawUniform = createLehmerGenerator(seed + 1);
  const selectItem = (items) => items[Math.floor(drawUniform() * items.length)];
  const sim = new Simulation({ seed });
  const network = attach(sim, model);
  const selectResource = () => network.getResource(selectItem(Object.keys(model.resources)));
  const selectEvents = () => [selectItem(sim.pending())].filter(Boolean);
  const sendCustomer = () => network.sendCustomer(selectItem(Object.keys(model.stations)), { kind: 'red', size: 2 });
  const interventions = [
    () => selectEvents().map(({ id }) => sim.cancel(id)),
    () => selectEvents().map(({ id }) => sim.reschedule(id, { delay: selectItem([0, 1, 4]) })),
    () => selectResource().setCapacity(selectItem([0, 2, 3])),
    () => network.setVariable('counter', selectItem([0, 2])),
    () => sim.resetStats(),
    sendCustomer,
    () =>
      sim.process(function* useResource() {
        yield selectResource().use(selectItem([0, 2]), { priority: selectItem([-2, 0, 2]), patience: 5 });
      }),
  ];
  for (let count = 0; count < 40; count++) {
    sim.run({ until: sim.now + 3, maxEvents: selectItem([1, 2, 9]) });
    selectItem(interventions)();
  }
  sim.run({ until: sim.now + 500 });
  const { system, stations } = network.report();
  assertBalanced(system);
  for (const name of Object.keys(stations)) {
    const { inUse, waiting } = network.station(name);
    assert(inUse >= 0 && waiting >= 0 && waiting < 1000, `${name} has ${inUse} servers in use and ${waiting} waiting`);
  }
  sim.dispose();
}
