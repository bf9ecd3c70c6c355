import type { ExperimentResult, Scenario } from '../../experiment/types.ts';
import { type Column, createCells, createColumns, createDifferenceColumn, getUnit } from './columns.ts';
import { buildDutyTables } from './duty-table.ts';
import { buildGroupWaitTables, buildSummaryTables } from './flow-tables.ts';
import { getMarks, MARKS } from './footnotes.ts';
import { buildIntervalTables } from './interval-table.ts';
import { METRIC_GROUPS, type MetricColumn, type MetricGroup } from './metric-groups.ts';
import { listMetricPaths, type ReportData } from './report-data.ts';
import {
  buildWrappedTables,
  createScenarioRows,
  describeTruncation,
  listNames,
  MAX_ROW_COUNT,
  type ReportTable,
} from './report-table.ts';

const MAX_EXTRA_PERCENTILE_COUNT = 2;
const FLOW_METRIC_PATTERN = /^(cost$|(resources|variables|groups|metrics)\.)|\.serviceLevel$/;

/** Returns one table of the requested metrics, or else the tables of every part of the report. */
export function buildTables({ result, metrics }: ReportData): ReportTable[] {
  if (metrics) return [buildMetricTable('Metrics', metrics, result)];
  const paths = listMetricPaths(result);
  const objectTables = METRIC_GROUPS.flatMap((group) => [
    ...buildObjectTables(group, paths, result),
    ...(group.noun === 'group' ? buildGroupWaitTables(paths, result) : []),
  ]);
  const timeTables = [...buildDutyTables(paths, result), ...buildIntervalTables(paths, result)];
  const tables = [
    ...buildSummaryTables(paths, result),
    ...(isFlowModel(paths) ? [...timeTables, ...objectTables] : [...objectTables, ...timeTables]),
  ];
  const { precision } = result;
  if (precision && paths.length > 0) tables.unshift(buildMetricTable('Precision', [precision.metric], result));
  return tables.length > 0 || paths.length === 0 ? tables : [buildMetricTable('Metrics', paths, result)];
}

/** Returns the footnotes of the marks in the cells of `tables`. */
export function getLegend(tables: ReportTable[]): string[] {
  const columns = tables.flatMap((table) => table.columns);
  const hasPartial = columns.some(({ cells }) => cells.some(({ mark }) => mark === MARKS.partial));
  return hasPartial ? [`${MARKS.partial} Over only the replications in which it is defined.`] : [];
}

function listObjectNames(group: MetricGroup, paths: string[], { scenarios }: ExperimentResult): string[] {
  const { prefix, infix = '.', columns, noun } = group;
  const names = listNames(paths, prefix, infix + columns[0].metric);
  // A variable that never changes is a parameter of the model, and not a result.
  const hasChanged = (name: string) =>
    scenarios.some(({ metrics }) => metrics[`${prefix}${name}.min`]?.mean !== metrics[`${prefix}${name}.max`]?.mean);
  if (noun === 'variable') return names.filter(hasChanged);
  // The table of a single source would duplicate the system table.
  return noun === 'source' && names.length === 1 ? [] : names;
}

/** Returns the columns of `group`, with those of the first percentiles in the model's `report.quantiles`. */
function listColumns({ noun, columns: allColumns, summary }: MetricGroup, paths: string[]): MetricColumn[] {
  // A network's customers renege from stations, and a request is withdrawn whenever another alternative serves.
  const isSharedResource = noun === 'resource' && paths.includes('system.arrived');
  const columns = allColumns.filter(({ isExclusion }) => !(isSharedResource && isExclusion));
  if (!summary) return columns;
  const percentileColumns = listNames(paths, 'system.time.p', '')
    .filter((digits) => !['50', '90', '95', '99'].includes(digits))
    .slice(0, MAX_EXTRA_PERCENTILE_COUNT)
    .map((digits): MetricColumn => {
      const title = `p${digits.replace('_', '.')} ${summary.slice(0, -1)}`;
      return { title, metric: `${summary}p${digits}`, kind: 'time' };
    });
  return columns.toSpliced(1, 0, ...percentileColumns);
}

const isFlowModel = (paths: string[]): boolean =>
  paths.includes('system.arrived') && paths.some((path) => FLOW_METRIC_PATTERN.test(path));

