import { extname } from 'node:path';
import { createUsageError } from '../experiment/errors.ts';
import { getByteOrderMark, writeAtomically } from './atomic-write.ts';
import { checkOutputPath } from './files.ts';
import { renderCsv } from './report/csv.ts';
import { getNotes } from './report/footnotes.ts';
import { checkMetrics, listMetricPaths, type ReportData } from './report/report-data.ts';
import { renderText } from './report/text-table.ts';
import { printMessage, printResult } from './terminal.ts';

export const FORMATS = ['table', 'json', 'csv', 'html'] as const;

export interface OutputFlags {
  format?: (typeof FORMATS)[number];
  out?: string;
  metric?: string[];
  allowFailures?: boolean;
}

const RENDERERS = {
  table: renderText,
  csv: renderCsv,
  html: async (data: ReportData) => (await import('./report/html.ts')).renderHtml(data), // The chart library loads slowly.
  json: ({ report, result }: ReportData) => `${report ? JSON.stringify(report, null, 2) : JSON.stringify(result)}\n`,
};

export function resolveFormat({ format, out = '' }: OutputFlags) {
  const extension = extname(out).slice(1).toLowerCase();
  if (format) return format;
  if (extension === '' || extension === 'txt') return 'table';
  if (extension === 'json' || extension === 'csv') return extension;
  if (extension === 'html' || extension === 'htm') return 'html';
  throw createUsageError(`there is no format for ${out}: use .csv, .html, .json or .txt, or pass --format`);
}

/** Throws for flags that would otherwise fail only after the run. `usedPaths` must not be overwritten. */
export function checkOutputFlags(flags: OutputFlags, usedPaths: string[]): void {
  if (flags.out !== undefined) checkOutputPath(flags.out, usedPaths);
  if (resolveFormat(flags) === 'json' && flags.metric) throw createUsageError('JSON has every metric: omit --metric');
}

/** Writes `text` to `path` or standard output, and returns whether the write completed. */
export async function writeOutput(text: string, path?: string): Promise<boolean> {
  if (path === undefined) return printResult(text);
  await writeAtomically(path, text).catch(async (error) => {
    if (await printResult(text).catch(() => false)) error.message += '; the result is on standard output instead';
    throw error;
  });
  return true;
}

/** Writes a report and sets the exit status. For an unknown metric, writes every metric and then throws. */
export async function writeReport(data: ReportData, flags: OutputFlags): Promise<boolean> {
  try {
    if (flags.metric) checkMetrics(flags.metric, listMetricPaths(data.result));
  } catch (error) {
    await writeReport(data, { ...flags, metric: undefined });
    throw error;
  }
  const format = resolveFormat(flags);
  const text = await RENDERERS[format]({ ...data, metrics: flags.metric });
  const isWritten = await writeOutput(format === 'csv' ? getByteOrderMark(flags.out) + text : text, flags.out);
  const hasFailures = data.result.failures.length > 0;
  const areNotesVisible = format === 'table' && flags.out === undefined && (process.stdout.isTTY || !hasFailures);
  if (!areNotesVisible) for (const note of getNotes(data)) printMessage(note);
  if (hasFailures) process.exitCode = 1;
  return isWritten;
}
