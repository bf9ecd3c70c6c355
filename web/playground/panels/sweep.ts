import type { ExperimentOptions, Scenario } from 'tickless/experiment';
import * as v from 'valibot';
import { type ModelDocument, type SavedResult, savedResultSchema } from '../document/document.ts';
import { computeModelHash } from '../document/model-hash.ts';
import type { ActiveRun } from '../run-controller.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { SweepFields } from './sweep-form.ts';

const RETAINED_SEGMENT_METRIC_PATTERN =
  /\.serviceLevel$|^groups\..*\.(system\.(\w+|time\.(mean|p95))|wait\.(mean|p95))$/;

/** Runs an experiment on `document`, with `network` as its resolved model, if any. Code runs only in sandboxes. */
export async function runSweep(
  document: ModelDocument,
  { network }: ActiveRun,
  { parameter, values, ...options }: SweepFields & Pick<ExperimentOptions, 'onProgress' | 'signal'>,
): Promise<SavedResult> {
  const { experiment } = await import('tickless/experiment');
  const model = network ?? { startWorker: () => new Sandbox({ type: 'experiment', code: document.text }) };
  const result = await experiment({ ...options, model, seed: document.seed, sweep: { [parameter]: values } });
  for (const scenario of result.scenarios) {
    removeSegmentDetails(scenario);
    removeDegenerateIntervals(scenario);
  }
  // The round trip turns non-finite numbers into null, as a link would. The schema drops the per-replication values.
  const json = JSON.stringify({ ...result, parameter, modelHash: computeModelHash(document) });
  return v.parse(savedResultSchema, JSON.parse(json));
}

/** Retains the main metrics of each interval and group. All of them would be thousands, in every link and draft. */
function removeSegmentDetails({ metrics }: Scenario): void {
  for (const path of Object.keys(metrics)) {
    if (/^(intervals|groups)\./.test(path) && !RETAINED_SEGMENT_METRIC_PATTERN.test(path)) delete metrics[path];
  }
}

/** Identical replications, such as those of a replayed log, are one observation and have no confidence interval. */
function removeDegenerateIntervals({ metrics }: Scenario): void {
  for (const estimate of Object.values(metrics)) {
    if (new Set(estimate.values).size === 1) Object.assign(estimate, { low: null, high: null });
  }
}