/** Returns the tables of a sweep's objects, swept objects first. Omits stations that never queue. */
function buildSweepTables(group: MetricGroup, names: string[], paths: string[], result: ExperimentResult) {
  const { noun, prefix, infix = '.', sweepColumns } = group;
  const { scenarios } = result;
  const keys = Object.keys(scenarios[0].params);
  const isSwept = (name: string) => keys.some((key) => `${key}.`.startsWith(prefix + name + infix));
  const isUnlimited = (name: string) =>
    scenarios.every(({ metrics }) => {
      const getMean = (metric: string) => metrics[prefix + name + infix + metric]?.mean;
      return getMean('utilization') === null && getMean('maxQueue') === 0 && !getMean('rejected');
    });
  // A wait is misleading without the counts of the customers that it excludes, which only a full table has.
  const hasExclusions = (name: string) =>
    noun === 'station' &&
    scenarios.some(({ metrics }) => ['reneged', 'rejected'].some((key) => metrics[`${prefix}${name}.${key}`]?.mean));
  const otherNames = names.filter((name) => !isSwept(name) && !isUnlimited(name));
  const sharedSpec =
    isFlowModel(paths) && sweepColumns?.find(({ metric }) => paths.includes(prefix + names[0] + infix + metric));
  const hasOwnTable = (name: string) => !sharedSpec || hasExclusions(name);
  const specs = listColumns(group, paths);
  const tables = [...names.filter(isSwept), ...otherNames.filter(hasOwnTable)].map((name): ReportTable => {
    const { keys, rows } = createScenarioRows(result, prefix + name + infix);
    const title = noun ? `${noun[0].toUpperCase()}${noun.slice(1)} ${name}` : group.title;
    const columns = [...createColumns(specs, rows, result), createDifferenceColumn(specs[0], rows, result)];
    return { title, keys, rows, columns };
  });
  if (!sharedSpec) return tables;
  const sharedSpecs = otherNames
    .filter((name) => !hasOwnTable(name))
    .map((name) => {
      return { ...sharedSpec, isCharted: false, title: name, metric: prefix + name + infix + sharedSpec.metric };
    });
  const title = `${tables.length > 0 ? `Other ${group.title.toLowerCase()}` : group.title}: ${sharedSpec.title}`;
  return [...tables, ...buildWrappedTables(title, createScenarioRows(result), sharedSpecs, result)];
}

function buildObjectTables(group: MetricGroup, paths: string[], result: ExperimentResult): ReportTable[] {
  const { noun, prefix, infix = '.', summary } = group;
  const names = listObjectNames(group, paths, result);
  if (names.length === 0) return [];
  if (result.scenarios.length > 1) return buildSweepTables(group, names, paths, result);
  const [scenario] = result.scenarios;
  const mark = getMarks(scenario);
  const maxRowCount = noun === 'group' ? MAX_ROW_COUNT : Infinity;
  const caption = describeTruncation(maxRowCount, names.length, 'groups');
  const rows = names
    .slice(0, maxRowCount)
    .map((name) => ({ labels: noun ? [name] : [], mark, scenario, path: prefix + name + infix }));
  // The table of time on duty has the blocked time.
  const specs = listColumns(group, paths).filter(({ metric }) => metric !== 'blocked');
  const unit = getUnit(specs[0], result);
  // A flow model has too many objects to chart the percentiles of each.
  const hasPercentiles = summary !== undefined && !(noun && isFlowModel(paths));
  const percentiles = hasPercentiles ? { title: summary.slice(0, -1), unit, path: summary } : undefined;
  const columns = createColumns(specs, rows, result, group.hasMixedUnits);
  return [{ title: group.title, caption, keys: noun ? [noun] : [], rows, columns, percentiles }];
}

const SEGMENT_PATTERN = /^(intervals\.\d+|groups\..*?)\.(?=system\.|stations\.|resources\.)/;
const TIME_METRIC_PATTERN = /^((stations|resources)\..*\.(wait|renegedWait)|(system|sources\..*)\.time)\.(?!count)\w+$/;

function getValueKind(metric: string): MetricColumn['kind'] {
  if (metric.endsWith('.serviceLevel') && !metric.startsWith('metrics.')) return 'probability';
  return TIME_METRIC_PATTERN.test(metric.replace(SEGMENT_PATTERN, '')) ? 'time' : 'number';
}

function buildMetricTable(title: string, paths: string[], result: ExperimentResult): ReportTable {
  const { keys, rows } = createScenarioRows(result);
  const columns = paths.flatMap((metric): Column[] => {
    const spec = { title: metric, metric, kind: getValueKind(metric), isCharted: true };
    const difference = rows.length > 1 ? [{ ...createDifferenceColumn(spec, rows, result), title: 'vs first' }] : [];
    const exclusions = createColumns(listExclusions(metric, paths, result.scenarios[0]), rows, result);
    return [...createColumns([spec], rows, result), ...difference, ...exclusions];
  });
  if (result.precision) {
    const counts = rows.map(({ scenario }) => ({ mean: scenario.replications, low: null, high: null, count: 1 }));
    columns.push({ title: 'replications', unit: '', kind: 'count', cells: createCells('count', counts) });
  }
  return { title, keys, rows, columns };
}

/** If `metric` is the last of `paths` in a summary of waits or times, returns the counts that the summary excludes. */
function listExclusions(metric: string, paths: string[], scenario: Scenario): MetricColumn[] {
  const group = METRIC_GROUPS.find(({ prefix }) => metric.replace(SEGMENT_PATTERN, '').startsWith(prefix));
  const summaryPath = metric.slice(0, metric.lastIndexOf('.') + 1);
  if (!group?.summary || !summaryPath.endsWith(`.${group.summary}`)) return [];
  if (paths.findLast((path) => path.startsWith(summaryPath)) !== metric) return [];
  const objectPath = summaryPath.slice(0, -group.summary.length);
  return group.columns
    .filter(({ isExclusion, metric: key }) => isExclusion && objectPath + key in scenario.metrics)
    .map((spec) => {
      const denominator = spec.denominator && objectPath + spec.denominator;
      return { ...spec, metric: objectPath + spec.metric, denominator, isCharted: false };
    });
}
