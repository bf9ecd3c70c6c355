import { setTimeout } from 'node:timers/promises';
import { Simulation } from 'tickless';
import { attach, compileModel, simulate } from 'tickless/network';
import { createLehmerGenerator } from '../../../bench/workloads/delays.js';
import { getPeakMegabytes, noop } from './common.js';

export function runLargeQueue(count) {
  const sim = new Simulation();
  const random = createLehmerGenerator(1);
  let [previousTime, orderViolationCount] = [0, 0];
  const checkOrder = () => {
    if (sim.now < previousTime) orderViolationCount++;
    previousTime = sim.now;
  };
  for (let i = 0; i < count; i++) sim.schedule(random(), checkOrder);
  const size = sim.size;
  const lastTimes = sim.pending({ offset: count - 3 }).map((event) => event.time);
  return {
    size,
    events: sim.run().events,
    orderViolationCount,
    isLastListed: lastTimes.at(-1) === sim.now,
    peakMegabytes: getPeakMegabytes(),
  };
}

/** Runs handlers, cancelled timeouts and processes. Returns the memory growth after the first tenth of the events. */
export function measureLongRun(events) {
  const sim = new Simulation();
  const [random, server, waitTally] = [sim.random('times'), sim.resource({ capacity: 2 }), sim.tally('wait')];
  for (let i = 0; i < 1000; i++) {
    let timeoutId;
    const handleEvent = () => {
      sim.cancel(timeoutId);
      timeoutId = sim.schedule(1e12, noop);
      sim.schedule(random.exponential(100), handleEvent);
    };
    handleEvent();
  }
  function* runCustomer() {
    const arrivalTime = sim.now;
    if (yield server.use(random.exponential(2), { patience: 5 })) waitTally.add(sim.now - arrivalTime);
  }
  sim.every(1, () => void sim.process(runCustomer));
  const initialEventCount = sim.run({ maxEvents: events / 10 }).events;
  const initialPeak = getPeakMegabytes();
  return {
    events: initialEventCount + sim.run({ maxEvents: events - initialEventCount }).events,
    growth: getPeakMegabytes() - initialPeak,
  };
}

const createExponential = (mean) => ({ type: 'exponential', mean });
const network = compileModel({
  sources: { in: { rate: 1, limit: 20, to: 'desk' } },
  stations: { desk: { service: createExponential(1) } },
});

function createHoldModel(size) {
  const sim = new Simulation();
  const handleEvent = () => void sim.schedule(1 + (sim.eventCount % 7), handleEvent);
  for (let i = 0; i < size; i++) handleEvent();
  return sim;
}

const models = {
  drained() {
    const sim = new Simulation();
    for (let i = 0; i < 100; i++) sim.schedule(i % 7, noop);
    return sim.run().events;
  },
  unfinished: () => createHoldModel(10).run({ until: 10 }).events,
  processes(seed) {
    const sim = new Simulation({ seed });
    const [random, server, times] = [sim.random('times'), sim.resource(), sim.tally('time')];
    function* runCustomer() {
      yield server.use(random.exponential(1));
      times.add(sim.now);
    }
    for (let i = 0; i < 10; i++) sim.process(runCustomer);
    return sim.run().events;
  },
  // The run stops with customers present, and with a full block in each tally.
  bank(seed) {
    const sim = new Simulation({ seed });
    const [random, tellers] = [sim.random('times'), sim.resource({ capacity: 3 })];
    function* runCustomer() {
      yield tellers.use(random.exponential(5), { patience: 10 });
    }
    sim.every(2, () => void sim.process(runCustomer));
    return sim.run({ until: 600 }).events;
  },
  // The run stops with about 20,000 customers in the queue, which take several megabytes.
  overloaded(seed) {
    const sim = new Simulation({ seed });
    attach(sim, { sources: { in: { rate: 1, batch: 1000, to: 'desk' } }, stations: { desk: { service: 1 } } });
    return sim.run({ until: 20 }).events;
  },
  network: (seed) => simulate(network, { seed }).events,
  attached(seed) {
    const sim = new Simulation({ seed });
    attach(sim, network);
    return sim.run({ until: 1000 }).events;
  },
};

async function collectGarbage() {
  globalThis.gc();
  await setTimeout(20);
}

/** Discards simulations of 5 MB whose handlers reference them. Returns the growth of external memory in MB. */
export async function measureUnreachableGrowth(count) {
  const createUnreachableSimulation = () => {
    const sim = createHoldModel(100_000);
    sim.observe(() => sim.now);
  };
  const initialByteCount = process.memoryUsage().external;
  for (let round = 0; round < count; round++) {
    createUnreachableSimulation();
    for (let collection = 0; collection < 3; collection++) await collectGarbage();
  }
  return (process.memoryUsage().external - initialByteCount) / 2 ** 20;
}

/** Checks that finalizers still run after a Wasm instance with pending finalizers has been collected. */
export async function checkFinalizers() {
  runManySimulations('processes', 50_000);
  await collectGarbage();
  let finalizedCount = 0;
  const registry = new FinalizationRegistry(() => finalizedCount++);
  (() => registry.register({}, 0))();
  for (let attempt = 0; attempt < 100 && finalizedCount === 0; attempt++) await collectGarbage();
  return { finalizedCount, unregistered: registry.unregister(registry) };
}

/** Runs one synchronous loop, during which no finalizer can run. An earlier simulation must still work after it. */
export function runManySimulations(model, count) {
  const earlierSimulation = createHoldModel(10);
  let completedCount = 0;
  for (let seed = 0; seed < count; seed++) if (models[model](seed) > 0) completedCount++;
  const [before, after] = [earlierSimulation, createHoldModel(10)].map((sim) => [
    sim.run({ until: 50 }),
    sim.fingerprint,
    sim.peek(),
  ]);
  return { completedCount, before, after, peakMegabytes: getPeakMegabytes() };
}
