import type { ExperimentResult, Interval, Scenario } from '../../experiment/types.ts';
import { MARKS } from './footnotes.ts';
import type { MetricColumn, ValueKind } from './metric-groups.ts';
import { createFormatter, formatNonzero, getMargin } from './number-format.ts';

/** An estimate as text, in parts that are aligned separately. A part that does not apply is empty. */
export interface Cell {
  value: string;
  margin: string;
  /** The value as a percentage of its column's denominator. */
  fraction: string;
  mark: string;
  interval: Interval | undefined;
}

export interface Column extends Pick<MetricColumn, 'title' | 'kind' | 'isCharted'> {
  unit: string;
  cells: Cell[];
}

export interface Row {
  labels: string[];
  mark: string;
  scenario: Scenario;
  /** The prefix of the paths of the row's metrics. */
  path: string;
}

export const getUnit = ({ kind, unit }: MetricColumn, { timeUnit }: ExperimentResult): string =>
  unit ?? (kind === 'time' ? (timeUnit ?? '') : '');

function getInterval({ metric, computeValue }: MetricColumn, { scenario, path }: Row): Interval | undefined {
  if (!computeValue) return scenario.metrics[path + metric];
  return { mean: computeValue(scenario, path), low: null, high: null, count: scenario.replications };
}

/** With `hasMixedUnits`, each row has its own number of decimals, and no chart compares the rows. */
export function createColumns(specs: MetricColumn[], rows: Row[], result: ExperimentResult, hasMixedUnits = false) {
  return specs.flatMap((spec): Column[] => {
    const { title, kind, denominator, isOptional } = spec;
    const intervals = rows.map((row) => getInterval(spec, row));
    const isZero = intervals.every((interval) => !interval?.mean);
    // A service level of 0 is a result, so its column is omitted only if the model has no target.
    if (isOptional && (kind === 'probability' ? !intervals.some(Boolean) : isZero)) return [];
    // An unlimited station has no utilization.
    if (kind === 'fraction' && intervals.every((interval) => interval?.count === 0)) return [];
    const isPerRow = hasMixedUnits && kind === 'number';
    const cells = isPerRow
      ? intervals.flatMap((interval) => createCells(kind, [interval]))
      : createCells(kind, intervals);
    for (const [index, { scenario, path }] of rows.entries()) {
      const { mean = null, count = 0 } = intervals[index] ?? {};
      if (mean === null) continue;
      const total = denominator && scenario.metrics[path + denominator]?.mean;
      if (total && !isZero) cells[index].fraction = formatNonzero(mean / total, createFormatter('fraction', []));
      if (count < scenario.replications - scenario.failures.length) cells[index].mark = MARKS.partial;
    }
    const isCharted = spec.isCharted && !isPerRow && !(kind === 'count' && isZero);
    return [{ title, unit: getUnit(spec, result), kind, isCharted, cells }];
  });
}

/** Returns the column of paired differences from the first scenario. */
export function createDifferenceColumn(spec: MetricColumn, rows: Row[], result: ExperimentResult): Column {
  const { kind, metric, title } = spec;
  const intervals = rows.map(({ scenario, path }, index) =>
    index > 0 ? scenario.differences[path + metric] : undefined,
  );
  const cells = createCells(kind, intervals);
  const format = createFormatter(kind, intervals);
  for (const cell of cells) {
    const mean = cell.interval?.mean ?? 0;
    if (mean > 0) cell.value = `+${format(mean)}`;
  }
  cells[0].value = '';
  return { title: `${title.split(' ')[0]} vs first`, unit: getUnit(spec, result), kind, cells };
}

/** Omits the margin for counts and fractions, to limit the table width, and for a column with zero variance. */
export function createCells(kind: ValueKind, intervals: (Interval | undefined)[]): Cell[] {
  const format = createFormatter(kind, intervals);
  const margins = intervals.map((interval) => (interval ? getMargin(interval) : null));
  const hasMargins = kind !== 'count' && kind !== 'fraction' && margins.some(Boolean);
  return intervals.map((interval, index) => {
    const mean = interval?.mean ?? null;
    const margin = hasMargins && margins[index] !== null ? format(margins[index]) : '';
    return { value: mean === null ? '–' : formatNonzero(mean, format), margin, fraction: '', mark: '', interval };
  });
}
