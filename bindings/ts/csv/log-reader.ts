// Reads selected rows of a file's columns, and collects the invalid rows of all of those columns.
import { describeValue, formatCount } from '../messages/message-format.ts';
import { type Column, type ColumnSource, createCellError, LogError, type NumberColumn } from './column.ts';
import { type CsvFile, getCellTexts } from './csv-file.ts';
import { parseDurations } from './durations.ts';
import { checkCells, checkEmptyCells, createInvalidRowsError, findIndices } from './invalid-rows.ts';
import { parseNumbers } from './numbers.ts';
import type { ColumnName, TimeOptions } from './options.ts';
import {
  type CellCondition,
  createRowView,
  excludeRows,
  findCommonIndices,
  findDistinctRows,
  findMatchingRows,
  mergeRows,
  selectCells,
  selectItems,
} from './row-selection.ts';
import { parseTimeColumn } from './time-column.ts';
import { subtractColumns, subtractDurations } from './time-difference.ts';
import { createTimeColumn, type TimeColumn } from './timestamp-column.ts';

export interface RowFilter {
  /** Conditions by column name or number, all of which a row must satisfy. */
  where?: Record<string, CellCondition> | undefined;
  /** A column. Of the rows that `where` selects, only the first with each of its values is kept. */
  distinct?: ColumnName | undefined;
}

export interface ColumnOptions extends TimeOptions {
  column: ColumnName;
  /** A column to subtract. */
  minus?: ColumnName;
  /** A factor for the result. `readTimes` leaves it to the caller, because timestamps have no origin yet. */
  scale?: number;
}

/** The rows of one log that `skipInvalidRows` left out. */
export interface SkippedRows {
  file: string;
  /** The row numbers, in ascending order. */
  rows: number[];
  /** A sentence with the count, and the cause for the first row. */
  message: string;
}

export const scaleValues = (values: number[], scale = 1): number[] =>
  scale === 1 ? values : values.map((value) => value * scale);

/** Each `read` method omits the rows that are known to be invalid. Call `checkInvalidRows` after the last one. */
export class LogReader {
  readonly #csv: CsvFile;
  readonly #canSkipRows: boolean;
  #invalidRows: number[] = [];
  /** The error of the invalid row with the lowest number. */
  #firstError: LogError | undefined;

