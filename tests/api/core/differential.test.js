// Differential tests: applies seeded random operations to the package and to a sorted list, and compares after each.
import { deepStrictEqual } from 'node:assert';
import { EventQueue, Simulation } from 'tickless';
import { adversarialPatterns, commonPatterns, createLehmerGenerator } from '../../bench/workloads/delays.js';

const OPERATION_COUNT = 12_000;
const BURST_COUNT = 60;
const SEEDS = [1, 2];

const patterns = {
  ...commonPatterns,
  ...adversarialPatterns,
  decreasing: (_, index) => 1e9 / (1 + index),
  extreme: (random) => [Number.MIN_VALUE, 1e-300, 1, 1e300][Math.floor(4 * random())] * Math.ceil(9 * random()),
};

/** The reference queue: an array in dispatch order. */
class SortedList {
  entries = [];

  add(queueEntry) {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middleIndex = (low + high) >> 1;
      const middleEntry = this.entries[middleIndex];
      if (
        middleEntry.time < queueEntry.time ||
        (middleEntry.time === queueEntry.time && middleEntry.priority <= queueEntry.priority)
      )
        low = middleIndex + 1;
      else high = middleIndex;
    }
    this.entries.splice(low, 0, queueEntry);
  }

  remove(queueEntry) {
    const index = this.entries.indexOf(queueEntry);
    if (index >= 0) this.entries.splice(index, 1);
    return index >= 0;
  }
}

const serializeEntry = (queueEntry) =>
  queueEntry && [queueEntry.id, queueEntry.time, queueEntry.priority, queueEntry.data ?? queueEntry.value].join();

/** Returns a seeded generator of delays, priorities, operations, and pending or expired entries. */
function createInputGenerator(seed, pattern, createdEntries, usePriorities) {
  const random = createLehmerGenerator(seed);
  const drawIndex = (limit) => Math.floor(random() * limit);
  let delayCount = 0;
  return {
    nextIndex: drawIndex,
    // The stride of 16 lets a short test cover every phase of a time-varying pattern.
    nextDelay: () => pattern(random, 16 * delayCount++),
    nextPriority: () => (usePriorities && drawIndex(4) === 0 ? drawIndex(5) - 2 : 0),
    pickEntry: () =>
      createdEntries.at(-1 - drawIndex(drawIndex(2) ? createdEntries.length : Math.min(createdEntries.length, 50))),
    runWeightedOperation(weightedOperations) {
      let remainingWeight = drawIndex(weightedOperations.reduce((sum, [weight]) => sum + weight, 0));
      for (const [weight, operation] of weightedOperations) {
        if (remainingWeight < weight) return operation();
        remainingWeight -= weight;
      }
    },
    // Bursts reach states that a uniform mix of operations does not, such as a large, partly dispatched tie group.
    runBursts(operations, checkState) {
      for (let burst = 0; burst < BURST_COUNT; burst++) {
        const operation = operations[drawIndex(operations.length)];
        for (let remainingCount = 2 ** drawIndex(12); remainingCount > 0; remainingCount--) {
          operation();
          checkState();
        }
      }
    },
  };
}

/** Returns a Simulation with one pending event, and operations that apply to both it and its reference list. */
function createSimulationFixture(seed, pattern, usePriorities) {
  const sim = new Simulation();
  const referenceList = new SortedList();
  const createdEntries = [];
  const inputs = createInputGenerator(seed, pattern, createdEntries, usePriorities);
  let now = 0;
  let dispatchCount = 0;

  function handleEvent(data) {
    const nextEntry = referenceList.entries.shift();
    now = nextEntry.time;
    dispatchCount++;
    deepStrictEqual([data, sim.now], [nextEntry.data, now]);
    if (inputs.nextIndex(3) === 0) scheduleEvent();
    if (inputs.nextIndex(10) === 0) cancelEvent();
  }
  function scheduleEvent() {
    const delay = inputs.nextDelay();
    const queueEntry = { time: now + delay, priority: inputs.nextPriority(), data: createdEntries.length };
    const options = { priority: queueEntry.priority, data: queueEntry.data };
    queueEntry.id = inputs.nextIndex(2)
      ? sim.schedule(delay, handleEvent, options)
      : sim.scheduleAt(queueEntry.time, handleEvent, options);
    createdEntries.push(queueEntry);
    referenceList.add(queueEntry);
  }
  function cancelEvent() {
    const queueEntry = inputs.pickEntry();
    deepStrictEqual(sim.cancel(queueEntry.id), referenceList.remove(queueEntry));
  }
  function rescheduleEvent() {
    const queueEntry = inputs.pickEntry();
    const options = inputs.nextIndex(4) ? { time: now + inputs.nextDelay() } : { priority: inputs.nextPriority() };
    const wasPending = referenceList.remove(queueEntry);
    deepStrictEqual(sim.reschedule(queueEntry.id, options), wasPending);
    if (wasPending) referenceList.add(Object.assign(queueEntry, options));
  }
  function checkPendingPage() {
    const [offset, limit] = [inputs.nextIndex(2) * inputs.nextIndex(sim.size + 2), inputs.nextIndex(40)];
    deepStrictEqual(
      sim.pending({ offset, limit }).map(serializeEntry),
      referenceList.entries.slice(offset, offset + limit).map(serializeEntry),
    );
  }
  function runUntilRandomTime() {
    const until = referenceList.entries[inputs.nextIndex(4)]?.time ?? now + 1;
    const initialCount = dispatchCount;
    const { reason, events } = sim.run({ until, maxEvents: 20 });
    deepStrictEqual(events, dispatchCount - initialCount);
    if (reason !== 'until') return deepStrictEqual([reason, events], ['maxEvents', 20]);
    now = until;
    deepStrictEqual(referenceList.entries[0]?.time <= until, false);
  }
  function resetSimulation() {
    sim.reset();
    referenceList.entries = [];
    now = 0;
  }

  function drainQueue() {
    expect(sim.run().reason).toBe('empty');
    expect(referenceList.entries).toEqual([]);
  }
  const peekEvent = () => deepStrictEqual(serializeEntry(sim.peek()), serializeEntry(referenceList.entries[0]));
  const stepSimulation = () => deepStrictEqual(referenceList.entries.length > 0, sim.step());
  const checkState = () => deepStrictEqual([sim.now, sim.size], [now, referenceList.entries.length]);

  scheduleEvent();
  return {
    sim,
    inputs,
    schedule: scheduleEvent,
    cancel: cancelEvent,
    reschedule: rescheduleEvent,
    peek: peekEvent,
    step: stepSimulation,
    runUntilRandomTime,
    checkPendingPage,
    reset: resetSimulation,
    checkState,
    drain: drainQueue,
  };
}

