import { type CsvCell, formatCsv } from '../../csv/write-csv.ts';
import type { PlanEstimate } from '../../experiment/optimize/types.ts';
import type { Interval } from '../../experiment/types.ts';
import { escapeControlCharacters, renderColumn } from '../report/text-table.ts';
import {
  buildPlanTables,
  formatValue,
  getSummaryLines,
  type OptimizationReport,
  type PlanTable,
} from './report-tables.ts';

function renderTable({ title, header, rows }: PlanTable): string[] {
  const columns = header.map((name, index) =>
    renderColumn(
      [name],
      rows.map((row) => row[index]),
      index === 0 ? 'left' : 'right',
    ),
  );
  return [title, ...columns[0].map((_, lineIndex) => columns.map((lines) => `  ${lines[lineIndex]}`).join(''))];
}

/** Returns the report as aligned text. The decision is last, where a terminal shows it after a long table. */
export function renderPlanText(report: OptimizationReport): string {
  const paragraphs = [
    [escapeControlCharacters(report.name)],
    ...buildPlanTables(report).map(renderTable),
    [...getSummaryLines(report), ...report.result.warnings].map(escapeControlCharacters),
  ];
  return paragraphs.map((lines) => `${lines.join('\n')}\n`).join('\n');
}

/** Returns one row for each value, objective, difference and constraint of the plan, the baseline and the runners-up. */
export function renderPlanCsv({ optimization: { objective: expression }, result }: OptimizationReport): string {
  const listRows = (name: string, plan: PlanEstimate, difference: Interval | null): CsvCell[][] => {
    const createRow = (kind: string, path: string, { mean, low, high }: Interval, isSatisfied?: boolean) => [
      name,
      kind,
      path,
      mean,
      low,
      high,
      isSatisfied,
    ];
    const toCell = (value: unknown) => (typeof value === 'number' ? value : formatValue(value));
    return [
      ...Object.entries(plan.params).map(([path, value]) => [name, 'value', path, toCell(value), null, null, null]),
      createRow('objective', expression, plan.objective, plan.feasible),
      ...(difference ? [createRow('difference', expression, difference)] : []),
      ...plan.constraints.map((constraint) =>
        createRow('constraint', constraint.expression, constraint, constraint.satisfied),
      ),
    ];
  };
  return formatCsv([
    ['plan', 'kind', 'name', 'value', 'low', 'high', 'feasible'],
    ...listRows('selected', result, result.difference),
    ...(result.baseline ? listRows('as given', result.baseline, null) : []),
    ...result.candidates.flatMap((candidate, index) =>
      listRows(`runner-up ${index + 1}`, candidate, candidate.difference),
    ),
  ]);
}
