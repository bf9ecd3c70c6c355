import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { rootDirectory } from './entries.js';

/** Prints `message` and exits with status 1. @param {string} message @returns {never} */
export function exitWithError(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the checkout, and exits with status 1 if it fails. With `stdio: 'pipe'`, returns the program's
 * standard output, and prints its output only if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function runProgram(program, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: rootDirectory,
    stdio: 'inherit',
    maxBuffer: Infinity,
    ...options,
  });
  if (status !== 0)
    exitWithError(`${stdout ?? ''}${stderr ?? ''}Failed: ${program} ${args.join(' ')}\n${error?.message ?? ''}`);
  return String(stdout ?? '');
}

/**
 * Runs a program from one of the checkout's npm packages.
 * @param {string} name
 * @param {string[]} args
 */
export function runNpmBinary(name, args) {
  runProgram(join(rootDirectory, 'node_modules/.bin', name), args, { shell: process.platform === 'win32' });
}

/** Returns the full path of the first of `names` that is on PATH, or undefined. @param {...string} names */
export function findProgram(...names) {
  const directories = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

/**
 * Lists the checkout's C++ files, committed or not, relative to its root.
 * @param {string[]} paths The files and directories to search; the whole checkout if empty.
 */
export function listCppFiles(paths) {
  const output = runProgram('git', ['ls-files', '--cached', '--others', '--exclude-standard', ...paths], {
    stdio: 'pipe',
  });
  return output.split('\n').filter((file) => /\.[ch]pp$/.test(file) && existsSync(join(rootDirectory, file)));
}

/** Returns the command that runs the script `name` of this directory. @param {string} name @param {...string} args */
export function getScriptCommand(name, ...args) {
  return [process.execPath, join(rootDirectory, 'bindings/toolchain', name), ...args];
}

/** Runs the script `name` of this directory. @param {string} name @param {...string} args */
export function runScript(name, ...args) {
  const [program, ...programArguments] = getScriptCommand(name, ...args);
  runProgram(program, programArguments);
}
