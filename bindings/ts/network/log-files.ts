// Lists and loads the logs that a model references.
import { CsvFile } from '../csv/csv-file.ts';
import { LogReader } from '../csv/log-reader.ts';
import type { ColumnName } from '../csv/options.ts';
import type { Contents } from '../csv/text-decoding.ts';
import { type ColumnReference, findLogColumns } from './model/traversal.ts';
import type { CountColumn, LogColumn, Model } from './model/types.ts';

/** Returns the contents of a log. `file` is the name as the model spells it. */
export type FileReader = (file: string) => Contents | Promise<Contents>;

/** Returns the same path for "log.csv", "./log.csv" and "data/../log.csv". */
export function normalizePath(file: string): string {
  const segments: string[] = [];
  for (const segment of file.split(/[\\/]+/)) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop();
    else if (segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

/** Returns the names of the logs that a valid model references, without duplicates. */
export function logFiles(model: Model): string[] {
  return [...new Map(findLogColumns(model).map(({ value }) => [normalizePath(value.file), value.file])).values()];
}

/** Returns the names of all the columns that `reference` reads. */
function listColumnNames(reference: LogColumn & CountColumn): ColumnName[] {
  const { column, minus, timeColumn, dateColumn, distinct, where = {} } = reference;
  const filterNames = Object.keys(where).map((key) =>
    typeof column === 'number' && /^\d+$/.test(key) ? Number(key) : key,
  );
  return [column, minus, timeColumn, dateColumn, distinct, ...filterNames].filter((name) => name !== undefined);
}

/** Reads and parses the log `file`, keeping the columns that `references` name. */
export async function openLog(file: string, references: ColumnReference[], readFile: FileReader): Promise<LogReader> {
  const columns = [...new Set(references.flatMap(({ value }) => listColumnNames(value)))];
  const allowOutliers = references.some(({ value }) => value.allowOutliers);
  const skipInvalidRows = references.some(({ value }) => value.skipInvalidRows);
  return new LogReader(new CsvFile(await readFile(file), { file, columns, allowOutliers }), { skipInvalidRows });
}
