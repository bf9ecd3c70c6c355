import { type Column, LogError } from '../../csv/column.ts';
import { CsvFile } from '../../csv/csv-file.ts';
import { LogReader } from '../../csv/log-reader.ts';
import { isNumber } from '../../csv/numbers.ts';
import { type ColumnName, TIME_OPTION_KEYS, type TimeOptions, validateOptions } from '../../csv/options.ts';
import { readHeader } from '../../csv/read-header.ts';
import { findMatchingRows } from '../../csv/row-selection.ts';
import { fitArrivals } from '../../fit/arrivals.ts';
import { resolveColumnName } from '../../fit/column-mapping.ts';
import { analyzeSample } from '../../fit/distributions.ts';
import { chooseTimeUnit, convertLogTimes, DEFAULT_TIME_UNIT, formatLogTime } from '../../fit/log-times.ts';
import type { FitWarning } from '../../fit/types.ts';
import { formatCount, formatList } from '../../messages/message-format.ts';
import { checkOutputFlags } from '../output.ts';
import { showProgress } from '../progress-bar.ts';
import { type FitOutput, writeFitOutput } from './fit-output.ts';
import { createArrivalOutput, createDistributionOutput } from './fit-reports.ts';
import { type CellConditions, type LogFlags, readLogFile, rethrowWithFlags } from './log-file.ts';

interface FitFlags extends LogFlags {
  column?: string;
  arrivals?: string;
  minus?: string;
  scale?: number;
  /** A column of booleans, or one condition. */
  censored?: string | CellConditions;
  distinct?: string;
}

const BOOLEAN_WORDS = new Map([
  ...['1', 'true', 't', 'yes', 'y'].map((word) => [word, true] as const),
  ...['0', 'false', 'f', 'no', 'n'].map((word) => [word, false] as const),
]);

/** Opens the log with the columns that `flags` name, and selects its rows. */
function openLog(path: string, flags: FitFlags) {
  const { censored, where = {}, allowOutliers } = flags;
  const timeOptions: TimeOptions = Object.fromEntries(
    Object.entries(flags).filter(([key]) => TIME_OPTION_KEYS.includes(key)),
  );
  validateOptions(timeOptions, TIME_OPTION_KEYS, 'fit');
  const { file, contents } = readLogFile(path);
  const censoredName = typeof censored === 'object' ? Object.keys(censored)[0] : censored;
  const names = [
    flags.arrivals ?? flags.column,
    flags.minus,
    censoredName,
    flags.distinct,
    flags.dateColumn,
    ...Object.keys(where),
  ];
  const header = readHeader(
    contents,
    file,
    names.filter((name) => typeof name === 'string'),
  );
  const resolvedNames = names.map((name) => (name === undefined ? name : resolveColumnName(name, header)));
  const [column = 1, minus, censoredColumn, distinct, dateColumn] = resolvedNames;
  const columns = [column, ...resolvedNames.filter((name) => name !== undefined)];
  const csv = new CsvFile(contents, { file, columns: [...new Set(columns)], allowOutliers });
  if (names[0] === undefined && csv.hasColumn(2)) {
    const reason = header.length > 0 ? `the headers are ${formatList(header, 'and')}` : 'the file has several columns';
    throw new LogError(reason, {
      file,
      optionFix: 'select one with --column for durations, or with --arrivals for times',
    });
  }
  const log = new LogReader(csv, flags);
  const { name, headerUnit } = csv.getColumn(column, flags.decimal);
  const timeUnit = chooseTimeUnit(timeOptions, headerUnit);
  const options = { ...timeOptions, column, minus, dateColumn, scale: flags.scale, timeUnit };
  const title = `${file}, column ${name}${minus === undefined ? '' : ` minus ${minus}`}`;
  return { log, rows: log.selectRows({ where, distinct }), options, censoredColumn, title };
}

type OpenLog = ReturnType<typeof openLog>;

function listSkippedRows(log: LogReader): FitWarning[] {
  const skippedRows = log.checkInvalidRows();
  return skippedRows ? [{ code: 'SKIPPED_ROWS', message: `${skippedRows.message}.` }] : [];
}

/** Returns a function that tells whether a row is censored. A cell of a boolean column that is not a boolean is invalid. */
function readCensoring(log: LogReader, column: Column, censored: string | CellConditions): (row: number) => boolean {
  const parseBoolean = (index: number) => BOOLEAN_WORDS.get(column.cells[index].toLowerCase());
  if (typeof censored === 'string')
    log.rejectCells(column, (index) => parseBoolean(index) === undefined, 'is not true, false, yes, no, 1 or 0');
  const rows = new Set(
    typeof censored === 'string'
      ? column.rows.filter((_, index) => parseBoolean(index))
      : findMatchingRows(column, Object.values(censored)[0]),
  );
  return (row) => rows.has(row);
}

function fitDurations({ log, rows, options, censoredColumn, title }: OpenLog, { censored }: FitFlags): FitOutput {
  const readCells = (name: ColumnName) => log.readRows(rows, (source) => source.getColumn(name, options.decimal));
  const sampleCell = readCells(options.column).cells.find((cell) => /\d/.test(cell));
  const timeUnit = options.timeUnit ?? (sampleCell && !isNumber(sampleCell) ? DEFAULT_TIME_UNIT : undefined);
  const durations = log.readDurations(rows, { ...options, timeUnit });
  const isCensored = censored && censoredColumn ? readCensoring(log, readCells(censoredColumn), censored) : undefined;
  const logWarnings = listSkippedRows(log);
  const { values, rows: validRows } = log.dropInvalidRows(durations);
  const flags = isCensored && validRows.map(isCensored);
  const analysis = analyzeSample(values, { censored: flags });
  analysis.warnings.unshift(...logWarnings);
  const censoredText = flags ? `, of which ${formatCount(flags.filter(Boolean).length)} are censored` : '';
  const summary = `${formatCount(values.length)} values${timeUnit ? ` in ${timeUnit}` : ''}${censoredText}`;
  return createDistributionOutput(analysis, { title, summary, timeUnit });
}

function fitArrivalTimes({ log, rows, options, title }: OpenLog): FitOutput {
  const column = log.readTimes(rows, options);
  const logWarnings = listSkippedRows(log);
  const times = convertLogTimes([log.dropInvalidRows(column)], options.timeUnit, options.timeZone);
  const { timeUnit } = times;
  const fit = fitArrivals(times.values[0], { timeUnit });
  fit.warnings.unshift(...logWarnings);
  const summary = `${formatCount(times.values[0].length)} arrivals${timeUnit ? `, with times in ${timeUnit}` : ''}`;
  return createArrivalOutput(fit, { title, summary, timeUnit }, formatLogTime(times, fit.startTime));
}

/** `tickless fit`: fits distributions or an arrival process to one column of a log. */
export async function fitLog(path: string, flags: FitFlags): Promise<void> {
  checkOutputFlags(flags, [path]);
  const output = await showProgress(
    () => ({ text: 'fitting', isUnbounded: false }),
    async (redraw) => {
      const log = openLog(path, flags);
      redraw();
      return flags.arrivals === undefined ? fitDurations(log, flags) : fitArrivalTimes(log);
    },
  ).catch(rethrowWithFlags);
  await writeFitOutput(output, flags);
}
