import { type ConversionConfig, toJsonSchema } from '@valibot/to-json-schema';
import { cellCondition, logColumn, numbers, numbersOrStrings } from './log-schema.ts';
import { route } from './route-schema.ts';
import { capacity } from './schedule-schema.ts';
import { model, source } from './schema.ts';
import { failures, resource, resourceAmounts, station } from './station-schema.ts';
import { distribution, duration, priority, probabilityValue, signedDistribution, value } from './value-schema.ts';

const config: ConversionConfig = {
  target: 'draft-07',
  // JSON has no infinite numbers, and JSON Schema cannot relate one value to another.
  ignoreActions: ['finite', 'check'],
  definitions: {
    cellCondition,
    logColumn,
    numbers,
    numbersOrStrings,
    distribution,
    signedDistribution,
    duration,
    probabilityValue,
    priority,
    value,
    route,
    capacity,
    resourceAmounts,
    failures,
    resource,
    source,
    station,
  },
};

/** Returns the JSON Schema (draft 7) of a model, for editors. `checkModel` also validates relations between values. */
export function modelJsonSchema(): object {
  return { title: 'A tickless network', ...toJsonSchema(model, config) };
}
