// The JSON form of the results of replications, which shards and checkpoints store.
import * as v from 'valibot';
import { acquireAnalysisInstance } from '../experiment/analysis-instance.ts';
import { isRecord } from '../experiment/errors.ts';
import type { JobResult } from '../experiment/protocol.ts';

export const createIntegerSchema = (min: number) => v.pipe(v.number(), v.integer(), v.minValue(min));

const SketchSchema = v.pipe(
  v.string(),
  v.transform((text): Uint8Array => Buffer.from(text, 'base64')),
  v.check((bytes) => acquireAnalysisInstance().compactSketch(bytes) !== undefined, 'the sketch is malformed'),
);
const TextSchema = v.optional(v.string());
const SuccessSchema = v.object({
  layout: createIntegerSchema(0),
  values: v.array(v.nullable(v.number())),
  warnings: v.array(v.object({ code: v.string(), station: TextSchema, resource: TextSchema, message: v.string() })),
  // Version 1 shards have neither `sketches` nor `isRandom`.
  sketches: v.optional(v.record(v.string(), SketchSchema), {}),
  isRandom: v.optional(v.boolean(), true),
});
const FailureSchema = v.object({ kind: v.picklist(['error', 'deadlock', 'crash']), message: v.string() });
const ResultsSchema = v.object({
  /** Each distinct list of metric paths. */
  layouts: v.array(v.array(v.string())),
  outcomes: v.array(v.lazy((outcome) => (isRecord(outcome) && 'layout' in outcome ? SuccessSchema : FailureSchema))),
});

/** Returns `data` as `schema` parses it. Throws an `Error` that names the path of the first mismatch. */
export function parseStoredData<Schema extends v.GenericSchema>(schema: Schema, data: unknown): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, data, { abortEarly: true });
  if (success) return output;
  throw new Error(`${v.getDotPath(issues[0])}: ${issues[0].message}`);
}

/** Returns a value for `JSON.stringify`, from whose parsed form `decodeResults` restores `results` exactly. */
export function encodeResults(results: JobResult[]): v.InferInput<typeof ResultsSchema> {
  const layoutIndices = new Map<string, number>();
  let lastLayout = { paths: undefined as unknown, layout: 0 };
  const outcomes = results.map((result) => {
    if ('kind' in result) return result;
    const { paths, values, warnings, isRandom } = result;
    if (paths !== lastLayout.paths) {
      const key = JSON.stringify(paths);
      lastLayout = { paths, layout: layoutIndices.get(key) ?? layoutIndices.size };
      layoutIndices.set(key, lastLayout.layout);
    }
    const sketches = Object.entries(result.sketches).map(([path, bytes]) => [
      path,
      Buffer.from(bytes).toString('base64'),
    ]);
    return { layout: lastLayout.layout, values, warnings, sketches: Object.fromEntries(sketches), isRandom };
  });
  return { layouts: Array.from(layoutIndices.keys(), (key) => JSON.parse(key)), outcomes };
}

/** Restores the results that `encodeResults` encoded. Throws an `Error` if `data` is malformed. */
export function decodeResults(data: unknown): JobResult[] {
  const { layouts, outcomes } = parseStoredData(ResultsSchema, data);
  return outcomes.map((outcome, index) => {
    if ('kind' in outcome) return outcome;
    const { layout, values, ...fields } = outcome;
    if (layouts[layout]?.length !== values.length)
      throw new Error(`outcomes.${index} does not match its layout, layouts.${layout}, in value count`);
    return { paths: layouts[layout], values: values.map((value) => value ?? Number.NaN), ...fields };
  });
}
