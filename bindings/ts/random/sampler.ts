// Creates sampling functions from distribution objects.

import type { SimulationContext } from '../core/simulation-context.ts';
import { checkOptions, createArgumentError } from '../core/validation.ts';
import { DISTRIBUTIONS, type DistributionName, findParameterError, TRUNCATED_NORMAL } from './distributions.ts';
import { checkItems, computePrefixSums, findUpperBound } from './weighted-choice.ts';

const DISTRIBUTION_TYPES = [...Object.keys(DISTRIBUTIONS), 'choice', 'empirical'];

/** The methods of `Random` that a sampler calls. */
interface RandomSource extends Record<DistributionName, (...args: number[]) => unknown> {
  uniform(min: number, max: number): number;
  int(min: number, max: number): number;
}

/** Validates and copies `distribution`, and returns a function that samples it from `random`. */
export function createSampler(random: RandomSource, distribution: unknown, context: SimulationContext): () => unknown {
  if (Number.isFinite(distribution)) return () => distribution;
  if (typeof distribution !== 'object' || distribution === null) {
    throw createArgumentError(
      "sampler: distribution must be a finite number or an object such as { type: 'exponential', mean: 6 }",
      distribution,
      context,
    );
  }
  const fields: Record<string, unknown> = { ...distribution };
  const { type } = fields;
  if (typeof type !== 'string' || !DISTRIBUTION_TYPES.includes(type))
    throw createArgumentError(`type must be one of ${DISTRIBUTION_TYPES.join(', ')}`, type, context);
  const readFields = (names: readonly string[]) => {
    checkOptions(fields, ['type', ...names], type, context);
    return names.map((name) => fields[name]);
  };

  if (type === 'empirical') {
    const values = copyItems(readFields(['values'])[0], 'empirical: values', context);
    const invalidIndex = values.findIndex((value) => !Number.isFinite(value));
    if (invalidIndex >= 0)
      throw createArgumentError(
        `empirical: values[${invalidIndex}] must be a finite number`,
        values[invalidIndex],
        context,
      );
    return () => values[random.int(0, values.length - 1)];
  }
  if (type === 'choice') {
    const [inputItems, weights] = readFields(['items', 'weights']);
    const items = copyItems(inputItems, 'choice: items', context);
    if (weights === undefined) return () => items[random.int(0, items.length - 1)];
    const prefixSums = computePrefixSums(weights as ArrayLike<number>, items.length, context);
    return () => items[findUpperBound(prefixSums, random.uniform(0, prefixSums[items.length - 1]))];
  }
  const distributionName = type as DistributionName;
  const args = readFields(
    (distributionName === 'normal' ? TRUNCATED_NORMAL : DISTRIBUTIONS[distributionName]).parameters,
  );
  const error = findParameterError(distributionName, args, context);
  if (error) throw error;
  return (random[distributionName] as (...args: unknown[]) => unknown).bind(random, ...args);
}

function copyItems(items: unknown, name: string, context: SimulationContext): unknown[] {
  checkItems(items, name, context);
  return Array.from(items as ArrayLike<unknown>);
}
