// Workloads of processes.js on simjs, which has callbacks where tickless has generators.
import { createDelayTable, INDEX_MASK } from './delays.js';

// The package exports nothing, and assigns its classes to `window` if that is defined.
globalThis.window ??= {};
await import('simjs');
const { Entity, Facility, Random, Sim, Store } = window.Sim;

const delays = createDelayTable();
let delayIndex = 0;
const getNextDelay = () => delays[delayIndex++ & INDEX_MASK];

/** Returns a simulation in which one entity makes every request, which is the fastest way to use the library. */
function createSimulation() {
  const sim = new Sim();
  class Actor extends Entity {
    start() {}
  }
  return { sim, actor: sim.addEntity(Actor) };
}

/** `prepareModel(actor, size)` returns a function that makes one request. */
function createLoopWorkload(prepareModel) {
  return ({ size }) => {
    const { sim, actor } = createSimulation();
    const createRequest = prepareModel(actor, size);
    let remainingCount = 0;
    const repeatRequest = () => {
      remainingCount--;
      createRequest().done(repeatRequest);
    };
    for (let i = 0; i < size; i++) repeatRequest();
    return (count) => {
      const startTime = sim.time();
      for (remainingCount = count; remainingCount > 0; ) sim.step();
      return count / size / (sim.time() - startTime);
    };
  };
}

export const prepareTimeout = createLoopWorkload((actor) => () => actor.setTimer(getNextDelay()));

export const prepareUse = createLoopWorkload((actor, size) => {
  const servers = new Facility('servers', Facility.FCFS, size / 2);
  return () => actor.useFacility(servers, getNextDelay());
});

export const prepareStore = createLoopWorkload((actor, size) => {
  const itemStore = new Store(Infinity);
  const produceItem = () => {
    actor.putStore(itemStore, 1);
    actor.setTimer(getNextDelay() / size).done(produceItem);
  };
  produceItem();
  return () => actor.getStore(itemStore);
});

export function prepareMm1() {
  return (count) => {
    const { sim, actor } = createSimulation();
    const random = new Random(1);
    const server = new Facility('server');
    let remainingCount = count;
    const handleArrival = () => {
      actor.useFacility(server, random.exponential(1));
      if (--remainingCount > 0) actor.setTimer(random.exponential(0.9)).done(handleArrival);
    };
    handleArrival();
    sim.simulate(Infinity);
    return server.systemStats().durationSeries.average();
  };
}
