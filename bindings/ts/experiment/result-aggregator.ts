import type { Aggregator } from '../../wasm/generated/analysis.js';
import { AggregatorStatus } from '../../wasm/generated/enums.ts';
import { TicklessError } from '../core/errors.ts';
import { nanToNull } from '../statistics/summary.ts';
import { acquireAnalysisInstance } from './analysis-instance.ts';
import { checkLimit, createUnknownNameError } from './errors.ts';
import type { Warning } from './metric-extraction.ts';
import type { Job, JobOverrides, JobResult } from './protocol.ts';
import type { AggregationOptions, ReplicationPolicy } from './resolve-options.ts';
import { BlockWriter, type ResultBlock } from './result-block.ts';
import type { ExperimentResult, Failure, Interval, Params, Progress, Scenario, Settings } from './types.ts';
import type { JobQueue } from './worker-pool.ts';

/** The text that the replications of a scenario produced. The engine stores their numbers. */
interface ScenarioMessages {
  failures: Failure[];
  /** The earliest occurrence of each warning. */
  warnings: Map<string, { replication: number; position: number; message: string; loadPath: string }>;
}

/** The job queue of a whole experiment, and its result: a wrapper of the engine's `ExperimentAggregator`. */
export class ResultAggregator implements JobQueue {
  readonly size: number;
  readonly #scenarios: Params[];
  readonly #policy: AggregationOptions;
  readonly #overrides: JobOverrides | undefined;
  readonly #writer = new BlockWriter();
  readonly #messages: ScenarioMessages[];
  readonly #wasm = acquireAnalysisInstance();
  readonly #wasmAggregator: Aggregator;
  readonly #pathIds = new Map<string, number>();
  readonly #pathsById: string[] = [];
  #layout = { paths: [] as string[], ids: new Uint32Array() };
  #finalProgress: Progress | undefined;

  /** Every job gets `overrides`. */
  constructor(scenarios: Params[], policy: AggregationOptions, overrides?: JobOverrides) {
    const { replications, precision, isMinExplicit, allowFailures = false } = policy;
    this.size = scenarios.length * replications;
    this.#scenarios = scenarios;
    this.#policy = policy;
    this.#overrides = overrides;
    this.#messages = scenarios.map(() => ({ failures: [], warnings: new Map() }));
    this.#wasmAggregator = new this.#wasm.Aggregator(scenarios.length, replications, allowFailures);
    this.#wasmAggregator.setBaseline(policy.baselineIndex ?? 0);
    if (policy.shouldCorrectTail) this.#wasmAggregator.enableTailCorrection();
    if (precision)
      this.#wasmAggregator.setPrecision(precision.metric, precision.relative, isMinExplicit ? precision.min : 0);
  }

  get isFinished(): boolean {
    return this.#finalProgress !== undefined || this.#wasmAggregator.isFinished();
  }

