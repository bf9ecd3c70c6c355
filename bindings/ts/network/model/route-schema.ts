// The shape of a route: the rule that selects a customer's next station.
import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import {
  type BySourceForm,
  createNestedSchema,
  expression,
  hasFormKey,
  limitNesting,
  type SwitchForm,
} from './nested-schema.ts';
import {
  createArraySchema,
  createIntegerSchema,
  createRecordSchema,
  describe,
  hasKey,
  isObject,
  isString,
  optional,
  probability,
  strictObject,
  text,
  union,
} from './schema-helpers.ts';

/** The routing rule that selects a customer's next destination. */
export type Route =
  | string
  | Record<string, number>
  | { shortestQueue: string[] }
  | { roundRobin: string[] }
  | { fork: string[]; join: string; joinCount?: number | undefined }
  | { if: string; then: Route; else: Route }
  | SwitchForm<Route>
  | BySourceForm<Route>;

const stationNames = createArraySchema(text, LIMITS.maxStationCount);
const probabilities = createRecordSchema(probability, LIMITS.maxStationCount + 1);
const shortestQueue = strictObject({
  shortestQueue: describe(stationNames, 'The customer goes to the least loaded of these stations.'),
});
const roundRobin = strictObject({ roundRobin: describe(stationNames, 'Customers go to these stations in turn.') });
const fork = strictObject({
  fork: describe(createArraySchema(text, LIMITS.maxForkBranchCount), 'The first station of each parallel branch.'),
  join: describe(text, 'The station at which the branches end, and which the customer then enters.'),
  joinCount: optional(
    createIntegerSchema(1, LIMITS.maxForkBranchCount),
    'The number of branches to wait for. Default: all.',
  ),
});
const anyList = v.optional(stationNames);
const misspelledListRule: v.GenericSchema = strictObject({
  shortestQueue: anyList,
  roundRobin: anyList,
  fork: anyList,
});

const ROUTE_DESCRIPTION =
  'a station, "exit", probabilities by station, { "shortestQueue": [...] } or { "roundRobin": [...] }, or an object with "if", "switch" or "fork"';

export const route = createNestedSchema<Route>((self) => {
  const conditional = limitNesting(
    strictObject({
      if: describe(expression, 'A condition, such as "attempts < 3".'),
      then: describe(self, 'The route when the condition is true.'),
      else: describe(self, 'The route when the condition is false.'),
    }),
  );
  const variants: v.GenericSchema[] = [text, probabilities, shortestQueue, roundRobin, fork, conditional];
  return union(variants, ROUTE_DESCRIPTION, (input) => {
    if (!isObject(input)) return isString(input) && text;
    if (hasKey(input, 'shortestQueue')) return shortestQueue;
    if (hasKey(input, 'roundRobin')) return roundRobin;
    if (hasFormKey(input, 'if', 'then', 'else')) return conditional;
    if (hasFormKey(input, 'fork', 'join')) return fork;
    // A list under any other key is a misspelled rule, whose message suggests the correction.
    return Object.values(input).some(Array.isArray) ? misspelledListRule : probabilities;
  });
});
