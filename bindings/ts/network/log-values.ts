// Reads the columns that are values of a model, and keeps each cell with the customer of its row.
import { type Column, LogError, type NumberColumn } from '../csv/column.ts';
import { parseDurations } from '../csv/durations.ts';
import type { ColumnOptions, LogReader } from '../csv/log-reader.ts';
import { isNumber } from '../csv/numbers.ts';
import { containsRows, mergeRows, selectCells } from '../csv/row-selection.ts';
import { describeValue } from '../messages/message-format.ts';
import { createProblem } from './model/diagnostic.ts';
import { type ColumnReference, getAtPath, setAtPath } from './model/traversal.ts';
import type { Model } from './model/types.ts';

/** The selected rows of each source that has one arrival for each of them. */
export type RowsBySource = Map<string, number[]>;

type ValueColumn = Column & { values: number[] | string[] };

/** A column that has been read. `sourceRows` has the sources whose customers use the cell of their own row. */
export interface LogValues {
  reference: ColumnReference;
  column: ValueColumn;
  sourceRows: RowsBySource;
}

function readAttributes(log: LogReader, rows: number[], options: ColumnOptions): ValueColumn {
  const { unit, minus, scale, empty, decimal } = options;
  if ((unit ?? minus ?? scale ?? empty ?? decimal) === undefined) {
    const column = log.readText(rows, options.column);
    const isText =
      column.cells.some((cell) => cell !== '' && !isNumber(cell)) || column.cells.every((cell) => cell === '');
    if (isText) return { ...column, values: column.cells };
  }
  return log.readNumbers(rows, options, unit && parseDurations);
}

function readColumn(log: LogReader, rows: number[], { role }: ColumnReference, options: ColumnOptions): ValueColumn {
  if (role === 'attribute') return readAttributes(log, rows, options);
  if (role === 'duration') return log.readDurations(rows, options);
  const column: NumberColumn = log.readNumbers(rows, options);
  const { values } = column;
  if (role === 'priority')
    log.rejectCells(column, (index) => (values[index] | 0) !== values[index], 'must be a 32-bit integer');
  else log.rejectCells(column, (index) => values[index] < 0 || values[index] > 1, 'must be from 0 to 1');
  return column;
}

/** Returns the sources whose customers take `reference` from their own row, which must be among `rows`. */
function findRowSources(
  model: Model,
  reference: ColumnReference,
  rows: number[],
  arrivalRows: RowsBySource,
): RowsBySource {
  const { path, form, isPerCustomer, sourceName, value } = reference;
  if (form === 'list' || !isPerCustomer) return new Map();
  const rowsOf =
    form === 'sequence' ? (getAtPath(model, [...path.slice(0, -1), 'rowsOf']) as string[] | undefined) : undefined;
  const names = rowsOf ?? (sourceName === undefined ? [...arrivalRows.keys()] : [sourceName]);
  if (names.length === 0 || !names.every((name) => arrivalRows.has(name))) return new Map();
  const entries = names.map((name) => [name, arrivalRows.get(name) as number[]] as const);
  const coveredEntries = entries.filter(([, sourceRows]) => containsRows(rows, sourceRows));
  if (coveredEntries.length > 0) return new Map(coveredEntries);
  const { message } = createProblem(path, `excludes rows that are arrivals of the source ${describeValue(names[0])}`);
  const optionFix =
    'remove its "where" and "distinct" to use the row of each arrival, or use an "empirical" distribution';
  throw new LogError(message, { file: value.file, column: value.column, optionFix });
}

/** Reads the column of `reference`. If it belongs to the rows of sources, other rows are not parsed. */
export function readLogValues(
  model: Model,
  log: LogReader,
  reference: ColumnReference,
  options: ColumnOptions,
  arrivalRows: RowsBySource,
): LogValues {
  const selectedRows = log.selectRows(reference.value);
  const sourceRows = findRowSources(model, reference, selectedRows, arrivalRows);
  const selections = [...new Set(sourceRows.values())];
  const rows = selections.length > 1 ? mergeRows(selections) : (selections[0] ?? selectedRows);
  return { reference, column: readColumn(log, rows, reference, options), sourceRows };
}

/** Replaces a reference in `model` with its values. Sources that select different rows each get their own sequence. */
export function assignLogValues(model: Model, { reference: { path, form }, column, sourceRows }: LogValues): void {
  if (sourceRows.size === 0) {
    setAtPath(model, path, form === 'value' ? { type: 'sequence', values: column.values } : column.values);
    return;
  }
  const createSequence = (values: ValueColumn['values'], rowsOf: string[]) => ({ type: 'sequence', values, rowsOf });
  const sequences = [...sourceRows].map(
    ([name, rows]) => [name, createSequence(selectCells(column, rows).values, [name])] as const,
  );
  const hasSameRows = sequences.every(([, { values }]) => values === column.values);
  const value = hasSameRows
    ? createSequence(column.values, [...sourceRows.keys()])
    : { bySource: Object.fromEntries(sequences) };
  setAtPath(model, form === 'value' ? path : path.slice(0, -1), value);
}
