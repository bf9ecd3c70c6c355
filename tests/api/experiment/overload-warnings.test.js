import { experiment } from './library.js';

// A bed is held across two stations, so its offered load is estimated from each run.
const createModel = (rate) => ({
  until: 40,
  resources: { bed: { capacity: 2 } },
  sources: { door: { rate, to: 'admit' } },
  stations: {
    admit: { acquire: { bed: 1 }, to: 'ward' },
    ward: { servers: 'unlimited', service: 'exponential(1)' },
  },
});

test.each([
  [1.6, 0],
  [3, 1],
])('at a rate of %d, the mean offered load over replications results in %d warnings', async (rate, expectedCount) => {
  const { scenarios } = await experiment({ model: createModel(rate), replications: 60, workers: 1 });
  const [{ metrics, warnings }] = scenarios;
  expect(Math.max(...metrics['resources.bed.offeredLoad'].values)).toBeGreaterThan(1);
  expect(warnings.filter((warning) => warning.includes('offered load'))).toHaveLength(expectedCount);
});
