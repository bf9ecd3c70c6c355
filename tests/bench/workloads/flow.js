// Flow models. `count` is the number of station visits, and the check value is the ratio of actual to requested visits.
import { Simulation } from 'tickless';
import { attach, simulate } from 'tickless/network';
import { countVisits, createExponential, createNames, createSingleStationModel, mapKeys } from './networks.js';

/** A bed held throughout, doctors shared by two steps, a fork and join, priorities and abandonment: five visits. */
const createDepartment = (count) => ({
  resources: { bed: { capacity: 14 }, doctor: { capacity: 3 }, nurse: { capacity: 4 } },
  sources: {
    patients: {
      rate: 0.1,
      limit: count / 5,
      attributes: { acuity: { type: 'choice', items: ['red', 'green'], weights: [1, 4] } },
      priority: "acuity == 'red' ? 0 : 1",
      to: 'admit',
    },
  },
  stations: {
    admit: { acquire: { bed: 1 }, patience: createExponential(120), to: 'assess' },
    assess: {
      resources: { doctor: 1, nurse: 1 },
      service: createExponential(15),
      to: { fork: ['lab', 'xray'], join: 'review' },
    },
    lab: { servers: 'unlimited', service: createExponential(35), to: 'review' },
    xray: { service: createExponential(7), to: 'review' },
    review: { resources: { doctor: 1 }, service: createExponential(6), release: ['bed'] },
  },
});

/** `size` stations, of which the one at `index` requires the resource `getResourceName(index)`. */
const createParallelStations = (count, size, source, resources, getResourceName) => ({
  resources,
  sources: { door: { ...source, limit: count, to: { roundRobin: createNames(size) } } },
  stations: mapKeys(createNames(size), (index) => ({
    resources: { [getResourceName(index)]: 1 },
    service: createExponential(1),
  })),
});

const createFeatureModel = (station, source, keys) => (count) => ({
  ...createSingleStationModel(count, 0.7, station, source),
  ...keys,
});

const models = {
  department: createDepartment,
  // Each batch leaves a head waiting for the one unit at every station.
  oneResource: (count, size) =>
    createParallelStations(count, size, { rate: 0.5 / size, batch: size }, { crew: { capacity: 1 } }, () => 'crew'),
  manyResources(count, size) {
    const resources = mapKeys(
      createNames(size).map((name) => `crew ${name}`),
      () => ({ capacity: 1 }),
    );
    return createParallelStations(count, size, { rate: 0.8 * size }, resources, (index) => `crew s${index}`);
  },
  // `size` stations have customers who wait throughout, for a resource besides the one that the active station uses.
  waitingStations: (count, size) => ({
    resources: {
      crew: { capacity: 1 },
      tool: {
        capacity: {
          steps: [
            [0, 1],
            [1e-9, 0],
          ],
        },
      },
    },
    sources: {
      door: { rate: 0.8, limit: count, to: 'desk' },
      backlog: { times: [1], batch: 10 * size, to: { roundRobin: createNames(size - 1) } },
    },
    stations: {
      desk: { resources: { crew: 1 }, service: createExponential(1) },
      ...mapKeys(createNames(size - 1), () => ({ resources: { crew: 1, tool: 1 }, service: 1 })),
    },
  }),
  expression: createFeatureModel({ service: 'exponential(size)' }, { attributes: { size: 'uniform(0.5, 1.5)' } }),
  intervals: createFeatureModel({ waitTarget: 1 }, {}, { report: { interval: 60, period: 1440 } }),
  failures: createFeatureModel({ failures: { uptime: createExponential(50), repair: createExponential(2) } }),
  setup: createFeatureModel({ setup: { attribute: 'kind', duration: 0.1 } }, { attributes: { kind: 'int(1, 2)' } }),
  batches: createFeatureModel({ batchService: { minSize: 1, maxSize: 4 } }),
  skills: createFeatureModel(
    { alternatives: [{ resources: { expert: 1 } }, { resources: { trainee: 1 }, minWait: 1 }] },
    {},
    { resources: { expert: { capacity: 1 }, trainee: { capacity: 1 } } },
  ),
};

export const prepareNetwork =
  ({ model, size }) =>
  (count) =>
    countVisits(simulate(models[model](count, size))) / count;

export const prepareAttached = () => (count) => {
  const sim = new Simulation();
  const network = attach(sim, createDepartment(count));
  sim.run();
  return countVisits(network.report()) / count;
};
