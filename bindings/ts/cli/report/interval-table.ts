// The table and the figures of a model's `report.interval`.
import type { Series } from '../../chart/flow-charts.ts';
import type { ExperimentResult, Scenario } from '../../experiment/types.ts';
import { createColumns, type Row } from './columns.ts';
import { listPools } from './duty-table.ts';
import { listServiceLevels } from './flow-tables.ts';
import type { MetricColumn } from './metric-groups.ts';
import {
  createScenarioRows,
  describeTruncation,
  type Figure,
  MAX_CHARTED_SCENARIO_COUNT,
  MAX_ROW_COUNT,
  type ReportTable,
} from './report-table.ts';

/** One interval of a scenario. `path` is the prefix of its metrics. */
interface Span {
  start: number;
  end: number;
  path: string;
}

/** The maximum number of service levels, and of capacities. */
const MAX_METRIC_COUNT = 4;
const MINUTES_PER_UNIT: Record<string, number> = { ms: 1 / 60_000, s: 1 / 60, min: 1 };

const ARRIVALS: MetricColumn = { title: 'arrivals', metric: 'system.arrived', kind: 'count' };
const TIME_IN_SYSTEM: MetricColumn = { title: 'p95 time', metric: 'system.time.p95', kind: 'time' };

/** Returns the intervals of `scenario`, without those of the warm-up, in which nothing was measured. */
function listSpans({ metrics }: Scenario, warmup: number): Span[] {
  const spans: Span[] = [];
  for (let path = 'intervals.0.'; metrics[`${path}start`]; path = `intervals.${spans.length}.`) {
    spans.push({ start: metrics[`${path}start`].mean ?? 0, end: metrics[`${path}end`].mean ?? 0, path });
  }
  const isPeriodic = isFolded(metrics, spans);
  return spans.filter(({ start, end }) => end > start && (isPeriodic || end > warmup));
}

/** Returns whether the run outlasted its intervals, which then pool the same part of every `report.period`. */
function isFolded(metrics: Scenario['metrics'], spans: Span[]): boolean {
  return (metrics.now?.mean ?? 0) > (spans.at(-1)?.end ?? Infinity) * (1 + 1e-9);
}

/** Formats times as hours and minutes if the intervals start at whole minutes and span from two hours to two days. */
function createTimeFormat(spans: Span[], timeUnit: string | null) {
  const scale = MINUTES_PER_UNIT[timeUnit ?? ''];
  const totalMinutes = scale * spans[spans.length - 1].end;
  const isWholeMinute = ({ start }: Span) => Math.abs(start * scale - Math.round(start * scale)) < 1e-6;
  if (!(totalMinutes >= 120 && totalMinutes <= 2880 && spans.every(isWholeMinute))) {
    return { unit: timeUnit, formatTime: (time: number) => time.toLocaleString('en', { maximumSignificantDigits: 7 }) };
  }
  const formatTime = (time: number) => {
    const minutes = Math.round(time * scale);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
  };
  return { unit: 'h:mm', formatTime };
}

function createSeries(label: string, scenario: Scenario, spans: Span[], metric: string): Series {
  const points = spans.map(({ start, end, path }) => {
    const { mean = null, low = null, high = null } = scenario.metrics[path + metric] ?? {};
    return { start, end, mean, low, high };
  });
  return { label, points };
}

/** Returns one series if all are equal, because each would hide the one before it. */
function mergeEqualSeries(series: Series[]): Series[] {
  const meanLists = new Set(series.map(({ points }) => points.map(({ mean }) => mean?.toPrecision(6)).join()));
  return meanLists.size === 1 ? [{ ...series[0], label: series.map(({ label }) => label).join('; ') }] : series;
}

/** Returns the capacities that change over time or between scenarios, or else the constant ones. */
function listCapacities(paths: string[], scenarios: Scenario[], spans: Span[]): MetricColumn[] {
  const countValues = ({ metric }: MetricColumn) => {
    const means = scenarios.flatMap(({ metrics }) => spans.map(({ path }) => metrics[path + metric]?.mean ?? []));
    return new Set(means.flat().map((mean) => mean.toPrecision(6))).size;
  };
  const specs = listPools(paths).map(({ name, path }): MetricColumn => {
    return { title: name, unit: 'on duty', metric: `${path}meanCapacity`, kind: 'count' };
  });
  const varyingSpecs = specs.filter((spec) => countValues(spec) > 1);
  return varyingSpecs.length > 0 ? varyingSpecs : specs.filter((spec) => countValues(spec) === 1);
}

