import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { createUsageError, getErrorMessage } from '../experiment/errors.ts';

/** Returns a usage error that reads "cannot `operation`: cause". */
export function createFileError(operation: string, error: unknown): Error {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return createUsageError(`cannot ${operation}: ${cause ?? getErrorMessage(error)}`);
}

export function runFileOperation<Result>(operation: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw createFileError(operation, error);
  }
}

export const readInputFile = (path: string): Buffer => runFileOperation(`read ${path}`, () => readFileSync(path));

export const statFile = (path: string) => statSync(path, { throwIfNoEntry: false, bigint: true });

/** Returns whether `path` is a device, a pipe or a file descriptor, which a rename would replace instead of writing. */
export const isStream = (path: string): boolean =>
  /^\/dev\/(std|fd\/)/.test(path) || statFile(path)?.isFile() === false;

/** Throws if `path` cannot be written, or is the same file as one of `usedPaths`. */
export function checkOutputPath(path: string, usedPaths: string[]): void {
  runFileOperation(`write ${path}`, () => {
    const stats = statFile(path);
    if (stats?.isDirectory() || /(^|[\\/])$/.test(path)) throw new Error('it is a directory');
    if (stats) accessSync(path, constants.W_OK);
    if (isStream(path)) return;
    accessSync(dirname(stats ? realpathSync(path) : path), constants.W_OK);
    for (const usedPath of usedPaths) {
      const { dev, ino } = statFile(usedPath) ?? {};
      const isSameFile = stats ? stats.dev === dev && stats.ino === ino : resolve(path) === resolve(usedPath);
      if (isSameFile) throw new Error('this command also uses that file');
    }
  });
}
