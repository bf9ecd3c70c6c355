// Detects the separator, the header row and the decimal mark from the first rows of a file.
import Papa from 'papaparse';
import type { DecimalMark } from './column.ts';
import { normalizeName, parseHeaderUnit } from './header-names.ts';
import { getDecimalMark, isNumber, parseNumber } from './numbers.ts';

export interface Dialect {
  /** A space represents any run of spaces and tabs. */
  separator: string;
  /** Empty if the file has no header. */
  header: string[];
  columnCount: number;
  /** The number of rows before the first data row. */
  headerRowCount: number;
  decimal: DecimalMark | undefined;
  /** Whether a separator could also be part of a number, such as "1,5", so that the `decimal` option can decide. */
  dependsOnDecimal?: boolean;
  /** The first such number, if neither the file nor the option decides. */
  ambiguity?: { row: number; text: string };
}

/** The first rows of the file, split at one separator. */
interface Sample {
  separator: string;
  rows: string[][];
}

/** In tie-breaking order: a comma is the most likely to be part of a cell. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_ROW_COUNT = 100;
const SAMPLE_LENGTH = 1_000_000;
const VALUE_PATTERN = /^[+−-]?[.,]?\d[^a-z]*$|^\d+e|^\d.*\d$|\d:\d\d/i;
/** Names of a time in languages that have a decimal comma. Above "1,5" they are a header and not a title. */
const TIME_NAME_PATTERN = /(?:dauer|zeit|durée|temps|duración|tiempo|duração|durata|tempo|duur|tijd)$/i;
const MISSING_VALUE_PATTERN = /^(?:#?n\/?a|nan|null|none|[+-]?inf(?:inity)?|#\S+[!?]|[?–-])$/i;

/** Trims a cell, and removes the quotes that Papa Parse leaves when a space precedes them. */
export function trimCell(cell: string): string {
  const text = cell.trim();
  return text !== cell && /^".*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"').trim() : text;
}

export const collapseSpaces = (text: string, separator: string): string =>
  separator === ' ' ? text.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '') : text;

const countNonEmptyCells = (row: string[] = []): number => row.filter(Boolean).length;
const isValue = (cell: string): boolean => VALUE_PATTERN.test(cell.normalize('NFKC'));

/** Rejects a data row that has only invalid cells, such as "n/a", or "about 1.5" directly below another row. */
function isHeaderCandidate(row: string[], index: number, rows: string[][]): boolean {
  const isBelowRow = countNonEmptyCells(rows[index - 1]) === countNonEmptyCells(row);
  return row.some((cell) => cell && !MISSING_VALUE_PATTERN.test(cell) && !(isBelowRow && /\d[.,]\d|^\d+ /.test(cell)));
}

/** Finds the row with the most of `names`. The widest wins a tie, because a title may repeat a name. */
function findNamedHeader(samples: Sample[], names: string[]): (Sample & { index: number }) | undefined {
  const keys = names.map(normalizeName);
  let best: (Sample & { index: number; score: number; width: number }) | undefined;
  for (const sample of keys.length > 0 ? samples : []) {
    for (const [index, row] of sample.rows.entries()) {
      const cells = row.map(normalizeName);
      const hasStem = (key: string) =>
        row.some((cell, i) => cells[i].startsWith(key) && parseHeaderUnit(cell)?.stem === key);
      const score = keys.reduce((sum, key) => sum + (cells.includes(key) ? 2 : Number(hasStem(key))), 0);
      const width = countNonEmptyCells(row);
      if (score < (best?.score ?? 1) || (score === best?.score && (width <= best.width || row.some(isValue)))) continue;
      // A metadata row such as "Date,2026-03-14" contains a value; a header has values only below it.
      const nextRow = sample.rows.slice(index + 1).find(countNonEmptyCells);
      const isMetadata = width === 2 && isValue(row[1]) && !(nextRow && isValue(nextRow[0]));
      best = { ...sample, index, score, width: isMetadata ? 0 : width };
    }
  }
  return best;
}

/** Counts the rows that have the most common cell count above 1. Returns 0 unless they are the majority. */
function countRegularRows({ rows }: Sample): number {
  const widths = rows.filter(countNonEmptyCells).map((row) => row.length);
  const counts = widths.map((width) => (width > 1 ? widths.filter((otherWidth) => otherWidth === width).length : 0));
  return Math.max(0, ...counts.filter((count) => count > widths.length / 2));
}

function detectDecimalMark(cells: string[], hasSemicolons: boolean): DecimalMark | undefined {
  const marks = new Set(cells.map(getDecimalMark).filter(Boolean));
  if (marks.size === 1) return [...marks][0];
  const hasComma = cells.some((cell) => /^[+-]?[\d. ]+,\d+$/.test(cell));
  // Spreadsheets use semicolons where the decimal mark is a comma, but programs use them with points too.
  if (hasSemicolons) return hasComma ? ',' : undefined;
  return hasComma ? undefined : '.';
}

/** With no `namedIndex`, the header is the last row before the first value, so no data row is skipped as a title. */
function createDialect({ separator, rows }: Sample, namedIndex?: number): Dialect {
  const valueIndex = rows.findIndex((row) => row.some(isValue));
  const findHeader = () => rows.slice(0, valueIndex).findLastIndex(isHeaderCandidate);
  const index = namedIndex ?? (valueIndex < 0 ? rows.findIndex(countNonEmptyCells) : findHeader());
  const data = rows.slice(index + 1).filter(countNonEmptyCells);
  const [width, dataWidth] = [countNonEmptyCells(rows[index]), countNonEmptyCells(data[0])];
  const isSentence = separator === ' ' && width !== dataWidth && countNonEmptyCells(rows[index + 1]) === 0;
  const isTitle = namedIndex === undefined && dataWidth > 1 && (width === 1 || isSentence);
  const header = index < 0 || isTitle ? [] : rows[index];
  const columnCount = header.length || (data[0]?.length ?? 0);
  const decimal = detectDecimalMark(data.flat(), separator === ';' && columnCount > 1);
  return { separator, header, columnCount, headerRowCount: index + 1, decimal };
}

