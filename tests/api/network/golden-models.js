// Generates the networks of the golden test. Any change to this file changes the models, and invalidates the fixture.
import { createHash } from 'node:crypto';

export const GOLDEN_MODEL_COUNT = 300;

/** Returns uniform variates on [0, 1) from the Park-Miller generator, which no dependency upgrade can change. */
function createUniformSampler(seed) {
  let state = 1 + (((seed + 1) * 2654435761) % 2147483646);
  return () => {
    state = (state * 48271) % 2147483647;
    return (state - 1) / 2147483646;
  };
}

/** Returns the valid model of this index, and the options of its run. */
export function generateGoldenCase(index) {
  const sample = createUniformSampler(index);
  const sampleInteger = (min, max) => min + Math.floor(sample() * (max - min + 1));
  const selectItem = (items) => items[sampleInteger(0, items.length - 1)];
  const createList = (length, createItem) => Array.from({ length }, (_, position) => createItem(position));
  const mapNames = (names, createValue) => Object.fromEntries(names.map((name) => [name, createValue(name)]));
  // Low feature densities leave stations on the fast path; integer times produce simultaneous events.
  const density = selectItem([0, 0.3, 1, 1, 1.6]);
  const usesIntegerTimes = sample() < 0.4;
  const usesShortestQueue = sample() < 0.2;
  const isEnabled = (probability) => sample() < probability * density;
  const sourceNames = ['walk-in', 'b', 'é "c"\n'].slice(0, sampleInteger(1, 3));
  const stationNames = ['z', 'Ω', '😀', '～', 'a\\b', '7'].slice(0, sampleInteger(1, 6));

  const createDuration = () =>
    usesIntegerTimes
      ? selectItem([
          1,
          2,
          3,
          { type: 'int', min: 0, max: 4 },
          { type: 'poisson', mean: 2 },
          { type: 'bernoulli', p: 0.7 },
          { type: 'empirical', values: [0, 1, 1, 5] },
        ])
      : selectItem([
          1.5,
          { type: 'exponential', mean: 0.5 + sample() },
          { type: 'exponential', mean: 2 },
          { type: 'uniform', min: 0.2, max: 3 },
          { type: 'triangular', min: 0, mode: 1, max: 4 },
          { type: 'normal', mean: 1, sd: 1, min: selectItem([0, 0.5, 3.5]) },
          { type: 'lognormal', mean: 2, sd: 1 },
          { type: 'gamma', shape: selectItem([0.6, 2.5]), scale: 1 },
          { type: 'weibull', shape: 1.5, scale: 2 },
          { type: 'pareto', shape: 2.5, min: 0.7 },
          { type: 'empirical', values: createList(5, () => 3 * sample()) },
        ]);
  const createSchedule = (createValue) => {
    const steps = createList(sampleInteger(1, 4), (position) => [7 * position, createValue()]);
    return { steps, ...(sample() < 0.7 && { repeat: 7 * steps.length + sampleInteger(0, 5) }) };
  };
  const createRoute = (isSource) => {
    const form = sample();
    if (usesShortestQueue && form < 0.4) return { shortestQueue: createList(2, () => selectItem(stationNames)) };
    if (form < 0.55) return selectItem(isSource ? stationNames : [...stationNames, 'exit', 'exit', 'exit']);
    if (form < 0.7) return { roundRobin: [selectItem(stationNames), selectItem(stationNames), 'exit'] };
    const names = [...stationNames.filter(() => sample() < 0.6), 'exit'];
    const weights = mapNames(names, (name) => (name === 'exit' ? sampleInteger(1, 6) : sampleInteger(0, 3)));
    const total = Object.values(weights).reduce((sum, weight) => sum + weight);
    return mapNames(names, (name) => weights[name] / total);
  };
  const createBySource = (createValue) =>
    isEnabled(0.2) ? { bySource: mapNames(sourceNames, createValue) } : createValue();

  const hasLimitedSources = sample() < 0.3;
  const rowCount = sampleInteger(5, 80);
  const createTiming = () => {
    const form = sample();
    if (form < 0.3) return { interarrival: createDuration() };
    if (form < 0.5) return { rate: 0.1 + sample() / 2 };
    if (form < 0.7) return { rate: createSchedule(() => selectItem([0, 0.3, 1.2])) };
    if (form < 0.8)
      return { interarrival: { type: 'sequence', values: createList(rowCount, () => sampleInteger(0, 5)) } };
    return { times: createList(rowCount, () => (usesIntegerTimes ? sampleInteger(0, 150) : 150 * sample())) };
  };
  const sources = mapNames(sourceNames, (name) => ({
    ...createTiming(),
    ...((hasLimitedSources || isEnabled(0.1)) && { limit: sampleInteger(0, 120) }),
    ...(isEnabled(0.2) && { batch: sampleInteger(2, 3) }),
    ...(isEnabled(0.4) && { priority: sampleInteger(-1, 1) }),
    to: isEnabled(0.1) ? { bySource: { [name]: createRoute(true) } } : createRoute(true),
  }));
  const createService = (sourceName) => {
    const source = sources[sourceName];
    if (source?.times || source?.interarrival?.values) {
      return { type: 'sequence', values: createList(rowCount, () => sampleInteger(1, 4)), rowsOf: [sourceName] };
    }
    if (!isEnabled(0.08)) return createDuration();
    return { type: 'sequence', values: createList(selectItem([30, 2000, 2000]), () => sampleInteger(1, 3)) };
  };
  const stations = mapNames(stationNames, () => {
    const discipline = isEnabled(0.4) ? selectItem(['fifo', 'lifo', 'shortest', 'sharing']) : undefined;
    const servers = isEnabled(0.25) ? createSchedule(() => sampleInteger(0, 3)) : selectItem([1, 1, 2, 3, 'unlimited']);
    return {
      service: createBySource(createService),
      servers,
      ...(discipline && { discipline }),
      ...(isEnabled(0.4) && { queueCapacity: sampleInteger(0, 3) }),
      ...(isEnabled(0.4) && { whenFull: 'block' }),
      ...(discipline !== 'sharing' && isEnabled(0.3) && { preemptive: true }),
      ...(discipline !== 'sharing' && isEnabled(0.3) && { patience: createBySource(createService) }),
      ...(sample() < 0.85 && { to: createBySource(() => createRoute(false)) }),
    };
  });
  // Without until, a loop with a timeout or a queue capacity runs for 20 million events before it is diagnosed.
  const isOpenEnded =
    hasLimitedSources && Object.values(stations).every(({ to }) => to === undefined || to === 'exit' || to.exit);
  const options = { seed: index, replication: index % 3, warmup: selectItem([0, 0, 20]) };
  return {
    model: { sources, stations },
    options: { ...options, until: isOpenEnded ? undefined : selectItem([150, 600]) },
  };
}

