// Expands the option `search` into one range for each path.
import { TicklessError } from '../../core/errors.ts';
import { createArgumentError } from '../../core/validation.ts';
import { describeValue } from '../../messages/message-format.ts';
import { createUnknownNameError, createUsageError, isRecord } from '../errors.ts';
import { checkKeys, cloneParams } from '../resolve-options.ts';
import type { Params } from '../types.ts';
import type { SearchRange } from './types.ts';

export interface PathRange {
  path: string;
  min: number;
  max: number;
  step: number;
  /** Empty for a numeric range. Numbers are ascending. */
  values: unknown[];
  /** The value in the model as given, if it has one. */
  baselineValue: unknown;
}

/** Returns each path in `node` that matches `pattern`, with its value. Only the last key of a path may be absent. */
function findMatches(node: unknown, pattern: string, prefix = ''): [path: string, value: unknown][] {
  if (!isRecord(node)) return [];
  const [firstSegment] = pattern.split('.', 1);
  const isPrefix = (key: string) => pattern === key || pattern.startsWith(`${key}.`);
  const keys = Object.keys(node);
  // Names may contain dots, so the longest key wins.
  const matchedKeys = firstSegment === '*' ? keys : keys.filter(isPrefix).sort().slice(-1);
  if (matchedKeys.length === 0) {
    return pattern === firstSegment && pattern !== '*' && !Array.isArray(node) ? [[prefix + pattern, undefined]] : [];
  }
  return matchedKeys.flatMap((key) => {
    const remainder = pattern.slice((firstSegment === '*' ? 1 : key.length) + 1);
    return remainder === '' ? [[prefix + key, node[key]]] : findMatches(node[key], remainder, `${prefix}${key}.`);
  });
}

/** Returns the paths in `node` that are as long as the given segments, with `*` wherever those have one. */
function listPatterns(node: unknown, [segment, ...segments]: string[]): string[] {
  if (!isRecord(node)) return [];
  return Object.keys(node)
    .slice(0, segment === '*' ? 20 : 1000)
    .flatMap((key) => {
      const name = segment === '*' ? '*' : key;
      const suffixes = segments.length > 0 ? listPatterns(node[key], segments) : [];
      return suffixes.length > 0 ? suffixes.map((suffix) => `${name}.${suffix}`) : name;
    });
}

function parseRange(name: string, range: SearchRange): Omit<PathRange, 'path' | 'baselineValue'> {
  checkKeys(name, range, isRecord(range) && 'values' in range ? ['values'] : ['min', 'max', 'step', 'values']);
  if ('values' in range) {
    if (!Array.isArray(range.values) || range.values.length === 0)
      throw createUsageError(`${name}.values must be a non-empty array; got ${describeValue(range.values)}`);
    const values = cloneParams([...new Set(range.values)]);
    if (values.every(Number.isFinite)) values.sort((a, b) => a - b);
    return { min: 0, max: 0, step: 1, values };
  }
  const { min, max, step = 1 } = range;
  for (const [key, value] of Object.entries({ min, max, step })) {
    if (!Number.isFinite(value)) throw createArgumentError(`${name}.${key} must be a finite number`, value);
    if (range.step === undefined && !Number.isInteger(value))
      throw createArgumentError(`${name}.${key} must be an integer, unless the range has a step`, value);
  }
  return { min, max, step, values: [] };
}

/**
 * Returns the ranges of `search` in `model`, which is a network or the default parameters of a module. A path without
 * `*` overrides the range that a pattern assigns to it. If `model` is undefined, every name is accepted.
 */
export function expandSearch(search: unknown, model: object | undefined, isNetwork: boolean): PathRange[] {
  if (!isRecord(search) || Array.isArray(search)) throw createArgumentError('search must be an object', search);
  const ranges = new Map<string, PathRange>();
  for (const [pattern, range] of Object.entries(search)) {
    const bounds = parseRange(`search[${describeValue(pattern)}]`, range as SearchRange);
    const hasWildcard = pattern.split('.').includes('*');
    for (const [path, baselineValue] of (isNetwork ? findNetworkPaths : findParameters)(model, pattern, hasWildcard)) {
      if (!hasWildcard || !Object.hasOwn(search, path)) ranges.set(path, { path, baselineValue, ...bounds });
    }
  }
  return [...ranges.values()];
}

function findNetworkPaths(network: object | undefined, pattern: string, hasWildcard: boolean): [string, unknown][] {
  const matches = findMatches(network, pattern);
  if (matches.length > 0) return matches;
  // The validation of the network has the more specific message for a path without a wildcard.
  if (!hasWildcard) return [[pattern, undefined]];
  throw createUnknownNameError('path', pattern, [...new Set(listPatterns(network, pattern.split('.')))]);
}

function findParameters(params: object | undefined, pattern: string, hasWildcard: boolean): [string, unknown][] {
  if (params === undefined) {
    if (!hasWildcard) return [[pattern, undefined]];
    throw new TicklessError('INVALID_ARGUMENT', `${describeValue(pattern)} requires the module to export about.params`);
  }
  const segments = pattern.split('.');
  const isMatch = (parts: string[]) =>
    parts.length === segments.length && parts.every((part, index) => [part, '*'].includes(segments[index]));
  const matches = Object.entries(params as Params).filter(([name]) => isMatch(name.split('.')));
  if (matches.length === 0) throw createUnknownNameError('parameter', pattern, Object.keys(params));
  return matches;
}
