// The queue workloads on tickless. heaps.js and native/workloads.hpp do the same work on the peers.
import { Simulation } from 'tickless';
import { createDelayTable, INDEX_MASK } from './delays.js';

/** `size` events are pending, and each one that runs schedules one more. */
export function prepareHold({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const sim = new Simulation();
  let delayIndex = 0;
  const handleEvent = () => {
    sim.schedule(delays[delayIndex++ & INDEX_MASK], handleEvent);
  };
  for (let i = 0; i < size; i++) handleEvent();
  return (count) => sim.run({ maxEvents: count }).now;
}

/** Repeatedly schedules `size` events and runs them all. */
export function prepareDrain({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const sim = new Simulation();
  const noop = () => {};
  let delayIndex = 0;
  return (count) => {
    for (let dispatchedCount = 0; dispatchedCount < count; dispatchedCount += size) {
      for (let i = 0; i < size; i++) sim.schedule(delays[delayIndex++ & INDEX_MASK], noop);
      sim.run();
    }
    return sim.now;
  };
}

/** Each request schedules a timeout; nine in ten are cancelled `size` requests later. */
export function prepareTimeouts({ size, pattern }) {
  const delays = createDelayTable(pattern);
  const sim = new Simulation();
  const timeoutIds = new Float64Array(size);
  let requestCount = 0;
  let targetCount = 0;
  let expiredCount = 0;
  const handleTimeout = () => {
    expiredCount++;
  };
  const handleRequest = () => {
    const slotIndex = requestCount % size;
    if (requestCount >= size && (requestCount - size) % 10 !== 0) sim.cancel(timeoutIds[slotIndex]);
    timeoutIds[slotIndex] = sim.schedule(2 + delays[requestCount & INDEX_MASK], handleTimeout);
    sim.schedule(1 / size, handleRequest);
    if (++requestCount === targetCount) sim.stop();
  };
  sim.schedule(0, handleRequest);
  return (count) => {
    targetCount += count;
    sim.run();
    return expiredCount;
  };
}

/** Measures the growth of Wasm memory per pending event in the hold workload, including unused capacity. */
export function prepareMemory(job) {
  let wasmMemory;
  // The package does not export its instance, so the memory is captured at instantiation.
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
      const instance = new Instance(...args);
      wasmMemory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
      return instance;
    },
  });
  new Simulation().schedule(0, () => {});
  const initialByteLength = wasmMemory.buffer.byteLength;
  const runHold = prepareHold(job);
  return (count) => ({
    checkValue: runHold(count),
    cost: (wasmMemory.buffer.byteLength - initialByteLength) / job.size,
  });
}
