import { checkOptions } from '../core/validation.ts';
import { CsvFile, getCellTexts } from './csv-file.ts';
import { parseNumbers } from './numbers.ts';
import type { ColumnName, NumberOptions, TableOptions, TimeOptions } from './options.ts';
import { TIME_OPTION_KEYS, validateOptions } from './options.ts';
import { checkComparable, computeElapsedTimes, resolveOrigin } from './origin.ts';
import { checkOutliers } from './outliers.ts';
import type { Contents } from './text-decoding.ts';
import { readTimeColumn } from './time-column.ts';
import type { TimestampColumn } from './timestamp-column.ts';
import { formatInstant, type Instant } from './timestamps.ts';

/** The data rows of a CSV file. A method that cannot parse a cell throws a `LogError`. */
export class Table {
  /** The names in the header; empty if the file has no header. */
  readonly columns: readonly string[];
  /** The number of data rows, excluding empty rows. */
  readonly length: number;
  readonly #csv: CsvFile;
  /** The first column of timestamps that was read, and its origin. */
  #reference: { column: TimestampColumn; origin: Instant } | undefined;

  /** @internal */
  constructor(csv: CsvFile) {
    [this.#csv, this.columns, this.length] = [csv, csv.header, csv.rows.length];
  }

  /** Returns the row number, as a spreadsheet shows it, of the data row at `index`. */
  row(index: number): number {
    return this.#csv.rows[index];
  }

  has(name: ColumnName): boolean {
    return this.#csv.hasColumn(name);
  }

  /** Returns a column's name as the header spells it, and the time unit that the name states. */
  getHeader(name: ColumnName): { name: ColumnName; unit: string | undefined } {
    const column = this.#csv.getColumn(name);
    return { name: column.name, unit: column.headerUnit };
  }

  /** Returns a column's cells, trimmed. */
  text(name: ColumnName): string[] {
    return getCellTexts(this.#csv.getColumn(name));
  }

  /** Returns a column's numbers, with no unit conversion. */
  numbers(name: ColumnName, options: NumberOptions = {}): number[] {
    validateOptions(options, ['decimal', 'empty'], 'numbers');
    return parseNumbers(this.#csv.getColumn(name, options.decimal), options);
  }

  /**
   * Returns a column's times in `timeUnit`, by default seconds. Timestamps count from `origin`, by default the
   * origin of the first column read, so that columns can be subtracted, and for that column its earliest timestamp.
   */
  times(name: ColumnName, options: TimeOptions = {}): { values: number[]; origin?: string } {
    validateOptions(options, TIME_OPTION_KEYS, 'times');
    const { timeUnit = 's' } = options;
    const column = readTimeColumn(this.#csv, name, { ...options, timeUnit });
    if (Array.isArray(column)) return { values: column };
    const reference = options.origin === undefined ? this.#reference : undefined;
    checkComparable(reference ? [reference.column, column] : [column]);
    checkOutliers([column], options.origin !== undefined);
    const origin = reference?.origin ?? resolveOrigin([column], options.origin);
    const values = computeElapsedTimes(column, origin, timeUnit, reference !== undefined);
    this.#reference ??= { column, origin };
    return { values, origin: formatInstant(origin) };
  }
}

/**
 * Parses a CSV file with commas, semicolons, tabs or spaces between cells, any line endings, a title above the header,
 * and empty rows. Throws a `LogError` if the file is not such a table or lacks one of `options.columns`.
 */
export function readTable(contents: Contents, options: TableOptions = {}): Table {
  checkOptions(options, ['file', 'columns', 'optional', 'allowOutliers'], 'readTable');
  return new Table(new CsvFile(contents, options));
}
