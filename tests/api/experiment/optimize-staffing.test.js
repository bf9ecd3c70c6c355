import { experiment, optimizeModel } from './library.js';

const createSteps = (values) => values.map((value, index) => [10 * index, value]);

/** Returns the smallest count n for which a Poisson variable with `mean` is below n with at least `probability`. */
function findPoissonStaffing(mean, probability) {
  for (let count = 1, term = Math.exp(-mean), cdf = term; ; term *= mean / count++, cdf += term) {
    if (cdf >= probability) return count;
  }
}

// If abandonment is as fast as service, the number present is Poisson whatever the staffing (Feldman, Mandelbaum,
// Massey and Whitt, 2008). Both take a short time, so the mean of that number follows the arrival rate closely.
const LOADS = [0.9, 1.9, 3.5, 4.3, 0, 1.2, 2.7, 0.5];
const DURATION = { type: 'exponential', mean: 0.25 };
const MODEL = {
  until: 10 * LOADS.length,
  resources: { agent: { capacity: { steps: createSteps(LOADS.map(() => 3)) }, cost: 1 } },
  sources: { calls: { rate: { steps: createSteps(LOADS.map((load) => 4 * load)) }, to: 'answer' } },
  stations: { answer: { resources: { agent: 1 }, service: DURATION, patience: DURATION, waitTarget: 0 } },
  report: { interval: 10 },
};

test('staffs each interval to the Poisson quantile, and an independent experiment confirms the plan', async () => {
  const result = await optimizeModel({
    model: MODEL,
    search: { 'resources.agent.capacity.steps.*.1': { min: 0, max: 20 } },
    minimize: 'cost',
    constraints: ['intervals.*.stations.answer.serviceLevel >= 0.8'],
    maxReplications: 1500,
    workers: 0,
  });
  expect(Object.values(result.params)).toEqual(LOADS.map((load) => load && findPoissonStaffing(load, 0.8)));
  expect(result).toMatchObject({ feasible: true, baseline: { feasible: false } });
  // The interval without calls has no service level.
  expect(result.constraints[4]).toMatchObject({ mean: null, satisfied: true });

  const { scenarios } = await experiment({
    model: MODEL,
    params: result.params,
    seed: 1,
    replications: 200,
    workers: 0,
  });
  const levels = LOADS.map((_, index) => scenarios[0].metrics[`intervals.${index}.stations.answer.serviceLevel`].mean);
  expect(Math.min(...levels.filter((level) => level !== null))).toBeGreaterThan(0.8);
});
