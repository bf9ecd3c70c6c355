// Finds the values and the log columns of a model that has passed the schema.
import type { Path } from './diagnostic.ts';
import type { CountColumn, Failures, LogColumn, Model, NumberList, Source, Value } from './types.ts';

/** What a value means, which determines how the cells of a column are parsed. */
export type ValueRole = 'times' | 'rate' | 'duration' | 'probability' | 'priority' | 'attribute';

interface ValueContext {
  role: ValueRole;
  /** Whether the value is evaluated for a customer, and so can be read from that customer's row. */
  isPerCustomer: boolean;
  /** The only source whose customers evaluate the value, if the model implies one. */
  sourceName?: string;
}

export interface ColumnReference extends ValueContext {
  /** The path of the `{ file, column }` object. */
  path: Path;
  value: LogColumn & CountColumn;
  /** Whether the column is the list of `times` or `empirical`, the list of a `sequence`, or a whole value. */
  form: 'list' | 'sequence' | 'value';
}

type ValueVisitor = (value: Value | undefined, path: Path, context: ValueContext) => void;
type JsonObject = Record<string | number, unknown>;

const isLogColumn = (value: unknown): value is LogColumn =>
  typeof value === 'object' && value !== null && 'file' in value;

/** Calls `visitValue` for each key of `model` that takes a value. */
function forEachValue({ sources, stations, resources = {} }: Model, visitValue: ValueVisitor): void {
  const visitCustomerValue = (value: Value | undefined, path: Path, role: ValueRole) =>
    visitValue(value, path, {
      role,
      isPerCustomer: true,
      sourceName: path[0] === 'sources' ? String(path[1]) : undefined,
    });
  const visitTimer = (value: Value | undefined, path: Path) =>
    visitValue(value, path, { role: 'duration', isPerCustomer: false });
  const visitAssignments = (assignments: Record<string, Value> | undefined, path: Path) => {
    for (const name in assignments) visitCustomerValue(assignments[name], [...path, name], 'attribute');
  };
  const visitFailures = (failures: Failures | undefined, path: Path) => {
    for (const key of ['uptime', 'repair'] as const) visitTimer(failures?.[key], [...path, 'failures', key]);
  };
  for (const [name, source] of Object.entries(sources)) {
    visitTimer(source.interarrival, ['sources', name, 'interarrival']);
    visitAssignments(source.attributes, ['sources', name, 'attributes']);
    visitCustomerValue(source.priority, ['sources', name, 'priority'], 'priority');
  }
  for (const [name, station] of Object.entries(stations)) {
    const path = ['stations', name];
    for (const key of ['service', 'patience', 'timeout'] as const)
      visitCustomerValue(station[key], [...path, key], 'duration');
    visitCustomerValue(station.priority, [...path, 'priority'], 'priority');
    visitCustomerValue(station.balk, [...path, 'balk'], 'probability');
    visitCustomerValue(station.setup?.duration, [...path, 'setup', 'duration'], 'duration');
    for (const key of ['assignAtStart', 'assign'] as const) visitAssignments(station[key], [...path, key]);
    for (const [index, alternative] of (station.alternatives ?? []).entries()) {
      visitCustomerValue(alternative.service, [...path, 'alternatives', index, 'service'], 'duration');
      visitCustomerValue(alternative.priority, [...path, 'alternatives', index, 'priority'], 'priority');
    }
    visitFailures(station.failures, path);
  }
  for (const [name, resource] of Object.entries(resources)) visitFailures(resource.failures, ['resources', name]);
}

/** Returns every `{ file, column }`: the sources' times and rates first, and then the columns of the values. */
export function findLogColumns(model: Model): ColumnReference[] {
  const references: ColumnReference[] = [];
  for (const [name, source] of Object.entries(model.sources)) {
    for (const role of ['times', 'rate'] as const) {
      const [value, form] = [source[role], role === 'times' ? 'list' : 'value'] as const;
      if (isLogColumn(value))
        references.push({ path: ['sources', name, role], value, role, form, isPerCustomer: false });
    }
  }
  const visitValue: ValueVisitor = (value, path, context) => {
    if (typeof value !== 'object') return;
    if ('bySource' in value) {
      for (const sourceName in value.bySource)
        visitValue(value.bySource[sourceName], [...path, 'bySource', sourceName], { ...context, sourceName });
    } else if ('switch' in value) {
      for (const key in value.cases) visitValue(value.cases[key], [...path, 'cases', key], context);
      visitValue(value.default, [...path, 'default'], context);
    } else if (isLogColumn(value)) {
      references.push({ ...context, path, value, form: 'value' });
    } else if ('values' in value && isLogColumn(value.values)) {
      const form = value.type === 'sequence' ? 'sequence' : 'list';
      references.push({ ...context, path: [...path, 'values'], value: value.values, form });
    }
  };
  forEachValue(model, visitValue);
  return references;
}

/** Returns the list that has one number for each arrival of a source, if its arrivals are listed. */
export function getArrivalList({ times, interarrival }: Source): NumberList | undefined {
  const isSequence = typeof interarrival === 'object' && 'type' in interarrival && interarrival.type === 'sequence';
  return isSequence ? interarrival.values : times;
}

export const getAtPath = (model: Model, path: Path): unknown =>
  path.reduce<unknown>((parent, key) => (parent as JsonObject)[key], model);

/** Replaces the existing value at `path`. */
export function setAtPath(model: Model, path: Path, value: unknown): void {
  (getAtPath(model, path.slice(0, -1)) as JsonObject)[path[path.length - 1]] = value;
}

/** Returns a deep copy. Unlike `structuredClone`, it duplicates an object that `model` references twice. */
export const copyModel = (model: Model): Model => JSON.parse(JSON.stringify(model));
