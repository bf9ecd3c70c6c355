// Reads an event log into the columns that the fit module takes.
import { type Column, createCellError, LogError } from '../csv/column.ts';
import { CsvFile, getCellTexts } from '../csv/csv-file.ts';
import { LogReader } from '../csv/log-reader.ts';
import { type ColumnName, TIME_OPTION_KEYS, type TimeOptions } from '../csv/options.ts';
import { readHeader } from '../csv/read-header.ts';
import { findCommonIndices, selectCells } from '../csv/row-selection.ts';
import type { Contents } from '../csv/text-decoding.ts';
import { describeValue, formatCount } from '../messages/message-format.ts';
import { type ColumnMapping, mapColumns, resolveColumnName } from './column-mapping.ts';
import { chooseTimeUnit, convertLogTimes, type LogTimes } from './log-times.ts';
import { MAX_MAGNITUDE } from './number-list.ts';
import { parseOutcomes, SERVED_INDEX, UNKNOWN_OUTCOME_INDEX } from './outcomes.ts';
import type { DiscoverOptions, FitWarning } from './types.ts';

/** The limits of engine/include/tickless/fitting/discovery.hpp. */
const MAX_NAME_COUNTS = { activity: 500, class: 50 };
const NO_RESOURCE = 0xffff_ffff;

/** Each typed array has one element for each row. A missing time is NaN. */
export interface EventColumns {
  arrivals: Float64Array;
  starts: Float64Array;
  ends: Float64Array;
  cases: Uint32Array;
  resources: Uint32Array;
  activities: Uint32Array;
  classes: Uint32Array;
  outcomes: Uint32Array;
  activityNames: string[];
  classNames: string[];
}

export interface EventLog extends Omit<LogTimes, 'values'> {
  columns: EventColumns;
  mapping: ColumnMapping;
  warnings: FitWarning[];
}

/** Numbers the distinct cells of a column in the order of their first occurrences, which are at `firstIndices`. */
function indexCells({ cells }: Column): { indices: Uint32Array; firstIndices: number[] } {
  const indicesByCell = new Map<string, number>();
  const indices = new Uint32Array(cells.length);
  const firstIndices: number[] = [];
  for (let position = 0; position < cells.length; position++) {
    const cell = cells[position];
    const index = position > 0 && cell === cells[position - 1] ? indices[position - 1] : indicesByCell.get(cell);
    indices[position] = index ?? firstIndices.push(position) - 1;
    if (index === undefined) indicesByCell.set(cell, indices[position]);
  }
  return { indices, firstIndices };
}

/** Merges the `spellings` that differ only in white space or in Unicode composition, and updates `indices` in place. */
function mergeSpacingVariants(indices: Uint32Array, spellings: string[]): { indices: Uint32Array; names: string[] } {
  const normalizedNames = spellings.map((text) => text.normalize().replace(/\s+/g, ' '));
  const names = [...new Set(normalizedNames)];
  const newIndices = normalizedNames.map((name) => names.indexOf(name));
  for (let position = 0; position < indices.length; position++) indices[position] = newIndices[indices[position]];
  return { indices, names };
}

/** Returns `values`, which belong to `valueRows`, at the positions of those rows in `rows`, and NaN elsewhere. */
function alignValues(values: ArrayLike<number>, valueRows: number[], rows: number[]): Float64Array {
  const alignedValues = new Float64Array(rows.length);
  for (let index = 0, position = 0; index < rows.length; index++) {
    while (position < valueRows.length && valueRows[position] < rows[index]) position++;
    alignedValues[index] = valueRows[position] === rows[index] ? values[position] : NaN;
  }
  return alignedValues;
}

class EventLogReader {
  readonly #log: LogReader;
  readonly #csv: CsvFile;
  readonly #mapping: ColumnMapping;
  readonly #options: DiscoverOptions;
  readonly #warnings: FitWarning[] = [];

