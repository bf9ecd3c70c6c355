// Converts a finished run into the result of a replication.
import type { Simulation } from '../simulation.ts';
import { isRecord } from './errors.ts';

/** A warning in a report. `code` is a string because a shard may contain a code from another release. */
export interface Warning {
  code: string;
  station?: string;
  resource?: string;
  message: string;
}

/** The data that an experiment requires from a run, in addition to the report. */
export interface RunSamples {
  /** The encoded observations of each non-empty summary, by its path, such as `'stations.doctor.wait'`. */
  sketches: Record<string, Uint8Array>;
  /** The denominator of each service level, by its path followed by `WEIGHT_SUFFIX`. */
  weights: Record<string, number>;
  /** Whether the model uses a random stream. */
  isRandom: boolean;
}

export const createRunSamples = (): RunSamples => ({ sketches: {}, weights: {}, isRandom: false });

/** The result of a replication that did not fail. Its metrics include the denominators of its service levels. */
export interface MetricValues extends Omit<RunSamples, 'weights'> {
  /** Consecutive reports of one shape share this array, so that a message carries it once. */
  paths: string[];
  /** One for each path; NaN where the report has null. */
  values: number[];
  warnings: Warning[];
}

/** Adds the sketches of the tallies and resources of `sim` to `samples`. `sim` may be from another package copy. */
export function collectSamples(sim: Simulation, samples: RunSamples): void {
  const { wasm, kernel } = sim.context;
  const addSketch = (path: string, sketch?: Uint8Array) => {
    if (sketch) samples.sketches[path] = sketch;
  };
  for (const { id, name } of sim.resources) {
    addSketch(`resources.${name}.wait`, wasm.encodeWaitSketch(kernel, id, false));
    addSketch(`resources.${name}.renegedWait`, wasm.encodeWaitSketch(kernel, id, true));
  }
  for (const [index, { name }] of sim.tallies.entries()) {
    addSketch(`tallies.${name}`, wasm.encodeTallySketch(kernel, index));
  }
  samples.isRandom ||= wasm.hasRandomStreams(kernel);
}

/** A node of a trie of paths. Each path is concatenated once, so equal paths are one string and compare in O(1). */
interface PathNode {
  path?: string;
  children?: Map<string, PathNode>;
}

export class MetricExtractor {
  readonly #root: PathNode = {};
  #paths: string[] = [];

  /** Returns every number of `report` by its path. Without `samples`, nothing can be pooled. */
  extractMetrics(report: { warnings?: Warning[] }, { sketches, weights, isRandom } = createRunSamples()) {
    const result: MetricValues = { paths: [], values: [], warnings: report.warnings ?? [], sketches, isRandom };
    collectNumbers(report, this.#root, result);
    collectNumbers(weights, this.#root, result);
    const { paths } = result;
    if (paths.length !== this.#paths.length || paths.some((path, i) => path !== this.#paths[i])) this.#paths = paths;
    result.paths = this.#paths;
    return result;
  }
}

function collectNumbers(object: object, parent: PathNode, result: MetricValues): void {
  parent.children ??= new Map();
  for (const key in object) {
    const value = (object as Record<string, unknown>)[key];
    let node = parent.children.get(key);
    if (!node) {
      node = { path: parent.path === undefined ? key : `${parent.path}.${key}` };
      parent.children.set(key, node);
    }
    if (typeof value === 'number' || value === null) {
      result.paths.push(node.path as string);
      // JSON, in which shards store values, has neither infinities nor -0.
      result.values.push(Number.isFinite(value) ? (value as number) + 0 : Number.NaN);
    } else if (isRecord(value) && (!Array.isArray(value) || key === 'intervals')) {
      collectNumbers(value, node, result);
    }
  }
}

/** A replication reports the denominator of a service level under its path followed by this suffix. */
export const WEIGHT_SUFFIX = '#weight';

/** Returns the path of the summary that a percentile or an `sd` belongs to, and `undefined` for any other metric. */
export const getSummaryPath = (path: string): string | undefined => /^(.*)\.(p[\d_]+|sd)$/.exec(path)?.[1];

const indicesByPathList = new WeakMap<string[], Map<string, number>>();

/** Returns the index of each element of `paths`, which must not change afterwards. O(1) after the first call. */
export function indexPaths(paths: string[]): Map<string, number> {
  const indices = indicesByPathList.get(paths) ?? new Map(paths.map((path, index) => [path, index]));
  indicesByPathList.set(paths, indices);
  return indices;
}

/** Returns `result` with only the metrics `paths`, in that order, and their sketches. An absent metric is NaN. */
export function selectMetrics(result: MetricValues, paths: string[]): MetricValues {
  const indices = indexPaths(result.paths);
  const values = paths.map((path) => result.values[indices.get(path) ?? -1] ?? Number.NaN);
  const summaryPaths = new Set(paths.map(getSummaryPath));
  const sketches = Object.entries(result.sketches).filter(([path]) => summaryPaths.has(path));
  return { ...result, paths, values, sketches: Object.fromEntries(sketches) };
}
