// Parsers for option values. Each throws commander's InvalidArgumentError.
import { InvalidArgumentError } from 'commander';
import { LIMITS } from '../experiment/errors.ts';
import type { Precision } from '../experiment/types.ts';

/** Shard `index` of `count`, counted from 1. */
export interface ShardIndex {
  index: number;
  count: number;
}

const DECIMAL_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Returns NaN for any other text, including the empty string that `Number` converts to 0. */
const parseDecimal = (text: string): number => (DECIMAL_PATTERN.test(text) ? Number(text) : Number.NaN);

export function parseTime(text: string): number {
  const time = parseDecimal(text);
  if (time >= 0 && Number.isFinite(time)) return time;
  throw new InvalidArgumentError("Expected a non-negative number, in the model's time unit.");
}

export const parseWarmup = (text: string): number | 'auto' => (text === 'auto' ? text : parseTime(text));

export function parseCount(text: string): number {
  const count = parseDecimal(text);
  if (count >= 0 && Number.isSafeInteger(count)) return count;
  throw new InvalidArgumentError('Expected a non-negative integer.');
}

export function parsePort(text: string): number {
  if (parseCount(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('Expected a port from 0 to 65535.');
}

export function parsePrecision(text: string): Precision {
  const [, metric, fraction = '', percentSign] = /^(.+)=([^=%]+)(%?)$/.exec(text) ?? [];
  const relativeWidth = parseDecimal(fraction) / (percentSign ? 100 : 1);
  if (relativeWidth > 0 && relativeWidth < 1) return { metric, relative: relativeWidth };
  throw new InvalidArgumentError('Expected a metric and a fraction between 0 and 1, as in system.time.mean=0.02.');
}

export function parseShard(text: string): ShardIndex {
  const [index, count] = (/^(\d{1,7})\/(\d{1,7})$/.exec(text) ?? []).slice(1).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Expected a shard index and count, from 1/4 to 4/4 for four shards.');
}

/** Returns `sweep` extended by one `--set` option. */
export function parseSet(text: string, sweep: Record<string, unknown[]> = {}): Record<string, unknown[]> {
  const [, path, listText] = /^([^=]+)=(.*\S.*)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Expected a path and values, as in stations.desk.servers=2,3,4.');
  if (Object.hasOwn(sweep, path)) throw new InvalidArgumentError(`${path} is set twice: list all values in one --set.`);
  return { ...sweep, [path]: parseValues(listText) };
}

/** Parses comma-separated JSON values. Strings may be unquoted, and `2..4` expands to 2, 3, 4. */
function parseValues(listText: string): unknown[] {
  try {
    return JSON.parse(`[${listText}]`);
  } catch (error) {
    if (/[[{"]/.test(listText)) throw new InvalidArgumentError(`The values are not JSON: ${(error as Error).message}.`);
  }
  return listText.split(',').flatMap((item) => parseToken(item.trim()));
}

function parseToken(token: string): unknown[] {
  if (token === '') throw new InvalidArgumentError('The list has an empty value.');
  const hint = 'write numbers as 1000 and 0.05.';
  if (/^0\d+$/.test(token)) throw new InvalidArgumentError(`Commas separate values; ${token} starts with 0: ${hint}`);
  if (DECIMAL_PATTERN.test(token)) return [Number(token)];
  if (['true', 'false', 'null'].includes(token)) return [JSON.parse(token)];
  if (!/^[-\d.]+\.\.[-\d.]+$/.test(token)) return [token];
  const [start, end] = (/^(-?\d+)\.\.(-?\d+)$/.exec(token) ?? []).slice(1).map(Number);
  if (!(start <= end)) throw new InvalidArgumentError('Expected an ascending range of integers, as in 2..4.');
  const length = end - start + 1;
  if (length > LIMITS.scenarios) throw new InvalidArgumentError(`A sweep has at most ${LIMITS.scenarios} scenarios.`);
  return Array.from({ length }, (_, offset) => start + offset);
}
