// Installation with Node and no compiler. Both tests start from the last commit, not from the working tree.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { findProgram } from '../../bindings/toolchain/shell.js';
import { useChromium } from '../web/browser.js';
import { getCodeBlocks, trimOutput } from './markdown.js';
import { installPackage, runProgram, shellEnv, startServer, useTempDirectory } from './project.js';

const tempDirectory = useTempDirectory();
const openPage = useChromium();
const env = { ...shellEnv, PATH: join(tempDirectory, 'bin'), npm_config_prefer_offline: 'true' };

beforeAll(() => {
  mkdirSync(env.PATH);
  // git's own scripts call the last three.
  for (const name of ['node', 'npm', 'git', 'sh', 'basename', 'sed', 'uname']) {
    symlinkSync(findProgram(name), join(env.PATH, name));
  }
});

test("the package installs from a git URL, and runs the README's first program", () => {
  const cwd = join(tempDirectory, 'project');
  mkdirSync(cwd);
  const commit = runProgram('git', ['rev-parse', 'HEAD'], { cwd: rootDirectory }).trim();
  installPackage(cwd, `git+${pathToFileURL(rootDirectory)}#${commit}`, env);
  const { code, output } = getCodeBlocks('README.md').find((block) => block.language === 'js');
  expect(trimOutput(runProgram('node', ['--input-type=module', '-e', code], { cwd, env }))).toBe(trimOutput(output));
}, 600_000);

test('`npm start` serves the playground from a fresh clone', async () => {
  const cloneDirectory = join(tempDirectory, 'clone');
  runProgram('git', ['clone', rootDirectory, cloneDirectory]);
  const { url, close } = await startServer('npm', ['start', '--', '--port', '0'], cloneDirectory, env);
  try {
    const page = await openPage(url);
    const rows = page.getByRole('table', { name: 'Pending events' }).getByRole('row');
    await rows.nth(1).waitFor();
    expect(await rows.count()).toBeGreaterThan(2);
  } finally {
    await close();
  }
}, 600_000);
