import type { SimulationContext } from '../core/simulation-context.ts';
import { createArgumentError, createCapacityError, formatValue } from '../core/validation.ts';
import { type LevelSummary, toLevelSummary } from './summary.ts';

/**
 * A piecewise-constant quantity with time-weighted statistics, such as an inventory. Every call is O(1). Throws a
 * `TicklessError` for a non-finite value, or if the level was created before `sim.reset()`.
 */
export class Level {
  readonly name: string;
  /** @internal */
  readonly initial: number;
  readonly #context: SimulationContext;
  readonly #epoch: number;
  readonly #index: number;

  /** @internal */
  constructor(context: SimulationContext, name: string, initial: number) {
    this.name = name;
    this.#context = context;
    this.#epoch = context.epoch;
    this.initial = this.#checkValue(initial);
    this.#index = context.wasm.addLevel(context.kernel, this.initial);
    if (this.#index < 0) throw createCapacityError(-this.#index, '100,000 levels', context);
  }

  get value(): number {
    return this.#context.wasm._get_level_value(this.#getContext().pointer, this.#index);
  }

  /** Sets the value from now until the next change. */
  set(value: number): void {
    this.#context.wasm._set_level(this.#getContext().pointer, this.#index, this.#checkValue(value));
  }

  /** Adds `delta`, which may be negative, to the value. */
  add(delta: number): void {
    this.set(this.value + this.#checkValue(delta));
  }

  /** Returns the statistics since the start or `sim.resetStats()`; since its creation, if `initial` is not 0. */
  summary(): LevelSummary {
    return toLevelSummary(this.#context.wasm.getLevelSummary(this.#getContext().kernel, this.#index));
  }

  #checkValue(value: number): number {
    if (Number.isFinite(value)) return value + 0; // Converts -0 to 0.
    const constraint = `a value for the level ${formatValue(this.name)} must be a finite number`;
    throw createArgumentError(constraint, value, this.#context);
  }

  #getContext(): SimulationContext {
    this.#context.checkEpoch(this.#epoch, 'this level');
    return this.#context;
  }
}
