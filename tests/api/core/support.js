import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Simulation, TicklessError } from 'tickless';

export const noop = () => {};

/** Returns a new simulation, a `log` array, and a factory of handlers that append their `name` to `log`. */
export function createLoggingSimulation(options) {
  const sim = new Simulation(options);
  const log = [];
  return { sim, log, note: (name) => () => void log.push(name) };
}

export const labels = (events) => events.map((event) => event.label);
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns the value that `call` throws. Throws if `call` returns normally. */
export function captureError(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error(`Expected ${call} to throw`);
}

/** Asserts that `call` throws a TicklessError with a well-formed `code`, and returns the error. */
export function captureTicklessError(call) {
  const error = captureError(call);
  expect(error).toBeInstanceOf(TicklessError);
  expect(error.code).toMatch(/^[A-Z]+(_[A-Z]+)*$/);
  return error;
}

/** Forces garbage collection, and yields to the event loop so that finalizers run. */
export async function collectGarbage() {
  setFlagsFromString('--expose-gc');
  const gc = runInNewContext('gc');
  for (let iteration = 0; iteration < 3; iteration++) {
    await sleep(0);
    gc();
  }
  await sleep(0);
}

/** Returns a getter for the latest Wasm instance's memory. Call it before the test file creates a simulation. */
export function watchWasmMemory() {
  let memory;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, args) {
      const instance = new Instance(...args);
      memory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory) ?? memory;
      return instance;
    },
  });
  new Simulation().schedule(0, noop);
  return () => memory;
}
