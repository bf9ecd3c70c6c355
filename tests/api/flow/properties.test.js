import * as invariants from './invariants.js';
import { generateFlowModel } from './model-generator.js';

let models;
beforeAll(() => {
  models = Array.from({ length: 100 }, (_, seed) => generateFlowModel(seed));
});

/** Calls `checkInvariant` on each model, and returns the results. An error names the seed of its model. */
const checkModels = (checkInvariant) =>
  models.map((model, seed) => {
    try {
      return checkInvariant(model, seed);
    } catch (error) {
      throw new Error(`generateFlowModel(${seed}): ${error.message}`, { cause: error });
    }
  });

test.each([
  ['the counts balance, and the time fractions sum to at most 1', invariants.checkCountBalance],
  ['intervals and groups sum to the totals', invariants.checkPartitionSums],
  ['an attached run in several segments equals an unbroken run', invariants.checkSplitRun],
  ['the visit log and the report options do not change the run', invariants.checkReportIndependence],
  ['no unit is allocated beyond the capacity', invariants.checkCapacities],
  ['a reported deadlock is permanent', invariants.checkDeadlockPermanence],
  ['the counts balance after cancellations, capacity changes and added processes', invariants.checkInterventions],
])('in generated models, %s', (_, checkInvariant) => {
  expect(() => checkModels(checkInvariant)).not.toThrow();
});

test("in generated models that empty, Little's law holds and every unit is returned", () => {
  expect(checkModels(invariants.checkDrainedRun).filter(Boolean).length).toBeGreaterThan(30);
});
