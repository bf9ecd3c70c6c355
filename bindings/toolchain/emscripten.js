import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { rootDirectory } from './entries.js';
import { cacheDirectory, condaClient, ensureCondaPackage, MissingToolError } from './install.js';
import { findProgram, runProgram } from './shell.js';

const EMSDK_VERSION = '4.0.9';

/** Emscripten accepts any LLVM 21, but another release may produce different bytes. */
const LLVM_PACKAGES = ['clang=21.1.8', 'lld=21.1.8'];

/** conda-forge's Emscripten depends on Binaryen 117, which lacks options that every optimised link passes. */
const BINARYEN_VERSION = '121';

/**
 * Finds or installs Emscripten. conda-forge's build is preferred, because it reproduces the committed module exactly.
 * @returns {{ binDirectory: string, env: NodeJS.ProcessEnv }} The directory of `emcc`, and the environment to run it in.
 */
export function ensureEmscripten() {
  if (condaClient || existsSync(join(cacheDirectory, `emscripten-${EMSDK_VERSION}`))) {
    const binDirectory = join(ensureCondaPackage('emscripten', EMSDK_VERSION, 'emcc', LLVM_PACKAGES), 'bin');
    const EM_BINARYEN_ROOT = ensureCondaPackage('binaryen', BINARYEN_VERSION, 'wasm-opt');
    // Last on PATH, because the prefix has its own Node, Python and Clang. `--emit-tsd` also searches PATH for tsc.
    const PATH = [process.env.PATH, binDirectory, join(rootDirectory, 'node_modules/.bin')].join(delimiter);
    return { binDirectory, env: { ...process.env, EM_BINARYEN_ROOT, PATH } };
  }
  const emccPath = findProgram('emcc');
  if (emccPath && runProgram(emccPath, ['-dumpversion'], { stdio: 'pipe' }).startsWith(EMSDK_VERSION)) {
    return { binDirectory: dirname(emccPath), env: process.env };
  }
  throw new MissingToolError(
    `Emscripten ${EMSDK_VERSION} is missing. Put micromamba, mamba or conda on PATH, or run in the emsdk: ` +
      `./emsdk install ${EMSDK_VERSION} && ./emsdk activate ${EMSDK_VERSION} && source ./emsdk_env.sh`,
  );
}