const computeHash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 10);

/** Quantiles of more than 256 values are approximate, and are not part of the golden record. */
const listSummary = ({ count, mean, sd, min, max, p50, p90, p95, p99 }) => [
  [count, mean, sd, min, max],
  count <= 256 ? [p50, p90, p95, p99] : [],
];

const FLOW_FIELDS = ['inSystemAtStart', 'arrived', 'completed', 'rejected', 'reneged', 'inSystem'];
const STATION_COUNTS = ['maxQueue', 'waiting', 'arrived', 'served', 'reneged', 'preempted', 'rejected'];
const STATION_FIELDS = ['utilization', 'blocked', 'meanInUse', 'meanQueue', ...STATION_COUNTS];

function listReportFields({ reason, now, deadlock, system, sources, stations }) {
  const listFlow = (flow) => [FLOW_FIELDS.map((field) => flow[field]), listSummary(flow.time)];
  const listStation = (station) => [
    STATION_FIELDS.map((field) => station[field]),
    [station.wait, station.renegedWait].map(listSummary),
  ];
  return [
    reason,
    now,
    deadlock,
    [system, ...Object.values(sources)].map(listFlow),
    Object.values(stations).map(listStation),
  ];
}

/**
 * Runs one case, and returns its line of the fixture: fingerprint, event count, and hashes of the report, of the visit
 * log, and of the offered loads with the warning codes. A run that throws has the error's code and time instead.
 */
export function recordGoldenCase(simulate, index) {
  const { model, options } = generateGoldenCase(index);
  try {
    // A visit log takes stations off the fast path, so the report comes from a run without one.
    const report = simulate(model, options);
    let csv = '';
    simulate(model, { ...options, visitLog: (chunk) => (csv += chunk) });
    const loads = Object.values(report.stations).map(({ offeredLoad }) => offeredLoad);
    const warnings = report.warnings.map(({ code, station }) => [code, station]);
    const hashes = [listReportFields(report), csv, [loads, warnings]].map(computeHash);
    return [report.fingerprint, report.events, ...hashes].join(' ');
  } catch (error) {
    return `${error.code} ${error.time}`;
  }
}
