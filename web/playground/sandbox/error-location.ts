import { ModelError } from 'tickless/network';
import { MODEL_URL } from './import-model.ts';
import { type SourceDiagnostic, SourceError } from './syntax.ts';

/** Returns the message of `error`, with its position in the model's text if available. */
export function createDiagnostic(error: unknown): SourceDiagnostic {
  if (!(error instanceof Error)) return { message: String(error) };
  const { message } = error;
  if (error instanceof SourceError) return { message, line: error.line, column: error.column };
  if (error instanceof ModelError) return error.problems[0];
  const [, line, column] = error.stack?.match(new RegExp(`${MODEL_URL}:(\\d+):(\\d+)`)) ?? [];
  return line ? { message, line: Number(line), column: Number(column) } : { message };
}