/** Returns the interval of `scenario` with the lowest service level, or the longest time. */
function findWorstSpan({ metrics }: Scenario, spans: Span[], { metric, kind }: MetricColumn): Span | undefined {
  const getScore = ({ path }: Span) => (metrics[path + metric]?.mean ?? Number.NaN) * (kind === 'time' ? -1 : 1);
  return spans.filter((span) => !Number.isNaN(getScore(span))).sort((a, b) => getScore(a) - getScore(b))[0];
}

/** Returns a row for each interval or, in a sweep, the worst interval of each scenario; and charts over time. */
export function buildIntervalTables(paths: string[], result: ExperimentResult): ReportTable[] {
  const { keys, rows: scenarioRows } = createScenarioRows(result);
  const runs = scenarioRows.map((row) => ({ row, spans: listSpans(row.scenario, result.warmup) }));
  const measuredRuns = runs.filter(({ spans }) => spans.length > 0);
  if (measuredRuns.length === 0) return [];
  const [{ row: firstRow, spans }] = measuredRuns;
  const { unit, formatTime } = createTimeFormat(spans, result.timeUnit);
  const startKey = unit ? `from (${unit})` : 'from';
  const serviceLevels = listServiceLevels(paths)
    .slice(0, MAX_METRIC_COUNT)
    .map((spec) => ({ ...spec, unit: 'in target' }));
  const outcomes = serviceLevels.length > 0 ? serviceLevels : [TIME_IN_SYSTEM];
  const capacities = listCapacities(paths, result.scenarios, spans).slice(0, MAX_METRIC_COUNT);

  // A figure has a series for each of `specs`. In a sweep each has a figure, with a series for each scenario.
  const createFigures = (title: string, specs: MetricColumn[]): Figure[] => {
    const options = { title, isFraction: specs[0]?.kind === 'probability', formatTime };
    const timeLabel = unit ? `by time (${unit})` : 'by time';
    if (runs.length === 1) {
      const series = specs.map((spec) => createSeries(spec.title, firstRow.scenario, spans, spec.metric));
      return series.length > 0 ? [{ ...options, subtitle: timeLabel, series }] : [];
    }
    return specs.map((spec) => ({
      ...options,
      title: spec.unit ? `${title}, ${spec.title}` : title,
      subtitle: `${timeLabel} and ${keys.join(', ')}`,
      series: mergeEqualSeries(
        measuredRuns
          .slice(0, MAX_CHARTED_SCENARIO_COUNT)
          .map(({ row, spans }) => createSeries(row.labels.join(', '), row.scenario, spans, spec.metric)),
      ),
    }));
  };
  const timeTitle = result.timeUnit ? `p95 time (${result.timeUnit})` : 'p95 time';
  const figures = [
    ...createFigures(serviceLevels.length > 0 ? 'service level' : timeTitle, outcomes),
    ...createFigures('arrivals', [ARRIVALS]),
    ...createFigures('staffing', capacities),
  ];

  if (runs.length > 1) {
    const rows = runs.flatMap(({ row, spans }) =>
      outcomes.map((spec): Row => {
        const span = findWorstSpan(row.scenario, spans, spec);
        const labels = [...row.labels, spec.title, span ? formatTime(span.start) : '–'];
        return { ...row, labels, path: (span?.path ?? 'intervals.') + spec.metric };
      }),
    );
    const orderedRows = outcomes.flatMap((_, index) => rows.filter((_, i) => i % outcomes.length === index));
    const title = serviceLevels.length > 0 ? 'service level' : 'p95 time';
    const columns = createColumns([{ title, metric: '', kind: outcomes[0].kind }], orderedRows, result);
    return [{ title: 'Worst interval', keys: [...keys, 'of', startKey], rows: orderedRows, columns, figures }];
  }
  const rows = spans.slice(0, MAX_ROW_COUNT).map(({ start, path }) => {
    return { ...firstRow, labels: [formatTime(start)], path };
  });
  const sentences = [
    isFolded(firstRow.scenario.metrics, spans) && 'Each row pools the same interval of every period.',
    describeTruncation(MAX_ROW_COUNT, spans.length, 'intervals'),
  ];
  const columns = createColumns([ARRIVALS, ...outcomes, ...capacities], rows, result);
  return [
    { title: 'Intervals', caption: sentences.filter(Boolean).join(' '), keys: [startKey], rows, columns, figures },
  ];
}
