import fc from 'fast-check';
import { checkModel } from 'tickless/network';

const SOURCES = ['a', 'b'];
export const STATIONS = ['p', 'q', 'r'];
export const createIntegerArbitrary = (min, max) => fc.integer({ min, max });
const createKeyedRecord = (names, value) => fc.record(Object.fromEntries(names.map((name) => [name, value])));
const createPartialRecord = (requiredFields, optionalFields) =>
  fc.record({ ...requiredFields, ...optionalFields }, { requiredKeys: Object.keys(requiredFields) });

// Integer durations produce many simultaneous events, whose ordering is the likeliest source of bugs.
const duration = fc.oneof(
  createIntegerArbitrary(1, 4),
  fc.constantFrom({ type: 'int', min: 0, max: 5 }, { type: 'exponential', mean: 2 }),
);
export const schedule = fc
  .tuple(createIntegerArbitrary(0, 3), createIntegerArbitrary(0, 3), createIntegerArbitrary(1, 9), fc.boolean())
  .map(([firstValue, secondValue, stepTime, repeats]) => ({
    steps: [
      [0, firstValue],
      [stepTime, secondValue],
    ],
    ...(repeats && { repeat: stepTime + 4 }),
  }));
const destination = fc.constantFrom(...STATIONS, 'exit');
const route = fc.oneof(
  destination,
  fc.constantFrom(...STATIONS).map((name) => ({ [name]: 0.6, exit: 0.4 })),
  fc.record({ roundRobin: fc.array(destination, { minLength: 1, maxLength: 3 }) }),
  fc.record({ shortestQueue: fc.shuffledSubarray(STATIONS, { minLength: 1 }) }),
);
const allowBySource = (value) => fc.oneof(value, value, fc.record({ bySource: createKeyedRecord(SOURCES, value) }));
const commonFields = {
  limit: createIntegerArbitrary(0, 30),
  batch: createIntegerArbitrary(1, 3),
  priority: createIntegerArbitrary(-1, 1),
};
const source = fc.oneof(
  createPartialRecord({ interarrival: duration, to: route }, commonFields),
  createPartialRecord({ rate: schedule, to: route }, commonFields),
  createPartialRecord({ times: fc.array(createIntegerArbitrary(0, 40), { minLength: 1 }), to: route }, commonFields),
);
const station = createPartialRecord(
  { service: allowBySource(duration) },
  {
    servers: fc.oneof(createIntegerArbitrary(0, 3), schedule, fc.constant('unlimited')),
    queueCapacity: createIntegerArbitrary(0, 2),
    whenFull: fc.constantFrom('reject', 'block', 'block'),
    discipline: fc.constantFrom('fifo', 'lifo', 'shortest', 'sharing'),
    preemptive: fc.boolean(),
    patience: duration,
    to: allowBySource(route),
  },
);
export const modelArbitrary = fc
  .record({ sources: createKeyedRecord(SOURCES, source), stations: createKeyedRecord(STATIONS, station) })
  .filter((model) => checkModel(model).length === 0);
