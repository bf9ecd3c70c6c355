// A report of headings, notes and plain tables, and its rendering as text.
import { escapeControlCharacters, joinColumns, renderColumn } from './text-table.ts';

export interface DocumentColumn {
  title: string;
  cells: string[];
  isNumeric?: boolean;
}

export interface DocumentSection {
  title: string;
  columns?: DocumentColumn[];
  /** Preformatted text, which follows the table. */
  code?: string;
}

export interface ReportDocument {
  title: string;
  summaryLines: string[];
  sections: DocumentSection[];
  notes: string[];
}

function renderSection({ title, columns = [], code }: DocumentSection): string[] {
  const grid = columns.map(({ title, cells, isNumeric }) => renderColumn([title], cells, isNumeric ? 'right' : 'left'));
  const codeLines = code?.split('\n').map((line) => `  ${escapeControlCharacters(line)}`) ?? [];
  return [escapeControlCharacters(title), ...joinColumns(grid), ...codeLines];
}

export function renderDocumentText({ title, summaryLines, sections, notes }: ReportDocument): string {
  const paragraphs = [
    [title, ...summaryLines].map(escapeControlCharacters),
    ...sections.map(renderSection),
    notes.map(escapeControlCharacters),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