/** Returns operations that apply to both an EventQueue and its reference list, with non-monotonic times. */
function createQueueFixture(seed, pattern, usePriorities) {
  const queue = new EventQueue();
  const referenceList = new SortedList();
  const createdEntries = [];
  const inputs = createInputGenerator(seed, pattern, createdEntries, usePriorities);
  const popEvent = () => deepStrictEqual(serializeEntry(queue.pop()), serializeEntry(referenceList.entries.shift()));

  function addEvent() {
    const time = (inputs.nextIndex(4) ? 1 : -1) * inputs.nextDelay();
    const queueEntry = { time, priority: inputs.nextPriority(), value: createdEntries.length };
    queueEntry.id = queue.add(time, queueEntry.value, queueEntry.priority);
    createdEntries.push(queueEntry);
    referenceList.add(queueEntry);
  }
  function cancelEvent() {
    const queueEntry = inputs.pickEntry();
    deepStrictEqual(queue.cancel(queueEntry.id), referenceList.remove(queueEntry));
  }

  function drainQueue() {
    while (referenceList.entries.length > 0) popEvent();
    expect(queue.pop()).toBeUndefined();
  }
  const peekEvent = () => deepStrictEqual(serializeEntry(queue.peek()), serializeEntry(referenceList.entries[0]));
  const checkState = () => deepStrictEqual(queue.size, referenceList.entries.length);

  addEvent();
  return { inputs, add: addEvent, pop: popEvent, cancel: cancelEvent, peek: peekEvent, checkState, drain: drainQueue };
}

describe.each(Object.entries(patterns))('with %s delays', (_, pattern) => {
  test.each([30, 5000])('a Simulation of about %i events matches the reference list', (population) => {
    const fixture = createSimulationFixture(population, pattern, true);
    for (let index = 0; index < OPERATION_COUNT; index++) {
      if (index === OPERATION_COUNT / 2) fixture.reset();
      fixture.inputs.runWeightedOperation([
        [fixture.sim.size < population ? 900 : 30, fixture.schedule],
        [10, fixture.cancel],
        [10, fixture.reschedule],
        [10, fixture.peek],
        [20, fixture.step],
        [8, fixture.runUntilRandomTime],
        [1, fixture.checkPendingPage],
      ]);
      fixture.checkState();
    }
    fixture.drain();
  });

  test('an EventQueue matches the reference list, for times in any order', () => {
    const { inputs, add, pop, cancel, peek, checkState, drain } = createQueueFixture(7, pattern, true);
    for (let index = 0; index < OPERATION_COUNT; index++) {
      inputs.runWeightedOperation([
        [5, add],
        [2, pop],
        [1, cancel],
        [1, peek],
      ]);
      checkState();
    }
    drain();
  });

  describe.each([
    ['with', true],
    ['without', false],
  ])('in bursts of one operation, %s priorities', (_, usePriorities) => {
    test.each(SEEDS)('a Simulation matches the reference list, for seed %i', (seed) => {
      const { inputs, schedule, cancel, reschedule, peek, step, checkState, drain } = createSimulationFixture(
        seed,
        pattern,
        usePriorities,
      );
      inputs.runBursts([schedule, schedule, cancel, reschedule, peek, step], checkState);
      drain();
    });

    test.each(SEEDS)('an EventQueue matches the reference list, for seed %i', (seed) => {
      const { inputs, add, pop, cancel, peek, checkState, drain } = createQueueFixture(seed, pattern, usePriorities);
      inputs.runBursts([add, add, pop, cancel, peek], checkState);
      drain();
    });
  });
});
