// Interprets the outcome column of an event log.
import { checkObject, createArgumentError } from '../core/validation.ts';
import type { Column } from '../csv/column.ts';
import { normalizeName } from '../csv/header-names.ts';
import type { StepOutcome } from './types.ts';

/** The usual values of each outcome, in the order of the engine's `StepOutcome`. */
const USUAL_VALUES: Record<StepOutcome, string> = {
  served: ',served,complete,completed,done,finished,ok,success,answered,handled,agent,seen',
  reneged: 'reneged,abandon,abandoned,hang,hangup,hung up,timeout,timed out,lwbs,left without being seen',
  rejected: 'rejected,blocked,balked,busy,dropped',
};

export const OUTCOMES = Object.keys(USUAL_VALUES) as StepOutcome[];
export const SERVED_INDEX = 0;
export const UNKNOWN_OUTCOME_INDEX = OUTCOMES.length;

export function checkOutcomes(outcomes: unknown): void {
  checkObject(outcomes, 'outcomes');
  for (const [value, outcome] of Object.entries(outcomes)) {
    if (!OUTCOMES.includes(outcome))
      throw createArgumentError(`outcomes.${value} must be "served", "reneged" or "rejected"`, outcome);
  }
}

/** Returns the index in `OUTCOMES` of each cell, or `UNKNOWN_OUTCOME_INDEX`. `outcomes` overrides the usual values. */
export function parseOutcomes({ cells }: Column, outcomes: Record<string, StepOutcome>): Uint32Array {
  const usualEntries = OUTCOMES.flatMap((outcome) =>
    USUAL_VALUES[outcome].split(',').map((value) => [value, outcome] as const),
  );
  const indicesByKey = new Map(
    [...usualEntries, ...Object.entries(outcomes)].map(([value, outcome]) => [
      normalizeName(value),
      OUTCOMES.indexOf(outcome),
    ]),
  );
  const indices = new Uint32Array(cells.length);
  cells.forEach((cell, position) => {
    if (!indicesByKey.has(cell)) indicesByKey.set(cell, indicesByKey.get(normalizeName(cell)) ?? UNKNOWN_OUTCOME_INDEX);
    indices[position] = indicesByKey.get(cell) as number;
  });
  return indices;
}
