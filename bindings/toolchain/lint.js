// Checks the given files or directories, or else the whole checkout, with Biome, clang-format and clang-tidy.
// biome.json holds the direction of TypeScript's imports, and layers.js that of the engine's includes.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ensureHeader } from './compilers.js';
import { ensureEmscripten } from './emscripten.js';
import { rootDirectory } from './entries.js';
import { ensureClangTool, ensureNpmPackages } from './install.js';
import { checkIncludes } from './layers.js';
import { listCppFiles, runNpmBinary, runProgram } from './shell.js';

const COMMON_FLAGS = ['-std=c++20', '-Wall', '-Wextra', '-Iengine/include', '-DTICKLESS_TESTS_DIRECTORY="tests"'];

/** The third-party libraries that clang-tidy parses, with the path prefix of the sources that include each. */
const SYSTEM_LIBRARIES = [
  { pathPrefix: 'tests/engine/', header: 'gtest/gtest.h', debianPackage: 'libgtest-dev' },
  { pathPrefix: 'tests/bench/native/itpp', header: 'itpp/base/random.h', debianPackage: 'libitpp-dev' },
  { pathPrefix: 'tests/bench/native/ns3', header: 'ns3/nstime.h', debianPackage: 'libns3-dev' },
];

/** Returns the flags that make clang-tidy parse a file as Emscripten does. */
function getWasmFlags() {
  const { binDirectory, env } = ensureEmscripten();
  const sysroot = join(
    runProgram(join(binDirectory, 'em-config'), ['CACHE'], { stdio: 'pipe', env }).trim(),
    'sysroot',
  );
  runProgram(join(binDirectory, 'embuilder'), ['build', 'sysroot'], { stdio: 'pipe', env });
  const includes = [`--sysroot=${sysroot}`, '-isystem', join(sysroot, 'include/compat')];
  return ['--target=wasm32-unknown-emscripten', ...includes, '-msimd128', '-fno-exceptions'];
}

/**
 * Runs clang-tidy on every core, and prints each file's findings together.
 * @param {string[]} files
 */
async function runClangTidy(files) {
  /** @param {string} file */
  const isWasmSource = (file) => file.includes('bindings/wasm/');
  const wasmFlags = files.some(isWasmSource) ? getWasmFlags() : [];
  const fileQueue = files.values();
  const runWorker = async () => {
    for (const file of fileQueue) {
      const flags = [...COMMON_FLAGS, ...(isWasmSource(file) ? wasmFlags : [])];
      await promisify(execFile)(ensureClangTool('clang-tidy'), ['--quiet', file, '--', ...flags], {
        cwd: rootDirectory,
      }).catch((error) => {
        console.error(error.stdout || error.message);
        process.exitCode = 1;
      });
    }
  };
  const jobCount = Number(process.env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();
  await Promise.all(Array.from({ length: jobCount }, runWorker));
}

/**
 * Returns the translation units for `sources`: one for each directory, because parsing and matching the headers takes
 * most of the time, and one for each source that defines a program's entry point.
 * @param {string[]} sources
 */
function createTranslationUnits(sources) {
  const programSources = sources.filter((file) =>
    /\bint (main|LLVMFuzzerTestOneInput)\(/.test(readFileSync(join(rootDirectory, file), 'utf8')),
  );
  const librarySources = sources.filter((file) => !programSources.includes(file));
  const unitPaths = [...new Set(librarySources.map(dirname))].map((directory) => {
    const unitPath = `build/lint/${directory}/unity.cpp`;
    const includes = librarySources
      .filter((file) => dirname(file) === directory)
      .map((file) => `#include "${join(rootDirectory, file)}"  // NOLINT(bugprone-suspicious-include)\n`);
    mkdirSync(join(rootDirectory, dirname(unitPath)), { recursive: true });
    writeFileSync(join(rootDirectory, unitPath), includes.join(''));
    return unitPath;
  });
  // Reversed, so that the largest unit, tests/engine, does not run alone at the end.
  return [...unitPaths.reverse(), ...programSources];
}

ensureNpmPackages();
const paths = process.argv.slice(2);
runNpmBinary('biome', ['check', '--error-on-warnings', '--no-errors-on-unmatched', ...paths]);

const cppFiles = listCppFiles(paths);
if (cppFiles.length > 0) runProgram(ensureClangTool('clang-format'), ['--dry-run', '--Werror', ...cppFiles]);
cppFiles.filter((file) => file.startsWith('engine/')).forEach(checkIncludes);
for (const { pathPrefix, header, debianPackage } of SYSTEM_LIBRARIES) {
  if (cppFiles.some((file) => file.startsWith(pathPrefix))) ensureHeader(header, debianPackage);
}
await runClangTidy(createTranslationUnits(cppFiles.filter((file) => file.endsWith('.cpp'))));
