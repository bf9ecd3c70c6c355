import type { Interval } from '../../experiment/types.ts';
import type { ValueKind } from './metric-groups.ts';

type NumberFormatter = (value: number) => string;

/** Formats `value`, with "<0.1" in place of "0.0" if it is positive. */
export function formatNonzero(value: number, format: NumberFormatter): string {
  const text = format(value);
  return value > 0 && text === format(0) ? `<${text.replace(/0(?=\D*$)/, '1')}` : text;
}

/** Returns the distance from the estimate to the farther bound: the interval of a percentile is asymmetric. */
export function getMargin({ mean, low, high }: Interval): number | null {
  return mean === null || low === null || high === null ? null : Math.max(mean - low, high - mean);
}

export const formatPercentage = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

const countDecimals = (value: number, digitCount: number) => digitCount - 1 - Math.floor(Math.log10(value));

/** Shows from one to three decimals of a percentage: enough for the widest margin, and to distinguish 99.97 from 100. */
function createProbabilityFormatter(probabilities: number[], margins: number[]): NumberFormatter {
  const details = [Math.max(0, ...margins), ...probabilities.map((probability) => 1 - probability)];
  const smallestDetail = Math.min(1, ...details.filter((detail) => detail > 1e-9));
  const decimalCount = Math.max(1, Math.min(countDecimals(Number((100 * smallestDetail).toPrecision(1)), 1), 3));
  return (probability) => `${(100 * probability).toFixed(decimalCount)}%`;
}

/**
 * Returns one formatter for a whole column, showing two significant digits of the widest margin and one of the
 * narrowest, or else three of the smallest value; at most five of the largest value, except to show a margin.
 */
export function createFormatter(kind: ValueKind, intervals: (Interval | undefined)[]): NumberFormatter {
  if (kind === 'fraction') return formatPercentage;
  const magnitudes = intervals.map((interval) => Math.abs(interval?.mean ?? 0)).filter(Boolean);
  const margins = intervals.map((interval) => (interval && getMargin(interval)) ?? 0).filter(Boolean);
  if (kind === 'probability') return createProbabilityFormatter(magnitudes, margins);
  const maxMagnitude = Math.max(...magnitudes, ...margins, 0);
  if (maxMagnitude >= 1e15 || (maxMagnitude > 0 && maxMagnitude < 1e-4)) return (value) => value.toExponential(2);

  let decimalCount = 0;
  if (margins.length > 0) {
    const marginDecimals = countDecimals(Math.max(...margins), 2);
    // A margin below 0.0001 that five digits cannot show is more likely to be rounding error.
    const maxDecimals = Math.max(countDecimals(maxMagnitude, 5), marginDecimals <= 5 ? marginDecimals - 1 : 0);
    decimalCount = Math.min(Math.max(marginDecimals, countDecimals(Math.min(...margins), 1)), maxDecimals);
  } else if (!magnitudes.every(Number.isInteger)) {
    decimalCount = Math.min(countDecimals(Math.min(...magnitudes), 3), countDecimals(maxMagnitude, 5));
  }
  decimalCount =
    kind === 'count' ? Number(margins.length > 0 || !magnitudes.every(Number.isInteger)) : Math.max(decimalCount, 0);
  const { format } = new Intl.NumberFormat('en', {
    minimumFractionDigits: decimalCount,
    maximumFractionDigits: decimalCount,
  });
  return (value) => format(value).replace(/^-(?=[0.]+$)/, '');
}
