// The worker's side of a warm-up search: the probe, and the pilot replications.
import type { RunResult } from '../core/types.ts';
import { isRecord } from './errors.ts';
import { MetricExtractor, type MetricValues, selectMetrics } from './metric-extraction.ts';
import { createDeadlockFailure, type LoadedModel, type OpenSimulation, runSimulationUntil } from './model.ts';
import type { Job, JobFailure, JobResult, PilotPlan } from './protocol.ts';

/** The failure of a probe or a pilot replication whose model has stopped or run out of events. */
export const RUN_ENDED_FAILURE: JobFailure = { kind: 'error', message: 'its run ends' };

/** The probe appends these paths to its metrics, once for each schedule of the model. */
export const PERIOD_PATH = 'schedule.period';
export const LAST_CHANGE_PATH = 'schedule.lastChangeTime';

/** Appends the timing of every schedule and every list of arrival times inside `input` to `result`. */
function appendSchedules(input: unknown, result: MetricValues): void {
  if (!isRecord(input) || (Array.isArray(input) && !isRecord(input[0]))) return;
  const appendMetric = (path: string, value: unknown) => {
    if (typeof value !== 'number') return;
    result.paths.push(path);
    result.values.push(value);
  };
  const { steps, repeat, period, times } = input;
  appendMetric(PERIOD_PATH, Array.isArray(steps) ? repeat : 'interval' in input && period);
  if (Array.isArray(steps) && repeat === undefined) appendMetric(LAST_CHANGE_PATH, steps.at(-1)[0]);
  if (Array.isArray(times))
    appendMetric(
      LAST_CHANGE_PATH,
      times.reduce((maxTime, time) => Math.max(maxTime, time), 0),
    );
  if (!Array.isArray(steps)) for (const value of Object.values(input)) appendSchedules(value, result);
}

/** Appends the path "PATH.failures" to `result` for each station or resource PATH of `input` that can fail. */
function appendFailurePaths(input: unknown, result: MetricValues): void {
  for (const section of ['stations', 'resources']) {
    for (const [name, pool] of Object.entries((isRecord(input) && input[section]) || {})) {
      if (!pool?.failures) continue;
      result.paths.push(`${section}.${name}.failures`);
      result.values.push(1);
    }
  }
}

function readWindow({ sim, readReport }: OpenSimulation, { reason }: RunResult, extractor: MetricExtractor): JobResult {
  const report = readReport();
  if (report.deadlock) return createDeadlockFailure(report);
  return reason === 'stopped' || reason === 'empty' || sim.size === 0
    ? RUN_ENDED_FAILURE
    : extractor.extractMetrics(report);
}

function runProbe(simulation: OpenSimulation, eventCount: number): JobResult {
  const { sim } = simulation;
  if (!simulation.canRunForever || runSimulationUntil(sim, sim.now).reason === 'stopped') return RUN_ENDED_FAILURE;
  const result = readWindow(simulation, sim.run({ maxEvents: eventCount }), new MetricExtractor());
  if ('kind' in result) return result;
  for (const input of simulation.listInputs()) {
    appendSchedules(input, result);
    appendFailurePaths(input, result);
  }
  return result;
}

/** Returns the values of `paths` for each window in turn. */
function runWindows(simulation: OpenSimulation, plan: PilotPlan, paths: string[]): JobResult {
  const { sim } = simulation;
  const extractor = new MetricExtractor();
  const values: number[] = [];
  if (runSimulationUntil(sim, plan.startTime).reason === 'stopped') return RUN_ENDED_FAILURE;
  for (let windowNumber = 1; windowNumber <= plan.windowCount; windowNumber++) {
    sim.resetStats();
    const runResult = runSimulationUntil(sim, plan.startTime + windowNumber * plan.windowLength);
    const result = readWindow(simulation, runResult, extractor);
    if ('kind' in result) return result;
    for (const value of selectMetrics(result, paths).values) values.push(value);
  }
  return { paths, values, warnings: [], sketches: {}, isRandom: false };
}

/** Runs a job that has the override `probeEventCount` or `pilotPlan`. Propagates the model's errors. */
export async function runPilotJob(model: LoadedModel, job: Job): Promise<JobResult> {
  const { probeEventCount = 0, pilotPlan, paths = [] } = job.overrides ?? {};
  const simulation = await model.openSimulation(job);
  try {
    return pilotPlan ? runWindows(simulation, pilotPlan, paths) : runProbe(simulation, probeEventCount);
  } finally {
    simulation.sim.dispose();
  }
}
