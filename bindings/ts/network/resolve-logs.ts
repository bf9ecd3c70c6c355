// Replaces a model's references to log columns with their data.
import { createArgumentError } from '../core/validation.ts';
import { type Column, createCellError } from '../csv/column.ts';
import { REQUIRES_TIME_UNIT } from '../csv/durations.ts';
import type { LogReader, SkippedRows } from '../csv/log-reader.ts';
import { assignLogArrivals, type LogArrivals, readLogArrivals } from './log-arrivals.ts';
import { type FileReader, logFiles, normalizePath, openLog } from './log-files.ts';
import { assignLogValues, type LogValues, type RowsBySource, readLogValues } from './log-values.ts';
import { type ColumnReference, copyModel, findLogColumns, getArrivalList } from './model/traversal.ts';
import type { Model } from './model/types.ts';
import { assertModel } from './model/validate.ts';

export interface ResolveOptions {
  /** Called once for each log in which `skipInvalidRows` omitted rows. By default, `console.warn` prints the message. */
  onSkippedRows?: ((skippedRows: SkippedRows) => void) | undefined;
}

interface LogContents {
  arrivals: LogArrivals[];
  values: LogValues[];
}

/** Throws if the headers of `columns` state different units. Applies to a model with no `timeUnit`. */
function checkSameUnit(columns: Column[]): void {
  const [base, ...otherColumns] = columns.filter((column) => column.headerUnit);
  const outlier = otherColumns.find((column) => column.headerUnit !== base.headerUnit);
  if (outlier)
    throw createCellError(outlier, 0, `is in ${outlier.headerUnit}, not ${base.headerUnit}, and ${REQUIRES_TIME_UNIT}`);
}

/** Reads the `references` to one log. The columns of the result may still contain rows that a later one invalidated. */
function readLog(model: Model, log: LogReader, references: ColumnReference[]): LogContents {
  const arrivalRows: RowsBySource = new Map();
  for (const { path, value } of references) {
    if (path[0] === 'sources' && getArrivalList(model.sources[path[1]]) === value)
      arrivalRows.set(String(path[1]), log.selectRows(value));
  }
  const contents: LogContents = { arrivals: [], values: [] };
  for (const reference of references) {
    const { path, role, value } = reference;
    const options = { ...value, timeUnit: model.timeUnit, timeZone: value.timeZone ?? model.timeZone };
    if (role === 'times' || role === 'rate') {
      const rows = arrivalRows.get(String(path[1])) ?? log.selectRows(value);
      contents.arrivals.push(readLogArrivals(log, rows, reference, options));
    } else {
      contents.values.push(readLogValues(model, log, reference, options, arrivalRows));
    }
  }
  return contents;
}

const printSkippedRows = ({ message }: SkippedRows): void => console.warn(message);

/**
 * Returns a copy of `model` in which each `{ file, column }` is replaced with its data. Timestamps become times since
 * the copy's `origin`, counts become a schedule, and a sequence from the same file as a source's arrivals gets `rowsOf`.
 * Rejects with a `ModelError` or a `LogError`.
 */
export async function resolveLogs(model: Model, readFile: FileReader, options: ResolveOptions = {}): Promise<Model> {
  const { onSkippedRows = printSkippedRows } = options;
  if (typeof onSkippedRows !== 'function') throw createArgumentError('onSkippedRows must be a function', onSkippedRows);
  assertModel(model);
  const resolvedModel = copyModel(model);
  const allReferences = findLogColumns(resolvedModel);
  const allArrivals: LogArrivals[] = [];
  const allValues: LogValues[] = [];
  for (const file of logFiles(model)) {
    const references = allReferences.filter(({ value }) => normalizePath(value.file) === normalizePath(file));
    const log = await openLog(file, references, readFile);
    const { arrivals, values } = readLog(resolvedModel, log, references);
    const skippedRows = log.checkInvalidRows();
    for (const entry of arrivals) allArrivals.push({ ...entry, times: log.dropInvalidRows(entry.times) });
    for (const entry of values) allValues.push({ ...entry, column: log.dropInvalidRows(entry.column) });
    if (skippedRows) onSkippedRows(skippedRows);
  }
  const durations = allValues.filter(({ reference }) => reference.role === 'duration');
  if (!model.timeUnit)
    checkSameUnit([...allArrivals.map(({ times }) => times), ...durations.map(({ column }) => column)]);
  assignLogArrivals(resolvedModel, allArrivals);
  for (const values of allValues) assignLogValues(resolvedModel, values);
  if (allReferences.length > 0) assertModel(resolvedModel);
  return resolvedModel;
}
