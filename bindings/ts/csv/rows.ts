// Splits a file into rows and cells.
import Papa from 'papaparse';
import { formatCount } from '../messages/message-format.ts';
import { LogError } from './column.ts';
import { collapseSpaces, type Dialect, trimCell } from './dialect-detection.ts';
import { LOG_LIMITS } from './limits.ts';

const LAST_ROW_COUNT = 50;
const MAX_INTERNED_COUNT = 1000;

type RowVisitor = (cells: string[], row: number) => boolean;
export type DataRows = ReturnType<typeof readRows>;

/** Streams the rows to `visit` until it returns false. Throws at an unbalanced quote. */
export function visitRows(text: string, file: string, dialect: Dialect, visit: RowVisitor) {
  let row = 0;
  Papa.parse<string[]>(collapseSpaces(text, dialect.separator), {
    delimiter: dialect.separator,
    newline: '\n',
    fastMode: false,
    step({ data, errors }, parser) {
      row++;
      // An unbalanced quote in a title is harmless, unless the quoted cell extends into the following rows.
      if (errors.length > 0 && (row >= dialect.headerRowCount || data.some((cell) => cell.includes('\n')))) {
        if (errors[0].code === 'MissingQuotes')
          throw new LogError('a cell opens a quote and does not close it', { file, row });
        throw new LogError('a cell has text after its closing quote, or a quote is missing', { file, row });
      }
      if (!visit(data, row)) parser.abort();
    },
  });
}

function countLines(text: string, maxCount: number): number {
  let lineCount = 1;
  for (let index = text.indexOf('\n'); index >= 0 && lineCount < maxCount; index = text.indexOf('\n', index + 1))
    lineCount++;
  return lineCount;
}

/** Returns a function that makes equal cells share one string, in a column of few values or of runs of one value. */
function createInterner(): (cell: string) => string {
  const internedCells = new Map<string, string>();
  let previousCell = '';
  return (cell) => {
    if (cell === previousCell) return previousCell;
    const isInterning = internedCells.size < MAX_INTERNED_COUNT;
    if (isInterning && !internedCells.has(cell)) internedCells.set(cell, cell);
    previousCell = isInterning ? (internedCells.get(cell) as string) : cell;
    return previousCell;
  };
}

/** Returns the data rows' numbers, the cells of the columns at `indices`, and all the cells of the last rows. */
export function readRows(text: string, file: string, dialect: Dialect, indices: Set<number>) {
  const { separator, headerRowCount, columnCount } = dialect;
  const maxRowCount = Math.min(LOG_LIMITS.maxListLength, Math.floor(LOG_LIMITS.maxLogCellCount / indices.size));
  // Growing the arrays instead would leave several times their size as garbage.
  const capacity = countLines(text, maxRowCount);
  const columns = Array.from(indices, (index) => ({
    index,
    cells: new Array<string>(capacity),
    intern: createInterner(),
  }));
  const rows = new Array<number>(capacity);
  let rowCount = 0;
  const ringBuffer: string[][] = [];
  visitRows(text, file, dialect, (cells, row) => {
    if (row <= headerRowCount || cells.every((cell) => cell.trim() === '')) return true;
    const isTooLong = cells.length > columnCount && cells.slice(columnCount).some(trimCell);
    // With spaces as separators, a short row does not show which cell is missing.
    if (isTooLong || (separator === ' ' && cells.length < columnCount)) {
      const fileFix = isTooLong ? 'quote each cell that contains the separator or a decimal comma' : undefined;
      throw new LogError(`there are ${cells.length} cells, where the table has ${columnCount}`, { file, row, fileFix });
    }
    ringBuffer[rowCount % LAST_ROW_COUNT] = cells;
    if (rowCount === maxRowCount)
      throw new LogError(`the file has more rows than the limit of ${formatCount(maxRowCount)}`, { file, row });
    for (const column of columns) column.cells[rowCount] = column.intern(trimCell(cells[column.index] ?? ''));
    rows[rowCount++] = row;
    return true;
  });
  for (const array of [rows, ...columns.map(({ cells }) => cells)]) array.length = rowCount;
  if (rowCount === 0) throw new LogError('there are no rows of data', { file });
  const lastRows = [...ringBuffer.splice(rows.length % LAST_ROW_COUNT), ...ringBuffer].map((row) => row.map(trimCell));
  return { rows, cellsByColumn: new Map(columns.map(({ index, cells }) => [index, cells])), lastRows };
}
