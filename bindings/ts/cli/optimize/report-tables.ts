// The contents of an optimization's report, which the text and HTML formats share.
import type { ResolvedOptimization } from '../../experiment/optimize/problem.ts';
import type {
  CandidatePlan,
  ConstraintEstimate,
  OptimizationResult,
  PlanEstimate,
} from '../../experiment/optimize/types.ts';
import type { Interval, Params } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { createFormatter, getMargin } from '../report/number-format.ts';
import { pluralize } from '../report/report-data.ts';

export interface OptimizationReport {
  name: string;
  optimization: ResolvedOptimization;
  result: OptimizationResult;
}

/** A table whose first column is aligned left, and whose other columns are aligned right. */
export interface PlanTable {
  title: string;
  header: string[];
  rows: string[][];
}

const MAX_LISTED_CHANGE_COUNT = 2;

export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '–');

export const formatNumber = (value: number | null): string =>
  value === null ? '–' : String(Number(value.toPrecision(6)));

/** Returns a function that formats any of `intervals` with the same number of decimals. */
function createIntervalFormatter(intervals: Interval[]) {
  const format = createFormatter('number', intervals);
  return (value: number | null) => (value === null ? '–' : format(value));
}

function formatEstimates(intervals: Interval[], hasSign = false): string[] {
  const format = createIntervalFormatter(intervals);
  return intervals.map((interval) => {
    const margin = getMargin(interval);
    const sign = hasSign && (interval.mean ?? 0) > 0 ? '+' : '';
    return sign + format(interval.mean) + (margin && format(margin) !== format(0) ? ` ± ${format(margin)}` : '');
  });
}

function describeConstraintStatus({ satisfied, shortfall, mean }: ConstraintEstimate): string {
  if (mean === null) return 'no value';
  if (satisfied) return 'holds';
  return shortfall > 0 ? `fails by ${Number(shortfall.toPrecision(3))}` : 'not confirmed';
}

function describeFeasibility({ feasible, constraints }: PlanEstimate): string {
  const failedCount = constraints.filter(
    ({ satisfied, shortfall, mean }) => !satisfied && (shortfall > 0 || mean === null),
  ).length;
  if (feasible) return 'feasible';
  return failedCount > 0 ? `fails ${pluralize(failedCount, 'constraint')}` : 'not confirmed';
}

function describeChanges({ params }: CandidatePlan, selectedParams: Params): string {
  const paths = Object.keys(params).filter((path) => formatValue(params[path]) !== formatValue(selectedParams[path]));
  const texts = paths.slice(0, MAX_LISTED_CHANGE_COUNT).map((path) => `${path} = ${formatValue(params[path])}`);
  return paths.length > MAX_LISTED_CHANGE_COUNT
    ? `${texts[0]}, and ${paths.length - 1} more changes`
    : texts.join(', ');
}

/** Returns the decision in sentences: the objective, its difference from the model as given, and the work done. */
export function getSummaryLines({ optimization, result }: OptimizationReport): string[] {
  const { objective, baseline, difference, feasible, constraints, replications, seed } = result;
  const verdict =
    constraints.length === 0 && feasible ? 'Best plan' : feasible ? 'Best feasible plan' : 'Least infeasible plan';
  const lines = [`${verdict}: ${optimization.objective} = ${formatEstimates([objective])[0]}`];
  if (baseline && difference) {
    const feasibility = constraints.length > 0 ? `, ${describeFeasibility(baseline)}` : '';
    const [value, change] = [formatEstimates([baseline.objective])[0], formatEstimates([difference], true)[0]];
    lines.push(`Difference from the model as given (${value}${feasibility}): ${change}`);
  }
  const freshCount = formatCount(objective.count);
  lines.push(
    `${pluralize(replications, 'replication')} · seed ${seed} · 95% intervals from ${freshCount} that the search did not use`,
  );
  return lines;
}

export function buildPlanTables({ optimization, result }: OptimizationReport): PlanTable[] {
  const { params, baseline, constraints, candidates } = result;
  const format = (constraint: ConstraintEstimate) =>
    createIntervalFormatter(constraints.filter(({ index }) => index === constraint.index));
  const objectives = formatEstimates(candidates.map(({ objective }) => objective));
  const differences = formatEstimates(
    candidates.map(({ difference }) => difference),
    true,
  );
  const tables: PlanTable[] = [
    {
      title: 'Plan',
      header: ['path', 'value', 'as given'],
      rows: Object.entries(params).map(([path, value]) => [
        path,
        formatValue(value),
        formatValue(baseline?.params[path]),
      ]),
    },
    {
      title: 'Constraints',
      header: ['constraint', 'estimate', 'low', 'high', 'as given', 'status'],
      rows: constraints.map((constraint, position) => {
        const { expression, mean, low, high } = constraint;
        const values = [mean, low, high, baseline?.constraints[position].mean ?? null];
        return [expression, ...values.map(format(constraint)), describeConstraintStatus(constraint)];
      }),
    },
    {
      title: 'Runners-up',
      header: [
        'changes to the plan',
        optimization.objective.length > 24 ? 'objective' : optimization.objective,
        'vs plan',
        'status',
      ],
      rows: candidates.map((candidate, index) => [
        describeChanges(candidate, params),
        objectives[index],
        differences[index],
        describeFeasibility(candidate),
      ]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