/** Chooses between `dialect` and one column of numbers that contain its separator. `sample` has one cell per row. */
function resolveSplitNumbers(dialect: Dialect, sample: Sample, isOnlyColumn: boolean, decimal?: DecimalMark): Dialect {
  const { separator, header, headerRowCount } = dialect;
  const lines = sample.rows.map((row) => row.join('\t'));
  const data = lines.slice(headerRowCount).filter(Boolean);
  const splitLines = data.filter((line) => line.includes(separator));
  const isOneValue = (line: string) => isNumber(line) || (separator === ',' && /^[^,]*:\d\d:\d\d,\d+$/.test(line));
  if (header.length > 1 || splitLines.length === 0 || !splitLines.every(isOneValue)) return dialect;
  const title = lines[headerRowCount - 1] ?? '';
  const isAdjacent = title !== '' && lines[headerRowCount] !== '';
  const hasTimeName = TIME_NAME_PATTERN.test(title) || parseHeaderUnit(title) !== undefined;
  const isColumnName = hasTimeName || /^[^\s,]+(?: ?[([].*)?$/.test(title);
  // A second column of integers has a cell in every row, and no leading zeros.
  const isIrregular = splitLines.length < data.length || data.some((line) => /,0\d|\.\d{3},|,\d+E/.test(line));
  // A fraction has trailing zeros only in a format with a fixed number of digits.
  const hasIntegers = /0$/m.test(data.join('\n')) && new Set(data.map((line) => line.split(',')[1]?.length)).size > 1;
  const isPossibleFraction = isOnlyColumn && separator === ',' && !hasIntegers && data.every(isNumber);
  const isAmbiguous = isColumnName || isAdjacent || isIrregular || isPossibleFraction;
  const isGrouped = isColumnName && splitLines.every((line) => !Number.isNaN(parseNumber(line, '.')));
  const isOneColumn = decimal === '.' ? isGrouped : isAmbiguous || (decimal === ',' && separator === ',');
  const isHeader = isColumnName && isAdjacent && (isIrregular || (hasTimeName && !hasIntegers));
  const ambiguity =
    isAmbiguous && !isHeader && !decimal ? { row: lines.indexOf(splitLines[0]) + 1, text: splitLines[0] } : undefined;
  return { ...(isOneColumn ? createDialect(sample) : dialect), dependsOnDecimal: true, ambiguity };
}

/** `columns` are the names and numbers that the caller will read, and `decimal` is the mark that it specified. */
export function detectDialect(text: string, columns: readonly (string | number)[], decimal?: DecimalMark): Dialect {
  const [bySpace, ...samples] = [' ', ...SEPARATORS].map((separator): Sample => {
    const sample = collapseSpaces(text.slice(0, SAMPLE_LENGTH), separator);
    const { data } = Papa.parse<string[]>(sample, { delimiter: separator, newline: '\n', preview: SAMPLE_ROW_COUNT });
    return { separator, rows: data.map((row) => row.map(trimCell)) };
  });
  const bestFit = samples.reduce((best, next) => (countRegularRows(next) > countRegularRows(best) ? next : best));
  // Spaces separate cells only where nothing else does. The commas of "1,5 2,25" are decimal marks.
  const valueRows = bySpace.rows.filter((row) => row.some(isValue));
  const commaCells = valueRows.flat().filter((cell) => cell.includes(','));
  const mayHaveDecimalCommas =
    bestFit.separator === ',' && commaCells.length > 0 && commaCells.every(isNumber) && countRegularRows(bySpace) > 0;
  const isNumeric = mayHaveDecimalCommas && valueRows.flat().every(isNumber);
  const isSpaced = isNumeric || (countRegularRows(bySpace) > 0 && countRegularRows(bestFit) === 0);
  const names = columns.filter((name) => typeof name === 'string');
  const namedHeader =
    findNamedHeader(samples, names) ?? findNamedHeader(isSpaced || mayHaveDecimalCommas ? [bySpace] : [], names);
  if (namedHeader) return createDialect(namedHeader, namedHeader.index);
  const hasClockTime = bySpace.rows.some((row) => row.some((cell) => /\d:\d\d/.test(cell)));
  const dialect = createDialect(isSpaced && !hasClockTime ? bySpace : bestFit);
  if (mayHaveDecimalCommas && dialect.separator === ',' && dialect.header.length < 2) {
    // "Anna 1,5" and "job 1,5" have the same form. Until `decimal` is known, the reading must have the requested columns.
    const spaceDialect = createDialect(bySpace);
    const isRegular = countRegularRows(bestFit) >= valueRows.length;
    const isWider = !isRegular || spaceDialect.header[1] || columns.some((name) => Number(name) > dialect.columnCount);
    const row = bySpace.rows.findIndex((cells) => cells.includes(commaCells[0])) + 1;
    const ambiguity = decimal ? undefined : { row, text: commaCells[0] };
    return { ...((decimal ? decimal === ',' : isWider) ? spaceDialect : dialect), dependsOnDecimal: true, ambiguity };
  }
  if (columns.some((name) => name !== 1)) return dialect;
  return resolveSplitNumbers(dialect, samples[0], columns.length > 0, decimal);
}
