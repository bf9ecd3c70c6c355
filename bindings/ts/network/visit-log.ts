import { VisitOutcome } from '../../wasm/generated/enums.ts';
import { formatCsv } from '../csv/write-csv.ts';
import type { CompiledModel } from './compile.ts';

/** Receives the engine's visit records, as one number for each column. */
export type VisitFormatter = (records: ArrayLike<number>) => void;

/** The end of a customer's visit to a station. */
export interface Departure {
  /** Numbered from 1. The branches of a fork have the number of their parent. */
  customer: number;
  /** Empty for a customer who was sent without a source. */
  source: string;
  station: string;
  arrived: number;
  /** Null if service never started. */
  started: number | null;
  left: number;
  outcome: keyof typeof VisitOutcome;
  attributes: Record<string, number | string>;
}

const VISIT_COLUMNS = ['customer', 'source', 'station', 'arrived', 'started', 'left', 'outcome'];
const OUTCOME_NAMES = Object.keys(VisitOutcome) as Departure['outcome'][];

const escapeCell = (text: string): string => (text === '' ? '' : formatCsv([[text]]).slice(0, -2));

/**
 * Returns a function that passes records to `write` as complete CSV rows. The first call includes the header.
 * `texts` are the text values by index, and may grow.
 */
export function createVisitFormatter(
  compiledModel: CompiledModel,
  texts: readonly string[],
  write: (csv: string) => void,
): VisitFormatter {
  const { model, attributes } = compiledModel;
  const sources = [...Object.keys(model.sources), ''].map(escapeCell);
  const stations = Object.keys(model.stations).map(escapeCell);
  const escapedTexts: string[] = [];
  // An attribute with the name of a standard column is renamed, so that headers remain unique.
  const attributeHeaders = attributes.map(([name]) => (VISIT_COLUMNS.includes(name) ? `attributes.${name}` : name));
  let header = formatCsv([[...VISIT_COLUMNS, ...attributeHeaders]]);
  return (records) => {
    let csv = header;
    header = '';
    for (let index = 0; index < records.length; ) {
      const startTime = Number.isNaN(records[index + 4]) ? '' : records[index + 4];
      csv += `${records[index]},${sources[records[index + 1]]},${stations[records[index + 2]]},`;
      csv += `${records[index + 3]},${startTime},${records[index + 5]},${OUTCOME_NAMES[records[index + 6]]}`;
      index += VISIT_COLUMNS.length;
      for (const [, isText] of attributes) {
        const value = records[index++];
        if (isText) escapedTexts[value] ??= escapeCell(texts[value]);
        csv += `,${isText ? escapedTexts[value] : value}`;
      }
      csv += '\r\n';
    }
    if (csv !== '') write(csv);
  };
}

/** Converts the engine's visit records to objects. */
export function decodeDepartures(
  compiledModel: CompiledModel,
  texts: readonly string[],
  records: ArrayLike<number>,
): Departure[] {
  const { sourceNames, stationNames, attributes } = compiledModel;
  const departures: Departure[] = [];
  for (let index = 0; index < records.length; index += VISIT_COLUMNS.length + attributes.length) {
    const attributeEntries = attributes.map(([name, isText], position) => {
      const value = records[index + VISIT_COLUMNS.length + position];
      return [name, isText ? texts[value] : value];
    });
    departures.push({
      customer: records[index],
      source: sourceNames[records[index + 1]] ?? '',
      station: stationNames[records[index + 2]],
      arrived: records[index + 3],
      started: Number.isNaN(records[index + 4]) ? null : records[index + 4],
      left: records[index + 5],
      outcome: OUTCOME_NAMES[records[index + 6]],
      attributes: Object.fromEntries(attributeEntries),
    });
  }
  return departures;
}
