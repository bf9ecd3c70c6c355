import { TicklessError } from '../core/errors.ts';
import { checkFunction } from '../core/validation.ts';

/** Throws unless `model` is a function whose body runs when it is called. */
export function checkModelFunction(model: unknown): void {
  checkFunction(model, 'model');
  if (!Object.prototype.toString.call(model).endsWith('GeneratorFunction]')) return;
  const hint = 'use a plain function that passes the generator to sim.process';
  throw new TicklessError('INVALID_MODEL', `the model is a generator function, whose body would never run: ${hint}`);
}