  constructor(contents: Contents, options: DiscoverOptions) {
    const { file = 'The log', columns = {}, allowOutliers, dateColumn } = options;
    const header = readHeader(
      contents,
      file,
      Object.values(columns).filter((name) => typeof name === 'string'),
    );
    this.#mapping = mapColumns(header, columns, file);
    const names = [
      ...Object.values(this.#mapping),
      ...Object.keys(options.where ?? {}).map((key) => resolveColumnName(key, header)),
    ].concat(dateColumn ?? []);
    this.#csv = new CsvFile(contents, { file, columns: names, allowOutliers });
    [this.#log, this.#options] = [new LogReader(this.#csv, options), options];
  }

  readLog(): EventLog {
    const [log, mapping] = [this.#log, this.#mapping];
    const selectedRows = log.selectRows({ where: this.#options.where });
    for (const name of [mapping.case, mapping.activity]) {
      const column = name === undefined ? undefined : this.#getCells(selectedRows, name);
      if (column) log.rejectCells(column, (index) => column.cells[index] === '', '');
    }
    const candidateRows = log.getValidRows(selectedRows);
    const outcomes = this.#readOutcomes(candidateRows);
    const { times, timeUnit, origin } = this.#readTimes(candidateRows, outcomes);
    const skippedRows = log.checkInvalidRows();
    if (skippedRows) this.#warnings.push({ code: 'SKIPPED_ROWS', message: `${skippedRows.message}.` });

    const rows = log.getValidRows(candidateRows);
    const validIndices = skippedRows && findCommonIndices(candidateRows, rows);
    const selectValid = <List extends Float64Array | Uint32Array>(list: List) =>
      validIndices ? (list.slice(0, rows.length).map((_, index) => list[validIndices[index]]) as List) : list;
    const [ends, starts, arrivals] = times.map(selectValid);
    const [activities, classes] = [
      this.#readNames(rows, 'activity', 'service'),
      this.#readNames(rows, 'class', 'arrivals'),
    ];
    const columns = {
      ...{ arrivals, starts, ends, outcomes: selectValid(outcomes) },
      ...{ activities: activities.indices, activityNames: activities.names },
      ...{ classes: classes.indices, classNames: classes.names },
      cases:
        mapping.case === undefined
          ? new Uint32Array(rows.length).map((_, index) => index)
          : indexCells(this.#getCells(rows, mapping.case)).indices,
      resources: this.#readResources(rows),
    };
    return { columns, mapping, timeUnit, origin, warnings: this.#warnings };
  }

  #getCells(rows: number[], name: ColumnName): Column {
    return this.#log.readRows(rows, (source) => source.getColumn(name));
  }

  /** An unrecognized value is an error if the options name the column. Otherwise the column means something else. */
  #readOutcomes(rows: number[]): Uint32Array {
    const { outcome: name } = this.#mapping;
    if (name === undefined) return new Uint32Array(rows.length);
    const column = this.#getCells(rows, name);
    const outcomes = parseOutcomes(column, this.#options.outcomes ?? {});
    const unknownIndex = outcomes.indexOf(UNKNOWN_OUTCOME_INDEX);
    if (unknownIndex < 0) return outcomes;
    const error = createCellError(column, unknownIndex, 'is not a known outcome', {
      optionFix: 'set "outcomes" to map it to served, reneged or rejected',
    });
    const hasUnservedRows = outcomes.some((index) => index !== SERVED_INDEX && index !== UNKNOWN_OUTCOME_INDEX);
    if (hasUnservedRows || this.#options.columns?.outcome !== undefined || this.#options.outcomes) throw error;
    this.#warnings.push({ code: 'IGNORED_COLUMN', message: `${error.description}, so every step counts as served.` });
    delete this.#mapping.outcome;
    return outcomes.fill(SERVED_INDEX);
  }

  /** Returns the ends, the starts and the arrivals of `rows`, and marks the rows whose times are out of order. */
  #readTimes(rows: number[], outcomes: Uint32Array) {
    const [log, { arrival, start, end }] = [this.#log, this.#mapping];
    const options: TimeOptions = Object.fromEntries(
      Object.entries(this.#options).filter(([key]) => TIME_OPTION_KEYS.includes(key)),
    );
    options.timeUnit = chooseTimeUnit(options, this.#csv.getColumn(end).headerUnit);
    const servedRows = outcomes.some(Boolean) ? rows.filter((_, index) => outcomes[index] === SERVED_INDEX) : rows;
    if (servedRows.length === 0)
      throw new LogError('no row has the outcome "served"', { file: this.#csv.file, column: this.#mapping.outcome });
    const columns = [
      log.readTimes(rows, { ...options, column: end }),
      log.readTimes(servedRows, { ...options, column: start }),
    ];
    if (arrival !== undefined)
      columns.push(log.readTimes(this.#selectArrivalRows(rows, arrival), { ...options, column: arrival }));
    const { values, timeUnit, origin } = convertLogTimes(columns, options.timeUnit, options.timeZone);
    for (const [index, column] of columns.entries())
      log.rejectCells(column, (position) => Math.abs(values[index][position]) > MAX_MAGNITUDE, 'is too large');

    const [ends, starts, arrivals] = [0, 1, 2].map((index) =>
      alignValues(values[index] ?? [], columns[index]?.rows ?? [], rows),
    );
    const checkOrder = (
      name: ColumnName,
      times: Float64Array,
      earlierName: ColumnName | undefined,
      earlierTimes: Float64Array,
    ) => {
      if (!times.some((time, index) => time < earlierTimes[index])) return;
      const column = this.#getCells(rows, name);
      const indices = findCommonIndices(rows, column.rows);
      const isReversed = (position: number) => times[indices[position]] < earlierTimes[indices[position]];
      log.rejectCells(column, isReversed, `is before the value in column ${describeValue(earlierName)}`);
    };
    checkOrder(end, ends, start, starts);
    checkOrder(start, starts, arrival, arrivals);
    checkOrder(end, ends, arrival, arrivals);
    return { times: [ends, starts, arrivals], timeUnit, origin };
  }

  /** In a log with cases, a row may leave its arrival empty if another row of its case has one. */
  #selectArrivalRows(rows: number[], name: ColumnName): number[] {
    const column = this.#getCells(rows, name);
    if (this.#mapping.case === undefined || !column.cells.includes('')) return rows;
    const { cells: caseIds } = this.#getCells(column.rows, this.#mapping.case);
    const arrivedCaseIds = new Set(caseIds.filter((_, index) => column.cells[index] !== ''));
    return column.rows.filter((_, index) => column.cells[index] !== '' || !arrivedCaseIds.has(caseIds[index]));
  }

  #readNames(rows: number[], role: 'activity' | 'class', defaultName: string) {
    const name = this.#mapping[role];
    if (name === undefined) return { indices: new Uint32Array(rows.length), names: [defaultName] };
    const column = this.#getCells(rows, name);
    const { indices, firstIndices } = indexCells(column);
    if (firstIndices.length <= MAX_NAME_COUNTS[role]) {
      const firstRows = firstIndices.map((index) => rows[index]);
      return mergeSpacingVariants(indices, getCellTexts(selectCells(column, firstRows)));
    }
    const reason = `the ${role} has ${formatCount(firstIndices.length)} distinct values; the limit is ${MAX_NAME_COUNTS[role]}`;
    throw new LogError(reason, {
      file: this.#csv.file,
      column: name,
      optionFix: `set "columns.${role}" to another column or to null`,
    });
  }

  #readResources(rows: number[]): Uint32Array {
    if (this.#mapping.resource === undefined) return new Uint32Array(rows.length).fill(NO_RESOURCE);
    const column = this.#getCells(rows, this.#mapping.resource);
    const { indices, firstIndices } = indexCells(column);
    const emptyIndex = firstIndices.findIndex((index) => column.cells[index] === '');
    return emptyIndex < 0 ? indices : indices.map((index) => (index === emptyIndex ? NO_RESOURCE : index));
  }
}

/** Throws a `LogError` if the log cannot be read, or has a row that cannot be right and `skipInvalidRows` is not set. */
export const readEventLog = (contents: Contents, options: DiscoverOptions): EventLog =>
  new EventLogReader(contents, options).readLog();
