// The native build that the engine's tests and its fuzzers share, so that the engine is compiled once for both.
import { join } from 'node:path';
import { buildTargets, configureProject } from './cmake.js';
import { ensureFuzzCompiler, ensureTestCompiler } from './compilers.js';
import { rootDirectory } from './entries.js';
import { MissingToolError } from './install.js';

export const MEMORY_SANITIZERS = 'address,undefined';

/** Returns the path of Clang with libFuzzer, or undefined if either is missing and cannot be installed. */
function findFuzzCompiler() {
  try {
    return ensureFuzzCompiler();
  } catch (error) {
    if (error instanceof MissingToolError) return undefined;
    throw error;
  }
}

/**
 * Builds a CMake target with assertions enabled, and returns the build directory. A build with MEMORY_SANITIZERS uses
 * Clang and has the fuzzers, if Clang is available. Every other build uses the default compiler.
 * @param {'engine_tests' | 'fuzzers'} target
 * @param {{ sanitizers: string, testFileGlobs?: string[], isOptimized?: boolean }} options
 */
export function buildNativeTarget(target, { sanitizers, testFileGlobs = [], isOptimized = false }) {
  const defaultCompiler = ensureTestCompiler();
  const fuzzCompiler = sanitizers === MEMORY_SANITIZERS ? findFuzzCompiler() : undefined;
  const nameParts = [fuzzCompiler ? 'clang' : 'native', ...sanitizers.split(','), isOptimized ? 'optimized' : ''];
  const buildDirectory = join(rootDirectory, 'build', nameParts.filter(Boolean).join('-'));
  configureProject(buildDirectory, [
    `-DCMAKE_CXX_COMPILER=${fuzzCompiler ?? defaultCompiler}`,
    '-DCMAKE_BUILD_TYPE=Debug',
    `-DCMAKE_CXX_FLAGS_DEBUG=${isOptimized ? '-O1' : '-O0'} -g1 -D_GLIBCXX_ASSERTIONS`,
    '-DTICKLESS_TESTS=ON',
    `-DTICKLESS_FUZZ=${fuzzCompiler ? 'ON' : 'OFF'}`,
    `-DTICKLESS_SANITIZE=${sanitizers}`,
    `-DTICKLESS_TEST_FILES=${testFileGlobs.join(';') || '*'}`,
  ]);
  buildTargets(buildDirectory, { targets: [target] });
  return buildDirectory;
}
