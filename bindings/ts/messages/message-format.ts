import { distance } from 'fastest-levenshtein';
import { formatValue } from '../core/validation.ts';

const MAX_LIST_LENGTH = 20;

/** Formats a value for a message: truncated, and with control characters escaped. */
export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : `a list of ${value.length}`;
  return ArrayBuffer.isView(value) ? 'a typed array' : formatValue(value);
}

/** Returns `"a", "b" or "c"`, truncated after 20 names. */
export function formatList(names: readonly string[], conjunction: 'and' | 'or'): string {
  const items = names.slice(0, MAX_LIST_LENGTH).map(describeValue);
  if (names.length > MAX_LIST_LENGTH) items.push(`${names.length - MAX_LIST_LENGTH} more`);
  const lastItem = items.pop() ?? 'none';
  return items.length === 0 ? lastItem : `${items.join(', ')} ${conjunction} ${lastItem}`;
}

/** Formats an integer with thousands separators. The first call of `toLocaleString` would add 20 ms to the import. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Returns the candidate of which `name` is most likely a misspelling, or undefined if none is similar. */
export function findNearestName(name: string, candidates: readonly string[]): string | undefined {
  const nameKey = name.toLowerCase();
  // A path that ends at a summary most likely refers to its mean.
  if (candidates.includes(`${name}.mean`)) return `${name}.mean`;
  let nearestName: string | undefined;
  let minDistance = Math.min(3, Math.ceil(nameKey.length / 2)) + 1;
  for (const candidate of candidates) {
    const candidateKey = candidate.toLowerCase();
    const isSubstring =
      Math.min(nameKey.length, candidateKey.length) >= 3 &&
      (candidateKey.includes(nameKey) || nameKey.includes(candidateKey));
    const editDistance = Math.min(distance(nameKey, candidateKey), isSubstring ? 2 : Infinity);
    if (editDistance < minDistance) [nearestName, minDistance] = [candidate, editDistance];
  }
  return nearestName;
}

/** Returns the end of a message about an unknown name: the nearest valid name, or else the list of `candidates`. */
export function formatSuggestion(name: unknown, candidates: readonly string[]): string {
  const match = typeof name === 'string' ? findNearestName(name, candidates) : undefined;
  return match === undefined ? `expected ${formatList(candidates, 'or')}` : `did you mean ${describeValue(match)}?`;
}

/** Substitutes the arguments of an engine message for its placeholders, which model/message.hpp describes. */
export function formatEngineMessage([format, ...values]: readonly (string | number)[]): string {
  return String(format).replace(/\{(\w*)\}/g, (_, placeholder) => {
    if (placeholder === 'list') return formatList(values as string[], 'and');
    const value = values.shift();
    if (placeholder === 'suggestion') return formatSuggestion(value, values as string[]);
    if (placeholder === 'count') return formatCount(value as number);
    return placeholder === 'key' ? String(value) : describeValue(value);
  });
}
