// Finds the programs of the build and the tests, and installs those that are missing where that is possible.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { rootDirectory } from './entries.js';
import { findProgram, runProgram } from './shell.js';

/** A tool is missing and cannot be installed automatically. The message contains the command that installs it. */
export class MissingToolError extends Error {}

/** The directory of the installed tools, outside the checkout, so that every clone shares it. */
export const cacheDirectory =
  process.env.TICKLESS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tickless');

/** The path of the conda client on PATH, or undefined. */
export const condaClient = findProgram('micromamba', 'mamba', 'conda');

/**
 * Returns the prefix directory of a conda-forge package in the cache, and installs it on first use.
 * @param {string} name
 * @param {string} version
 * @param {string} program A file in the package's `bin`, whose existence indicates that it is installed.
 * @param {string[]} [extraPackages] Packages to install in the same prefix, as `name=version`.
 */
export function ensureCondaPackage(name, version, program, extraPackages = []) {
  const prefix = join(cacheDirectory, `${name}-${version}`);
  if (existsSync(join(prefix, 'bin', program))) return prefix;
  if (!condaClient)
    throw new MissingToolError(`${name} ${version} is missing. Put micromamba, mamba or conda on PATH.`);
  const packages = [`${name}=${version}`, ...extraPackages];
  console.log(`Installing ${name} ${version} in ${prefix}`);
  runProgram(
    condaClient,
    ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages],
    {
      stdio: 'pipe',
    },
  );
  return prefix;
}

let isAptUpdated = false;

/**
 * Installs the Debian package `name` if this process runs as root, and throws MissingToolError otherwise.
 * @param {string} name
 */
export function installSystemPackage(name) {
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) {
    throw new MissingToolError(`${name} is missing. On Debian or Ubuntu, run: sudo apt-get install ${name}`);
  }
  console.log(`Installing ${name}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  if (!isAptUpdated) runProgram('apt-get', ['update'], { stdio: 'pipe', env });
  isAptUpdated = true;
  runProgram('apt-get', ['install', '-y', '--no-install-recommends', name], { stdio: 'pipe', env });
}

/**
 * Returns the path of the program `name`, and installs `debianPackage` first if it is not on PATH.
 * @param {string} name
 * @param {string} [debianPackage]
 */
export function ensureProgram(name, debianPackage = name) {
  if (!findProgram(name)) installSystemPackage(debianPackage);
  const path = findProgram(name);
  if (!path) throw new MissingToolError(`${name} is not on PATH after installing ${debianPackage}.`);
  return path;
}

/**
 * Returns the path of clang-format or clang-tidy. The version is pinned, because each formats and warns differently.
 * @param {'clang-format' | 'clang-tidy'} name
 */
export function ensureClangTool(name) {
  // The compiler's package contains the built-in headers, such as <stddef.h>.
  return join(ensureCondaPackage('clang-tools', '22.1.0', name, ['clang-22=22.1.0']), 'bin', name);
}

/**
 * Returns the path of the oldest or the newest major release of Node that the package is tested on.
 * @param {'oldest' | 'newest'} release
 */
export function ensureNode(release) {
  const majorVersion = { oldest: '20', newest: '26' }[release];
  if (process.versions.node.startsWith(`${majorVersion}.`)) return process.execPath;
  return join(ensureCondaPackage('nodejs', majorVersion, 'node'), 'bin/node');
}

/** Installs the checkout's npm packages, unless they already match package.json. */
export function ensureNpmPackages() {
  const options = { shell: process.platform === 'win32' };
  if (spawnSync('npm', ['ls', '--include=dev'], { ...options, cwd: rootDirectory }).status === 0) return;
  console.log('Installing npm packages');
  runProgram('npm', ['install', '--include=dev', '--ignore-scripts'], options);
}
