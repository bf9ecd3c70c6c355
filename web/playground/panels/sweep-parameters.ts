import type { ActiveRun } from '../run-controller.ts';
import { isParameterValue, type ParameterValue } from '../sandbox/model-metadata.ts';

const FIXED_KEYS = ['to', 'onReject', 'onRenege', 'saturated'];

/** Returns the values that an experiment can sweep, by name: a module's parameters, or paths into a network. */
export function findParameters({ network, metadata }: ActiveRun): Map<string, ParameterValue> {
  const parameters = new Map<string, ParameterValue>();
  const collectValues = (value: unknown, path: string) => {
    if (isParameterValue(value)) parameters.set(path, value);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return;
    // A route's probabilities must sum to 1, and a schedule's period must contain its steps, so neither can vary alone.
    if ('steps' in value) return;
    for (const [key, child] of Object.entries(value))
      if (!FIXED_KEYS.includes(key)) collectValues(child, `${path}.${key}`);
  };
  for (const [name, value] of Object.entries(metadata.params ?? {})) collectValues(value, name);
  // Variables, capacities and server counts are the most common sweeps, so they come first.
  collectValues(network?.variables, 'variables');
  for (const [name, { capacity }] of Object.entries(network?.resources ?? {}))
    collectValues(capacity, `resources.${name}.capacity`);
  for (const [name, { servers, service, resources, acquire, alternatives }] of Object.entries(
    network?.stations ?? {},
  )) {
    const hasOneServerByDefault = service !== undefined && !(resources || acquire || alternatives);
    collectValues(servers ?? (hasOneServerByDefault ? 1 : undefined), `stations.${name}.servers`);
  }
  collectValues(network?.resources, 'resources');
  collectValues(network?.stations, 'stations');
  collectValues(network?.sources, 'sources');
  return parameters;
}

/** Returns a few values near `value`, as the default of a sweep. */
export function suggestValues(value: ParameterValue): ParameterValue[] {
  if (typeof value === 'boolean') return [false, true];
  if (Number.isInteger(value) && Math.abs(value) <= 30) {
    const firstValue = value > 5 ? value - 2 : value;
    return [0, 1, 2, 3, 4].map((step) => firstValue + step);
  }
  return [0.7, 0.8, 0.9, 1, 1.1].map((factor) => {
    const scaledValue = Number((value * factor).toPrecision(3));
    return Number.isInteger(value) ? Math.round(scaledValue) : scaledValue;
  });
}
