import { type Remote, wrap } from 'comlink';
import type { Scenario } from 'tickless/experiment';
import type { Model } from 'tickless/network';
import type { ParameterValue } from '../sandbox/model-metadata.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { ForkHost, Trajectory } from './fork-host.ts';
import type { ForkPoint } from './fork-point.ts';

const SAMPLE_INTERVAL_COUNT = 48;
/** The statistics cover every future, and the charts at most this number. */
export const MAX_CHARTED_FUTURE_COUNT = 50;

export interface WhatIfFields {
  parameter: string;
  value: ParameterValue;
  duration: number;
  futureCount: number;
}

/** The futures of one scenario. A trajectory is undefined if its future failed. */
export type Futures = Scenario & { trajectories: (Trajectory | undefined)[] };

export interface WhatIfResult extends WhatIfFields {
  forkPoint: ForkPoint;
  times: number[];
  unchanged: Futures;
  changed: Futures;
}

/** Calls `action` with a new sandbox, and terminates it when the action settles or `signal` is aborted. */
export async function withForkHost<Result>(
  action: (host: Remote<ForkHost>) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  signal?.throwIfAborted();
  const sandbox = new Sandbox({ type: 'fork' });
  const abortion = new Promise<never>((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)));
  return Promise.race([action(wrap<ForkHost>(sandbox)), abortion]).finally(() => sandbox.terminate());
}

/** Runs pairs of futures with common random numbers. `onProgress` receives the fraction that is complete. */
export function compareFutures(
  model: Model,
  forkPoint: ForkPoint,
  fields: WhatIfFields,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (fraction: number) => void },
): Promise<WhatIfResult> {
  const { parameter, value, duration, futureCount } = fields;
  const scenarios = { unchanged: {}, changed: { [parameter]: value } };
  const times = Array.from(
    { length: SAMPLE_INTERVAL_COUNT + 1 },
    (_, index) => forkPoint.recording.now + duration * (index / SAMPLE_INTERVAL_COUNT),
  );
  const chartedCount = Math.min(futureCount, MAX_CHARTED_FUTURE_COUNT);
  const reportProgress = (pairCount: number) => onProgress(pairCount / (chartedCount + futureCount));
  return withForkHost(async (host) => {
    // A pending warm-up would restart the statistics in the middle of the futures.
    const snapshot = await host.saveSnapshot(model, forkPoint, 0);
    await host.checkParams(scenarios.changed);
    const trajectories: Futures['trajectories'][] = [[], []];
    for (let replication = 0; replication < chartedCount; replication++) {
      for (const [index, params] of Object.values(scenarios).entries())
        trajectories[index].push(await host.sampleFuture(replication, params, times));
      reportProgress(replication + 1);
    }
    const { experiment } = await import('tickless/experiment');
    const result = await experiment({
      snapshot,
      scenarios,
      replications: futureCount,
      until: times[SAMPLE_INTERVAL_COUNT],
      signal,
      onProgress: ({ done }) => reportProgress(chartedCount + done / 2),
    });
    const [unchanged, changed] = result.scenarios.map((scenario, index) => ({
      ...scenario,
      trajectories: trajectories[index],
    }));
    return { ...fields, forkPoint, times, unchanged, changed };
  }, signal);
}
