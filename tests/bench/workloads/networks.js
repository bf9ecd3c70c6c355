// Queueing networks. `count` is the number of station visits, so that costs are comparable.
import { Simulation } from 'tickless';
import { attach, simulate } from 'tickless/network';

export const createExponential = (mean) => ({ type: 'exponential', mean });
export const createNames = (size) => Array.from({ length: size }, (_, index) => `s${index}`);
export const mapKeys = (keys, getValue) => Object.fromEntries(keys.map((key, index) => [key, getValue(index)]));

/** Returns one station with a mean service time of 1, and `count` customers that arrive at `rate`. */
export function createSingleStationModel(count, rate = 0.9, station = {}, source = {}) {
  return {
    sources: { door: { rate, limit: count, to: 'desk', ...source } },
    stations: { desk: { service: createExponential(1), ...station } },
  };
}

/** Customers arrive in batches of `size`, so that the queue length is of that order. */
const createDisciplineModel = (name) => (count, size) =>
  createSingleStationModel(count, 0.5 / size, { discipline: name }, { batch: size });

/** `size` parallel stations, with the route that `createRoute(names)` returns. */
const createRoutingModel = (createRoute) => (count, size) => ({
  sources: { door: { rate: 0.8 * size, limit: count, to: createRoute(createNames(size)) } },
  stations: mapKeys(createNames(size), () => ({ service: createExponential(1) })),
});

const models = {
  servers: (count, size) => createSingleStationModel(count, 0.95 * size, { servers: size }),
  patience: (count, size) =>
    createSingleStationModel(count, 1.05 * size, { servers: size, patience: createExponential(1) }),

  // Customers circulate in a ring of stations, and exit after ten visits on average.
  loops: (count, size) => ({
    sources: {
      door: { rate: 0.08 * size, limit: Math.ceil(count / 10), to: mapKeys(createNames(size), () => 1 / size) },
    },
    stations: mapKeys(createNames(size), (index) => ({
      service: createExponential(1),
      to: { [`s${(index + 1) % size}`]: 0.6, [`s${(index + 3) % size}`]: 0.3, exit: 0.1 },
    })),
  }),

  shifts: (count, size) => ({
    sources: mapKeys(['urgent', 'routine'], (priority) => ({
      rate: 0.6 * size,
      limit: count / 2,
      priority,
      to: 'desk',
    })),
    stations: {
      desk: {
        service: createExponential(1),
        preemptive: true,
        servers: {
          steps: [
            [0, size],
            [4, 2 * size],
          ],
          repeat: 8,
        },
      },
    },
  }),

  // Stations in series. The first has an unbounded queue, and the others have a queue capacity of 1.
  blocking: (count, size) => ({
    sources: { door: { rate: 0.4, limit: Math.ceil(count / size), to: 's0' } },
    stations: mapKeys(createNames(size), (index) => ({
      service: createExponential(1),
      to: index + 1 < size ? `s${index + 1}` : 'exit',
      ...(index > 0 && { queueCapacity: 1, whenFull: 'block' }),
    })),
  }),

  fifo: createDisciplineModel('fifo'),
  lifo: createDisciplineModel('lifo'),
  shortest: createDisciplineModel('shortest'),
  sharing: createDisciplineModel('sharing'),
  probabilities: createRoutingModel((stations) => mapKeys(stations, () => 1 / stations.length)),
  roundRobin: createRoutingModel((stations) => ({ roundRobin: stations })),
  shortestQueue: createRoutingModel((stations) => ({ shortestQueue: stations })),
  bySource: (count, size) => ({
    sources: mapKeys(
      createNames(size).map((name) => `from ${name}`),
      () => ({ rate: 0.8, limit: Math.ceil(count / size / 2), to: 'hub' }),
    ),
    stations: {
      hub: {
        servers: 'unlimited',
        service: createExponential(1),
        to: {
          bySource: mapKeys(
            createNames(size).map((name) => `from ${name}`),
            (index) => `s${index}`,
          ),
        },
      },
      ...mapKeys(createNames(size), () => ({ service: createExponential(1) })),
    },
  }),
};

export const countVisits = ({ stations }) =>
  Object.values(stations).reduce((sum, { served, reneged }) => sum + served + reneged, 0);

/** The check value is the mean time in the system. */
export const prepareMm1 = () => (count) => simulate(createSingleStationModel(count), { seed: 1 }).system.time.mean;

/** The check value is the ratio of actual to requested visits. */
export const prepareNetwork =
  ({ model, size }) =>
  (count) =>
    countVisits(simulate(models[model](count, size))) / count;

export const prepareVisitLog =
  ({ size }) =>
  (count) => {
    let rowCount = -1;
    simulate(models.servers(count, size), {
      visitLog(text) {
        for (let offset = text.indexOf('\n'); offset >= 0; offset = text.indexOf('\n', offset + 1)) rowCount++;
      },
    });
    return rowCount / count;
  };

/** A handler reads the station and sets its capacity, about once per `10 × size` customers. */
export const prepareAttached =
  ({ size }) =>
  (count) => {
    const sim = new Simulation();
    const attachedNetwork = attach(sim, models.servers(count, size));
    const station = attachedNetwork.station('desk');
    const autoscalerId = sim.every(10, () => {
      const { arrived, served } = station.stats();
      station.setCapacity(arrived - served > size ? 2 * size : size);
      if (served === count) sim.cancel(autoscalerId);
    });
    sim.run();
    return countVisits(attachedNetwork.report()) / count;
  };
