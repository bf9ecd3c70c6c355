import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureBuild } from '../../package/ensure-build.js';

export const MAIN = join(ensureBuild('library'), 'cli/main.js');

/** Node flags that make the command treat its standard error as a terminal. */
export const TERMINAL_FLAGS = ['--import', "data:text/javascript,process.stderr.isTTY=true;process.env.TERM='xterm'"];

/** Creates empty working and cache directories for each test, and returns helpers that run the command in them. */
export function useCommand() {
  let cwd;
  let env;
  beforeEach(() => {
    cwd = mkdtempSync(join(tmpdir(), 'tickless-cli-'));
    env = { ...process.env, HOME: `${cwd}-home`, XDG_CACHE_HOME: `${cwd}-home/cache` };
  });
  afterEach(() => {
    for (const directory of [cwd, env.HOME]) rmSync(directory, { recursive: true, force: true });
  });

  const executeProgram = (program, args) => spawnSync(program, args, { cwd, env, encoding: 'utf8', timeout: 100_000 });
  return {
    execute: executeProgram,
    tickless: (...args) => executeProgram(process.execPath, [MAIN, ...args]),
    /** Runs a shell script in which "$@" is the command with `args`. */
    runInShell: (script, ...args) => executeProgram('sh', ['-c', script, 'sh', process.execPath, MAIN, ...args]),
    start: (...args) => spawn(process.execPath, [MAIN, ...args], { cwd, env }),
    startOnTerminal: (...args) => spawn(process.execPath, [...TERMINAL_FLAGS, MAIN, ...args], { cwd, env }),
    getPath: (name) => join(cwd, name),
    listFiles: () => readdirSync(cwd).sort(),
    readText: (name) => readFileSync(join(cwd, name), 'utf8'),
    writeText: (name, data) => writeFileSync(join(cwd, name), typeof data === 'string' ? data : JSON.stringify(data)),
  };
}

/** Returns the lines of the table `title`: header, separator and rows. */
export const getTableLines = (text, title) =>
  text
    .split('\n\n')
    .find((part) => part.startsWith(`${title}\n`))
    .split('\n')
    .slice(1);

export function getRows(text, title) {
  const lines = getTableLines(text, title).filter(Boolean);
  return lines.slice(lines.findIndex((line) => line.includes('─')) + 1);
}

export const getCells = (text, title) => getRows(text, title).map((row) => row.trim().split(/ {2,}/));
