// The start and end of a run, and the synchronous run.

import { dispatchEvents } from './dispatch.ts';
import { StopReason } from './engine-enums.ts';
import type { SimulationContext } from './simulation-context.ts';
import type { RunOptions, RunResult } from './types.ts';
import { checkCount, checkOptions, createArgumentError, createOutOfMemoryError } from './validation.ts';

/** Indexed by the negated `StopReason`. */
const REASON_NAMES: RunResult['reason'][] = [];
for (const name of ['empty', 'until', 'maxEvents', 'stopped'] as const) REASON_NAMES[-StopReason[name]] = name;

/** Slot tables up to this length are retained when the queue becomes empty. */
const MAX_RETAINED_TABLE_LENGTH = 4096;

/**
 * Dispatches at most `maxEvents` events, up to `until` but not beyond `horizon`. Returns a `StopReason`, or the promise
 * that a handler returned. A replay supplies an implementation that pauses to apply recorded commands.
 */
export type AdvanceFunction = (
  context: SimulationContext,
  until: number,
  maxEvents: number,
  horizon: number,
) => number | PromiseLike<unknown>;

export const advanceToEnd: AdvanceFunction = (context, until, maxEvents, horizon) => {
  context.wasm._begin_run(context.pointer, until, maxEvents, horizon);
  return dispatchEvents(context);
};

export function readLimits(
  context: SimulationContext,
  { until = Infinity, maxEvents = Infinity }: RunOptions,
): Required<RunOptions> {
  if (!(typeof until === 'number' && until >= context.time))
    throw createArgumentError('until must be a number, and not in the past', until, context);
  checkCount(maxEvents, 'maxEvents', context);
  return { until, maxEvents };
}

/** Marks the simulation as running, until `endRun`. */
export function beginRun(context: SimulationContext): void {
  context.checkNotDisposed();
  if (context.isRunning) {
    throw context.createError('ALREADY_RUNNING', 'a run is in progress, so run, step and runAsync cannot be called');
  }
  context.isRunning = true;
  context.isStopped = false;
}

export function endRun(context: SimulationContext): void {
  context.isRunning = false;
  if (context.isDisposed) context.freeKernel();
  else if (
    context.handlers.length > MAX_RETAINED_TABLE_LENGTH &&
    context.wasm._get_queue_size(context.queuePointer) === 0
  )
    context.releaseTables();
  for (const plugin of context.plugins.values()) plugin.onRunEnd?.();
}

export function createRunResult(context: SimulationContext, stopReason: number, eventCount: number): RunResult {
  if (stopReason === StopReason.outOfMemory) throw createOutOfMemoryError(context);
  let waitingCount = 0;
  for (const plugin of context.plugins.values()) waitingCount += plugin.countWaiting?.() ?? 0;
  return { reason: REASON_NAMES[-stopReason], events: eventCount, now: context.time, waiting: waitingCount };
}

function runSynchronously(
  context: SimulationContext,
  until: number,
  maxEvents: number,
  advanceRun: AdvanceFunction,
): number {
  beginRun(context);
  try {
    const stopReason = advanceRun(context, until, maxEvents, Infinity);
    if (typeof stopReason === 'number') return stopReason;
    throw context.createError('ASYNC_HANDLER', 'a handler returned a promise, which only runAsync can wait for');
  } finally {
    endRun(context);
  }
}

export function runSimulation(context: SimulationContext, options: RunOptions, advanceRun = advanceToEnd): RunResult {
  checkOptions(options, ['until', 'maxEvents'], 'run', context);
  const { until, maxEvents } = readLimits(context, options);
  const initialEventCount = context.totalEventCount;
  return createRunResult(
    context,
    runSynchronously(context, until, maxEvents, advanceRun),
    context.totalEventCount - initialEventCount,
  );
}

export function stepSimulation(context: SimulationContext, advanceRun = advanceToEnd): boolean {
  const stopReason = runSynchronously(context, Infinity, 1, advanceRun);
  if (stopReason === StopReason.outOfMemory) throw createOutOfMemoryError(context);
  return stopReason !== StopReason.empty;
}
