// A parsed CSV file, and the lookup of its columns.
import { describeValue, findNearestName, formatList } from '../messages/message-format.ts';
import { type Column, type ColumnSource, createCellError, type DecimalMark, LogError } from './column.ts';
import { type Dialect, detectDialect } from './dialect-detection.ts';
import { normalizeName, parseHeaderUnit } from './header-names.ts';
import { LOG_LIMITS } from './limits.ts';
import type { ColumnName, TableOptions } from './options.ts';
import { readRows, visitRows } from './rows.ts';
import { findSummaryRow } from './summary-rows.ts';
import type { Contents } from './text-decoding.ts';
import { decodeText, formatSizeLimitMessage, getContentSize, NOT_UTF8_MESSAGE } from './text-decoding.ts';

export const DEFAULT_DATE_COLUMN = 'date';
const ENCODING_FIX = { fileFix: 'save the file as "CSV UTF-8"' };

export function decodeFile(contents: Contents, file: string): string {
  if (getContentSize(contents) > LOG_LIMITS.maxLogBytes)
    throw new LogError(`the file ${formatSizeLimitMessage(LOG_LIMITS.maxLogBytes)}`, { file });
  const decodedText = decodeText(contents);
  // The byte-order mark is sliced off, and the CR of a CRLF is trimmed with each cell, which avoids a copy of the text.
  const text = decodedText.slice(Number(decodedText[0] === '\uFEFF')).replace(/\r(?!\n)/g, '\n');
  if (text.includes('\0')) throw new LogError(`the file ${NOT_UTF8_MESSAGE}`, { file, ...ENCODING_FIX });
  if (text.trim() === '') throw new LogError('the file is empty', { file });
  return text;
}

/** Throws if a cell of `column` is not valid UTF-8. */
export function checkEncoding(column: Column): void {
  const invalidIndex = column.cells.findIndex((cell) => cell.includes('\uFFFD'));
  if (invalidIndex >= 0) throw createCellError(column, invalidIndex, NOT_UTF8_MESSAGE, ENCODING_FIX);
}

/** Returns the cells of `column` as text. Throws if one is not valid UTF-8. */
export function getCellTexts(column: Column): string[] {
  checkEncoding(column);
  return column.cells.map((cell) => (cell.includes('\r') ? cell.replaceAll('\r\n', '\n') : cell));
}

export class CsvFile implements ColumnSource {
  /** The file name for error messages. */
  readonly file: string;
  readonly header: readonly string[];
  /** The row number of each data row. */
  readonly rows: number[];
  readonly #dialect: Dialect;
  readonly #cellsByColumn: Map<number, string[]>;
  readonly #allowOutliers: boolean | undefined;
  /** Set only if the `decimal` option of a column can change the dialect. */
  readonly #reparse: ((decimal: DecimalMark) => CsvFile) | undefined;

