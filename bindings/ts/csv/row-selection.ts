// Selects rows of a file by `where` and `distinct`. A selection is an ascending array of row numbers.
import { describeValue, formatSuggestion } from '../messages/message-format.ts';
import { type Column, type ColumnSource, LogError } from './column.ts';
import { checkEncoding } from './csv-file.ts';
import { parseNumber } from './numbers.ts';

type CellValues = string | number | (string | number)[];

/** The values that a cell must have, or must not have. */
export type CellCondition = CellValues | { not: CellValues };

const MAX_SUGGESTION_COUNT = 100;

/** Returns the indices of those `rows` that are also in `otherRows`. */
export function findCommonIndices(rows: number[], otherRows: number[]): Uint32Array {
  const indices = new Uint32Array(Math.min(rows.length, otherRows.length));
  let count = 0;
  for (let index = 0, position = 0; index < rows.length && position < otherRows.length; ) {
    const difference = rows[index] - otherRows[position];
    if (difference === 0) indices[count++] = index;
    if (difference <= 0) index++;
    if (difference >= 0) position++;
  }
  return indices.subarray(0, count);
}

/** Returns the `items` at `indices`, in an array of the same type. It also works for a typed array. */
export function selectItems<Items extends unknown[]>(items: Items, indices: Uint32Array): Items {
  const selection = items.slice(0, indices.length) as Items;
  for (let position = 0; position < indices.length; position++) selection[position] = items[indices[position]];
  return selection;
}

/** Returns `column` with only those cells that are in `rows`. Every array of `column` has one item for each cell. */
export function selectCells<Selected extends Column>(column: Selected, rows: number[]): Selected {
  if (rows === column.rows) return column;
  const indices = findCommonIndices(column.rows, rows);
  if (indices.length === column.rows.length) return column;
  const selectField = (field: unknown) => {
    // Columns that share their array of rows are recognized as aligned without a scan.
    if (field === column.rows && indices.length === rows.length) return rows;
    return Array.isArray(field) || ArrayBuffer.isView(field) ? selectItems(field as unknown[], indices) : field;
  };
  return { ...column, ...Object.fromEntries(Object.entries(column).map(([key, field]) => [key, selectField(field)])) };
}

/** Returns `rows` without `excludedRows`, or `rows` itself if it has none of them. */
export function excludeRows(rows: number[], excludedRows: number[]): number[] {
  const excludedIndices = findCommonIndices(rows, excludedRows);
  if (excludedIndices.length === 0) return rows;
  const remainingRows = rows.slice(0, rows.length - excludedIndices.length);
  for (let index = 0, excludedCount = 0; index < rows.length; index++) {
    if (excludedCount < excludedIndices.length && excludedIndices[excludedCount] === index) excludedCount++;
    else remainingRows[index - excludedCount] = rows[index];
  }
  return remainingRows;
}

export const mergeRows = (selections: number[][]): number[] => [...new Set(selections.flat())].sort((a, b) => a - b);

/** Returns a view of `source` whose columns have only the cells in `rows`. */
export const createRowView = (source: ColumnSource, rows: number[]): ColumnSource => ({
  hasColumn: (name) => source.hasColumn(name),
  getColumn: (name, decimal) => selectCells(source.getColumn(name, decimal), rows),
});

export const containsRows = (superset: number[], rows: number[]): boolean =>
  superset === rows || findCommonIndices(rows, superset).length === rows.length;

/** Removes the differences between spellings of one label: letter case, character width, spacing and a final period. */
const normalizeLabel = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=\p{L})\.$/u, '');

/** Returns the rows of `column` that satisfy `condition`. Throws if there is none. */
export function findMatchingRows(column: Column, condition: CellCondition): number[] {
  const isNegated = typeof condition === 'object' && 'not' in condition;
  const values = [isNegated ? condition.not : condition].flat();
  const texts = new Set(values.filter((value) => typeof value === 'string').map(normalizeLabel));
  const numbers = new Set(values.filter((value) => typeof value === 'number'));
  const { file, name, cells, decimal = '.' } = column;
  // A label with non-ASCII characters could never match a file in another encoding.
  if ([...texts].some((text) => /\P{ASCII}/u.test(text))) checkEncoding(column);
  const canMatchLabel = [...texts].some(Boolean);
  const isMatch = (cell: string) =>
    texts.has(cell) ||
    (numbers.size > 0 && numbers.has(parseNumber(cell, decimal))) ||
    (canMatchLabel && texts.has(normalizeLabel(cell)));
  const rows = column.rows.filter((_, index) => isMatch(cells[index]) !== isNegated);
  if (rows.length > 0) return rows;
  const candidates = [...new Set(cells)].slice(0, MAX_SUGGESTION_COUNT);
  const hint = isNegated
    ? ''
    : `, as no cell equals ${describeValue(values[0])}; ${formatSuggestion(values[0], candidates)}`;
  throw new LogError(`"where" selects no row${hint}`, { file, column: name });
}

/** Returns the first row of each value of `column`, and every row whose cell is empty. */
export function findDistinctRows({ cells, rows }: Column): number[] {
  const seenCells = new Set<string>();
  return rows.filter((_, index) => cells[index] === '' || seenCells.size < seenCells.add(cells[index]).size);
}
