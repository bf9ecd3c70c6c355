import { TicklessError } from '../../core/errors.ts';
import { describeValue, formatSuggestion } from '../../messages/message-format.ts';
import { SOURCE_KEYS, STATION_KEYS } from './schema.ts';
import type { Model } from './types.ts';

/** Keys that a network's logs were parsed with, or that scenarios must share to be comparable. */
const FIXED_PATHS = ['timeUnit', 'origin', 'until', 'warmup'];

/** Matches the path of an object in which a misspelt key would define a new name, and so have no effect. */
const USER_NAMED_KEYS_PATTERN = /^(variables|sources\..+\.attributes|stations\..+\.assign(AtStart)?)\.$/;

const createPathError = (message: string) => new TicklessError('INVALID_ARGUMENT', message);

/** Returns `network` with each value of `params` set at its path, unvalidated. Only objects on those paths are copied. */
export function applyParams(network: Model, params: Record<string, unknown>): Model {
  let result: unknown = network;
  // Shorter paths are applied first, so that replacing an object does not undo a value set inside it.
  for (const [path, value] of Object.entries(params).sort(([a], [b]) => a.length - b.length)) {
    if (FIXED_PATHS.includes(path)) throw createPathError(`${path} is shared by all scenarios and cannot be set`);
    const fullPath = suggestFullPath(network, path);
    if (fullPath)
      throw createPathError(`unknown path ${describeValue(path)}; did you mean ${describeValue(fullPath)}?`);
    result = setAtPath(path.startsWith('report.') ? { report: {}, ...(result as Model) } : result, '', path, value);
  }
  return result as Model;
}

/** If `key` is a key of stations, sources or resources, or a variable, returns its path in the first that has it. */
function suggestFullPath(
  { sources, stations, resources = {}, variables = {} }: Model,
  key: string,
): string | undefined {
  if (key === 'resources') return undefined;
  if (Object.hasOwn(variables, key)) return `variables.${key}`;
  const [station, source, resource] = [stations, sources, resources].map((byName) => Object.keys(byName)[0]);
  if (resource && key === 'capacity') return `resources.${resource}.${key}`;
  if (station && STATION_KEYS.includes(key)) return `stations.${station}.${key}`;
  return SOURCE_KEYS.includes(key) ? `sources.${source}.${key}` : undefined;
}

function setAtPath(node: unknown, prefix: string, path: string, value: unknown): unknown {
  if (typeof node !== 'object' || node === null)
    throw createPathError(`cannot set ${prefix}${path}: ${prefix.slice(0, -1)} is ${describeValue(node)}`);
  const key = findFirstKey(node, path);
  const hasPath = Object.prototype.propertyIsEnumerable.call(node, key);
  // Only the last key of a path may be new, so that an optional key such as `servers` can be swept.
  if (!hasPath && (key !== path || Array.isArray(node) || USER_NAMED_KEYS_PATTERN.test(prefix))) {
    const knownPaths = Object.keys(node).map((name) => prefix + name + path.slice(key.length));
    throw createPathError(
      `unknown path ${describeValue(prefix + path)}; ${formatSuggestion(prefix + path, knownPaths)}`,
    );
  }
  const child =
    key === path ? value : setAtPath(Reflect.get(node, key), `${prefix}${key}.`, path.slice(key.length + 1), value);
  return Array.isArray(node) ? node.with(Number(key), child) : { ...node, [key]: child };
}

/** Returns the longest prefix of `path` that is a key of `node`, because names may contain dots. */
function findFirstKey(node: object, path: string): string {
  const segments = path.split('.');
  while (segments.length > 1 && !Object.hasOwn(node, segments.join('.'))) segments.pop();
  return segments.join('.');
}
