import { TicklessError } from '../core/errors.ts';
import { describeValue } from '../messages/message-format.ts';

/** The location of an error in a CSV file, and the ways to resolve it. */
export interface LogErrorDetails {
  file: string;
  /** The row number from 1, as a spreadsheet shows it. */
  row?: number;
  column?: string | number;
  /** An instruction to set an option of the column or the model. */
  optionFix?: string;
  /** An instruction to edit the file. */
  fileFix?: string;
  /** For an unreadable or impossible value: the numbers of all the rows that were found to have one. */
  invalidRows?: number[];
}

/** An error with the code `INVALID_LOG`. The message is `description` followed by the fixes in `details`. */
export class LogError extends TicklessError {
  /** The location and the cause. */
  readonly description: string;
  readonly details: LogErrorDetails;
  /** @internal The cause, without the location and without `suffix`. */
  readonly reason: string;

  constructor(reason: string, details: LogErrorDetails, suffix = '') {
    const { file, row, column, optionFix, fileFix } = details;
    const location = [file, row && `row ${row}`, column && `column ${describeValue(column)}`].filter(Boolean);
    const description = `${location.join(', ')}: ${reason}${suffix}`;
    const fixes = [optionFix, fileFix].filter(Boolean).join(', or ');
    super('INVALID_LOG', fixes ? `${description}; ${fixes}` : description);
    this.description = description;
    this.details = details;
    this.reason = reason;
  }
}

export type DecimalMark = '.' | ',';

/** The trimmed cells of one column. `rows[i]` is the row number of `cells[i]`. */
export interface Column {
  file: string;
  /** The name in the header, or the column number if it has none. */
  name: string | number;
  cells: string[];
  rows: number[];
  /** The decimal mark that the whole file implies. */
  decimal?: DecimalMark;
  /** The time unit that the header states. */
  headerUnit?: string;
  allowOutliers?: boolean;
}

/** A column and the number in each of its cells. */
export interface NumberColumn extends Column {
  values: number[];
}

/** A file, or a selection of its rows. */
export interface ColumnSource {
  hasColumn(name: string | number): boolean;
  getColumn(name: string | number, decimal?: DecimalMark): Column;
}

/** Returns the cell that determines the format of `column`: the first with a digit, which excludes "" and "N/A". */
export const getSampleCell = ({ cells }: Column): string => cells.find((cell) => /\p{Nd}/u.test(cell)) ?? cells[0];

/** Creates an error about `column.cells[index]`. The message quotes the cell and continues with `reason`. */
export function createCellError(column: Column, index: number, reason: string, fixes?: Partial<LogErrorDetails>) {
  const { file, name, cells, rows } = column;
  const sentence = cells[index] === '' ? 'the cell is empty' : `${describeValue(cells[index])} ${reason}`;
  return new LogError(sentence, { file, row: rows[index], column: name, ...fixes });
}
