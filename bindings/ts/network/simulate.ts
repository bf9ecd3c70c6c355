import { NetworkRunStatus } from '../../wasm/generated/enums.ts';
import type { NetworkRun as NetworkRunHandle } from '../../wasm/generated/network.js';
import { checkFunction, checkOptions, createArgumentError } from '../core/validation.ts';
import type { AttachOptions } from './attach.ts';
import { type CompiledModel, compileModel, type Span } from './compile.ts';
import type { Model } from './model/types.ts';
import { acquireNetworkInstance } from './network-instance.ts';
import { type PackedReport, unpackReport, type WarningRecords } from './packed-report.ts';
import type { NetworkReport } from './report.ts';
import { toRunError } from './run-error.ts';
import { createVisitFormatter } from './visit-log.ts';

export interface SimulateOptions extends Span, AttachOptions {
  /** With `replication`, it determines every draw. Both default to 0. */
  seed?: number | undefined;
  replication?: number | undefined;
  /** Receives the simulation time about every million events, and at the end. */
  onProgress?: ((now: number) => void) | undefined;
}

/** A complete run. `events` and `fingerprint` include the warm-up. */
export interface SimulationReport extends NetworkReport {
  reason: 'empty' | 'until' | 'deadlock';
  now: number;
  events: number;
  fingerprint: string;
}

const OPTION_NAMES = ['seed', 'replication', 'until', 'warmup', 'visitLog', 'onProgress'];
const STATUS_NAMES = Object.keys(NetworkRunStatus) as (keyof typeof NetworkRunStatus)[];

/**
 * Runs a network from start to end inside the engine, and frees its memory. Reads no file: see `loadModel`.
 * Throws a `ModelError` for an invalid model, `ENDLESS_MODEL` for a run that would never end, `INVALID_ARGUMENT` for a
 * duration too small to advance the clock, and `SEQUENCE_EXHAUSTED` or `LIMIT_EXCEEDED` with the station's name.
 */
export function simulate(model: Model | CompiledModel, options: SimulateOptions = {}): SimulationReport {
  const compiledModel = compileModel(model);
  checkOptions(options, OPTION_NAMES, 'simulate');
  const { seed = 0, replication = 0, visitLog, onProgress } = options;
  const { until = Infinity, warmup } = compiledModel.checkRun(options);
  checkSeed(seed, replication);
  if (onProgress !== undefined) checkFunction(onProgress, 'onProgress');
  if (visitLog !== undefined) checkFunction(visitLog, 'visitLog');

  try {
    const settings = { seed, replication, until, warmup, visitLog, onProgress };
    return unpackRun(runNetwork(compiledModel, settings, false), compiledModel.model);
  } finally {
    if (compiledModel !== model) compiledModel.releaseHandle();
  }
}

/** @internal */
export function checkSeed(seed: number, replication: number): void {
  if (!Number.isSafeInteger(seed)) throw createArgumentError('seed must be an integer', seed);
  if (!Number.isSafeInteger(replication) || replication < 0)
    throw createArgumentError('replication must be an integer, 0 or more', replication);
}

/** @internal The validated options of a run. */
export interface RunSettings extends AttachOptions, Pick<SimulateOptions, 'onProgress'> {
  seed: number;
  replication: number;
  /** The end time, or Infinity for no limit. */
  until: number;
  warmup: number;
}

/** @internal */
export interface PackedRun extends Pick<SimulationReport, 'reason' | 'now' | 'events'> {
  fingerprint: bigint;
  report: PackedReport;
}

/** @internal Runs a network, and returns its report as numbers. */
export function runNetwork(
  compiledModel: CompiledModel,
  settings: RunSettings,
  shouldEncodeSketches: boolean,
): PackedRun {
  const { seed, replication, until, warmup, visitLog, onProgress } = settings;
  const formatVisits = visitLog && createVisitFormatter(compiledModel, compiledModel.listTexts(), visitLog);
  const { NetworkRun } = acquireNetworkInstance();
  const run = new NetworkRun(compiledModel.getHandle(), seed, replication, until, warmup, Boolean(visitLog));
  try {
    const reason = advanceRun(run, onProgress, formatVisits);
    return readPackedRun(run, compiledModel, reason, warmup, shouldEncodeSketches);
  } finally {
    run.delete();
  }
}

/** @internal Executes the events of `run` up to its end time, and returns the reason why it stopped. */
export function advanceRun(
  run: NetworkRunHandle,
  onProgress: SimulateOptions['onProgress'],
  formatVisits?: ReturnType<typeof createVisitFormatter>,
): SimulationReport['reason'] {
  while (true) {
    const reason = STATUS_NAMES[run.advance()];
    formatVisits?.(run.takeVisits());
    if (reason === 'failed') throw toRunError(run.getError(), run.getTime());
    if (reason !== 'visitLogFull') onProgress?.(run.getTime());
    if (reason !== 'visitLogFull' && reason !== 'progress') return reason;
  }
}

/** @internal */
export function readPackedRun(
  run: NetworkRunHandle,
  { reportDecoder }: CompiledModel,
  reason: SimulationReport['reason'],
  warmup: number,
  shouldEncodeSketches: boolean,
): PackedRun {
  const warnings: WarningRecords = [];
  const record = run.readReport(warmup, shouldEncodeSketches, warnings);
  const report = reportDecoder.decodeRecord(record, warnings, () => run.listReportKeys());
  return { reason, now: run.getTime(), events: run.getEventCount(), fingerprint: run.getFingerprint(), report };
}

/** @internal */
export function unpackRun({ reason, now, events, fingerprint, report }: PackedRun, model: Model): SimulationReport {
  const fingerprintText = BigInt.asUintN(64, fingerprint).toString(16).padStart(16, '0');
  return unpackReport(report, model, { reason, now, events, fingerprint: fingerprintText });
}
