// The input of `tickless fit` and `tickless discover`.
import { basename } from 'node:path';
import { LogError } from '../../csv/column.ts';
import { LOG_LIMITS } from '../../csv/limits.ts';
import type { TimeOptions } from '../../csv/options.ts';
import { decodeText, formatSizeLimitMessage } from '../../csv/text-decoding.ts';
import { readInputFile, runFileOperation, statFile } from '../files.ts';
import type { OutputFlags } from '../output.ts';

/** Conditions on cells by column, in the form of a log column's `where`. */
export type CellConditions = Record<string, string[] | { not: string[] }>;

/** The flags that both commands have. */
export interface LogFlags extends Pick<OutputFlags, 'format' | 'out'>, Omit<TimeOptions, 'empty' | 'origin'> {
  where?: CellConditions;
  skipInvalidRows?: boolean;
  allowOutliers?: boolean;
}

/** Returns the name and the text of the log at `path`. An oversized file is rejected before it is read. */
export function readLogFile(path: string): { file: string; contents: string } {
  const file = basename(path);
  const size = runFileOperation(`read ${path}`, () => statFile(path)?.size ?? 0);
  if (size > LOG_LIMITS.maxLogBytes)
    throw new LogError(`the file ${formatSizeLimitMessage(LOG_LIMITS.maxLogBytes)}`, { file });
  return { file, contents: decodeText(readInputFile(path)) };
}

/** Rethrows `error`. In the fix that a `LogError` proposes, it first replaces each option with its flag. */
export function rethrowWithFlags(error: unknown): never {
  if (!(error instanceof LogError)) throw error;
  const formatFlag = (name: string) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  // A quoted cell cannot match, because its own quotes are escaped.
  error.message = error.message
    .replace(/\bset "(\w+)" to true/g, (_, name) => `pass ${formatFlag(name)}`)
    .replace(/(?<=\bset |\bset "[\w.]+" and )"(?:columns\.)?(\w+)"/g, (_, name) => formatFlag(name))
    .replace(/to null$/, "to ''");
  throw error;
}
