// Installs the tools of the tests, rebuilds the Wasm modules and the package, and runs every suite. A suite whose tool
// cannot be installed is skipped and listed, unless --no-skip is given. The last line counts the tests that ran.
// Usage: test.js [--no-skip] [--lint] [JEST_ARGUMENT…]
// --lint adds the scripts lint, typecheck and docs. With Jest arguments, the native suites do not run.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBrowser } from './browsers.js';
import { ensureCMake, ensureFuzzCompiler, ensureTestCompiler } from './compilers.js';
import { ensureEmscripten } from './emscripten.js';
import { rootDirectory } from './entries.js';
import { condaClient, ensureNode, ensureNpmPackages, ensureProgram, MissingToolError } from './install.js';
import { MEMORY_SANITIZERS } from './native-build.js';
import { getScriptCommand } from './shell.js';
import { failedStageTitles, runStage } from './stages.js';

const canSkip = !process.argv.includes('--no-skip');
const shouldLint = process.argv.includes('--lint');
const jestArguments = process.argv.slice(2).filter((argument) => !['--no-skip', '--lint'].includes(argument));
const reportDirectory = join(rootDirectory, 'build/test-reports');

/** @type {string[]} */
const skipMessages = [];

/**
 * Returns whether `ensureTool` found or installed its tool. If it did not, records that `stepName` is skipped.
 * @param {string} stepName
 * @param {() => unknown} ensureTool
 */
function isAvailable(stepName, ensureTool) {
  try {
    ensureTool();
    return true;
  } catch (error) {
    if (!(canSkip && error instanceof MissingToolError)) throw error;
    skipMessages.push(`Skipped ${stepName}: ${error.message}`);
    return false;
  }
}

/** Sums the JSON reports of GoogleTest and Jest. A Jest file that could not be loaded counts as one failure. */
function printSummary() {
  let passCount = 0;
  let failureCount = 0;
  for (const name of readdirSync(reportDirectory)) {
    const report = JSON.parse(readFileSync(join(reportDirectory, name), 'utf8'));
    passCount += report.numPassedTests ?? report.tests - report.failures - report.disabled;
    failureCount += report.failures ?? report.numFailedTests + report.numRuntimeErrorTestSuites;
  }
  const failureMessages = failedStageTitles.map((title) => `Failed: ${title}`);
  console.log([...skipMessages, ...failureMessages, `${passCount} passed, ${failureCount} failed`].join('\n'));
}

/** @param {string} title @param {string[]} command */
const runBackgroundStage = (title, command) => runStage(title, command, { isBackground: true });

/** Rebuilds the Wasm modules if Emscripten is available, and returns false if the build fails. */
async function rebuildWasm() {
  // With a conda client, the stage installs Emscripten itself, concurrently with the other installations.
  const ensureTools = () => (condaClient ?? ensureEmscripten()) && ensureCMake();
  if (!isAvailable('the Wasm rebuild, and tested the committed module', ensureTools)) return true;
  return runBackgroundStage('Building the Wasm modules', getScriptCommand('build-wasm.js'));
}

async function runNativeSuites() {
  const hasFuzzer = isAvailable('libFuzzer', ensureFuzzCompiler);
  /** @param {string[]} args */
  const getTestCommand = (...args) => getScriptCommand('test-engine.js', '--sanitize', ...args);
  await runBackgroundStage('GoogleTest, AddressSanitizer and UBSan', getTestCommand(MEMORY_SANITIZERS));
  if (hasFuzzer) await runBackgroundStage('libFuzzer', getScriptCommand('fuzz.js'));
  await runBackgroundStage('GoogleTest, ThreadSanitizer', getTestCommand('thread', '*thread*'));
}

async function runStaticChecks() {
  for (const name of ['typecheck', 'docs', 'lint']) {
    await runBackgroundStage(`npm run ${name}`, ['npm', 'run', '--silent', name]);
  }
}

/**
 * Returns the keys of `toolsByTitle` whose tool is missing. Each key is a substring of the titles of the affected tests.
 * @param {Record<string, () => unknown>} toolsByTitle
 */
function findSkippedTitles(toolsByTitle) {
  return Object.keys(toolsByTitle).filter((title) => !isAvailable(`the tests with ${title}`, toolsByTitle[title]));
}

rmSync(reportDirectory, { recursive: true, force: true });
mkdirSync(reportDirectory, { recursive: true });
process.env.GTEST_OUTPUT = `json:${reportDirectory}/`;

ensureNpmPackages();
const wasmBuild = rebuildWasm();
const hasCompiler = isAvailable('the native tests', ensureTestCompiler);
const backgroundStages = jestArguments.length === 0 && hasCompiler ? [runNativeSuites()] : [];

const skippedPaths = hasCompiler ? [] : ['tests/package/cmake'];
if (!isAvailable('the browser tests', () => ensureBrowser('chromium'))) {
  skippedPaths.push('tests/web', 'tests/package/(bundlers|determinism|no-compiler)');
}
const skippedTitles = findSkippedTitles({
  Firefox: () => ensureBrowser('firefox'),
  'GNU parallel': () => ensureProgram('parallel'),
});

// Conda installations share a package cache, so the remaining ones wait for that of Emscripten.
const isWasmBuilt = await wasmBuild;
skippedTitles.push(
  ...findSkippedTitles({
    'the oldest Node': () => ensureNode('oldest'),
    'the newest Node': () => ensureNode('newest'),
  }),
);
const exclusions = skippedPaths.map((path) => `--testPathIgnorePatterns=${path}`);
if (skippedTitles.length > 0) exclusions.push(`--testNamePattern=^(?!.*(${skippedTitles.join('|')}))`);

// The static checks read bindings/wasm/generated, so they start after the Wasm build has written it.
if (shouldLint) backgroundStages.push(runStaticChecks());
if (isWasmBuilt && (await runStage('Building the package', getScriptCommand('build.js')))) {
  const jestPath = join(rootDirectory, 'node_modules/jest/bin/jest.js');
  const reportArguments = ['--json', `--outputFile=${join(reportDirectory, 'jest.json')}`];
  await runStage('Jest', [process.execPath, jestPath, ...jestArguments, ...exclusions, ...reportArguments]);
}
await Promise.all(backgroundStages);
printSummary();
process.exitCode = failedStageTitles.length > 0 ? 1 : 0;
