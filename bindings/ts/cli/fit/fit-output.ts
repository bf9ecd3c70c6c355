// The output of `tickless fit` and `tickless discover`.
import { type CsvCell, formatCsv } from '../../csv/write-csv.ts';
import { getByteOrderMark } from '../atomic-write.ts';
import { type OutputFlags, resolveFormat, writeOutput } from '../output.ts';
import { type ReportDocument, renderDocumentText } from '../report/document.ts';
import type { Markup } from '../report/markup.ts';
import { printMessage } from '../terminal.ts';

export interface FitOutput {
  report: ReportDocument;
  json: string;
  csvRows: CsvCell[][];
  /** Returns the charts of each section, by its title. The chart library loads slowly, so only HTML calls it. */
  renderFigures(): Promise<Record<string, Markup[]>>;
}

const MAX_LINE_LENGTH = 120;

/** Formats `value` with at most `digitCount` significant digits, but with every digit before the decimal point. */
export function formatNumber(value: number | null, digitCount = 4): string {
  if (value === null) return '–';
  return Math.abs(value) >= 10 ** digitCount && Math.abs(value) < 1e15
    ? value.toFixed(0)
    : String(Number(value.toPrecision(digitCount)));
}

/** Formats `value` as JSON for people: an object or an array is on one line if it fits, and a list of numbers always. */
export function formatJson(value: unknown, indent = '', prefixLength = 0): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const innerIndent = `${indent}  `;
  const items = Object.entries(value).map(([key, item]) => {
    const prefix = isArray ? '' : `${JSON.stringify(key)}: `;
    return prefix + formatJson(item, innerIndent, prefix.length);
  });
  const line = isArray ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
  const isNumeric = isArray && value.flat().every((item) => typeof item === 'number');
  if (isNumeric || (!line.includes('\n') && indent.length + prefixLength + line.length < MAX_LINE_LENGTH)) return line;
  const [open, close] = isArray ? '[]' : '{}';
  return `${open}\n${innerIndent}${items.join(`,\n${innerIndent}`)}\n${indent}${close}`;
}

async function renderOutput({ report, json, csvRows, renderFigures }: FitOutput, flags: OutputFlags): Promise<string> {
  switch (resolveFormat(flags)) {
    case 'table':
      return renderDocumentText(report);
    case 'json':
      return `${json}\n`;
    case 'csv':
      return getByteOrderMark(flags.out) + formatCsv(csvRows);
    case 'html':
      return (await import('../report/document-html.ts')).renderDocumentHtml(report, await renderFigures());
  }
}

/** Writes `output` in the format that `flags` select. The notes go to standard error if `shouldPrintNotes`. */
export async function writeFitOutput(output: FitOutput, flags: OutputFlags, shouldPrintNotes = true): Promise<void> {
  await writeOutput(await renderOutput(output, flags), flags.out);
  const areNotesVisible = resolveFormat(flags) === 'table' && flags.out === undefined;
  if (shouldPrintNotes && !areNotesVisible) for (const note of output.report.notes) printMessage(note);
}
