// Converts a distribution of durations for the engine to sample.
import { DistributionKind } from '../../wasm/generated/enums.ts';
import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError } from '../core/validation.ts';
import { DISTRIBUTIONS, type Distribution, TRUNCATED_NORMAL, toNumberOrNaN } from './distributions.ts';
import type { Random } from './random.ts';

/**
 * Validates `distribution`, and returns the index of its stream (-1 for a constant), its kind, a count and that many
 * parameters or values. A normal distribution is truncated at 0 unless it has a `min`. @internal
 */
export function encodeDuration(
  context: SimulationContext,
  distribution: number | Distribution,
  getRandom: () => Random,
): number[] {
  if (typeof distribution === 'number') return [-1, DistributionKind.constant, 3, distribution + 0, 0, 0];
  const random = getRandom();
  const fields = { ...distribution };
  if (fields.type === 'normal') fields.min ??= 0;
  random.sampler(fields);
  if (fields.type === 'empirical') {
    const values = Array.from(fields.values, toNumberOrNaN);
    return [random.index, DistributionKind.empirical, values.length].concat(values);
  }
  const descriptor = fields.type === 'normal' ? TRUNCATED_NORMAL : DISTRIBUTIONS[fields.type];
  if (!descriptor) throw createArgumentError('type must be a distribution of durations', fields.type, context);
  const [first, second = 0, third = 0] = descriptor.parameters.map((name) => Reflect.get(fields, name) as number);
  return [random.index, descriptor.kind, 3, first, second, third];
}
