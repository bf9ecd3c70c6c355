// The native compilers and libraries of the engine's tests.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureProgram, installSystemPackage } from './install.js';
import { runProgram } from './shell.js';

export function ensureCMake() {
  ensureProgram('ninja', 'ninja-build');
  return ensureProgram('cmake');
}

/**
 * Installs `debianPackage` if the default compiler cannot find `header`, and returns the path of that compiler.
 * @param {string} header
 * @param {string} debianPackage
 */
export function ensureHeader(header, debianPackage) {
  const compiler = process.env.CXX ?? ensureProgram('c++', 'g++');
  const { status } = spawnSync(compiler, ['-std=c++20', '-M', '-x', 'c++', '-'], { input: `#include <${header}>` });
  if (status !== 0) installSystemPackage(debianPackage);
  return compiler;
}

/** Returns the path of the default C++ compiler, after ensuring that CMake and GoogleTest are installed too. */
export function ensureTestCompiler() {
  ensureCMake();
  return ensureHeader('gtest/gtest.h', 'libgtest-dev');
}

/** Returns the path of Clang, after ensuring that CMake and libFuzzer are installed too. */
export function ensureFuzzCompiler() {
  ensureCMake();
  const compiler = ensureProgram('clang++', 'clang');
  const resourceDirectory = runProgram(compiler, ['-print-resource-dir'], { stdio: 'pipe' }).trim();
  if (!['include/fuzzer', 'lib'].every((path) => existsSync(join(resourceDirectory, path)))) {
    installSystemPackage('libclang-rt-dev');
  }
  return compiler;
}
