/** A distribution as data. The parameters are those of the `Random` method of the same name. */
export type Distribution =
  | { type: 'uniform' | 'int'; min: number; max: number }
  | { type: 'exponential' | 'poisson'; mean: number }
  | { type: 'normal'; mean: number; sd: number; min?: number | undefined }
  | { type: 'lognormal'; mean: number; sd: number }
  | { type: 'triangular'; min: number; mode: number; max: number }
  | { type: 'gamma' | 'weibull'; shape: number; scale: number }
  | { type: 'pareto'; shape: number; min: number }
  | { type: 'empirical'; values: ArrayLike<number> };
