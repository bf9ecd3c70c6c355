// The engine writes a report as a list of numbers, and separately the keys that belong to them.
import { ReportKeyKind } from '../../wasm/generated/enums.ts';
import type { NetworkRun } from '../../wasm/generated/network.js';
import { formatEngineMessage } from '../messages/message-format.ts';
import type { Model } from './model/types.ts';
import type { NetworkReport, Warning } from './report.ts';

interface LayoutNode {
  key: string;
  /** Undefined for a number. */
  children: LayoutNode[] | undefined;
  isList: boolean;
}

/** The keys of a report. Reports of one model share a layout if they have the same intervals and groups. */
export interface ReportLayout {
  /** The dotted path of each value. */
  readonly paths: readonly string[];
  readonly nodes: readonly LayoutNode[];
  /** The engine's identifier of the layout, among those of one model. */
  readonly shapeHash: number;
}

/** A report without its objects. */
export interface PackedReport {
  layout: ReportLayout;
  /** In the order of `layout.paths`, with NaN for null. */
  values: Float64Array;
  /** For each service level, the index of its value and then the number of customers of which it is a fraction. */
  ratios: Float64Array;
  /** If requested: the encoded quantile sketch of each summary that has values, with the index of its `count`. */
  sketches: [valueIndex: number, sketch: Uint8Array][];
  deadlock: string[] | undefined;
  warnings: Warning[];
}

type ReportRecord = ReturnType<NetworkRun['readReport']>;
type KeyRecord = ReturnType<NetworkRun['listReportKeys']>;
export type WarningRecords = Parameters<NetworkRun['readReport']>[2];

const MAX_LAYOUT_COUNT = 64;

function createLayout([namesAsJson, numbers]: KeyRecord, shapeHash: number): ReportLayout {
  const paths: string[] = [];
  const sections = [{ prefix: '', children: [] as LayoutNode[] }];
  for (const [index, name] of (JSON.parse(namesAsJson) as unknown[]).entries()) {
    const depth = numbers[3 * index];
    const kind = numbers[3 * index + 1];
    const { prefix, children: siblings } = sections[depth];
    const key = typeof name === 'string' ? name : String(numbers[3 * index + 2]);
    const children = kind === ReportKeyKind.number ? undefined : [];
    siblings.push({ key, children, isList: kind === ReportKeyKind.list });
    if (children) sections[depth + 1] = { prefix: `${prefix}${key}.`, children };
    else paths.push(prefix + key);
  }
  return { paths, nodes: sections[0].children, shapeHash };
}

let latest: { keys: KeyRecord; layout: ReportLayout } | undefined;

/** Reuses the latest layout, because a loop over `simulate` compiles a model with the same keys each time. */
function getLayout(keys: KeyRecord, shapeHash: number): ReportLayout {
  if (
    latest?.layout.shapeHash !== shapeHash ||
    latest.keys[0] !== keys[0] ||
    latest.keys[1].some((number, index) => number !== keys[1][index])
  ) {
    latest = { keys, layout: createLayout(keys, shapeHash) };
  }
  return latest.layout;
}

/** Converts the engine's report records of one network, and caches their layouts. */
export class ReportDecoder {
  readonly #layouts = new Map<number, ReportLayout>();
  readonly #stationNames: string[];
  readonly #resourceNames: string[];

  constructor({ stations, resources = {} }: Model) {
    this.#stationNames = Object.keys(stations);
    this.#resourceNames = Object.keys(resources);
  }

  /** `listKeys` is called only for a new layout. */
  decodeRecord(
    [numbers, ...sketches]: ReportRecord,
    warnings: WarningRecords,
    listKeys: () => KeyRecord,
  ): PackedReport {
    const trailerIndex = numbers.length - 3;
    const valueCount = numbers[trailerIndex];
    const ratioIndex = valueCount + numbers[trailerIndex + 1];
    const shapeHash = numbers[trailerIndex + 2];
    let layout = this.#layouts.get(shapeHash);
    if (layout === undefined) {
      if (this.#layouts.size === MAX_LAYOUT_COUNT) this.#layouts.clear();
      layout = getLayout(listKeys(), shapeHash);
      this.#layouts.set(shapeHash, layout);
    }
    const getStationName = (index: number) => this.#stationNames[index];
    return {
      layout,
      values: numbers.subarray(0, valueCount),
      ratios: numbers.subarray(ratioIndex, trailerIndex),
      sketches,
      deadlock:
        ratioIndex > valueCount ? Array.from(numbers.subarray(valueCount, ratioIndex), getStationName) : undefined,
      warnings: warnings.map(([code, poolIndex, message]) => {
        const [station, resource] = [
          getStationName(poolIndex),
          this.#resourceNames[poolIndex - this.#stationNames.length],
        ];
        const subject = { ...(station !== undefined && { station }), ...(resource !== undefined && { resource }) };
        return { code: code as Warning['code'], ...subject, message: formatEngineMessage(message) };
      }),
    };
  }
}

/** Returns the report as plain data, after the properties of `header`. */
export function unpackReport<Header extends object>(
  { layout, values, deadlock, warnings }: PackedReport,
  { timeUnit, origin }: Model,
  header: Header,
): Header & NetworkReport {
  let valueIndex = 0;
  const fillSection = (section: object, nodes: readonly LayoutNode[]): object => {
    for (const { key, children, isList } of nodes) {
      const item = children ? fillSection(isList ? [] : {}, children) : values[valueIndex++];
      const value = Number.isNaN(item) ? null : item;
      // A group may have any name.
      if (key === '__proto__')
        Object.defineProperty(section, key, { value, enumerable: true, writable: true, configurable: true });
      else (section as Record<string, unknown>)[key] = value;
    }
    return section;
  };
  const report = fillSection({ ...header, ...(timeUnit && { timeUnit }), ...(origin && { origin }) }, layout.nodes);
  return Object.assign(report, deadlock && { deadlock }, { warnings }) as Header & NetworkReport;
}