  takeJobs(maxCount: number): Job[] {
    const numbers = this.#wasmAggregator.takeJobs(maxCount);
    const jobs: Job[] = [];
    for (let offset = 0; offset < numbers.length; offset += 2)
      jobs.push({ scenario: numbers[offset], replication: numbers[offset + 1], overrides: this.#overrides });
    return jobs;
  }

  recordResult(job: Job, result: JobResult): void {
    this.#writer.appendResult(result);
    this.recordBlock([job], this.#writer.takeBlocks()[0]);
  }

  recordBlock(jobs: Job[], block: ResultBlock): void {
    if ('kind' in block) {
      const [{ scenario, replication }] = jobs;
      this.#messages[scenario].failures.push({ scenario, replication, kind: block.kind, message: block.message });
      this.#checkStatus(this.#wasmAggregator.recordFailure(scenario, replication));
      return;
    }
    const { paths, values, sketchBytes, isRandom } = block;
    if (paths !== this.#layout.paths) this.#layout = { paths, ids: Uint32Array.from(paths, this.#getPathId) };
    const summaryIds = block.sketchPaths.map(this.#getPathId);
    const sketchTable = block.sketchTable.slice();
    for (let offset = 1; offset < sketchTable.length; offset += 3)
      sketchTable[offset] = summaryIds[sketchTable[offset]];
    for (const index in block.warnings) this.#recordWarnings(jobs[index], block.warnings[index]);
    const jobNumbers = new Uint32Array(2 * jobs.length);
    for (let index = 0; index < jobs.length; index++) {
      jobNumbers[2 * index] = jobs[index].scenario;
      jobNumbers[2 * index + 1] = jobs[index].replication;
    }
    const { ids } = this.#layout;
    this.#checkStatus(this.#wasmAggregator.recordBlock(jobNumbers, ids, values, sketchTable, sketchBytes, isRandom));
  }

  getProgress(): Progress {
    if (this.#finalProgress) return this.#finalProgress;
    const [doneCount, total, failedCount] = Array.from(this.#wasmAggregator.getProgress());
    return { done: doneCount, total, failed: failedCount };
  }

  /** Returns the result of the finished experiment, and disposes of the aggregator. */
  takeResult(settings: Settings): ExperimentResult {
    const { precision, allowFailures = false, baselineIndex } = this.#policy;
    const scenarios = this.#scenarios.map((params, index) => this.#summarizeScenario(params, index));
    this.dispose();
    const failures = scenarios.flatMap((scenario) => scenario.failures);
    const baseline = baselineIndex !== undefined && { baseline: baselineIndex };
    return { ...settings, precision, allowFailures, quantiles: 'pooled', ...baseline, scenarios, failures };
  }

  /** Frees the engine's memory. Afterwards only `isFinished` and `getProgress` are valid. */
  dispose(): void {
    if (this.#finalProgress) return;
    this.#finalProgress = this.getProgress();
    this.#wasmAggregator.delete();
  }

  readonly #getPathId = (path: string): number => {
    const id = this.#pathIds.get(path) ?? this.#wasmAggregator.internPath(path);
    if (this.#pathsById[id] === undefined) this.#pathIds.set(path, id);
    this.#pathsById[id] = path;
    return id;
  };

  #checkStatus(metricCount: number): void {
    if (metricCount === -AggregatorStatus.unknownMetric) {
      const ids = new Set(this.#scenarios.flatMap((_, index) => Array.from(this.#wasmAggregator.listMetrics(index))));
      const paths = Array.from(ids, (id) => this.#pathsById[id]);
      throw createUnknownNameError('metric', this.#policy.precision?.metric ?? '', paths);
    }
    if (metricCount === -AggregatorStatus.outOfMemory)
      throw new TicklessError('OUT_OF_MEMORY', 'the results exceed the memory of the engine; sweep fewer values');
    checkResultSize(metricCount, this.#scenarios.length, this.#policy);
  }

  #recordWarnings({ scenario, replication }: Job, warnings: Warning[]): void {
    const firstWarnings = this.#messages[scenario].warnings;
    for (const [position, { code, station, resource, message }] of warnings.entries()) {
      // A message about a station or a resource can contain numbers that differ between replications.
      const key = `${code} ${station ?? resource ?? message}`;
      const section = station === undefined ? 'resources' : 'stations';
      const loadPath = code === 'OVERLOADED' ? `${section}.${station ?? resource}.offeredLoad` : '';
      if (replication < (firstWarnings.get(key)?.replication ?? Infinity))
        firstWarnings.set(key, { replication, position, message, loadPath });
    }
  }

  #summarizeScenario(params: Params, index: number): Scenario {
    const replications = this.#wasmAggregator.countReplications(index);
    const metrics: Scenario['metrics'] = {};
    const differences: Scenario['differences'] = {};
    for (const id of Array.from(this.#wasmAggregator.listMetrics(index))) {
      const numbers = this.#wasmAggregator.getEstimate(index, id);
      const values = copyValues(numbers, replications);
      metrics[this.#pathsById[id]] = { ...readInterval(numbers, replications), values };
      differences[this.#pathsById[id]] = readInterval(numbers, replications + 4);
    }
    // Workers may have run beyond the replication at which a precision stopped.
    const sortIncludedItems = <Item extends { replication: number; position?: number }>(items: Iterable<Item>) =>
      [...items]
        .filter(({ replication }) => replication < replications)
        .sort((a, b) => a.replication - b.replication || (a.position ?? 0) - (b.position ?? 0));
    const failures = sortIncludedItems(this.#messages[index].failures);
    // A load that is estimated from the run can reach 1 by chance in one replication, so the mean decides.
    const warnings = sortIncludedItems(this.#messages[index].warnings.values())
      .filter(({ loadPath }) => !((metrics[loadPath]?.mean ?? 1) < 1))
      .map(({ message }) => message);
    const isPrecise = this.#policy.precision && this.#wasmAggregator.isPrecise(index);
    const name = this.#policy.scenarioNames && { name: this.#policy.scenarioNames[index] };
    return { ...name, params, replications, metrics, differences, failures, warnings, precise: isPrecise };
  }
}

/** Returns the first `count` of `numbers`, with null for NaN. */
function copyValues(numbers: ArrayLike<number>, count: number): (number | null)[] {
  // Separate loops keep an array that has no null unboxed: V8 specializes each store for the arrays that it has seen.
  const values = new Array<number | null>(count);
  let index = 0;
  for (; index < count && !Number.isNaN(numbers[index]); index++) values[index] = numbers[index];
  for (; index < count; index++) values[index] = nanToNull(numbers[index]);
  return values;
}

export function readInterval(numbers: ArrayLike<number>, start: number): Interval {
  const [mean, low, high] = [0, 1, 2].map((offset) => nanToNull(numbers[start + offset]));
  return { mean, low, high, count: numbers[start + 3] };
}

/** Throws `LIMIT_EXCEEDED` for a result that would be too large. `metricCount` is known only from a report. */
export function checkResultSize(metricCount: number, scenarioCount: number, policy: ReplicationPolicy): void {
  const intervalCount = metricCount * scenarioCount;
  checkLimit('intervals', intervalCount, 'each scenario has an interval for every metric, so sweep fewer values');
  const hint = 'each replication stores a value for every metric, so run fewer replications or scenarios';
  checkLimit('values', intervalCount * (policy.precision?.min ?? policy.replications), hint);
}
