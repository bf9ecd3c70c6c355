import { availableParallelism } from 'node:os';
import { ensureCMake } from './compilers.js';
import { rootDirectory } from './entries.js';
import { findProgram, runProgram } from './shell.js';

/**
 * Configures the project in `buildDirectory`, with ccache if it is on PATH.
 * @param {string} buildDirectory
 * @param {string[]} definitions
 * @param {{ wrapper?: string, env?: NodeJS.ProcessEnv }} [toolchain] `wrapper` is a program that runs cmake.
 */
export function configureProject(buildDirectory, definitions, { wrapper, env } = {}) {
  const launcherDefinition = `-DCMAKE_CXX_COMPILER_LAUNCHER=${findProgram('ccache') ?? ''}`;
  const command = [
    ensureCMake(),
    '-S',
    rootDirectory,
    '-B',
    buildDirectory,
    '-G',
    'Ninja',
    launcherDefinition,
    ...definitions,
  ];
  const [program, ...args] = wrapper ? [wrapper, ...command] : command;
  runProgram(program, args, { stdio: 'pipe', env });
}

/**
 * Builds the outdated targets in a configured `buildDirectory`. CMAKE_BUILD_PARALLEL_LEVEL limits the number of jobs.
 * @param {string} buildDirectory
 * @param {{ targets?: string[], env?: NodeJS.ProcessEnv }} [options] `targets` defaults to all targets.
 */
export function buildTargets(buildDirectory, { targets = ['all'], env = process.env } = {}) {
  const defaultEnv = { CMAKE_BUILD_PARALLEL_LEVEL: String(availableParallelism()), CCACHE_BASEDIR: rootDirectory };
  runProgram('cmake', ['--build', buildDirectory, '--target', ...targets], {
    env: { ...defaultEnv, CCACHE_NOHASHDIR: '1', ...env },
  });
}
