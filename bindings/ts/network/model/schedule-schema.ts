// The shape of the quantities that can vary with time: arrival rates and capacities.
import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import { countColumn } from './log-schema.ts';
import {
  createArraySchema,
  createIntegerSchema,
  createPairSchema,
  describe,
  formatRequirement,
  hasKey,
  isNumber,
  isObject,
  nonNegative,
  optional,
  positiveNumber,
  probability,
  strictObject,
  union,
} from './schema-helpers.ts';

function createScheduleSchema(valueSchema: v.GenericSchema<number>) {
  const step = createPairSchema(nonNegative, valueSchema, 'time, value');
  return strictObject({
    steps: describe(
      createArraySchema(step, LIMITS.maxScheduleStepCount),
      '[time, value] pairs, in order, from time 0.',
    ),
    repeat: optional(positiveNumber, 'The period after which the steps repeat.'),
  });
}

const SCHEDULE_DESCRIPTION = 'a schedule such as { "steps": [[0, 2], [480, 4]] }';

export const rateSchedule = createScheduleSchema(nonNegative);

const rateState = strictObject({
  rate: describe(nonNegative, 'Poisson arrivals in each unit of time, in this state.'),
  duration: describe(positiveNumber, 'The mean of the exponential sojourn time in this state.'),
  next: optional(
    createArraySchema(probability, LIMITS.maxRateStateCount),
    'The probability of each state being the next. Default: the states follow in cyclic order.',
  ),
});

export const modulatedRate = strictObject({
  states: describe(
    v.pipe(
      createArraySchema(rateState, LIMITS.maxRateStateCount),
      v.minLength(2, formatRequirement('a list of at least 2')),
    ),
    'The states of a Markov-modulated Poisson process, for bursty arrivals.',
  ),
});

export const rate = union(
  [nonNegative, rateSchedule, modulatedRate, countColumn],
  `a number, or ${SCHEDULE_DESCRIPTION}`,
  (input) => {
    if (!isObject(input)) return isNumber(input) && nonNegative;
    if (hasKey(input, 'file') || hasKey(input, 'column')) return countColumn;
    return hasKey(input, 'states') ? modulatedRate : rateSchedule;
  },
);

export const count = createIntegerSchema(0, LIMITS.maxUnitCount);
export const positiveCount = createIntegerSchema(1, LIMITS.maxUnitCount);
const capacitySchedule = createScheduleSchema(count);
const CAPACITY_DESCRIPTION = `an integer, "unlimited", or ${SCHEDULE_DESCRIPTION}`;
const unlimited = v.literal('unlimited', formatRequirement(CAPACITY_DESCRIPTION));

export const capacity = union([count, unlimited, capacitySchedule], CAPACITY_DESCRIPTION, (input) => {
  if (Number.isFinite(input)) return count;
  return isObject(input) ? capacitySchedule : unlimited;
});
