// Each of `allocatorFactories` takes a simulation, and returns a function that allocates one more object of its kind.
import { EventQueue, Simulation } from 'tickless';
import { attach } from 'tickless/network';
import { addUntilError, captureError, noop, startControlSimulation } from './common.js';

function* waitIndefinitely() {}

const allocatorFactories = {
  events: (sim) => (i) => sim.schedule(1e6 + (i % 1000), noop),
  series: (sim) => () => sim.every(1e6, noop),
  processes: (sim) => () => sim.process(waitIndefinitely),
  resources: (sim) => () => sim.resource(),
  stores: (sim) => () => sim.store(),
  containers: (sim) => () => sim.container(),
  streams: (sim) => (i) => sim.random(`${i}`),
  tallies: (sim) => (i) => sim.tally(`${i}`).add(i),
  levels: (sim) => (i) => sim.level(`${i}`),
  items(sim) {
    const store = sim.store();
    return (i) => store.tryPut(i);
  },
  entries() {
    const queue = new EventQueue();
    return (i) => queue.add(i, i);
  },
  // The next two factories allocate mostly Wasm memory, not JavaScript heap.
  quantiles: (sim) => (i) => {
    const tally = sim.tally(`${i}`);
    for (let k = 0; k < 300; k++) tally.add([1e-300, 1e300, -1e-300, -1e300][k % 4]);
  },
  networks(sim) {
    const values = Array.from({ length: 100_000 }, (_, i) => i);
    return (i) =>
      attach(sim, {
        sources: { door: { times: values, to: `desk ${i}` } },
        stations: { [`desk ${i}`]: { service: 1 } },
      });
  },
  customers: (sim) => (i) => {
    if (i === 0)
      attach(sim, { sources: { door: { rate: 1, batch: 1000, to: 'desk' } }, stations: { desk: { service: 1 } } });
    sim.run({ maxEvents: 100 });
  },
};

/** Returns a simulation with one event at time 0, and a function that reports whether it can dispatch that event. */
function createProbedSimulation() {
  const sim = new Simulation();
  let hasRun = false;
  sim.schedule(0, () => {
    hasRun = true;
  });
  return { sim, isUsable: () => (hasRun || sim.step()) && hasRun };
}

export function exceedLimit(kind) {
  const checkControl = startControlSimulation();
  const { sim, isUsable } = createProbedSimulation();
  const allocateObject = allocatorFactories[kind](sim);
  const { acceptedCount, ...errorInfo } = addUntilError(allocateObject);
  const size = sim.size;
  const retryError = captureError(() => allocateObject(acceptedCount));
  return {
    acceptedCount,
    ...errorInfo,
    retryCode: retryError?.code,
    isSizeUnchanged: sim.size === size,
    isUsable: isUsable(),
    isControlCorrect: checkControl(),
  };
}

/** Fills the engine's memory with objects of `kind`, and then allocates every other kind until that fails too. */
export function exhaustMemory(kind) {
  const checkControl = startControlSimulation();
  const probes = Object.keys(allocatorFactories).map((name) => ({ name, ...createProbedSimulation() }));
  const probeAllocators = probes.map(({ name, sim }) => allocatorFactories[name](sim));
  // Simulations that are created while the memory is small share it.
  const largeSimulations = Array.from({ length: 10 }, () => new Simulation());
  let lastError = { code: 'LIMIT_EXCEEDED' };
  for (const largeSimulation of largeSimulations)
    if (lastError.code === 'LIMIT_EXCEEDED') lastError = addUntilError(allocatorFactories[kind](largeSimulation));
  const isControlCorrect = checkControl();
  const isNewSimulationUsable = createProbedSimulation().isUsable();

  const codes = Object.fromEntries(probes.map(({ name }, index) => [name, addUntilError(probeAllocators[index]).code]));
  const isUsable = probes.every((probe) => probe.isUsable());
  for (const largeSimulation of largeSimulations) largeSimulation.dispose();
  return {
    code: lastError.code,
    codes,
    isUsable,
    isControlCorrect,
    isNewSimulationUsable,
    isRecovered: startControlSimulation()(),
  };
}
