import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError, formatValue } from '../core/validation.ts';
import { Level } from './level.ts';
import { Tally } from './tally.ts';

/** A simulation's tallies and levels by name, until its next reset. */
export class MetricRegistry {
  readonly tallies = new Map<string, Tally>();
  readonly levels = new Map<string, Level>();
  readonly #context: SimulationContext;

  constructor(context: SimulationContext) {
    this.#context = context;
  }

  getTally(name: string): Tally {
    return this.tallies.get(name) ?? this.#registerMetric(this.tallies, name, () => new Tally(this.#context, name));
  }

  getLevel(name: string, initial: number | undefined): Level {
    const createLevel = () => new Level(this.#context, name, initial === undefined ? 0 : initial);
    const level = this.levels.get(name) ?? this.#registerMetric(this.levels, name, createLevel);
    // Two different initial values suggest that two levels were intended.
    if (initial === undefined || initial === level.initial) return level;
    const constraint = `the level ${formatValue(name)} exists already, and its initial value is ${level.initial}`;
    throw createArgumentError(constraint, initial, this.#context);
  }

  #registerMetric<Metric>(metrics: Map<string, Metric>, name: string, createMetric: () => Metric): Metric {
    if (typeof name !== 'string') throw createArgumentError('name must be a string', name, this.#context);
    const metric = createMetric();
    metrics.set(name, metric);
    return metric;
  }
}
