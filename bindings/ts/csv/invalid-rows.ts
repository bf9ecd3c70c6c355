// Errors about rows that no option can make readable, such as a missing time. One error lists all such rows.
import { formatCount } from '../messages/message-format.ts';
import { type Column, createCellError, LogError } from './column.ts';

/** Returns `firstError` with a count of the other `invalidRows`, and with `optionFix` if it has none of its own. */
export function createInvalidRowsError(firstError: LogError, invalidRows: number[], optionFix?: string): LogError {
  const otherCount = invalidRows.length - 1;
  const suffix =
    otherCount > 0 ? ` (${formatCount(otherCount)} more ${otherCount > 1 ? 'rows are' : 'row is'} invalid)` : '';
  const details = { ...firstError.details, optionFix: firstError.details.optionFix ?? optionFix, invalidRows };
  return new LogError(firstError.reason, details, suffix);
}

/** Throws if `invalidIndices`, which index the cells of `column`, is not empty. `createError` describes the first. */
export function checkCells(column: Column, invalidIndices: number[], createError: (index: number) => LogError): void {
  if (invalidIndices.length === 0) return;
  const invalidRows = invalidIndices.map((index) => column.rows[index]);
  throw createInvalidRowsError(createError(invalidIndices[0]), invalidRows);
}

export function checkEmptyCells(column: Column): void {
  const emptyIndices = findIndices(column.cells.length, (index) => column.cells[index] === '');
  checkCells(column, emptyIndices, (index) => createCellError(column, index, ''));
}

/** Returns the indices below `length` for which `predicate` is true. */
export function findIndices(length: number, predicate: (index: number) => boolean): number[] {
  const indices: number[] = [];
  for (let index = 0; index < length; index++) if (predicate(index)) indices.push(index);
  return indices;
}
