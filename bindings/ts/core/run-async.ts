// A run in time slices, which yields to the JavaScript event loop between them.

import { StopReason } from './engine-enums.ts';
import { type AdvanceFunction, advanceToEnd, beginRun, createRunResult, endRun, readLimits } from './run.ts';
import type { SimulationContext } from './simulation-context.ts';
import type { AsyncRunOptions, RunResult } from './types.ts';
import { checkFunction, checkOptions, checkSignal, createArgumentError } from './validation.ts';
import { ResultField, readResultField } from './wasm-instance.ts';

const SLICE_MS = 5;
/** The maximum sleep duration of a paced run between two clock updates and checks for new events. */
const MAX_SLEEP_MS = 10;
/** The maximum number of events between two readings of the wall clock. */
const MAX_BATCH_SIZE = 64;

const sleep = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Resolves in a new task. Uses a message, because browsers delay timers by 4 ms, or by 1 s in a hidden tab. */
function yieldToEventLoop(): Promise<void> {
  if (typeof MessageChannel === 'undefined') return sleep(0);
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

function readOptions(context: SimulationContext, options: AsyncRunOptions) {
  checkOptions(options, ['until', 'maxEvents', 'speed', 'signal', 'onProgress'], 'runAsync', context);
  const { speed = Infinity, signal, onProgress = () => {} } = options;
  if (!(typeof speed === 'number' && speed > 0)) throw createArgumentError('speed must be above 0', speed, context);
  checkSignal(signal, context);
  checkFunction(onProgress, 'onProgress', context);
  return { ...readLimits(context, options), speed, signal, onProgress };
}

/** Runs slices until the run ends, and returns its `StopReason`. */
async function runSlices(
  context: SimulationContext,
  options: ReturnType<typeof readOptions>,
  getEventCount: () => number,
  advanceRun: AdvanceFunction,
): Promise<number> {
  const { until, maxEvents, speed, onProgress } = options;
  const [startTime, startWallTime] = [context.time, performance.now()];
  let sliceEndTime = startWallTime + SLICE_MS;
  let wallTime = startWallTime;
  let batchSize = 1;
  while (!context.isStopped) {
    const horizonTime = speed === Infinity ? speed : startTime + ((wallTime - startWallTime) / 1000) * speed;
    const stopReason = advanceRun(context, until, Math.min(batchSize, maxEvents - getEventCount()), horizonTime);
    const hasReachedHorizon = stopReason === StopReason.until && horizonTime < until;
    if (typeof stopReason !== 'number') await stopReason;
    else if (!hasReachedHorizon && (stopReason !== StopReason.maxEvents || getEventCount() === maxEvents))
      return stopReason;

    wallTime = performance.now();
    batchSize = Math.min(2 * batchSize, MAX_BATCH_SIZE);
    if (!hasReachedHorizon && wallTime < sliceEndTime) continue;
    onProgress({ events: getEventCount(), now: context.time });
    if (context.isStopped) break;
    const nextEventTime = context.wasm._read_front_event(context.queuePointer, 0)
      ? readResultField(context.wasm, ResultField.time)
      : Infinity;
    await (hasReachedHorizon
      ? sleep(Math.min(MAX_SLEEP_MS, ((Math.min(nextEventTime, until) - horizonTime) / speed) * 1000))
      : yieldToEventLoop());
    wallTime = performance.now();
    sliceEndTime = wallTime + SLICE_MS;
    batchSize = 1;
  }
  return StopReason.stopped;
}

export async function runAsync(
  context: SimulationContext,
  rawOptions: AsyncRunOptions,
  advanceRun = advanceToEnd,
): Promise<RunResult> {
  const options = readOptions(context, rawOptions);
  const { signal } = options;
  signal?.throwIfAborted();
  beginRun(context);
  const stopRun = () => context.stop();
  try {
    signal?.addEventListener('abort', stopRun);
    const initialEventCount = context.totalEventCount;
    const getEventCount = () => context.totalEventCount - initialEventCount;
    const stopReason = await runSlices(context, options, getEventCount, advanceRun);
    signal?.throwIfAborted();
    return createRunResult(context, stopReason, getEventCount());
  } finally {
    signal?.removeEventListener('abort', stopRun);
    endRun(context);
  }
}
