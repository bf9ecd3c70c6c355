import type { DutyBar } from '../../chart/duty-states.ts';
import type { Series } from '../../chart/flow-charts.ts';
import type { ExperimentResult } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { type Column, createColumns, type Row } from './columns.ts';
import { getMarks } from './footnotes.ts';
import type { MetricColumn } from './metric-groups.ts';
import { formatParam, listSweptKeys, shortenKey } from './report-data.ts';

/** A table, independent of the output format. */
export interface ReportTable extends TableRows {
  title: string;
  /** A sentence between the title and the table. */
  caption?: string;
  columns: Column[];
  /** The summary whose percentiles are charted for each row. `path` is relative to the row's. */
  percentiles?: { title: string; unit: string; path: string };
  /** If present, these replace the bar charts of the columns. */
  figures?: Figure[];
}

export interface TableRows {
  /** The headers of the rows' labels. */
  keys: string[];
  rows: Row[];
}

/** The data of a chart that does not correspond to one column. */
export type Figure = { title: string; subtitle: string } & (
  | { bars: DutyBar[] }
  | { series: Series[]; isFraction: boolean; formatTime: (time: number) => string }
);

/** The maximum number of scenarios that have a figure, or a series in a figure. It is the size of the palette. */
export const MAX_CHARTED_SCENARIO_COUNT = 6;

/** The maximum number of intervals, or of groups, in a table. */
export const MAX_ROW_COUNT = 48;

const MAX_COLUMNS_PER_TABLE = 5;
const MAX_COLUMN_COUNT = 20;

/** Returns a row for each scenario, whose metrics are relative to `path`. */
export function createScenarioRows({ scenarios }: ExperimentResult, path = ''): TableRows {
  const keys = listSweptKeys(scenarios.map(({ params }) => params));
  const rows = scenarios.map((scenario) => {
    return { labels: keys.map((key) => formatParam(scenario.params[key])), mark: getMarks(scenario), scenario, path };
  });
  return { keys: keys.map(shortenKey), rows };
}

/** Returns each text that `paths` have between `prefix` and `suffix`. */
export const listNames = (paths: string[], prefix: string, suffix: string): string[] =>
  paths
    .filter((path) => path.startsWith(prefix) && path.endsWith(suffix) && path.length >= prefix.length + suffix.length)
    .map((path) => path.slice(prefix.length, path.length - suffix.length));

export const describeTruncation = (shownCount: number, totalCount: number, noun: string): string =>
  totalCount > shownCount
    ? `These are the first ${shownCount} of ${formatCount(totalCount)} ${noun}; --format csv has all of them.`
    : '';

/** Returns a column for each of `specs`, divided among tables that are narrow enough for a terminal. */
export function buildWrappedTables(
  title: string,
  tableRows: TableRows,
  specs: MetricColumn[],
  result: ExperimentResult,
): ReportTable[] {
  const columns = createColumns(specs.slice(0, MAX_COLUMN_COUNT), tableRows.rows, result);
  const caption = describeTruncation(MAX_COLUMN_COUNT, specs.length, 'columns');
  return Array.from({ length: Math.ceil(columns.length / MAX_COLUMNS_PER_TABLE) }, (_, index) => ({
    ...tableRows,
    ...(index === 0 ? { title, caption } : { title: `${title}, continued` }),
    columns: columns.slice(index * MAX_COLUMNS_PER_TABLE, (index + 1) * MAX_COLUMNS_PER_TABLE),
  }));
}
