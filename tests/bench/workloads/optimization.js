// Optimization problems whose answers are known, or can be checked by long runs.
import { optimizeModel } from 'tickless/experiment';

export const INTERVAL_LENGTH = 30;
export const MEAN_SERVICE = 4;
export const WAIT_TARGET = 1 / 3;

const createList = (length, createItem) => Array.from({ length }, (_, index) => createItem(index));
const createSchedule = (values) => ({ steps: values.map((value, index) => [INTERVAL_LENGTH * index, value]) });

/** Returns the calls per minute in each interval of a day that has a high peak and a lower one. */
export function listArrivalRates(intervalCount, peakRate = 6) {
  const computePeak = (x, center, width) => Math.exp(-(((x - center) / width) ** 2));
  return createList(intervalCount, (index) => {
    const x = (index + 0.5) / intervalCount;
    return Number((peakRate * (0.12 + 0.88 * computePeak(x, 0.42, 0.13) + 0.6 * computePeak(x, 0.7, 0.1))).toFixed(2));
  });
}

const createCallStation = (fields) => ({
  service: { type: 'exponential', mean: MEAN_SERVICE },
  patience: { type: 'exponential', mean: 5 },
  waitTarget: WAIT_TARGET,
  ...fields,
});

function createCallCentre(intervalCount, resources, station) {
  return {
    timeUnit: 'min',
    until: INTERVAL_LENGTH * intervalCount,
    resources,
    sources: { calls: { rate: createSchedule(listArrivalRates(intervalCount)), to: 'answer' } },
    stations: { answer: createCallStation(station) },
    report: { interval: INTERVAL_LENGTH },
  };
}

const SERVICE_CONSTRAINT = 'intervals.*.stations.answer.serviceLevel >= 0.8';

/** The agents of each half hour, for 80% of calls answered within 20 seconds in each. */
export function createStaffingProblem(intervalCount) {
  const agent = { capacity: createSchedule(createList(intervalCount, () => 20)), cost: 0.5 };
  return {
    model: createCallCentre(intervalCount, { agent }, { resources: { agent: 1 } }),
    search: { 'resources.agent.capacity.steps.*.1': { min: 1, max: 60 } },
    minimize: 'cost',
    constraints: [SERVICE_CONSTRAINT],
  };
}

/** The agents of nine overlapping shifts of four hours, which start hourly in a day of twelve hours. */
export function createShiftProblem() {
  const createShift = (hour) => ({
    capacity: {
      steps: [
        [0, 0],
        [60 * hour, 8],
        [60 * hour + 240, 0],
      ].slice(hour === 0 ? 1 : 0),
    },
  });
  const resources = Object.fromEntries(createList(9, (hour) => [`shift${hour}`, createShift(hour)]));
  const paths = createList(9, (hour) => `resources.shift${hour}.capacity.steps.${hour === 0 ? 0 : 1}.1`);
  const alternatives = Object.keys(resources).map((name) => ({ resources: { [name]: 1 } }));
  return {
    model: createCallCentre(24, resources, { alternatives }),
    search: Object.fromEntries(paths.map((path) => [path, { min: 0, max: 30 }])),
    minimize: paths.join(' + '),
    constraints: [SERVICE_CONSTRAINT],
  };
}

/** Three kinds of call, a pool of specialists for each, and two pools that cost more and have several skills. */
export function createSkillProblem() {
  const costs = { sales: 1, billing: 1, support: 1, office: 1.1, general: 1.2 };
  const kinds = { sales: [2, 'office', 'general'], billing: [1, 'office', 'general'], support: [1.5, 'general'] };
  const model = { timeUnit: 'min', until: 270, warmup: 30, resources: {}, sources: {}, stations: {} };
  for (const [name, cost] of Object.entries(costs)) model.resources[name] = { capacity: 8, cost };
  for (const [name, [rate, ...pools]] of Object.entries(kinds)) {
    model.sources[`${name}Calls`] = { rate, to: `${name}Queue` };
    const alternatives = [name, ...pools].map((pool) => ({ resources: { [pool]: 1 } }));
    model.stations[`${name}Queue`] = createCallStation({ alternatives });
  }
  return {
    model,
    search: { 'resources.*.capacity': { min: 0, max: 25 } },
    minimize: Object.entries(costs)
      .map(([name, cost]) => `${cost} * resources.${name}.capacity`)
      .join(' + '),
    constraints: ['stations.*.serviceLevel >= 0.8'],
  };
}

/** The flow line of Pichitlamken, Nelson and Hong (2006). Its maximum throughput is 5.776. */
export function createLineProblem() {
  const createMachine = (index, fields) => ({ service: `exponential(1 / rate${index})`, ...fields });
  return {
    model: {
      until: 250,
      warmup: 50,
      variables: { rate1: 2, rate2: 2, rate3: 2 },
      sources: { parts: { saturated: true, to: 'first' } },
      stations: {
        first: createMachine(1, { to: 'second' }),
        second: createMachine(2, { queueCapacity: 1, whenFull: 'block', to: 'third' }),
        third: createMachine(3, { queueCapacity: 17, whenFull: 'block' }),
      },
    },
    search: {
      'variables.*': { min: 1, max: 20 },
      'stations.second.queueCapacity': { min: 0, max: 18 },
      'stations.third.queueCapacity': { min: 0, max: 18 },
    },
    maximize: 'stations.third.throughput',
    constraints: ['sum(variables.*) <= 20', 'sum(stations.*.queueCapacity) == 18'],
  };
}

/** Runs `count` searches for the staffing of `size` intervals. The check value is the fraction that were feasible. */
export function prepareStaffing({ size, workers }) {
  return async (count) => {
    let feasibleCount = 0;
    for (let seed = 0; seed < count; seed++)
      feasibleCount += Number((await optimizeModel({ ...createStaffingProblem(size), seed, workers })).feasible);
    return feasibleCount / count;
  };
}
