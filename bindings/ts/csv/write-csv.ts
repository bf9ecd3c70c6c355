import Papa from 'papaparse';

export type CsvCell = string | number | boolean | null | undefined;

/** A prefix that a spreadsheet interprets as a formula, including after whitespace that it would trim. */
const FORMULA_PATTERN = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/**
 * Formats rows as CSV. Every row ends in CRLF, so the results of several calls can be concatenated. A string that a
 * spreadsheet would evaluate as a formula is prefixed with an apostrophe; numbers are not; null is an empty cell.
 */
export function formatCsv(rows: readonly (readonly CsvCell[])[]): string {
  if (rows.length === 0) return '';
  // In some locales a spreadsheet splits unquoted text at semicolons or tabs.
  const quotes = (cell: unknown) => typeof cell === 'string' && /[;\t]/.test(cell);
  return `${Papa.unparse(rows as CsvCell[][], { escapeFormulae: FORMULA_PATTERN, quotes, newline: '\r\n' })}\r\n`;
}
