// The packed form in which workers return results. A message of a few typed arrays costs far less than one of an object
// for each replication, and the analysis module reads it in one call.
import type { MetricValues, Warning } from './metric-extraction.ts';
import type { JobFailure, JobResult } from './protocol.ts';

/** The results of consecutive jobs that have the same metric paths. */
export interface MetricBlock {
  resultCount: number;
  paths: string[];
  /** The values of each result in turn. */
  values: Float64Array;
  sketchPaths: string[];
  /** For each sketch, in order of result: its result's index, an index into `sketchPaths`, and its end in `sketchBytes`. */
  sketchTable: Uint32Array;
  sketchBytes: Uint8Array;
  /** For the results that have any. The playground relays only arrays, plain objects and typed arrays. */
  warnings: Record<number, Warning[]>;
  isRandom: boolean;
}

export type ResultBlock = MetricBlock | JobFailure;

/** The results of a prefix of a batch's jobs. `hasTimeLeft` is true if all of them finished before the deadline. */
export interface BatchResult {
  blocks: ResultBlock[];
  hasTimeLeft: boolean;
}

export const countResults = (block: ResultBlock): number => ('kind' in block ? 1 : block.resultCount);

/** A typed array with amortized O(1) appends. */
class GrowableArray<Elements extends Float64Array | Uint8Array> {
  length = 0;
  #elements: Elements;
  readonly #createElements: (length: number) => Elements;

  constructor(createElements: (length: number) => Elements) {
    this.#createElements = createElements;
    this.#elements = createElements(0);
  }

  append(elements: ArrayLike<number>): void {
    if (this.length + elements.length > this.#elements.length) {
      const grownElements = this.#createElements(2 * this.length + elements.length);
      grownElements.set(this.#elements);
      this.#elements = grownElements;
    }
    this.#elements.set(elements, this.length);
    this.length += elements.length;
  }

  /** Returns a copy of the elements, and empties the array. */
  takeElements(): Elements {
    const elements = this.#elements.slice(0, this.length) as Elements;
    this.length = 0;
    return elements;
  }
}

/** Packs results, in order, into as few blocks as possible. */
export class BlockWriter {
  #blocks: ResultBlock[] = [];
  #header: Pick<MetricBlock, 'resultCount' | 'paths' | 'warnings' | 'isRandom'> | undefined;
  readonly #sketchIndices = new Map<string, number>();
  readonly #sketchTable: number[] = [];
  readonly #values = new GrowableArray((length) => new Float64Array(length));
  readonly #sketchBytes = new GrowableArray((length) => new Uint8Array(length));

  /** Copies `values`. A result starts a new block unless `paths` is the same array as that of the previous result. */
  appendValues(paths: string[], values: ArrayLike<number>, warnings: Warning[], isRandom: boolean): void {
    if (this.#header?.paths !== paths || this.#header.isRandom !== isRandom) this.#closeBlock();
    this.#header ??= { resultCount: 0, paths, warnings: {}, isRandom };
    if (warnings.length > 0) this.#header.warnings[this.#header.resultCount] = warnings;
    this.#header.resultCount++;
    this.#values.append(values);
  }

  /** Copies the encoded sketch of the summary `path` into the result that `appendValues` appended last. */
  appendSketch(path: string, bytes: Uint8Array): void {
    const pathIndex = this.#sketchIndices.get(path) ?? this.#sketchIndices.size;
    if (pathIndex === this.#sketchIndices.size) this.#sketchIndices.set(path, pathIndex);
    this.#sketchBytes.append(bytes);
    this.#sketchTable.push((this.#header?.resultCount ?? 0) - 1, pathIndex, this.#sketchBytes.length);
  }

  appendResult(result: JobResult): void {
    if ('kind' in result) {
      this.#closeBlock();
      this.#blocks.push(result);
      return;
    }
    this.appendValues(result.paths, result.values, result.warnings, result.isRandom);
    for (const path in result.sketches) this.appendSketch(path, result.sketches[path]);
  }

  /** Returns the blocks of the results that were appended since the previous call. */
  takeBlocks(): ResultBlock[] {
    this.#closeBlock();
    return this.#blocks.splice(0);
  }

  #closeBlock(): void {
    if (!this.#header) return;
    this.#blocks.push({
      ...this.#header,
      values: this.#values.takeElements(),
      sketchPaths: [...this.#sketchIndices.keys()],
      sketchTable: Uint32Array.from(this.#sketchTable.splice(0)),
      sketchBytes: this.#sketchBytes.takeElements(),
    });
    this.#sketchIndices.clear();
    this.#header = undefined;
  }
}

/** Returns the result of each job of `block`. Their sketches are views of its bytes. */
export function unpackBlock(block: ResultBlock): JobResult[] {
  if ('kind' in block) return [block];
  const { resultCount, paths, sketchPaths, sketchTable, sketchBytes, isRandom } = block;
  const valueCount = block.values.length / resultCount;
  const results = Array.from({ length: resultCount }, (_, resultIndex): MetricValues => {
    const values = new Array<number>(valueCount);
    for (let index = 0; index < valueCount; index++) {
      const value = block.values[resultIndex * valueCount + index];
      // JSON, in which shards store values, has neither infinities nor -0.
      values[index] = Number.isFinite(value) ? value + 0 : Number.NaN;
    }
    return { paths, values, warnings: block.warnings[resultIndex] ?? [], sketches: {}, isRandom };
  });
  for (let offset = 0; offset < sketchTable.length; offset += 3) {
    const bytes = sketchBytes.subarray(offset > 0 ? sketchTable[offset - 1] : 0, sketchTable[offset + 2]);
    results[sketchTable[offset]].sketches[sketchPaths[sketchTable[offset + 1]]] = bytes;
  }
  return results;
}
