// The command's use of standard output and standard error.
import { createFileError } from './files.ts';
import { escapeControlCharacters } from './report/text-table.ts';

const writeStdout = process.stdout.write.bind(process.stdout);

// A closed standard error must not end a run. `printResult` handles the errors of standard output.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

/** Writes `text` to standard output. Resolves to false if the reader, such as `head`, closed the pipe first. */
export async function printResult(text: string): Promise<boolean> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => writeStdout(text, resolve));
  if (error && error.code !== 'EPIPE') throw createFileError('write the result', error);
  return !error;
}

/** Redirects the model's output, from any thread, to standard error, so that standard output holds only the result. */
export function redirectModelOutput(): void {
  process.stdout.write = (...args: unknown[]) => {
    Reflect.apply(process.stderr.write, process.stderr, args);
    return true;
  };
}

/** Clears the current line of standard error. Empty unless standard error is a terminal with ANSI support. */
export const CLEAR_LINE = process.stderr.isTTY && process.env.TERM !== 'dumb' ? '\r\x1b[K' : '';

/** Writes `message` to standard error over the progress bar, with control characters escaped. */
export function printMessage(message: string): void {
  process.stderr.write(`${CLEAR_LINE}${message.split('\n').map(escapeControlCharacters).join('\n')}\n`);
}
