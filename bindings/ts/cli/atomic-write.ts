import { closeSync, createReadStream, fstatSync, openSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { createFileError, isStream, runFileOperation, statFile } from './files.ts';

// Without another listener, write-file-atomic makes a file size limit kill the process instead of failing the write.
process.on('SIGXFSZ', () => {});

/**
 * Returns the byte-order mark, which Excel requires, if `path` (default: standard output) is a new or empty regular
 * file. Returns '' for a pipe, a terminal or an append, where the mark would become part of a field.
 */
export function getByteOrderMark(path?: string): string {
  const stats = path === undefined ? fstatSync(1) : isStream(path) && statFile(path);
  return !stats || (stats.isFile() && !stats.size) ? '\uFEFF' : '';
}

/** Replaces the file at `path` atomically, following links and preserving its mode. A stream is appended to. */
export async function writeAtomically(path: string, content: string | Uint8Array | Readable): Promise<void> {
  try {
    if (isStream(path)) return await writeFile(path, content, { flag: 'a' });
    const { default: writeFileAtomic } = await import('write-file-atomic');
    // The library accepts no stream and ignores a short write, as on a full disk, so the hook writes the content.
    await writeFileAtomic(path, '', { tmpfileCreated: (tempPath) => writeFile(tempPath, content, { flag: 'r+' }) });
  } catch (error) {
    throw createFileError(`write ${path}`, error);
  }
}

/**
 * Atomically writes the chunks from `emitCsv`, in bounded memory. A run blocks signal handlers, so the chunks are
 * spooled to an unlinked file, which the operating system reclaims on any exit.
 */
export async function streamCsv<Result>(path: string, emitCsv: (writeText: (csv: string) => void) => Promise<Result>) {
  const operation = `write ${path}`;
  const spoolPath =
    !isStream(path) && `${statFile(path) ? realpathSync(path) : path}.${crypto.randomUUID().slice(0, 8)}`;
  const fd = runFileOperation(operation, () => (spoolPath ? openSync(spoolPath, 'wx+', 0o600) : openSync(path, 'a')));
  const writeText = (text: string) => runFileOperation(operation, () => writeFileSync(fd, text));
  try {
    if (spoolPath) runFileOperation(operation, () => rmSync(spoolPath));
    writeText(getByteOrderMark(path));
    const result = await emitCsv(writeText);
    const options = { fd, start: 0, autoClose: false, highWaterMark: 1 << 20 };
    if (spoolPath) await writeAtomically(path, createReadStream('', options));
    return result;
  } finally {
    closeSync(fd);
  }
}
