// Generated networks, each also written as processes. Their times are continuous, so no tie depends on event phases.
import { Simulation } from 'tickless';
import { attach } from 'tickless/network';
import { createLehmerGenerator } from '../../bench/workloads/delays.js';

const RESOURCE_NAMES = ['a', 'b', 'c'];
const END_TIME = 300;

function generateModel(seed) {
  const drawUniform = createLehmerGenerator(seed);
  const drawCount = (max) => 1 + Math.floor(drawUniform() * max);
  const drawCapacity = () =>
    drawUniform() < 0.7
      ? 1 + drawCount(2)
      : {
          steps: [
            [0, 2],
            [5 * drawUniform(), drawCount(4) - 1],
          ],
          repeat: 9 + drawUniform(),
        };
  const drawNames = () => RESOURCE_NAMES.filter(() => drawUniform() < 0.5);
  const createStation = (fields, to) => ({
    ...fields,
    service: `size * ${0.5 + drawUniform()}`,
    ...(drawUniform() < 0.5 && { patience: 6 * drawUniform() }),
    to,
  });
  const createTeam = (to) =>
    createStation(
      { servers: drawCount(3), resources: Object.fromEntries(drawNames().map((name) => [name, drawCount(2)])) },
      to,
    );
  const createSource = (priority, to) => {
    const times = Array.from({ length: 25 }, () => 60 * drawUniform()).sort((a, b) => a - b);
    const size = { type: 'sequence', values: times.map(() => 3 * drawUniform()) };
    return { times, attributes: { size }, priority, to };
  };
  const failures = { uptime: 3 + 5 * drawUniform(), repair: drawUniform(), resources: { c: 1 } };
  failures.clock = drawUniform() < 0.5 ? 'busy' : 'elapsed';
  return {
    resources: {
      ...Object.fromEntries(RESOURCE_NAMES.map((name) => [name, { capacity: drawCapacity() }])),
      machine: { capacity: 1, preemptive: true, failures },
    },
    sources: {
      low: createSource(1, 'first'),
      high: createSource(drawCount(2) - 1, drawUniform() < 0.5 ? 'skills' : 'first'),
    },
    stations: {
      first: createTeam('skills'),
      skills: createStation({ alternatives: ['b', 'a'].map((name) => ({ resources: { [name]: 1 } })) }, 'second'),
      second: createTeam('machining'),
      machining: createStation({ resources: { machine: 1 } }, 'exit'),
    },
  };
}

function runAsNetwork(sim, model, visits) {
  const network = attach(sim, model);
  for (const name in model.stations) {
    network.onDeparture(name, ({ arrived, left, outcome }) => visits.push([name, arrived, left, outcome]));
  }
}

function runAsProcesses(sim, model, visits) {
  const resources = {};
  const listItems = (amounts = {}) =>
    Object.entries(amounts).map(([name, amount]) => ({ resource: resources[name], amount }));
  for (const [name, { failures, ...options }] of Object.entries(model.resources)) {
    resources[name] = sim.resource({
      name,
      ...options,
      failures: failures && { ...failures, resources: listItems(failures.resources) },
    });
  }
  for (const [name, { servers }] of Object.entries(model.stations))
    resources[name] = sim.resource({ capacity: servers });
  // A visit is a process of its own, whose end releases all of its claims together.
  function* visitStation(name, size, priority) {
    const station = model.stations[name];
    const duration = size * Number(station.service.split('*')[1]);
    const options = { priority, patience: station.patience };
    if (name === 'machining') return yield resources.machine.use(duration, options);
    const claims = yield station.alternatives
      ? sim.acquireAny(
          station.alternatives.flatMap((alternative) => listItems(alternative.resources)),
          options,
        )
      : sim.acquireAll([resources[name], ...listItems(station.resources)], options);
    return claims !== undefined && (yield sim.timeout(duration, true));
  }
  function* runCustomer({ times, attributes, priority, to }, index) {
    yield sim.until(times[index]);
    for (let name = to; name !== 'exit'; ) {
      const arrivalTime = sim.now;
      const isServed = yield sim.process(visitStation(name, attributes.size.values[index], priority));
      visits.push([name, arrivalTime, sim.now, isServed ? 'served' : 'reneged']);
      name = isServed ? model.stations[name].to : 'exit';
    }
  }
  for (const source of Object.values(model.sources))
    for (const index of source.times.keys()) sim.process(runCustomer(source, index));
}

function runModel(build, model) {
  const sim = new Simulation();
  const visits = [];
  build(sim, model, visits);
  sim.run({ until: END_TIME });
  const { resources } = sim.report();
  sim.dispose();
  return { visits, resources: Object.keys(model.resources).map((name) => resources[name]) };
}

test('a network and the same model as processes have equal visits and resource statistics', () => {
  let renegedCount = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const model = generateModel(seed);
    const expected = runModel(runAsNetwork, model);
    expect({ seed, ...runModel(runAsProcesses, model) }).toEqual({ seed, ...expected });
    renegedCount += expected.visits.filter((visit) => visit[3] === 'reneged').length;
  }
  expect(renegedCount).toBeGreaterThan(200);
});
