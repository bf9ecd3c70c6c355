import { DistributionKind } from '../../wasm/generated/enums.ts';
import type { TicklessError } from '../core/errors.ts';
import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError } from '../core/validation.ts';

export type { Distribution } from '../core/distribution.ts';

/** @internal */
export interface DistributionDescriptor {
  /** A value of `DistributionKind`. */
  readonly kind: number;
  /** The parameter names, in the engine's positional order. */
  readonly parameters: readonly string[];
}

/** @internal */
export const DISTRIBUTIONS = {
  uniform: { kind: DistributionKind.uniform, parameters: ['min', 'max'] },
  int: { kind: DistributionKind.int, parameters: ['min', 'max'] },
  exponential: { kind: DistributionKind.exponential, parameters: ['mean'] },
  normal: { kind: DistributionKind.normal, parameters: ['mean', 'sd'] },
  lognormal: { kind: DistributionKind.lognormal, parameters: ['mean', 'sd'] },
  triangular: { kind: DistributionKind.triangular, parameters: ['min', 'mode', 'max'] },
  gamma: { kind: DistributionKind.gamma, parameters: ['shape', 'scale'] },
  weibull: { kind: DistributionKind.weibull, parameters: ['shape', 'scale'] },
  pareto: { kind: DistributionKind.pareto, parameters: ['shape', 'min'] },
  poisson: { kind: DistributionKind.poisson, parameters: ['mean'] },
  bernoulli: { kind: DistributionKind.bernoulli, parameters: ['p'] },
} as const satisfies Record<string, DistributionDescriptor>;

/** @internal The descriptor of a normal distribution with a `min` parameter. */
export const TRUNCATED_NORMAL: DistributionDescriptor = {
  kind: DistributionKind.truncatedNormal,
  parameters: ['mean', 'sd', 'min'],
};

/** @internal */
export type DistributionName = keyof typeof DISTRIBUTIONS;

/** @internal Returns the error for the first of `args` that is invalid for `type`, or undefined if all are valid. */
export function findParameterError(
  type: DistributionName,
  args: readonly unknown[],
  context: SimulationContext,
): TicklessError | undefined {
  const { kind, parameters }: DistributionDescriptor =
    type === 'normal' && args[2] !== undefined ? TRUNCATED_NORMAL : DISTRIBUTIONS[type];
  const [a, b = 0, c = 0] = parameters.map((_, index) => toNumberOrNaN(args[index]));
  const { index, constraint } = context.wasm.findParameterError(kind, a, b, c);
  return constraint
    ? createArgumentError(`${type}: ${parameters[index]} ${constraint}`, args[index], context)
    : undefined;
}

/** @internal Maps a non-number to NaN, which the engine rejects. A Wasm call would coerce '5' to 5. */
export const toNumberOrNaN = (value: unknown): number => (typeof value === 'number' ? value : Number.NaN);
