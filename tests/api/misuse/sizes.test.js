import { Simulation } from 'tickless';
import { compileModel, LIMITS, simulate } from 'tickless/network';
import { captureTicklessError } from '../core/support.js';

const createRange = (length) => Array.from({ length }, (_, index) => index);
const createEntries = (count, prefix, value) =>
  Object.fromEntries(createRange(count).map((index) => [prefix + index, value]));
const createSchedule = (count) => ({ steps: createRange(count).map((time) => [time, 1 + (time % 2)]) });

function nestRaces(sim, depth) {
  sim.process(function* () {
    yield createRange(depth).reduce((inner) => sim.race([inner]), sim.timeout(1));
  });
  sim.run();
}

const createSingleStationModel = (source, station) => ({
  sources: { door: { times: [0], to: 'desk', ...source } },
  stations: { desk: { service: 1, ...station } },
});

test.each([
  ['edges', 10_000, (sim, size) => sim.density(createRange(size))],
  ['bins', 10_000, (sim, bins) => sim.tally('wait').histogram({ bins })],
  ['weights', 10_000_000, (sim, size) => sim.random().choice(new Uint8Array(size), new Uint8Array(size).fill(1))],
  ["characters in a stream's name", 1000, (sim, size) => sim.random('é'.repeat(size))],
  ['as the mean of a Poisson draw', 1e15, (sim, mean) => sim.random().poisson(mean)],
  ['levels of race', 100, nestRaces],
  ["steps in a resource's schedule", 1_000_000, (sim, size) => sim.resource({ capacity: createSchedule(size) })],
  [
    "steps in a station's schedule",
    LIMITS.maxScheduleStepCount,
    (_, size) => simulate(createSingleStationModel({}, { servers: createSchedule(size) })),
  ],
  ['servers', LIMITS.maxUnitCount, (_, servers) => simulate(createSingleStationModel({}, { servers }))],
  [
    'times in a list',
    LIMITS.maxListLength,
    (_, size) => compileModel(createSingleStationModel({ times: Array(size).fill(0) })),
  ],
  [
    'sources',
    LIMITS.maxSourceCount,
    (_, size) =>
      simulate({ ...createSingleStationModel(), sources: createEntries(size, 'door ', { times: [0], to: 'desk' }) }),
  ],
  [
    "characters in a source's name",
    LIMITS.maxNameLength,
    (_, size) =>
      simulate({ ...createSingleStationModel(), sources: { ['a'.repeat(size)]: { times: [0], to: 'desk' } } }),
  ],
])('%s: %d is accepted, and one more throws', (_, limit, callWithSize) => {
  const sim = new Simulation();
  callWithSize(sim, limit);
  expect(['LIMIT_EXCEEDED', 'INVALID_ARGUMENT', 'INVALID_MODEL']).toContain(
    captureTicklessError(() => callWithSize(sim, limit + 1)).code,
  );
  sim.schedule(1, () => {});
  expect(sim.run({ maxEvents: 1 }).events).toBe(1);
  sim.dispose();
});
