// Enforces the direction of the engine's includes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDirectory } from './entries.js';

/** The engine's directories, lowest first. Each may include itself and those before it; the native API may include all. */
const LAYERS = [
  'containers',
  'random',
  'statistics',
  'event',
  'resource',
  'process',
  'model',
  'flow',
  'kernel',
  'snapshot',
  'analysis',
  'optimization',
  'fitting',
];

/** @param {string} path A file's path, or the path in an include directive. */
function getLayerIndex(path) {
  const index = LAYERS.indexOf(path.split('/').at(-2) ?? '');
  return index < 0 ? LAYERS.length : index;
}

/**
 * Prints each include that is above the file's layer, or whose relative path hides its layer, and sets the exit code to 1.
 * @param {string} file A file of the engine.
 */
export function checkIncludes(file) {
  for (const [, header] of readFileSync(join(rootDirectory, file), 'utf8').matchAll(/^#include [<"](.*?)[>"]/gm)) {
    const [library] = header.split('/');
    const isHigherLayer =
      library.startsWith('emscripten') || (library === 'tickless' && getLayerIndex(header) > getLayerIndex(file));
    if (!isHigherLayer && library !== '..') continue;
    console.error(`${file} includes ${header}, which is ${isHigherLayer ? 'above its layer' : 'a relative path'}.`);
    process.exitCode = 1;
  }
}
