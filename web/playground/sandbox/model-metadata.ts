import * as v from 'valibot';

/** A value that an experiment can sweep. */
export type ParameterValue = number | boolean;

export const isParameterValue = (value: unknown): value is ParameterValue =>
  typeof value === 'boolean' || Number.isFinite(value);

const textSchema = v.optional(v.string('must be a string'));
const numberSchema = v.number('must be a number');
const timeSchema = v.optional(v.pipe(numberSchema, v.minValue(0, 'must be 0 or more')));

const metadataSchema = v.object(
  {
    title: textSchema,
    summary: textSchema,
    timeUnit: textSchema,
    until: timeSchema,
    warmup: timeSchema,
    speed: v.optional(v.pipe(numberSchema, v.gtValue(0, 'must be above 0'))),
    params: v.optional(v.record(v.string(), v.unknown(), 'must be an object')),
    theory: v.optional(v.record(v.string(), v.union([v.number(), v.nan()], 'must be a number'), 'must be an object')),
  },
  'must be an object',
);

export type ModelMetadata = v.InferOutput<typeof metadataSchema>;

/** Validates a module's `about`, and omits the parameters that cannot be swept. Throws if it is not valid. */
export function parseMetadata(about: unknown): ModelMetadata {
  const result = v.safeParse(metadataSchema, about);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`${['about', v.getDotPath(issue) ?? []].flat().join('.')} ${issue.message}; got ${issue.received}`);
  }
  const { params = {}, until, ...fields } = result.output;
  return {
    ...fields,
    until: until === Infinity ? undefined : until,
    params: Object.fromEntries(Object.entries(params).filter(([, value]) => isParameterValue(value))),
  };
}
