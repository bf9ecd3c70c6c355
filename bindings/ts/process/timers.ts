// Timer waits. `Wait.quantity` is the delay or the deadline, and `Wait.detail` is the result.
import type { ProcessRuntime } from './process-runtime.ts';
import { Wait, type WaitType } from './wait.ts';

const TIMEOUT: WaitType = {
  getLabel: () => 'timeout',
  trySleep: ({ runtime, quantity }, processId) => runtime.wasm._try_sleep(runtime.pointer, processId, quantity),
  addNode: ({ runtime, quantity }, processId, parentId) =>
    runtime.wasm._add_timeout(runtime.pointer, processId, parentId, quantity),
  getResult: (wait) => wait.detail,
};

const UNTIL: WaitType = {
  getLabel: () => 'until',
  trySleep: ({ runtime, quantity }, processId) => runtime.wasm._try_sleep_until(runtime.pointer, processId, quantity),
  addNode: ({ runtime, quantity }, processId, parentId) =>
    runtime.wasm._add_deadline(runtime.pointer, processId, parentId, quantity),
  getResult: (wait) => wait.detail,
};

export function createTimeout<T>(runtime: ProcessRuntime, delay: number, value: T | undefined): Wait<T> {
  if (typeof delay === 'number' && delay >= 0) return new Wait(runtime, TIMEOUT, delay, value);
  throw runtime.createArgumentError('delay must be a number, 0 or more', delay);
}

export function createDeadline<T>(runtime: ProcessRuntime, time: number, value: T | undefined): Wait<T> {
  if (typeof time === 'number' && time >= runtime.wasm._now(runtime.pointer))
    return new Wait(runtime, UNTIL, time, value);
  throw runtime.createArgumentError('time must be a number that is not in the past', time);
}
