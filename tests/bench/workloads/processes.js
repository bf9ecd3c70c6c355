// Each kind of wait, in `size` processes that loop indefinitely. Durations have a mean of 1, so the
// check value, completed waits per process and time unit, is known from theory.
import { Interrupt, Simulation } from 'tickless';
import { createDelayTable, INDEX_MASK } from './delays.js';

const delays = createDelayTable();
let delayIndex = 0;
const getNextDelay = () => delays[delayIndex++ & INDEX_MASK];

/** `prepare(sim, size, onComplete)` returns the generator function of a process; `onComplete()` counts one wait. */
function createLoopWorkload(prepare) {
  return ({ size }) => {
    const sim = new Simulation();
    let remainingCount = 0;
    const processBody = prepare(sim, size, () => {
      if (--remainingCount === 0) sim.stop();
    });
    for (let index = 0; index < size; index++) sim.process(processBody(index));
    return (count) => {
      const start = sim.now;
      remainingCount = count;
      return count / size / (sim.run().now - start);
    };
  };
}

/** Returns a loop that yields `createWait(index)`. A request that reneged returns false and is not counted. */
const createWaitLoop = (onComplete, createWait) =>
  function* (index) {
    for (;;) if ((yield createWait(index)) !== false) onComplete();
  };

/** Calls `action(index)` from scheduled events, once per process and time unit. */
function scheduleProducer(sim, size, action) {
  let index = 0;
  const handleEvent = () => {
    action(index++ % size);
    sim.schedule(getNextDelay() / size, handleEvent);
  };
  sim.schedule(0, handleEvent);
}

export const prepareTimeout = createLoopWorkload((sim, _, onComplete) =>
  createWaitLoop(onComplete, () => sim.timeout(getNextDelay())),
);
export const prepareUntil = createLoopWorkload((sim, _, onComplete) =>
  createWaitLoop(onComplete, () => sim.until(sim.now + getNextDelay())),
);

const createTwoTimeouts = (sim) => [sim.timeout(getNextDelay()), sim.timeout(getNextDelay())];
export const prepareRace = createLoopWorkload((sim, _, onComplete) =>
  createWaitLoop(onComplete, () => sim.race(createTwoTimeouts(sim))),
);
export const prepareAll = createLoopWorkload((sim, _, onComplete) =>
  createWaitLoop(onComplete, () => sim.all(createTwoTimeouts(sim))),
);

export const prepareChild = createLoopWorkload((sim, _, onComplete) => {
  function* waitOnce() {
    yield sim.timeout(getNextDelay());
  }
  return createWaitLoop(onComplete, () => sim.process(waitOnce));
});

/** Half of the processes hold a server, and the others are in its wait queue. */
const createUseWorkload = (resourceOptions, createRequestOptions) =>
  createLoopWorkload((sim, size, onComplete) => {
    const servers = sim.resource({ capacity: size / 2, ...resourceOptions });
    return createWaitLoop(onComplete, () => servers.use(getNextDelay(), createRequestOptions?.()));
  });

const createRandomPriority = () => ({ priority: Math.floor(100 * getNextDelay()) });
export const prepareUse = createUseWorkload();
export const preparePriority = createUseWorkload({}, createRandomPriority);
export const preparePatience = createUseWorkload({}, () => ({ patience: getNextDelay() }));
export const preparePreemption = createUseWorkload({ preemptive: true }, createRandomPriority);

export const prepareAcquire = createLoopWorkload((sim, size, onComplete) => {
  const servers = sim.resource({ capacity: size / 2 });
  return function* () {
    for (;;) {
      const allocation = yield servers.acquire();
      yield sim.timeout(getNextDelay());
      allocation.release();
      onComplete();
    }
  };
});

/** Every process waits for `createWait(sim, itemStore, index)`, and items are added one at a time. */
const createStoreWorkload = (createWait) =>
  createLoopWorkload((sim, size, onComplete) => {
    const itemStore = sim.store();
    scheduleProducer(sim, size, (index) => itemStore.tryPut(index));
    return createWaitLoop(onComplete, (index) => createWait(sim, itemStore, index));
  });

export const prepareStore = createStoreWorkload((_, itemStore) => itemStore.get());
export const prepareFilter = createStoreWorkload((_, itemStore, index) => itemStore.get((item) => item === index));
export const prepareDeadline = createStoreWorkload((sim, itemStore) => sim.race([itemStore.get(), sim.timeout(100)]));

export const prepareContainer = createLoopWorkload((sim, size, onComplete) => {
  const buffer = sim.container({ capacity: size, level: 0 });
  scheduleProducer(sim, size, () => buffer.tryPut(0.1));
  return createWaitLoop(onComplete, () => buffer.get(0.1));
});

export const prepareSignal = createLoopWorkload((sim, _, onComplete) => {
  const tickSignal = sim.signal();
  sim.every(1, () => tickSignal.emit());
  return createWaitLoop(onComplete, () => tickSignal.wait());
});

export const prepareInterrupt = createLoopWorkload((sim, size, onComplete) => {
  const waitingProcesses = [];
  scheduleProducer(sim, size, (index) => waitingProcesses[index]?.interrupt());
  function* waitForInterrupts() {
    for (;;) {
      try {
        yield sim.timeout(1e9);
      } catch (error) {
        if (!(error instanceof Interrupt)) throw error;
        onComplete();
      }
    }
  }
  return function* (index) {
    waitingProcesses[index] = sim.process(waitForInterrupts);
    yield waitingProcesses[index];
  };
});

/** M/M/1 at a load of 0.9, with a process for each customer. The check value is the mean time in the system. */
export function prepareMm1() {
  return (count) => {
    const sim = new Simulation({ seed: 1 });
    const [arrivalStream, serviceStream] = [sim.random('gaps'), sim.random('services')];
    const server = sim.resource({ name: 'server', capacity: 1 });
    let totalTime = 0;
    function* runCustomer() {
      const arrivalTime = sim.now;
      yield server.use(serviceStream.exponential(1));
      totalTime += sim.now - arrivalTime;
    }
    sim.process(function* () {
      for (let i = 0; i < count; i++) {
        yield sim.timeout(arrivalStream.exponential(1 / 0.9));
        sim.process(runCustomer);
      }
    });
    sim.run();
    return totalTime / count;
  };
}
