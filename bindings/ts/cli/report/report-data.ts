import { createUnknownNameError } from '../../experiment/errors.ts';
import type { RunReport } from '../../experiment/model.ts';
import type { SteadyStateResult } from '../../experiment/steady-state-types.ts';
import type { ExperimentResult, Params } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';

/** The input of every output format. A single run is an experiment of one replication, together with its report. */
export interface ReportData {
  /** The name of the model's file. */
  name: string;
  result: ExperimentResult | SteadyStateResult;
  report?: RunReport;
  /** The replication number of a single run. */
  replication?: number;
  /** If present, the only metrics to show. */
  metrics?: string[];
}

/** Returns the metrics of all scenarios, in the order of their reports. */
export const listMetricPaths = ({ scenarios }: ExperimentResult): string[] => [
  ...new Set(scenarios.flatMap(({ metrics }) => Object.keys(metrics))),
];

/** Throws for a metric that is not in `knownPaths`, unless `knownPaths` is empty because every replication failed. */
export function checkMetrics(metrics: string[], knownPaths: string[]): void {
  const unknownPath = metrics.find((path) => !knownPaths.includes(path));
  if (unknownPath !== undefined && knownPaths.length > 0)
    throw createUnknownNameError('metric', unknownPath, knownPaths);
}

export const formatParam = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Returns the keys whose values differ between scenarios. */
export function listSweptKeys(scenarios: Params[]): string[] {
  const isSwept = (key: string) => new Set(scenarios.map((params) => formatParam(params[key]))).size > 1;
  return Object.keys(scenarios[0]).filter(isSwept);
}

export const shortenKey = (key: string): string => key.replace(/^(stations|sources|resources|variables)\./, '');

export const formatParams = (params: Params, keys: string[]): string =>
  keys.map((key) => `${shortenKey(key)} = ${formatParam(params[key])}`).join(', ');

export const pluralize = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

const formatTime = (value: number, unit: string | null) =>
  `${value.toLocaleString('en', { maximumSignificantDigits: 7 })} ${unit ?? ''}`.trim();

/** A replication can stop, or run out of events, before `until`. */
function describeEndTime({ until, timeUnit, scenarios }: ExperimentResult): string | false {
  const times = scenarios.flatMap(({ metrics }) => metrics.now?.values ?? []).filter((time) => time !== null);
  if (times.every((time) => time === until)) return until !== null && `until ${formatTime(until, timeUnit)}`;
  const [min, max] = [Math.min, Math.max].map((selectExtreme) => times.reduce((a, b) => selectExtreme(a, b)));
  return `ended at ${min < max ? `${formatTime(min, null)} to ` : ''}${formatTime(max, timeUnit)}`;
}

/** A deterministic model, such as a replayed log, is one sample however often it runs. */
function describeEstimates({ scenarios, quantiles, precision }: ExperimentResult, paths: string[] = []): string {
  const intervals = scenarios.flatMap(({ metrics }) => Object.values(metrics)).filter(({ low }) => low !== null);
  if (intervals.length > 0 && intervals.every(({ low, high }) => low === high)) {
    return 'Every replication gave the same figures, so they count as one run, which has no confidence interval.';
  }
  const pooledLabel = [...paths, precision?.metric].some((path) => path?.endsWith('.sd'))
    ? 'Percentiles and sd'
    : 'Percentiles';
  return quantiles === 'pooled'
    ? `${pooledLabel} pool all replications; other figures are means. ± covers the 95% confidence interval.`
    : 'Figures, percentiles included, are means over replications; ± gives the 95% confidence interval.';
}

const formatPrecision = (relativeError: number) => `±${Number((100 * relativeError).toPrecision(6))}%`;

function describeSteadyState({ precisionMetrics, relativePrecision, period, timeUnit }: SteadyStateResult): string {
  const periods = period ? `, in whole periods of ${formatTime(period, timeUnit)}` : '';
  const target = `${precisionMetrics.join(', ')} within ${formatPrecision(relativePrecision)}`;
  return `Steady state: both times were chosen for ${target}${periods}`;
}

/** Returns the lines under the model's name, which describe the experiment. */
export function getHeadingLines({ result, report, replication, metrics }: ReportData): string[] {
  const { seed, warmup, forkTime, timeUnit, origin, precision, scenarios } = result;
  const params = scenarios.map((scenario) => scenario.params);
  const sweptKeys = listSweptKeys(params);
  const fixedKeys = Object.keys(params[0]).filter((key) => !sweptKeys.includes(key));

  const replicationCounts = scenarios.map(({ replications }) => replications);
  const [minCount, maxCount] = [Math.min(...replicationCounts), Math.max(...replicationCounts)];
  const countText = (minCount < maxCount ? `${formatCount(minCount)} to ` : '') + pluralize(maxCount, 'replication');
  const fields = [
    report ? 'One run' : scenarios.length > 1 ? `${pluralize(scenarios.length, 'scenario')} × ${countText}` : countText,
    describeEndTime(result),
    forkTime === warmup
      ? `forked at ${formatTime(warmup, timeUnit)}`
      : warmup > 0
        ? `warm-up ${formatTime(warmup, timeUnit)}`
        : 'no warm-up',
    `seed ${seed}`,
    replication && `replication ${replication}`,
    origin && `time 0 is ${origin}`,
  ];
  return [
    fields.filter(Boolean).join(' · '),
    fixedKeys.length > 0 ? `With ${formatParams(params[0], fixedKeys)}` : '',
    precision ? `Replicated until ${precision.metric} is within ${formatPrecision(precision.relative)}` : '',
    'relativePrecision' in result ? describeSteadyState(result) : '',
    maxCount > 1
      ? describeEstimates(result, metrics)
      : 'One replication has no confidence interval: add --replications to compute one.',
    scenarios.length > 1 ? '"vs first" is the difference from the first row, paired by replication.' : '',
  ].filter(Boolean);
}
