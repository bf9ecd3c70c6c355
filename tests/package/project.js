import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { ensureBuild } from './ensure-build.js';

/** The current environment without the variables that npm and Jest add. */
export const shellEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|JEST_|NODE_ENV$)/.test(name)),
);

/** Runs a program and returns its standard output. Throws with all of its output if it fails. */
export function runProgram(program, args, options) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env: shellEnv,
    encoding: 'utf8',
    timeout: 600_000,
    ...options,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}${error ?? ''}`);
  return stdout;
}

/** Starts a server, and resolves when it prints its loopback address. `close` kills its process group. */
export function startServer(program, args, cwd, env = shellEnv) {
  const server = spawn(program, args, { cwd, env: { ...env, NO_COLOR: '1' }, detached: true });
  const closePromise = once(server, 'close');
  const closeServer = () => {
    process.kill(-server.pid);
    return closePromise;
  };
  return new Promise((resolve, reject) => {
    let output = '';
    const handleOutput = (chunk) => {
      output += chunk;
      const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0];
      if (url) resolve({ url, close: closeServer });
    };
    server.stdout.on('data', handleOutput);
    server.stderr.on('data', handleOutput);
    closePromise.then(() => reject(new Error(`${program} exited:\n${output}`)), reject);
  });
}

/** Returns the path of a development tool in the checkout's node_modules. */
export const getToolPath = (name) => join(rootDirectory, 'node_modules/.bin', name);

/** Creates a temporary directory that is removed after the file's tests. */
export function useTempDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tickless-')));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Creates an npm project in `directory`, and installs `source` in it. */
export function installPackage(directory, source, env = shellEnv) {
  writeFileSync(join(directory, 'package.json'), '{ "private": true }');
  runProgram('npm', ['install', '--prefer-offline', '--no-audit', source], { cwd: directory, env });
}

/** Creates a temporary project with the files of consumer/, and installs the packed package, tickless.tgz. */
export function useProject() {
  const directory = useTempDirectory();
  beforeAll(() => {
    ensureBuild();
    const packOutput = runProgram('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', directory], {
      cwd: rootDirectory,
    });
    cpSync(join(directory, packOutput.trim().split('\n').at(-1)), join(directory, 'tickless.tgz'));
    cpSync(join(rootDirectory, 'tests/package/consumer'), directory, { recursive: true });
    installPackage(directory, './tickless.tgz');
  }, 600_000);
  return directory;
}
