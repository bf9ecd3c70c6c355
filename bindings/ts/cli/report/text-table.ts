import { createRequire } from 'node:module';
import type { Cell, Column } from './columns.ts';
import { getNotes } from './footnotes.ts';
import { getHeadingLines, type ReportData } from './report-data.ts';
import type { ReportTable } from './report-table.ts';
import { buildTables, getLegend } from './tables.ts';

const COLUMN_GAP = '  ';

/** Text in which each character occupies one terminal column: printable ASCII, and the symbols in cells. */
const SINGLE_WIDTH_PATTERN = /^[ -~±–]*$/;

/** Loads string-width lazily, for non-ASCII text only, because its load time exceeds that of a short run. */
const measureWidth = (text: string): number =>
  SINGLE_WIDTH_PATTERN.test(text) ? text.length : createRequire(import.meta.url)('string-width').default(text);

/** Escapes control characters, so that a name cannot move the cursor, break a row or reorder the text around it. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Pads `texts` to the terminal width of the widest. */
function alignTexts(texts: string[], alignment: 'left' | 'right'): string[] {
  const widths = texts.map(measureWidth);
  const maxWidth = Math.max(...widths);
  return texts.map((text, index) => {
    const padding = ' '.repeat(maxWidth - widths[index]);
    return alignment === 'left' ? text + padding : padding + text;
  });
}

/** Returns the lines of a column: those of `header`, a separator, and one for each row. */
export function renderColumn(header: string[], texts: string[], alignment: 'left' | 'right'): string[] {
  const lines = alignTexts([...header, ...texts].map(escapeControlCharacters), alignment);
  return lines.toSpliced(header.length, 0, '─'.repeat(measureWidth(lines[0])));
}

/** Returns the lines of a table from the lines of its columns. */
export const joinColumns = (grid: string[][]): string[] =>
  (grid[0] ?? []).map((_, index) => grid.reduce((line, column) => line + COLUMN_GAP + column[index], '').trimEnd());

function renderMetricColumn({ title, unit, cells }: Column): string[] {
  const partSelectors: ((cell: Cell) => string)[] = [
    ({ value }) => value,
    ({ margin }) => margin && ' ± ',
    ({ margin }) => margin,
    ({ fraction }) => fraction && ` (${fraction})`,
    ({ mark }) => mark,
  ];
  const parts = partSelectors.map((selectPart) => alignTexts(cells.map(selectPart), 'right'));
  const texts = cells.map((_, rowIndex) => parts.map((lines) => lines[rowIndex]).join(''));
  const isWrapped = ['still waiting', 'still inside', 'service level'].includes(title);
  return renderColumn(isWrapped ? title.split(' ') : [title, unit && `(${unit})`], texts, 'right');
}

function renderTable({ title, keys, rows, columns }: ReportTable): string[] {
  const labels = keys.map((key, index) => {
    const texts = rows.map((row) => row.labels[index]);
    const isNumeric = texts.every((text) => Number.isFinite(Number(text)));
    const [, firstLine = key, secondLine = ''] = /^(.+\.)([^.]+)$/s.exec(key) ?? [];
    return renderColumn([firstLine, secondLine], texts, isNumeric ? 'right' : 'left');
  });
  const marks = ['', '', '', ...rows.map(({ mark }) => mark)];
  const markColumns = marks.some(Boolean) ? [alignTexts(marks, 'left')] : [];
  const grid = [...markColumns, ...labels, ...columns.map(renderMetricColumn)];
  return [escapeControlCharacters(title), ...joinColumns(grid).filter(Boolean)];
}

const renderCaption = ({ caption }: ReportTable): string[] =>
  caption ? [COLUMN_GAP + escapeControlCharacters(caption)] : [];

/** Returns the report as aligned text. */
export function renderText(data: ReportData): string {
  const tables = buildTables(data);
  const paragraphs = [
    [data.name, ...getHeadingLines(data)].map(escapeControlCharacters),
    ...tables.map((table) => renderTable(table).toSpliced(1, 0, ...renderCaption(table))),
    [...getNotes(data), ...getLegend(tables)].map(escapeControlCharacters),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
