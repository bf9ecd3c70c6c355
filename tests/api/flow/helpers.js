import { checkModel, simulate } from 'tickless/network';
import { createSingleStation, simulateWithVisits } from '../network/helpers.js';

export * from '../network/helpers.js';

/** Returns a source whose customers arrive at `station` at `times`. */
export const createArrivals = (station, times, fields = {}) => ({ times, to: station, ...fields });

/** Returns [started, left] for each visit to `station`, in customer order. `started` is null if service never started. */
export const listServiceSpans = ({ visits }, station = 'desk') =>
  visits
    .filter((visit) => visit.station === station)
    .sort((a, b) => a.customer - b.customer)
    .map(({ started, left }) => [started, left]);

/** Returns the value of `expression` for a customer of the source "a" that arrives at time 3 with `attributes`. */
export function evaluateExpression(expression, { attributes = {}, variables = {} } = {}) {
  const model = createSingleStation(
    { times: [3], attributes },
    { assign: { result: expression } },
    { variables: { ...variables, result: 0 } },
  );
  return simulate(model).variables.result.value;
}

/** Asserts that `model` has a problem whose path starts with `expectedPath`, and returns that problem. */
export function expectProblem(model, expectedPath) {
  const problems = checkModel(model).map((problem) => ({ ...problem, path: problem.path.join('.') }));
  const problem = problems.find(({ path }) => path.startsWith(expectedPath));
  expect(problem ?? problems).toMatchObject({ path: expect.stringContaining(expectedPath) });
  return problem;
}

/** Runs a model in which each station has a source of the same name, defined by the station's `times` and `source` keys. */
export function runStations(capacities, stationsWithTimes, modelFields = {}) {
  const model = { resources: {}, sources: {}, stations: {}, ...modelFields };
  for (const [name, capacity] of Object.entries(capacities))
    model.resources[name] = capacity.capacity === undefined ? { capacity } : capacity;
  for (const [name, { times, source, ...station }] of Object.entries(stationsWithTimes)) {
    if (times) model.sources[name] = createArrivals(name, times, source);
    model.stations[name] = station;
  }
  const result = simulateWithVisits(model);
  const spans = Object.fromEntries(Object.keys(model.stations).map((name) => [name, listServiceSpans(result, name)]));
  return { ...result, spans };
}

export const createJob = (times, resources, service, fields = {}) => ({ times, resources, service, ...fields });
export const PREEMPTIVE_UNIT = { capacity: 1, preemptive: true };

/** Returns a station with unlimited servers. */
export const createDelay = (service, to = 'exit', fields = {}) => ({ servers: 'unlimited', service, to, ...fields });
