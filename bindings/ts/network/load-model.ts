import { TicklessError } from '../core/errors.ts';
import { type Contents, formatSizeLimitMessage } from '../csv/text-decoding.ts';
import { describeValue } from '../messages/message-format.ts';
import { LIMITS } from './limits.ts';
import type { FileReader } from './log-files.ts';
import { parseModel } from './model/json.ts';
import type { Model } from './model/types.ts';
import { type ResolveOptions, resolveLogs } from './resolve-logs.ts';

export interface LoadOptions extends ResolveOptions {
  /** Reads the logs that the model names, instead of the files or URLs relative to it. */
  read?: FileReader;
}

/** A model file's name, and a reader for it (`file` undefined) and for the files relative to it. */
interface ModelLocation {
  name: string;
  read(file: string | undefined, maxBytes: number): Promise<Contents>;
}

const FILE_ERROR_MESSAGES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EACCES: 'permission is denied',
};

async function wrapReadError(name: string, read: () => Promise<Contents>): Promise<Contents> {
  try {
    return await read();
  } catch (error) {
    const { code = '', message } = error as { code?: string; message: string };
    throw new TicklessError('UNREADABLE_FILE', `Cannot read ${name}: ${FILE_ERROR_MESSAGES[code] ?? message}`);
  }
}

/** Node's modules are loaded at run time, so that a bundler for the browser sees no import of them. */
function createFileLocation(location: string | URL, node: NodeJS.Process): ModelLocation {
  const { readFile, stat } = node.getBuiltinModule('node:fs/promises');
  const { readFileSync } = node.getBuiltinModule('node:fs');
  const { dirname, isAbsolute, join } = node.getBuiltinModule('node:path');
  const name = /^file:/i.test(String(location))
    ? node.getBuiltinModule('node:url').fileURLToPath(String(location))
    : String(location);
  const resolvePath = (file: string) => (isAbsolute(file) ? file : join(dirname(name), file.replaceAll('\\', '/')));
  return {
    name,
    read(file, maxBytes) {
      const path = file === undefined ? name : resolvePath(file);
      return wrapReadError(path, async () => {
        const stats = await stat(path);
        if (!stats.isFile() && !stats.isFIFO())
          throw new Error(`it is ${stats.isDirectory() ? 'a directory' : 'not a regular file'}`);
        if (stats.size > maxBytes) throw new Error(`it ${formatSizeLimitMessage(maxBytes)}`);
        // Reading a log as text frees its bytes at once, whereas a Buffer would last until a full garbage collection.
        return file !== undefined && stats.isFile() ? readFileSync(path, 'utf8') : readFile(path);
      });
    },
  };
}

function createUrlLocation(location: string | URL): ModelLocation {
  const name = String(location);
  return {
    name,
    read: (file, maxBytes) =>
      wrapReadError(file ?? name, async () => {
        const base = new URL(name, globalThis.document?.baseURI ?? globalThis.location?.href);
        const response = await fetch(
          file === undefined ? base : new URL(file.replace(/[#?]/g, encodeURIComponent), base),
        );
        if (response.ok && !(Number(response.headers.get('content-length')) > maxBytes)) return response.arrayBuffer();
        await response.body?.cancel();
        throw new Error(
          response.ok ? `it ${formatSizeLimitMessage(maxBytes)}` : `the server answered ${response.status}`,
        );
      }),
  };
}

/**
 * Reads a model's JSON file and the logs that it names, which are relative to that file. `location` is a path or a URL
 * in Node, and a URL in a browser. The result is plain data that needs no file: see `resolveLogs`.
 * Rejects with `UNREADABLE_FILE`, `INVALID_MODEL` or `INVALID_LOG`.
 */
export async function loadModel(location: string | URL, options: LoadOptions = {}): Promise<Model> {
  if (typeof location !== 'string' && typeof location?.href !== 'string') {
    const message = `the location of loadModel must be a path or a URL; got ${describeValue(location)}`;
    throw new TicklessError('INVALID_ARGUMENT', `${message}; for a model that is already an object, call resolveLogs`);
  }
  const node = globalThis.process;
  const isFile = typeof node?.getBuiltinModule === 'function' && !/^(?:https?|data|blob):/i.test(String(location));
  const modelLocation = isFile ? createFileLocation(location, node) : createUrlLocation(location);
  const model = parseModel(await modelLocation.read(undefined, LIMITS.maxModelBytes), modelLocation.name);
  return resolveLogs(model, options.read ?? ((file) => modelLocation.read(file, LIMITS.maxLogBytes)), options);
}