  constructor(contents: Contents, options: TableOptions, decimal?: DecimalMark) {
    const { file = 'The table', columns, optional = [], allowOutliers } = options;
    const text = decodeFile(contents, file);
    const hasNames = columns?.some((name) => typeof name === 'string');
    const dialect = detectDialect(text, [...(columns ?? []), ...(hasNames ? optional : [])], decimal);
    [this.file, this.#dialect, this.#allowOutliers] = [file, dialect, allowOutliers];
    if (dialect.dependsOnDecimal && !decimal) this.#reparse = (mark) => new CsvFile(text, options, mark);
    // An unbalanced quote can hide the header, and must be reported in place of a missing column.
    visitRows(text, file, dialect, (_, row) => row <= dialect.headerRowCount);
    this.header = dialect.header.slice(0, dialect.header.findLastIndex(Boolean) + 1);
    const extraNames = [...optional, DEFAULT_DATE_COLUMN].filter((name) => this.hasColumn(name));
    const indices = columns && [...columns, ...extraNames].map((name) => this.#getIndex(name));
    const data = readRows(text, file, dialect, new Set(indices ?? Array(dialect.columnCount).keys()));
    const { rows, cellsByColumn, lastRows } = data;
    [this.rows, this.#cellsByColumn] = [rows, cellsByColumn];

    if (allowOutliers || (dialect.ambiguity && columns)) return;
    const index = findSummaryRow(data, dialect.decimal ?? '.');
    if (index < 0) return;
    const cells = lastRows.at(index - rows.length) ?? [...cellsByColumn.values()].map((column) => column[index]);
    const reason = `${describeValue(cells.find(Boolean))} marks a summary, such as a total or an average of other rows`;
    const fixes = { optionFix: 'set "allowOutliers" to true if the row is data', fileFix: 'remove the row' };
    throw new LogError(reason, { file, row: rows[index], ...fixes });
  }

  hasColumn(name: ColumnName): boolean {
    return this.#findIndices(name).length > 0;
  }

  getColumn(name: ColumnName, decimal?: DecimalMark): Column {
    if (decimal && this.#reparse) return this.#reparse(decimal).getColumn(name);
    const [file, index] = [this.file, this.#getIndex(name)];
    const cells = this.#cellsByColumn.get(index);
    if (!cells) throw new LogError(`the column ${describeValue(name)} is not in the option "columns"`, { file });
    const { ambiguity, decimal: mark } = this.#dialect;
    if (ambiguity && typeof name === 'number') {
      const optionFix = 'set "decimal" to "," for one number or "." for two';
      const fileFix = 'add a header that names each column, and use the name';
      const reason = `${describeValue(ambiguity.text)} could be one number or two columns`;
      throw new LogError(reason, { file, row: ambiguity.row, column: name, optionFix, fileFix });
    }
    const headerUnit = parseHeaderUnit(this.header[index] ?? '', this.header)?.unit;
    const [rows, allowOutliers] = [this.rows, this.#allowOutliers];
    return { file, name: this.header[index] || index + 1, cells, rows, decimal: mark, headerUnit, allowOutliers };
  }

  /** Matches `name` exactly, or else normalized, or else against the headers without their units. */
  #findIndices(name: ColumnName): number[] {
    if (typeof name === 'number')
      return Number.isInteger(name) && name >= 1 && name <= this.#dialect.columnCount ? [name - 1] : [];
    const key = normalizeName(name);
    const predicates = [
      (cell: string) => cell === name,
      (cell: string) => normalizeName(cell) === key,
      (cell: string) => parseHeaderUnit(cell, this.header)?.stem === key,
    ];
    const isMatch = predicates.find((predicate) => this.header.some(predicate));
    return [...this.header.keys()].filter((index) => isMatch?.(this.header[index]));
  }

  #getIndex(name: ColumnName): number {
    const [indices, file, header] = [this.#findIndices(name), this.file, this.header];
    if (indices.length === 1) return indices[0];
    if (indices.length > 1) {
      const reason = `columns ${indices.map((index) => index + 1).join(' and ')} are each named ${describeValue(name)}`;
      throw new LogError(reason, { file, optionFix: "use the column's number", fileFix: 'rename one of the columns' });
    }
    const { columnCount, headerRowCount } = this.#dialect;
    const message = `there is no column ${describeValue(name)}`;
    if (typeof name === 'number') throw new LogError(`${message}; the file has ${columnCount}`, { file });
    if (header.length === 0) {
      const optionFix = `use the column's number, from 1 to ${columnCount}`;
      throw new LogError(`${message}; the file has no header`, { file, optionFix, fileFix: 'add one' });
    }
    if (header.some((cell) => cell.includes('\uFFFD')))
      throw new LogError(`${message}; the header ${NOT_UTF8_MESSAGE}`, { file, ...ENCODING_FIX });
    const nearestName = findNearestName(name, header);
    if (nearestName) throw new LogError(`${message}; did you mean ${describeValue(nearestName)}?`, { file });
    throw new LogError(`${message}; row ${headerRowCount} has ${formatList(header, 'and')}`, { file });
  }
}
