const countFormat = new Intl.NumberFormat('en-US');
const compactFormat = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Formats a count with thousands separators. */
export const formatCount = (count: number): string => countFormat.format(count);

/** Formats a count in compact notation, such as 1.25M. */
export const formatCompact = (count: number): string => compactFormat.format(count);

/** Formats a time to three decimals, or to three significant digits if its magnitude is below 0.1. */
export const formatTime = (time: number): string =>
  String(Number(Math.abs(time) < 0.1 ? time.toPrecision(3) : time.toFixed(3)));

/** Formats a statistic to four significant digits, or as a dash if it is null or undefined. */
export function formatValue(value: number | null | undefined): string {
  if (value === null || value === undefined) return '–';
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return formatCount(Math.round(value));
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : value.toPrecision(4);
}

export const getDisplayLabel = (event: { label: string }): string => event.label || '(no label)';

export const truncateText = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Formats an event's label with `time`, which defaults to the event's own. */
export const formatEvent = (event: { label: string; time: number }, time = event.time): string =>
  `${truncateText(getDisplayLabel(event), 48)} at ${formatTime(time)}`;

export const formatOmittedCount = (count = 0): string => `${formatCount(count)} more are not shown.`;

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));
