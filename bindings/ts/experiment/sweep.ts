import { createArgumentError } from '../core/validation.ts';
import { describeValue } from '../messages/message-format.ts';
import { checkLimit, createUsageError, isRecord } from './errors.ts';
import type { Params } from './types.ts';

/** Returns the Cartesian product of a sweep's values, with the first key varying slowest. */
export function expandSweep(sweep: unknown): Params[] {
  if (!isRecord(sweep) || Array.isArray(sweep)) throw createArgumentError('sweep must be an object', sweep);
  const axes = Object.entries(sweep).map(([key, values]) => {
    if (Array.isArray(values) && values.length > 0) return { key, values: [...values] };
    throw createUsageError(`sweep[${describeValue(key)}] must be a non-empty array; got ${describeValue(values)}`);
  });
  const scenarioCount = axes.reduce((product, { values }) => product * values.length, 1);
  checkLimit('scenarios', scenarioCount, 'sweep fewer values');
  return axes.reduce<Params[]>(
    (scenarios, { key, values }) => scenarios.flatMap((params) => values.map((value) => ({ ...params, [key]: value }))),
    [{}],
  );
}

/** Returns each named scenario combined with each point of a sweep, with the names varying slowest. */
export function expandScenarios(namedScenarios: unknown, sweepPoints: Params[]): { name: string; params: Params }[] {
  if (!isRecord(namedScenarios) || Array.isArray(namedScenarios) || Object.keys(namedScenarios).length === 0)
    throw createArgumentError('scenarios must be an object with at least one name', namedScenarios);
  checkLimit('scenarios', Object.keys(namedScenarios).length * sweepPoints.length, 'sweep fewer values');
  return Object.entries(namedScenarios).flatMap(([name, params]) => {
    const subject = `scenarios[${describeValue(name)}]`;
    if (!isRecord(params) || Array.isArray(params)) throw createArgumentError(`${subject} must be an object`, params);
    const sweptKey = Object.keys(params).find((key) => Object.hasOwn(sweepPoints[0], key));
    if (sweptKey !== undefined) throw createUsageError(`${subject} and sweep both set ${describeValue(sweptKey)}`);
    return sweepPoints.map((point) => ({ name, params: { ...params, ...point } }));
  });
}

export const describeParams = (params: Params): string =>
  Object.entries(params)
    .map(([path, value]) => `${path} = ${describeValue(value)}`)
    .join(', ');
