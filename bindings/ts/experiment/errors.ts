import { TicklessError } from '../core/errors.ts';
import { describeValue, formatCount, formatSuggestion } from '../messages/message-format.ts';

/** Maximum sizes of an experiment. The limits on intervals and values keep a result within one JSON string. */
export const LIMITS = {
  scenarios: 10_000,
  replications: 1_000_000,
  intervals: 1_000_000,
  values: 20_000_000,
  workers: 256,
} as const;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function getErrorMessage(error: unknown): string {
  return isRecord(error) && typeof error.message === 'string' ? error.message : describeValue(error);
}

export function createUsageError(message: string): TicklessError {
  return new TicklessError('INVALID_ARGUMENT', message);
}

export function createUnknownNameError(kind: string, name: string, validNames: readonly string[]): TicklessError {
  return createUsageError(`unknown ${kind} ${describeValue(name)}; ${formatSuggestion(name, validNames)}`);
}

/** Throws LIMIT_EXCEEDED if `count` exceeds `LIMITS[limit]`. `hint` completes the message. */
export function checkLimit(limit: keyof typeof LIMITS, count: number, hint: string): void {
  if (count <= LIMITS[limit]) return;
  const rule = `an experiment has at most ${formatCount(LIMITS[limit])} ${limit}`;
  throw new TicklessError('LIMIT_EXCEEDED', `${rule}; got ${formatCount(count)}: ${hint}`);
}
