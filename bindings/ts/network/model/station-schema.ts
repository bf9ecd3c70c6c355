// The shape of stations, and of the resources that they share.
import { LIMITS } from '../limits.ts';
import { expression } from './nested-schema.ts';
import { route } from './route-schema.ts';
import { capacity, count, positiveCount } from './schedule-schema.ts';
import {
  createArraySchema,
  createRecordSchema,
  describe,
  flag,
  nonNegative,
  oneOf,
  optional,
  strictObject,
  text,
} from './schema-helpers.ts';
import { duration, priority, probabilityValue, value } from './value-schema.ts';

export const resourceAmounts = createRecordSchema(positiveCount, LIMITS.maxResourceCount);
export const assignments = createRecordSchema(value, LIMITS.maxAttributeCount);

export const failures = strictObject({
  uptime: describe(duration, 'The time until a unit fails. Each unit fails independently.'),
  repair: describe(duration, 'The time that a repair takes.'),
  clock: optional(oneOf(['elapsed', 'busy']), 'The time that counts towards uptime. Default: "elapsed".'),
  resources: optional(resourceAmounts, 'The units that a repair waits for and holds, by resource.'),
});

const cost = optional(nonNegative, 'The price of one unit for one unit of time on duty.');

export const resource = strictObject({
  capacity: describe(capacity, 'The number of units.'),
  preemptive: optional(flag, 'Whether a lower priority number preempts a customer in service.'),
  failures: optional(failures, 'Breakdowns and repairs of its units.'),
  cost,
});

export const alternative = strictObject({
  resources: describe(resourceAmounts, "The units held during service, in addition to the station's."),
  service: optional(duration, "Overrides the station's service time. It is drawn when service starts."),
  priority: optional(priority, "Overrides the customer's priority for these resources."),
  minWait: optional(nonNegative, 'The time that a customer must have waited to be eligible. Default: 0.'),
});

const batchService = strictObject({
  minSize: optional(positiveCount, 'The number of waiting customers that starts a batch. Default: maxSize.'),
  maxSize: describe(positiveCount, 'The maximum number of customers in a batch.'),
  timeout: optional(nonNegative, 'The wait of the first customer after which a smaller batch starts.'),
});

const setup = strictObject({
  attribute: describe(text, 'The attribute whose change between consecutive customers requires a setup.'),
  duration: describe(duration, 'The time that a setup takes.'),
});

export const station = strictObject({
  service: optional(
    duration,
    'The service time, drawn when a customer joins the station. Default at a station with resources, assignments or waitUntil: 0.',
  ),
  servers: optional(capacity, 'Default: 1, or "unlimited" at a station that has resources or no service.'),
  queueCapacity: optional(count, 'The maximum queue length, excluding the customers in service. Default: no limit.'),
  whenFull: optional(oneOf(['reject', 'block']), 'What happens to a customer who finds it full. Default: "reject".'),
  discipline: optional(oneOf(['fifo', 'lifo', 'shortest', 'sharing']), 'The order within a priority. Default: "fifo".'),
  preemptive: optional(flag, 'Whether a lower priority number preempts a busy server.'),
  priority: optional(priority, "The customer's priority at this station. Default: the priority from its source."),
  patience: optional(duration, 'The timeout of the wait for service to start.'),
  timeout: optional(duration, 'The timeout of the whole visit, including service. The customer counts as reneged.'),
  balk: optional(probabilityValue, 'The probability that an arriving customer does not join, and counts as rejected.'),
  resources: optional(resourceAmounts, 'The units held during service, by resource.'),
  acquire: optional(resourceAmounts, 'The units kept after service, until a release or the exit, by resource.'),
  release: optional(
    createArraySchema(text, LIMITS.maxResourceCount),
    'The resources whose acquired units are returned when service ends.',
  ),
  alternatives: optional(
    createArraySchema(alternative, LIMITS.maxAlternativeCount),
    'Sets of resources, in order of preference. The first that is available serves.',
  ),
  waitUntil: optional(expression, 'A condition on attributes and variables. Service starts only while it is true.'),
  assignAtStart: optional(assignments, 'The attributes and variables to set, in order, when service first starts.'),
  assign: optional(assignments, 'The attributes and variables to set, in order, when service ends.'),
  batchService: optional(batchService, 'Makes one server serve several customers together.'),
  setup: optional(setup, 'The changeover of a server between customers of different types.'),
  failures: optional(failures, 'Breakdowns and repairs of its servers.'),
  waitTarget: optional(nonNegative, 'The longest wait that counts towards the serviceLevel of the report.'),
  cost,
  to: optional(route, 'Where customers go next. Default: "exit".'),
  onReject: optional(route, 'Where rejected customers go. Default: "exit".'),
  onRenege: optional(route, 'Where customers go when patience or timeout expires. Default: "exit".'),
});
