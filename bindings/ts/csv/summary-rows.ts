// Detects rows of totals, subtotals and averages in any language. A row's numbers and its labels each contribute
// evidence, because either alone can occur by chance: 1, 2, 3 ends with a sum, and every name may be a new label.
import type { DecimalMark } from './column.ts';
import { parseNumber } from './numbers.ts';
import type { DataRows } from './rows.ts';

const Evidence = { contrary: -1, none: 0, weak: 1, moderate: 2, strong: 3, conclusive: Infinity } as const;
/** The evidence that identifies a summary, by the row's distance from the end of the table. */
const MIN_EVIDENCE = [3, 4, 4, 5];

/** The cells that a row may summarize: those from the index `start` to the end, in the direction `step`. */
interface CellRange {
  cells: string[];
  start: number;
  step: 1 | -1;
  mark: DecimalMark;
}

const countDecimals = (cell: string, mark: DecimalMark): number => cell.split(mark)[1]?.length ?? 0;
const findMax = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
const getShape = (cell: string): string => cell.replace(/\d+/g, '0').replace(/\p{L}+/gu, 'a');

/** Parses a number, an amount of money, a percentage or a duration such as 1:30. */
const parseAmount = (cell: string, mark: DecimalMark): number =>
  cell.split(':').reduce((total, field) => total * 60 + parseNumber(field.replace(/[\p{Sc}%]/u, '').trim(), mark), 0);

/** Stops once the sum exceeds `maxSum`, so that an ordinary row does not cost a scan of the column. */
function aggregateRange({ cells, start, step, mark }: CellRange, maxSum: number) {
  let [sum, max, count] = [0, 0, 0];
  for (let index = start; index in cells && Math.abs(sum) < maxSum; index += step) {
    const value = parseAmount(cells[index], mark);
    if (!Number.isNaN(value)) [sum, max, count] = [sum + value, Math.max(max, value), count + 1];
  }
  return { sum, max, count };
}

/** Returns the evidence that the number in `cell` is the sum or the mean of `range`. */
function scoreNumber(cell: string, range: CellRange, labelEvidence: number): number {
  const { cells, start, step, mark } = range;
  const [value, decimals] = [parseAmount(cell, mark), countDecimals(cell, mark)];
  const resolution = 10 ** -decimals;
  const unitCount = Math.abs(value) / resolution;
  const sample = cells.slice(Math.max(0, start - 50), start + 1);
  const hasExtraDecimals = sample.every((peer) => countDecimals(peer, mark) < decimals);
  const hasLabel = labelEvidence >= Evidence.moderate;
  const { sum, max, count } = aggregateRange(range, hasLabel || hasExtraDecimals ? Infinity : 4 * Math.abs(value));

  // A spreadsheet sums unrounded values. With subtotals among the rows, their sum is twice the total.
  const roundingError = resolution * Math.sqrt(count);
  const sumError = Math.min(Math.abs(value - sum), count > 3 && value > max ? Math.abs(value - sum / 2) : Infinity);
  if (count >= 10 && unitCount >= 20 && value > 2 * max && sumError <= roundingError) return Evidence.conclusive;
  if (value !== 0 && Math.abs(value - sum) <= (decimals > 0 ? roundingError : 0)) {
    const isProgression = value === 2 * parseAmount(cells[start], mark) - parseAmount(cells[start + step] ?? '', mark);
    if (isProgression || count < 2 || unitCount < 10) return Evidence.weak;
    return count > 2 && unitCount >= 20 ? Evidence.strong : Evidence.moderate;
  }
  // Small values often equal a rounded mean by chance, so rounding is allowed only with other evidence.
  const isPossiblyRounded = hasExtraDecimals || labelEvidence >= Evidence.strong;
  if (Math.abs(value - sum / count) <= resolution * (isPossiblyRounded ? 0.75 : 1e-6)) {
    if (hasExtraDecimals) return Evidence.moderate;
    if (hasLabel) return Evidence.weak;
  }
  const isWeightedMean = hasExtraDecimals && decimals > 3;
  const isOutdatedSum = count >= 5 && value > Math.max(2 * max, 0.8 * sum);
  return hasLabel && (sumError <= resolution / 2 || isWeightedMean || isOutdatedSum)
    ? Evidence.weak
    : Evidence.contrary;
}

