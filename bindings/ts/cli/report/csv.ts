import { formatCsv } from '../../csv/write-csv.ts';
import { formatParam, listMetricPaths, type ReportData } from './report-data.ts';

const HEADERS = ['metric', 'mean', 'low', 'high', 'count', 'failed', 'difference', 'differenceLow', 'differenceHigh'];

/** Returns the report in long form, with one row for each scenario and metric, at full precision. */
export function renderCsv({ result, metrics = listMetricPaths(result) }: ReportData): string {
  const keys = Object.keys(result.scenarios[0].params);
  const rows = result.scenarios.flatMap(({ params, failures, ...scenario }) => {
    const values = keys
      .map((key) => params[key])
      .map((value) => (typeof value === 'number' ? value : formatParam(value)));
    // If every replication failed there are no metrics, but each scenario still has a row with its failure count.
    return (metrics.length > 0 ? metrics : ['']).map((path) => {
      const { mean, low, high, count = 0 } = scenario.metrics[path] ?? {};
      const difference = scenario.differences[path] ?? {};
      const estimate = [mean, low, high, count, failures.length];
      return [...values, path, ...estimate, difference.mean, difference.low, difference.high];
    });
  });
  return formatCsv([[...keys, ...HEADERS], ...rows]);
}
