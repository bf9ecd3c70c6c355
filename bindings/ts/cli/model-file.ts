import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { TicklessError } from '../core/errors.ts';
import { createUnknownNameError, createUsageError, getErrorMessage } from '../experiment/errors.ts';
import { LIMITS, loadModel, logFiles, type Model, parseModel, restoreRun } from '../network/index.ts';
import { readInputFile, statFile } from './files.ts';

const EXAMPLES_DIRECTORY = fileURLToPath(new URL('../examples/', import.meta.url));
const MODEL_EXTENSIONS = ['.json', '.js', '.mjs', '.cjs', '.ts', '.mts', '.cts'];
const RELATIVE_IMPORT_PATTERN = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)/g;

export interface ModelFile {
  path: string;
  name: string;
  isNetwork: boolean;
}

export interface LoadedModelFile extends ModelFile {
  model: Model | URL;
  /** The content of a snapshot file, whose network is `model`. */
  snapshot?: Uint8Array;
  /** The model's file, its logs and its relative imports. */
  inputPaths: string[];
  /** Returns a network's data, including its logs, or the text of a module and its relative imports. */
  getIdentity(): string;
}

const listExampleFiles = () => readdirSync(EXAMPLES_DIRECTORY).filter((file) => /\.js(on)?$/.test(file));
export const listExampleNames = (): string[] => listExampleFiles().map((file) => parse(file).name);

export const isSnapshotPath = (path: string): boolean => extname(path).toLowerCase() === '.snapshot';

/** Resolves the MODEL argument, which is a path or the name of a bundled example. */
export function findModelFile(modelArgument: string): ModelFile {
  const path = /^[\w-]+$/.test(modelArgument) ? findExample(modelArgument) : modelArgument;
  const extension = extname(path).toLowerCase();
  if (MODEL_EXTENSIONS.includes(extension)) return { path, name: basename(path), isNetwork: extension === '.json' };
  if (isSnapshotPath(path)) return { path, name: basename(path), isNetwork: true };
  throw createUsageError(
    `a model must be a .json network or a JavaScript module, or a .snapshot file; got ${modelArgument}`,
  );
}

function findExample(name: string): string {
  // Running an example instead of the user's model of the same name would produce a wrong result.
  const userFile = MODEL_EXTENSIONS.map((extension) => name + extension).find(existsSync);
  if (userFile) throw createUsageError(`${name} has no extension, so names an example; did you mean ${userFile}?`);
  const exampleFile = listExampleFiles().find((file) => parse(file).name === name);
  if (exampleFile === undefined) throw createUnknownNameError('example', name, listExampleNames());
  return join(EXAMPLES_DIRECTORY, exampleFile);
}

/** Maps each log name in the network `bytes`, which were read from `path`, to the log's absolute path. */
export function resolveLogPaths(path: string, bytes: Uint8Array): Map<string, string> {
  return new Map(logFiles(parseModel(bytes, path)).map((name) => [name, resolve(dirname(path), name)]));
}

/** Returns the text of a module and of its transitive relative imports, by absolute path. */
function readModuleSources(path: string, sources = new Map<string, string>()): Map<string, string> {
  // Line endings depend on the checkout, and do not affect behaviour.
  const text = new TextDecoder().decode(readInputFile(path)).replaceAll('\r\n', '\n');
  sources.set(resolve(path), text);
  for (const [, specifier] of text.matchAll(RELATIVE_IMPORT_PATTERN)) {
    // `require` allows the extension to be omitted.
    const candidates = ['', '.js', '.json'].map((extension) => resolve(dirname(path), specifier + extension));
    const importPath = candidates.find((candidate) => statFile(candidate)?.isFile());
    if (importPath && !sources.has(importPath)) readModuleSources(importPath, sources);
  }
  return sources;
}

function loadSnapshotFile(file: ModelFile): LoadedModelFile {
  if ((statFile(file.path)?.size ?? 0) > LIMITS.maxSnapshotBytes)
    throw new TicklessError('LIMIT_EXCEEDED', `${file.path} exceeds the limit of ${LIMITS.maxSnapshotBytes / 1e6} MB`);
  const snapshot = readInputFile(file.path);
  try {
    const run = restoreRun(snapshot);
    run.dispose();
    const getIdentity = () =>
      process.getBuiltinModule('node:crypto').createHash('sha256').update(snapshot).digest('hex');
    return { ...file, model: run.model, snapshot, inputPaths: [file.path], getIdentity };
  } catch (error) {
    throw createUsageError(`${file.path}: ${getErrorMessage(error)}`);
  }
}

/** Returns the option of an experiment that supplies the model in `file`. */
export const getModelOption = ({ model, snapshot }: LoadedModelFile) => (snapshot ? { snapshot } : { model });

export async function loadModelFile(file: ModelFile): Promise<LoadedModelFile> {
  if (isSnapshotPath(file.path)) return loadSnapshotFile(file);
  if (file.isNetwork) {
    const inputPaths = [file.path, ...resolveLogPaths(file.path, readInputFile(file.path)).values()];
    const model = await loadModel(file.path);
    return { ...file, model, inputPaths, getIdentity: () => JSON.stringify(model) };
  }
  const sources = readModuleSources(file.path);
  const getIdentity = () => [...sources.values()].join('\0');
  return { ...file, model: pathToFileURL(file.path), inputPaths: [...sources.keys()], getIdentity };
}