/** Returns the evidence that the text in `cell` labels a summary of the cells in `sample`. */
function scoreLabel(cell: string, sample: string[], isFirstCell: boolean): number {
  if (cell === '' && sample.includes('')) return Evidence.none;
  const isTextBelowNumbers = !/\d/.test(cell) && sample.every((peer) => /^[+-]?\d/.test(peer));
  if (isFirstCell && isTextBelowNumbers) return Evidence.strong + 1;
  const hasNewShape = sample.every((peer) => getShape(peer) !== getShape(cell));
  const isIdentifier = /^\d.*\d$|^[a-z]$/i.test(cell) || (/\d/.test(cell) && !hasNewShape);
  if (isIdentifier || sample.includes(cell)) return isFirstCell ? -Evidence.strong : Evidence.contrary;
  const isCategorical = 4 * new Set(sample).size <= sample.length;
  const isDistinct = hasNewShape || isCategorical || sample.every((peer) => 2 * peer.length <= cell.length);
  return Evidence.weak + Number(isFirstCell) + Number(isDistinct && sample.length > 1);
}

/** Returns the evidence that `row` summarizes the rows before `lastRows[end]`. */
function scoreRow(row: string[], end: number, { rows, lastRows, cellsByColumn }: DataRows, mark: DecimalMark): number {
  const offset = rows.length - lastRows.length;
  const [numbers, labels]: number[][] = [[], []];
  for (const index of lastRows[0].keys()) {
    const cell = row[index] ?? '';
    const lastCells = lastRows.map((lastRow) => lastRow[index] ?? '');
    const cells = cellsByColumn.get(index) ?? (offset === 0 ? lastCells : undefined);
    if (Number.isNaN(parseAmount(cell, mark))) {
      labels.push(scoreLabel(cell, lastCells.slice(0, end), index === row.findIndex(Boolean)));
    } else if (cells) {
      const hasLabel = !/^\d/.test(row[0]) && (offset === 0 || end === lastRows.length - 1);
      numbers.push(scoreNumber(cell, { cells, start: offset + end - 1, step: -1, mark }, hasLabel ? labels[0] : 0));
    }
  }
  // The strongest number and the strongest label count for the row, and the most ordinary cell counts against it.
  const penalty = [...numbers, ...labels].reduce((a, b) => Math.min(a, b), 0);
  return numbers.length > 0 ? findMax(numbers) + findMax(labels) + penalty : Evidence.none;
}

/** Returns whether `range` consists of groups that each begin with their own sum. */
function hasSubtotals({ cells, start, step, mark }: CellRange): boolean {
  let [remainder, tolerance, groupCount, addendCount] = [0, 0, 0, 0];
  for (let index = start; index in cells && remainder >= -tolerance; index += step) {
    const value = parseAmount(cells[index], mark) || 0;
    const decimals = countDecimals(cells[index], mark);
    if (value === 0) continue;
    if (remainder > tolerance) [remainder, addendCount] = [remainder - value, addendCount + 1];
    else [remainder, tolerance, groupCount] = [value, decimals > 1 ? 1.5 * 10 ** -decimals : 1e-6, groupCount + 1];
  }
  return Math.abs(remainder) <= tolerance && addendCount >= Math.max(3, 1.5 * groupCount);
}

/** Returns the index of a summary among the data rows, or -1. */
export function findSummaryRow(data: DataRows, mark: DecimalMark): number {
  const { rows, lastRows, cellsByColumn } = data;
  for (let end = Math.min(2, Math.max(1, lastRows.length - 1)); end < lastRows.length; end++) {
    const distance = Math.min(lastRows.length - 1 - end, MIN_EVIDENCE.length - 1);
    if (distance > 2 && /^[+-]?\d[^\p{L}]*$/u.test(lastRows[end][0])) continue;
    const evidence = scoreRow(lastRows[end], end, data, mark);
    // A second summary of the same rows, such as an average below a total, confirms the first.
    const isConfirmed =
      evidence >= Evidence.strong && scoreRow(lastRows[end + 1] ?? [], end, data, mark) >= Evidence.strong;
    if (evidence + Number(isConfirmed) >= MIN_EVIDENCE[distance]) return rows.length - lastRows.length + end;
  }
  const hasLabels = lastRows.some((row) => /^(?!.*:\d).*\p{L}{2}:?$/u.test(row.find(Boolean) ?? ''));
  for (const cells of cellsByColumn.values()) {
    if (hasLabels && hasSubtotals({ cells, start: rows.length - 1, step: -1, mark })) return rows.length - 1;
    if (hasLabels && hasSubtotals({ cells, start: 0, step: 1, mark })) return 0;
    if (scoreNumber(cells[0], { cells, start: 1, step: 1, mark }, Evidence.none) === Evidence.conclusive) return 0;
  }
  return -1;
}
