// The tables of service levels, costs, derived metrics and groups, and the compact tables of a flow model's sweep.
import type { ExperimentResult } from '../../experiment/types.ts';
import { createColumns, createDifferenceColumn } from './columns.ts';
import { getMarks } from './footnotes.ts';
import type { MetricColumn } from './metric-groups.ts';
import { buildWrappedTables, createScenarioRows, listNames, MAX_ROW_COUNT, type ReportTable } from './report-table.ts';

const SERVICE_LEVEL = { kind: 'probability', isCharted: true } as const;

/** Returns a column for the service level of the system and of each station that has a target. */
export function listServiceLevels(paths: string[]): MetricColumn[] {
  const stationColumns = listNames(paths, 'stations.', '.serviceLevel').map((name) => {
    return { title: name, metric: `stations.${name}.serviceLevel`, ...SERVICE_LEVEL };
  });
  const systemColumn = { title: 'whole system', metric: 'system.serviceLevel', ...SERVICE_LEVEL };
  return paths.includes(systemColumn.metric) ? [systemColumn, ...stationColumns] : stationColumns;
}

function listCostAndMetrics(paths: string[]): MetricColumn[] {
  const metricColumns = listNames(paths, 'metrics.', '').map((name): MetricColumn => {
    return { title: name, metric: `metrics.${name}`, kind: 'number', isCharted: true };
  });
  const costColumn = { title: 'total cost', metric: 'cost', kind: 'number', isCharted: true } as const;
  return paths.includes(costColumn.metric) ? [costColumn, ...metricColumns] : metricColumns;
}

/** Returns the service levels, the total cost and the model's own metrics: one list, or two tables of a sweep. */
export function buildSummaryTables(paths: string[], result: ExperimentResult): ReportTable[] {
  const [serviceLevels, metrics] = [listServiceLevels(paths), listCostAndMetrics(paths)];
  const scenarioRows = createScenarioRows(result);
  if (result.scenarios.length > 1) {
    return Object.entries({ 'Service level': serviceLevels, 'Cost and metrics': metrics }).flatMap(([title, specs]) => {
      const tables = buildWrappedTables(title, scenarioRows, specs, result);
      const comparedSpec = specs.find(({ metric }) => metric !== 'cost');
      if (comparedSpec) {
        const difference = createDifferenceColumn(comparedSpec, scenarioRows.rows, result);
        tables[0].columns.push({ ...difference, title: comparedSpec.title, unit: 'vs first' });
      }
      return tables;
    });
  }
  const specs = [...serviceLevels.map((spec) => ({ ...spec, title: `service level, ${spec.title}` })), ...metrics];
  const cells = createColumns(specs, scenarioRows.rows, result).map((column) => column.cells[0]);
  const rows = specs.map(({ title }) => ({ ...scenarioRows.rows[0], labels: [title] }));
  const column = { title: 'value', unit: '', kind: 'number', cells } as const;
  return rows.length > 0 ? [{ title: 'Summary', keys: ['metric'], rows, columns: [column] }] : [];
}

/** Returns the waits of each group at the stations where any customer waited. */
export function buildGroupWaitTables(paths: string[], result: ExperimentResult): ReportTable[] {
  const [scenario] = result.scenarios;
  const rows = listNames(paths, 'groups.', '.system.arrived')
    .slice(0, MAX_ROW_COUNT)
    .map((name) => {
      return { labels: [name], mark: getMarks(scenario), scenario, path: `groups.${name}.` };
    });
  if (rows.length === 0 || result.scenarios.length > 1) return [];
  const specs = listNames(paths, 'stations.', '.wait.p95')
    .filter((name) => scenario.metrics[`stations.${name}.wait.p95`].mean)
    .map((name): MetricColumn => ({ title: name, metric: `stations.${name}.wait.p95`, kind: 'time' }));
  return buildWrappedTables('p95 wait of each group', { keys: ['group'], rows }, specs, result);
}
