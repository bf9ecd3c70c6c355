// The reports of `tickless fit`.
import type { TimeUnit } from '../../csv/timestamps.ts';
import type { ArrivalFit, DistributionFit, SampleAnalysis } from '../../fit/types.ts';
import { type FitOutput, formatJson, formatNumber } from './fit-output.ts';

const PLOTTED_FIT_COUNT = 4;
const PARAMETER_NAMES = ['value', 'mean', 'sd', 'shape', 'scale', 'min', 'mode', 'max'];

/** The source of the fitted values. */
export interface FitSubject {
  title: string;
  summary: string;
  timeUnit: TimeUnit | undefined;
}

function splitDistribution({ distribution }: DistributionFit): { type: string; parameters: Record<string, number> } {
  if (typeof distribution === 'number') return { type: 'constant', parameters: { value: distribution } };
  const { type, ...parameters } = distribution;
  return { type, parameters: parameters as Record<string, number> };
}

const roundNumbers = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'number' ? Number(formatNumber(item, 6)) : item));

export function createDistributionOutput({ plot, ...analysis }: SampleAnalysis, subject: FitSubject): FitOutput {
  const { fits, recommendation, warnings } = analysis;
  const distributions = fits.map(splitDistribution);
  const formatParameters = (parameters: Record<string, number>) =>
    Object.entries(parameters)
      .map(([name, value]) => `${name} ${formatNumber(value)}`)
      .join(', ');
  const columns = [
    { title: 'family', cells: distributions.map(({ type }) => type) },
    { title: 'parameters', cells: distributions.map(({ parameters }) => formatParameters(parameters)) },
    { title: 'log-likelihood', cells: fits.map(({ logLikelihood }) => logLikelihood.toFixed(1)), isNumeric: true },
    { title: 'AIC', cells: fits.map(({ aic }) => aic.toFixed(1)), isNumeric: true },
    { title: 'KS', cells: fits.map(({ ks }) => ks.toFixed(3)), isNumeric: true },
    { title: 'fits', cells: fits.map(({ isAcceptable }) => (isAcceptable ? 'yes' : 'no')) },
  ];
  const sections = [
    { title: 'Ranking', columns },
    { title: 'Recommended', code: formatJson(roundNumbers(recommendation)) },
  ];
  const csvRows = fits.map(({ logLikelihood, aic, ks, isAcceptable }, index) => {
    const { type, parameters } = distributions[index];
    return [type, ...PARAMETER_NAMES.map((name) => parameters[name]), logLikelihood, aic, ks, isAcceptable];
  });
  const plottedNames = distributions.slice(0, PLOTTED_FIT_COUNT).map(({ type }) => type);
  return {
    report: {
      title: subject.title,
      summaryLines: [subject.summary],
      sections,
      notes: warnings.map(({ message }) => message),
    },
    json: formatJson({ timeUnit: subject.timeUnit ?? null, ...analysis }),
    csvRows: [['type', ...PARAMETER_NAMES, 'logLikelihood', 'aic', 'ks', 'isAcceptable'], ...csvRows],
    renderFigures: async () => ({ Ranking: (await import('./figures.ts')).renderSampleFigures(plot, plottedNames) }),
  };
}

/** Returns a phrase for the kind of arrival process. */
export function describeArrivals(
  { source: { rate, batch }, meanRate }: ArrivalFit,
  timeUnit: TimeUnit | undefined,
): string {
  let kind = rate === undefined ? 'independent interarrival times' : 'Poisson arrivals at a constant rate';
  if (typeof rate === 'object' && 'states' in rate) kind = `bursts, with ${rate.states.length} states`;
  if (typeof rate === 'object' && 'steps' in rate)
    kind = `a rate that ${rate.repeat ? `repeats every ${rate.repeat} ${timeUnit ?? 'units'}` : 'varies over time'}`;
  return `${kind}${batch ? `, in batches of ${batch}` : ''}; ${formatNumber(meanRate)} per ${timeUnit ?? 'unit of time'} on average`;
}

/** `origin` is the timestamp of `fit.startTime`, if the log has timestamps. */
export function createArrivalOutput(fit: ArrivalFit, subject: FitSubject, origin: string | undefined): FitOutput {
  const { title, summary, timeUnit } = subject;
  const summaryLines = [
    summary,
    `The best fit is ${describeArrivals(fit, timeUnit)}.`,
    `Counts vary ${formatNumber(fit.dispersion, 2)} times as much as those of Poisson arrivals at the fitted rate.`,
    `Time 0 is ${origin ?? fit.startTime}.`,
  ];
  const sections = [{ title: 'Source', code: formatJson(fit.source) }];
  return {
    report: { title, summaryLines, sections, notes: fit.warnings.map(({ message }) => message) },
    json: formatJson({ timeUnit: timeUnit ?? null, origin: origin ?? null, ...fit }),
    csvRows: [
      ['from', 'to', 'observed', 'fitted'],
      ...fit.profile.map(({ from, to, observed, fitted }) => [from, to, observed, fitted]),
    ],
    renderFigures: async () => ({ Source: (await import('./figures.ts')).renderArrivalFigure('Rate', fit, timeUnit) }),
  };
}
