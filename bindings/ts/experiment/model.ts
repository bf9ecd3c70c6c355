import type { RunResult } from '../core/types.ts';
import type { Model } from '../network/index.ts';
import type { Simulation } from '../simulation.ts';
import type { Warning } from './metric-extraction.ts';
import type { Job, JobFailure, WorkerConfig } from './protocol.ts';
import type { BlockWriter } from './result-block.ts';
import type { Params, Settings } from './types.ts';

const EVENTS_PER_SLICE = 50_000;

/** The report of one run. The other fields depend on the kind of model. */
export interface RunReport {
  now: number;
  warnings?: Warning[];
  /** The names of the deadlocked stations and resources, if there are any. */
  deadlock?: string[];
}

/** Outputs of a run besides its report. None affects the report. */
export interface RunOutputs {
  visitLog?(csv: string): void;
  onProgress?(now: number): void;
}

/** A simulation that has been set up, and whose caller runs and disposes of it. */
export interface OpenSimulation {
  sim: Simulation;
  /** False if the model is known to run out of events. */
  canRunForever: boolean;
  /** Returns the report of the statistics since their last reset. */
  readReport(): RunReport;
  /** Returns the data that the model has passed to the engine so far, which contains its schedules. */
  listInputs(): unknown[];
}

/** A model that can run any replication of any scenario. Every method propagates the model's errors. */
export interface LoadedModel {
  settings: Settings;
  /** The `about.params` of a module, with `undefined` for each value that is a function. */
  defaultParams?: Params | undefined;
  runJob(job: Job, outputs?: RunOutputs): Promise<RunReport>;
  /** Runs `job`, and appends its result to `writer`. Appends nothing if it throws. */
  measureJob(job: Job, writer: BlockWriter): Promise<void> | void;
  /** An optional fast path for up to `maxCount` consecutive replications from `job`. Returns how many it appended. */
  measureShortJobs?(job: Job, maxCount: number, writer: BlockWriter): number;
  openSimulation(job: Job): Promise<OpenSimulation>;
}

/** Runs `sim` in slices, and calls `onSlice` between them. Throws ENDLESS_MODEL if the clock stops advancing. */
export function runSimulationUntil(sim: Simulation, until: number, onSlice?: (now: number) => void): RunResult {
  while (true) {
    const result = sim.run({ until, maxEvents: EVENTS_PER_SLICE });
    if (result.reason !== 'maxEvents') return result;
    onSlice?.(sim.now);
    if (sim.context.kernel.isStalled()) {
      const cause = 'an event or a process repeats with a delay of 0';
      throw sim.context.createError('ENDLESS_MODEL', `the clock has not advanced for 20 million events: ${cause}`);
    }
  }
}

/** Returns the settings in `config`, with the model's `defaults` for those that are absent. */
export function resolveSettings(
  config: WorkerConfig,
  defaults: Pick<Model, 'until' | 'warmup' | 'origin'> & { timeUnit?: string },
): Settings {
  return {
    seed: config.seed,
    until: config.until ?? defaults.until ?? null,
    warmup: config.warmup ?? defaults.warmup ?? 0,
    ...(config.forkTime !== undefined && { forkTime: config.forkTime }),
    timeUnit: defaults.timeUnit ?? null,
    origin: defaults.origin ?? null,
  };
}

export function createDeadlockFailure({ now, deadlock = [] }: RunReport): JobFailure {
  return { kind: 'deadlock', message: `deadlock at ${now}: ${deadlock.join(', ')} block each other` };
}
