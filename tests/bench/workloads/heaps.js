// The workloads of tickless.js on two binary heaps.
import FlatQueue from 'flatqueue';
import TinyQueue from 'tinyqueue';
import { createDelayTable, INDEX_MASK } from './delays.js';

/** A minimal loop with no handlers, tie-breaking, priorities or argument validation. */
export function prepareFlatHold({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const queue = new FlatQueue();
  for (let i = 0; i < size; i++) queue.push(i, delays[i & INDEX_MASK]);
  let delayIndex = size;
  return (count) => {
    let now = 0;
    for (let i = 0; i < count; i++) {
      now = queue.peekValue();
      queue.push(queue.pop(), now + delays[delayIndex++ & INDEX_MASK]);
    }
    return now;
  };
}

export function prepareFlatDrain({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const queue = new FlatQueue();
  let delayIndex = 0;
  let clock = 0;
  return (count) => {
    let now = clock;
    for (let dispatchedCount = 0; dispatchedCount < count; dispatchedCount += size) {
      for (let i = 0; i < size; i++) queue.push(i, now + delays[delayIndex++ & INDEX_MASK]);
      while (queue.length > 0) {
        now = queue.peekValue();
        queue.pop();
      }
    }
    clock = now;
    return now;
  };
}

/** The heap has no cancellation, so a cancelled timeout stays until it is popped, and its number identifies it. */
export function prepareFlatTimeouts({ size, pattern }) {
  const REQUEST = -1;
  const delays = createDelayTable(pattern);
  const queue = new FlatQueue();
  let requestCount = 0;
  let expiredCount = 0;
  queue.push(REQUEST, 0);
  return (count) => {
    for (const targetCount = requestCount + count; requestCount < targetCount; ) {
      const now = queue.peekValue();
      const event = queue.pop();
      if (event === REQUEST) {
        queue.push(requestCount, now + (2 + delays[requestCount & INDEX_MASK]));
        queue.push(REQUEST, now + 1 / size);
        requestCount++;
      } else if (event % 10 === 0) expiredCount++;
    }
    return expiredCount;
  };
}

/** Returns a minimal scheduler on tinyqueue, with a clock, handlers and the event order of tickless. */
function createTinyScheduler() {
  const queue = new TinyQueue(
    [],
    (a, b) => a.time - b.time || a.priority - b.priority || a.sequenceNumber - b.sequenceNumber,
  );
  let sequenceNumber = 0;
  return {
    now: 0,
    schedule(delay, handler) {
      queue.push({ time: this.now + delay, priority: 0, sequenceNumber: sequenceNumber++, handler });
    },
    run(count) {
      for (let i = 0; i < count; i++) {
        const event = queue.pop();
        this.now = event.time;
        event.handler();
      }
      return this.now;
    },
  };
}

export function prepareTinyHold({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const sim = createTinyScheduler();
  let delayIndex = 0;
  const handleEvent = () => sim.schedule(delays[delayIndex++ & INDEX_MASK], handleEvent);
  for (let i = 0; i < size; i++) handleEvent();
  return (count) => sim.run(count);
}

export function prepareTinyDrain({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const sim = createTinyScheduler();
  const noop = () => {};
  let delayIndex = 0;
  return (count) => {
    for (let dispatchedCount = 0; dispatchedCount < count; dispatchedCount += size) {
      for (let i = 0; i < size; i++) sim.schedule(delays[delayIndex++ & INDEX_MASK], noop);
      sim.run(size);
    }
    return sim.now;
  };
}
