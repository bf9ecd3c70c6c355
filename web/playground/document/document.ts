// The document: the complete user state of the playground, as immutable plain data. Drafts, links and exported files
// each store the entire document.
import type { Recording } from 'tickless';
import * as v from 'valibot';

const countSchema = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const boundSchema = v.nullable(v.number());
const estimateSchema = v.object({ mean: boundSchema, low: boundSchema, high: boundSchema, count: countSchema });

/** `path` is the name that the network uses for the log, and `fileName` is the name of the file that was loaded. */
const logSchema = v.object({ path: v.string(), fileName: v.string(), bytes: v.instance(Uint8Array) });

export const savedRunSchema = v.object({
  /** The text and the seed that the run started with. The document's `text` and `seed` may differ. */
  text: v.string(),
  seed: v.number(),
  /** The whole run, including the commands after `position`. `Replay` validates the other fields. */
  recording: v.custom<Recording>((value) => v.is(v.object({ commands: v.array(v.unknown()) }), value)),
  position: countSchema,
  /** Set for a run from a version 1 link, whose positions and fingerprint count an event that ends the warm-up. */
  hasWarmupEvent: v.boolean(),
});

const scenarioSchema = v.object({
  params: v.record(v.string(), v.union([v.number(), v.boolean()])),
  replications: countSchema,
  metrics: v.record(v.string(), estimateSchema),
  failures: v.array(v.object({ message: v.string() })),
  warnings: v.array(v.string()),
});

export const savedResultSchema = v.object({
  /** The result of `computeModelHash` for the model that ran. */
  modelHash: v.string(),
  parameter: v.string(),
  seed: v.number(),
  until: v.nullable(v.number()),
  warmup: v.number(),
  scenarios: v.pipe(v.array(scenarioSchema), v.nonEmpty()),
});

/** A module's `about.theory` and its parameters, both serialized, as they were when the theory values last changed. */
export const theoryBaselineSchema = v.optional(v.object({ theory: v.string(), parameters: v.string() }));

export const documentSchema = v.object({
  name: v.string(),
  language: v.picklist(['javascript', 'json']),
  text: v.string(),
  logs: v.array(logSchema),
  seed: v.number(),
  run: v.optional(savedRunSchema),
  results: v.array(savedResultSchema),
  theoryBaseline: theoryBaselineSchema,
});

export type ModelDocument = v.InferOutput<typeof documentSchema>;
export type Language = ModelDocument['language'];
export type Log = v.InferOutput<typeof logSchema>;
export type SavedRun = v.InferOutput<typeof savedRunSchema>;
export type SavedResult = v.InferOutput<typeof savedResultSchema>;

/** Creates the document for a model file. The extension of `name` determines the language. */
export function createDocument(name: string, text: string, logs: Log[] = []): ModelDocument {
  return { name, language: /\.json$/i.test(name) ? 'json' : 'javascript', text, logs, seed: 0, results: [] };
}

export const getBaseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export const isEmptyRecording = (recording: unknown): boolean =>
  v.is(v.object({ now: v.literal(0), position: v.literal(0), commands: v.strictTuple([]) }), recording);

export const countCommands = (run: SavedRun | undefined): number => run?.recording.commands.length ?? 0;
