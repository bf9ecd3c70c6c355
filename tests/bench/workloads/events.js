// Core features other than basic scheduling, with `size` events pending.
import { EventQueue, Replay, Simulation } from 'tickless';
import { createDelayTable, INDEX_MASK } from './delays.js';

const delays = createDelayTable();
const noop = () => {};
let delayIndex = 0;
const getNextDelay = () => delays[delayIndex++ & INDEX_MASK];

/** Returns a simulation of the hold workload. `schedule(sim, handleEvent)` adds one event. */
function createHoldModel(
  size,
  schedule = (sim, handleEvent) => sim.schedule(getNextDelay(), handleEvent),
  sim = new Simulation(),
) {
  const handleEvent = () => {
    schedule(sim, handleEvent);
  };
  for (let i = 0; i < size; i++) handleEvent();
  return sim;
}

const createRunner = (sim) => (count) => sim.run({ maxEvents: count }).now;

/** Returns a function that calls `operation` `count` times and returns the mean of its results. */
export function repeatOperation(operation) {
  return (count) => {
    let total = 0;
    for (let i = 0; i < count; i++) total += operation(i);
    return total / count;
  };
}

export const prepareOptions = ({ size }) =>
  createRunner(
    createHoldModel(size, (sim, handleEvent) =>
      sim.schedule(getNextDelay(), handleEvent, { label: 'fire', priority: delayIndex & 3, data: delayIndex }),
    ),
  );

export const prepareClosures = ({ size }) =>
  createRunner(createHoldModel(size, (sim, handleEvent) => sim.schedule(getNextDelay(), () => handleEvent())));

export function prepareObserved({ size }) {
  const sim = createHoldModel(size);
  let lastDispatchTime;
  sim.observe(({ type, event }) => {
    if (type === 'dispatch') lastDispatchTime = event.time;
  });
  return (count) => {
    sim.run({ maxEvents: count });
    return lastDispatchTime;
  };
}

export function prepareStep({ size }) {
  const sim = createHoldModel(size);
  return (count) => {
    for (let i = 0; i < count; i++) sim.step();
    return sim.now;
  };
}

export function prepareRunAsync({ size }) {
  const sim = createHoldModel(size);
  return async (count) => (await sim.runAsync({ maxEvents: count })).now;
}

export function prepareEventQueue({ size }) {
  const queue = new EventQueue();
  for (let i = 0; i < size; i++) queue.add(getNextDelay(), i);
  return (count) => {
    let now = 0;
    for (let i = 0; i < count; i++) {
      const queueEntry = queue.pop();
      now = queueEntry.time;
      queue.add(now + getNextDelay(), queueEntry.value);
    }
    return now;
  };
}

export function prepareEvery({ size }) {
  const sim = new Simulation();
  let tickCount = 0;
  let rate = 0;
  const countTick = () => {
    tickCount++;
  };
  for (let i = 0; i < size; i++) {
    const period = 1 + getNextDelay();
    rate += 1 / period;
    sim.every(period, countTick);
  }
  return (count) => sim.run({ maxEvents: count }).now / (tickCount / rate);
}

function createFilledSimulation(size) {
  const sim = new Simulation();
  return { sim, ids: Array.from({ length: size }, () => sim.schedule(getNextDelay(), noop)) };
}

export function prepareCancel({ size }) {
  const { sim, ids } = createFilledSimulation(size);
  return repeatOperation((i) => {
    const wasCancelled = sim.cancel(ids[i % size]);
    ids[i % size] = sim.schedule(getNextDelay(), noop);
    return Number(wasCancelled);
  });
}

export function prepareReschedule({ size }) {
  const { sim, ids } = createFilledSimulation(size);
  return repeatOperation((i) => Number(sim.reschedule(ids[i % size], { delay: getNextDelay() })));
}

/** Lists 50 events at the relative offset `depth`, after a step that modifies the queue. */
export function preparePending({ size, depth }) {
  const sim = createHoldModel(size);
  return repeatOperation(() => sim.step() && sim.pending({ offset: depth * size, limit: 50 }).length / 50);
}

export function preparePeek({ size }) {
  const sim = createHoldModel(size);
  return repeatOperation(() => Number(sim.peek().time === (sim.step() && sim.now)));
}

/** Creates a simulation, schedules `size` events, runs it and disposes of it. */
export const prepareCreate = ({ size }) =>
  repeatOperation(() => {
    const { sim } = createFilledSimulation(size);
    const { events } = sim.run();
    sim.dispose();
    return events / size;
  });

/** Measures the cost per replayed event of one `stepBack`. */
export function prepareReplay({ size }) {
  const holdReplay = new Replay((sim) => {
    delayIndex = 0;
    createHoldModel(size, undefined, sim);
  });
  return async (count) => {
    await holdReplay.seek(0);
    holdReplay.run({ maxEvents: count + 1 });
    const startTime = performance.now();
    await holdReplay.stepBack();
    return { checkValue: holdReplay.position / count, cost: ((performance.now() - startTime) * 1e6) / count };
  };
}