  constructor(csv: CsvFile, { skipInvalidRows = false }: { skipInvalidRows?: boolean | undefined } = {}) {
    [this.#csv, this.#canSkipRows] = [csv, skipInvalidRows];
  }

  /** Returns the numbers of the rows that pass the filter. */
  selectRows({ where = {}, distinct }: RowFilter = {}): number[] {
    let rows = this.#csv.rows;
    for (const [key, condition] of Object.entries(where)) {
      const name = /^\d+$/.test(key) && !this.#csv.hasColumn(key) ? Number(key) : key;
      const matchingRows = findMatchingRows(this.#csv.getColumn(name), condition);
      rows = rows === this.#csv.rows ? matchingRows : selectItems(matchingRows, findCommonIndices(matchingRows, rows));
    }
    if (rows.length === 0)
      throw new LogError('no row satisfies all the conditions of "where"', { file: this.#csv.file });
    if (distinct === undefined) return rows;
    const keys = selectCells(this.#csv.getColumn(distinct), rows);
    this.rejectCells(keys, (index) => keys.cells[index] === '', '');
    return findDistinctRows(keys);
  }

  /** Calls `parse` on a view of `rows`, and again without the rows that it reports as invalid. */
  readRows<Result>(rows: number[], parse: (source: ColumnSource) => Result): Result {
    for (;;) {
      const validRows = this.getValidRows(rows);
      try {
        return parse(createRowView(this.#csv, validRows));
      } catch (error) {
        this.#addInvalidRows(error);
      }
    }
  }

  readText(rows: number[], name: ColumnName): Column {
    const column = this.readRows(rows, (source) => source.getColumn(name));
    return { ...column, cells: getCellTexts(column) };
  }

  /** Returns timestamps, or elapsed times in `timeUnit`. The column `minus` has durations. */
  readTimes(rows: number[], options: ColumnOptions): TimeColumn {
    const times = this.#readTimeColumn(rows, options.column, options);
    if (options.minus === undefined) return times;
    const durations = this.readDurations(rows, { ...options, column: options.minus, minus: undefined, scale: 1 });
    return subtractDurations(this.dropInvalidRows(times), this.dropInvalidRows(durations), options.timeUnit);
  }

  /** Returns durations in `timeUnit`. A negative one makes its row invalid. */
  readDurations(rows: number[], options: ColumnOptions): NumberColumn {
    const column = this.readNumbers(rows, options, parseDurations);
    const reason =
      options.minus === undefined
        ? 'must be 0 or more'
        : `is before the value in column ${describeValue(options.minus)}`;
    this.rejectCells(column, (index) => column.values[index] < 0, reason);
    return this.dropInvalidRows(column);
  }

  /** Returns numbers of either sign. By default they have no unit conversion, unless they are a difference of times. */
  readNumbers(rows: number[], options: ColumnOptions, parse: typeof parseDurations = parseNumbers): NumberColumn {
    const column =
      options.minus === undefined
        ? this.readRows(rows, (source) => {
            const cells = source.getColumn(options.column, options.decimal);
            return { ...cells, values: parse(cells, options) };
          })
        : this.#readDifference(rows, options, options.minus);
    return { ...column, values: scaleValues(column.values, options.scale) };
  }

  /** Marks the rows of `column` for which `isInvalid` is true. `reason` continues a sentence that quotes the cell. */
  rejectCells(column: Column, isInvalid: (index: number) => boolean, reason: string): void {
    try {
      checkCells(column, findIndices(column.rows.length, isInvalid), (index) => createCellError(column, index, reason));
    } catch (error) {
      this.#addInvalidRows(error);
    }
  }

  /** Returns those of `rows` that are not known to be invalid. Throws if there is none. */
  getValidRows(rows: number[]): number[] {
    if (!this.#firstError) return rows;
    const validRows = excludeRows(rows, this.#invalidRows);
    if (validRows.length === 0) throw createInvalidRowsError(this.#firstError, this.#invalidRows);
    return validRows;
  }

  /** Returns `column` without the rows that were found to be invalid after it was read. */
  dropInvalidRows<Result extends Column>(column: Result): Result {
    return selectCells(column, this.getValidRows(column.rows));
  }

  /** Throws if any row is invalid. With `skipInvalidRows`, returns those rows instead. */
  checkInvalidRows(): SkippedRows | undefined {
    if (!this.#firstError) return undefined;
    const rows = this.#invalidRows;
    if (!this.#canSkipRows)
      throw createInvalidRowsError(this.#firstError, rows, 'set "skipInvalidRows" to true to omit invalid rows');
    const summary = `Skipped ${formatCount(rows.length)} of ${formatCount(this.#csv.rows.length)} rows as invalid`;
    return { file: this.#csv.file, rows, message: `${summary}. The first is in ${this.#firstError.description}` };
  }

  /** Records the rows that `error` lists. Rethrows any other error, unless an earlier row has already failed the file. */
  #addInvalidRows(error: unknown): void {
    if (!(error instanceof LogError)) throw error;
    const { invalidRows, row = 0 } = error.details;
    const isFirst = row < (this.#firstError?.details.row ?? Infinity);
    if (!invalidRows) {
      if (!isFirst) this.checkInvalidRows();
      throw error;
    }
    if (isFirst) this.#firstError = new LogError(error.reason, error.details);
    this.#invalidRows = mergeRows([this.#invalidRows, invalidRows]);
  }

  #readTimeColumn(rows: number[], name: ColumnName, options: TimeOptions, allowRollover = false): TimeColumn {
    return this.readRows(rows, (source) => {
      const column = source.getColumn(name, options.decimal);
      // Finding the missing times first saves parsing the column twice.
      if (options.empty === undefined) checkEmptyCells(column);
      return createTimeColumn(column, parseTimeColumn(source, column, { ...options, allowRollover }));
    });
  }

  #readDifference(rows: number[], options: ColumnOptions, minus: ColumnName): NumberColumn {
    const { empty, ...timeOptions } = options;
    const subtract = (filledRows: number[]): NumberColumn => {
      const [end, start] = [options.column, minus].map((name) =>
        this.#readTimeColumn(filledRows, name, timeOptions, true),
      );
      return subtractColumns(this.dropInvalidRows(end), this.dropInvalidRows(start), options.timeUnit);
    };
    if (empty === undefined) return subtract(rows);
    const [endCells, startCells] = this.readRows(rows, (source) =>
      [options.column, minus].map((name) => source.getColumn(name)),
    );
    const filledRows = endCells.rows.filter(
      (_, index) => endCells.cells[index] !== '' && startCells.cells[index] !== '',
    );
    const difference = filledRows.length > 0 ? subtract(filledRows) : undefined;
    const column = this.dropInvalidRows(endCells);
    let position = 0;
    return {
      ...column,
      values: column.rows.map((row) => (difference?.rows[position] === row ? difference.values[position++] : empty)),
    };
  }
}
