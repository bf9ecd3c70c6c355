// Parses numbers with a decimal point or comma, with or without thousands separators.
import { type Column, createCellError, type DecimalMark } from './column.ts';
import { checkCells, findIndices } from './invalid-rows.ts';
import type { NumberOptions } from './options.ts';

const MAX_NUMBER_LENGTH = 100;
const PLAIN_POINT_PATTERN = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
const PLAIN_PATTERNS = { '.': PLAIN_POINT_PATTERN, ',': /^[+-]?(?:\d+,?\d*|,\d+)(?:e[+-]?\d+)?$/i };
const GROUPED_PATTERNS = {
  '.': /^[+-]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d*)?$/,
};

/** Returns NaN if `text` is not a number with the decimal mark `mark`. */
export function parseNumber(text: string, mark: DecimalMark): number {
  if (text.length > MAX_NUMBER_LENGTH) return NaN;
  if (PLAIN_PATTERNS[mark].test(text)) return Number(mark === '.' ? text : text.replace(',', '.'));
  // NFKC converts no-break spaces and full-width digits to ASCII.
  const normalizedText = text.normalize('NFKC').replace('−', '-');
  if (normalizedText !== text) return parseNumber(normalizedText, mark);
  if (!GROUPED_PATTERNS[mark].test(text)) return NaN;
  return parseNumber(text.replace(mark === '.' ? /[, '’]/g : /[. '’]/g, ''), mark);
}

const findValidMarks = (text: string) => (['.', ','] as const).filter((mark) => !Number.isNaN(parseNumber(text, mark)));

export const isNumber = (text: string): boolean => findValidMarks(text).length > 0;

/** Returns the decimal mark if `text` is a number with exactly one of the two. */
export function getDecimalMark(text: string): DecimalMark | undefined {
  const marks = findValidMarks(text);
  return marks.length === 1 ? marks[0] : undefined;
}

/** Returns the mark of the first unambiguous number in the column, or else that of the file. */
function inferDecimalMark(column: Column): DecimalMark {
  let ambiguousIndex = -1;
  for (const [index, cell] of column.cells.entries()) {
    if (!cell.includes('.') && !cell.includes(',')) continue;
    const marks = findValidMarks(cell);
    if (marks.length === 1) return marks[0];
    if (ambiguousIndex < 0 && marks.length === 2) ambiguousIndex = index;
  }
  if (ambiguousIndex < 0 || column.decimal) return column.decimal ?? '.';
  const cell = column.cells[ambiguousIndex];
  throw createCellError(column, ambiguousIndex, `could be ${parseNumber(cell, '.')} or ${parseNumber(cell, ',')}`, {
    optionFix: 'set "decimal" to "." or ","',
    fileFix: 'save the file with commas between cells and numbers such as 1234.5',
  });
}

/** Parses every cell. Throws if one is not a finite number. */
export function parseNumbers(column: Column, { decimal, empty = NaN }: NumberOptions): number[] {
  const mark = decimal ?? inferDecimalMark(column);
  // `map` on an array of strings would allocate each number on the heap.
  const values = new Array<number>(column.cells.length);
  column.cells.forEach((cell, index) => {
    values[index] = cell === '' ? empty : parseNumber(cell, mark);
  });
  const invalidIndices = findIndices(values.length, (index) => !Number.isFinite(values[index]));
  // A number with the other decimal mark casts doubt on the whole column, so its row cannot be skipped.
  const mismatchIndex = invalidIndices.find((index) => Number.isNaN(values[index]) && isNumber(column.cells[index]));
  if (mismatchIndex !== undefined)
    throw createCellError(column, mismatchIndex, `does not fit the column's decimal mark, "${mark}"`);
  checkCells(column, invalidIndices, (index) =>
    createCellError(column, index, Number.isNaN(values[index]) ? 'is not a number' : 'is too large'),
  );
  return values;
}
