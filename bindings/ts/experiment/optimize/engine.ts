import { formatEngineMessage } from '../../messages/message-format.ts';
import { createProblem } from '../../network/model/diagnostic.ts';
import { nanToNull } from '../../statistics/summary.ts';
import { acquireAnalysisInstance } from '../analysis-instance.ts';
import { createUsageError } from '../errors.ts';
import { getSummaryPath } from '../metric-extraction.ts';
import type { JobResult } from '../protocol.ts';
import { readInterval } from '../result-aggregator.ts';
import type { Params } from '../types.ts';
import type { PathRange } from './search-ranges.ts';
import type { CandidatePlan, OptimizationProgress, PlanSummary } from './types.ts';

export interface ProblemSpec {
  ranges: PathRange[];
  objective: string;
  isMaximized: boolean;
  constraints: readonly string[];
  maxReplications: number;
}

/** Consecutive replications of one plan. */
export interface SimulationRequest {
  params: Params;
  firstReplication: number;
  replicationCount: number;
}

// The values that bindings/wasm/analysis/optimizer.cpp returns. The empty plan is the model as given.
type EnginePlan = Float64Array;
type EngineProblem = { path: (string | number)[]; cause: (string | number)[] };
type EngineRequest = Omit<SimulationRequest, 'params'> & { plan: EnginePlan };

interface EngineSummary {
  plan: EnginePlan;
  objective: number;
  isFeasible: boolean;
  constraint?: string;
  constraintValue: number;
}

interface EngineEstimate {
  plan: EnginePlan;
  objective: Float64Array;
  difference: Float64Array;
  isFeasible: boolean;
  constraints: {
    text: string;
    sourceIndex: number;
    value: Float64Array;
    bound: number;
    shortfall: number;
    isSatisfied: boolean;
  }[];
}

const PHASES = ['search', 'selection', 'confirmation'] as const;

/** A wrapper of the engine's `Optimizer`, which converts its plans to `params`. */
export class OptimizerEngine {
  readonly #optimizer = new (acquireAnalysisInstance().Optimizer)();
  #ranges: PathRange[] = [];
  /** The metrics that each result must contain, in this order. Set by `startSearch`. */
  metricPaths: string[] = [];

  /** Returns plans from which the caller can learn the paths of the metrics. Throws if `spec` is invalid. */
  setSpec(spec: ProblemSpec): Params[] {
    this.#ranges = spec.ranges;
    const toNumber = (value: unknown) => (typeof value === 'number' ? value : Number.NaN);
    const ranges = spec.ranges.map(({ values, baselineValue, ...range }) => ({
      ...range,
      values: values.every(Number.isFinite) ? values : values.map(() => Number.NaN),
      baselineValue: toNumber(baselineValue),
    }));
    const plans: EnginePlan[] = this.#optimizer.setSpec({ ...spec, ranges });
    this.#throwProblems();
    return plans.map(this.#toParams);
  }

  /** Throws if the spec names a metric that is not in `reportPaths`. */
  startSearch(reportPaths: string[], seed: number): void {
    this.metricPaths = this.#optimizer.startSearch(reportPaths, seed);
    this.#throwProblems();
  }

  /** Returns the requests that the search is waiting for, or none if it has finished. */
  getRequests(): SimulationRequest[] {
    const requests: EngineRequest[] = this.#optimizer.getRequests();
    return requests.map(({ plan, ...range }) => ({ params: this.#toParams(plan), ...range }));
  }

  /** Answers one request with the result of each of its replications. */
  recordResults(requestIndex: number, results: JobResult[]): void {
    const metricCount = this.metricPaths.length;
    const values = new Float64Array(results.length * metricCount);
    const summaryPaths = this.metricPaths.map(getSummaryPath);
    const hasPercentile = summaryPaths.some(Boolean);
    const sketches: (Uint8Array | undefined)[] = [];
    let hasFailed = false;
    for (const [index, result] of results.entries()) {
      if ('kind' in result) {
        hasFailed = true;
        continue;
      }
      values.set(result.values, index * metricCount);
      if (hasPercentile) sketches.push(...summaryPaths.map((path) => (path ? result.sketches[path] : undefined)));
    }
    this.#optimizer.recordSamples(requestIndex, values, sketches, hasFailed);
  }

  getState(): Pick<OptimizationProgress, 'phase' | 'best'> {
    const incumbent: EngineSummary = this.#optimizer.getIncumbent();
    const best = incumbent.plan.length > 0 ? this.#toSummary(incumbent) : null;
    return { phase: PHASES[this.#optimizer.getPhase()], best };
  }

  getHistory(): PlanSummary[] {
    return this.#optimizer.getHistory().map(this.#toSummary);
  }

  /** Returns the selected plan, the model as given, and then the runners-up. The search must have finished. */
  getEstimates(): CandidatePlan[] {
    const estimates: EngineEstimate[] = this.#optimizer.getEstimates();
    return estimates.map(({ plan, isFeasible, objective, difference, constraints }) => ({
      params: this.#toParams(plan),
      feasible: isFeasible,
      objective: readInterval(objective, 0),
      difference: readInterval(difference, 0),
      constraints: constraints.map(({ text, sourceIndex, value, bound, isSatisfied, shortfall }) => ({
        expression: text,
        index: sourceIndex,
        ...readInterval(value, 0),
        bound: nanToNull(bound),
        satisfied: isSatisfied,
        shortfall: shortfall || 0,
      })),
    }));
  }

  dispose(): void {
    this.#optimizer.delete();
  }

  readonly #toParams = (plan: EnginePlan): Params =>
    Object.fromEntries(
      Array.from(plan, (number, index) => {
        const { path, values } = this.#ranges[index];
        return [path, values.length > 0 ? values[number] : number];
      }),
    );

  readonly #toSummary = ({ plan, objective, isFeasible, constraint, constraintValue }: EngineSummary): PlanSummary => ({
    params: this.#toParams(plan),
    objective: nanToNull(objective),
    feasible: isFeasible,
    tightestConstraint: constraint === undefined ? null : { expression: constraint, value: nanToNull(constraintValue) },
  });

  #throwProblems(): void {
    const problems: EngineProblem[] = this.#optimizer.getProblems();
    const messages = problems.map(({ path, cause }) => createProblem(path, formatEngineMessage(cause)).message);
    if (messages.length > 0) throw createUsageError(messages.join('\n'));
  }
}
