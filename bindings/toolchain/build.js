// Builds the npm package into dist/, from the committed Wasm module: no compiler is needed.
// Usage: build.js [library] [types] [standalone] [playground]   (all by default; a target that is up to date is skipped)
import { cpSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { rolldown } from 'rolldown';
import { bundleSelfContained, commonOptions, formatLicences, getBuildConstants } from './bundle.js';
import { manifest, rootDirectory, sourceEntries } from './entries.js';
import { exitWithError, runNpmBinary } from './shell.js';

const distDirectory = join(rootDirectory, 'dist');

/**
 * The source file of each entry point, by its name in dist: 'tickless' is `index`, and 'tickless/network' is `network`.
 */
const entryFiles = Object.fromEntries(
  Object.entries(sourceEntries).map(([name, file]) => [name.split('/')[1] ?? 'index', file]),
);

/** @param {string} path Relative to dist. @param {string} text */
function writeOutput(path, text) {
  mkdirSync(dirname(join(distDirectory, path)), { recursive: true });
  writeFileSync(join(distDirectory, path), text);
}

/** @param {...string} directories Relative to dist. */
function removeOutputs(...directories) {
  for (const directory of directories) rmSync(join(distDirectory, directory), { recursive: true, force: true });
}

/**
 * Returns whether the module `id` stays an import. The package's `dependencies` do; every other import is inlined.
 * @param {string} id
 */
const isExternal = (id) =>
  id.startsWith('node:') ||
  (!id.includes('.css') && Object.keys(manifest.dependencies).some((name) => `${id}/`.startsWith(`${name}/`)));

/**
 * Builds the entry points and the command line together, so that they share one engine. Node and bundlers receive the
 * ES modules for `require` too. The CommonJS copy is for loaders that cannot load those, such as Jest's.
 */
async function buildLibrary() {
  removeOutputs('chunks', 'cjs', 'examples');
  const define = await getBuildConstants();

  const input = { ...entryFiles, 'cli/main': join(rootDirectory, 'bindings/ts/cli/main.ts') };
  const esmBundle = await rolldown({ ...commonOptions, input, external: isExternal, transform: { define } });
  await esmBundle.write({
    dir: distDirectory,
    format: 'es',
    chunkFileNames: 'chunks/[name].js',
    postFooter: formatLicences,
  });
  await esmBundle.close();

  const transform = { define: { ...define, 'import.meta.url': 'undefined' } };
  // Lit's build for Node is the one that loads without a DOM.
  const resolve = { ...commonOptions.resolve, conditionNames: ['node', 'import', 'default'] };
  const cjsBundle = await rolldown({ ...commonOptions, input: entryFiles, external: /^node:/, resolve, transform });
  const fileNameOptions = { entryFileNames: '[name].cjs', chunkFileNames: 'chunks/[name].cjs' };
  await cjsBundle.write({
    dir: join(distDirectory, 'cjs'),
    format: 'cjs',
    ...fileNameOptions,
    postFooter: formatLicences,
  });
  await cjsBundle.close();

  // The chunk that the command line shares with tickless/experiment refers to this file by a relative URL.
  writeOutput('chunks/experiment-worker.js', JSON.parse(define.TICKLESS_WORKER_SOURCE));
  cpSync(join(rootDirectory, 'web/examples'), join(distDirectory, 'examples'), { recursive: true });
}

/** Builds one set of declarations for `import` and `require`, so that a class has the same type through both. */
function buildTypes() {
  removeOutputs('types');
  runNpmBinary('tsc', ['-p', 'bindings/toolchain/tsconfig.types.json']);
  for (const path of ['engine', 'network', 'analysis', 'fit'].map((name) => `bindings/wasm/generated/${name}.d.ts`)) {
    cpSync(join(rootDirectory, path), join(distDirectory, 'types', path));
  }
  writeOutput('types/package.json', '{ "type": "commonjs" }\n');
  for (const [name, file] of Object.entries(entryFiles)) {
    const declarations = posix.join('types', ...relative(rootDirectory, file).split(/[\\/]/)).replace(/\.ts$/, '.js');
    // The reference declares Symbol.dispose, whatever the user's `target`.
    const text = `/// <reference lib="esnext.disposable" />\nexport * from './${declarations}';\n`;
    writeOutput(`${name}.d.ts`, text);
    writeOutput(`${name}.d.cts`, text);
  }
}

/** Builds one script for a page with no build step, containing the core, networks and the elements. */
async function buildStandalone() {
  const { code } = await bundleSelfContained(
    join(rootDirectory, 'web/elements/standalone.ts'),
    'es',
    await getBuildConstants(),
  );
  // Tools that detect the module format by pattern, such as publint, miss a minified `export` that follows a brace.
  writeOutput('standalone.js', `${code}\nexport {};\n`);
}

async function buildPlayground() {
  const { build } = await import('vite');
  await build({ configFile: join(rootDirectory, 'vite.config.js'), logLevel: 'warn' });
}

/**
 * Returns the latest modification time of any build input. Directories count, because deleting a file modifies only its
 * directory.
 */
function getLastModifiedTime() {
  const sourcePaths = ['bindings', 'web'].flatMap((directory) =>
    readdirSync(join(rootDirectory, directory), { recursive: true, encoding: 'utf8' }).map((path) =>
      join(directory, path),
    ),
  );
  const paths = [...sourcePaths, 'package.json', 'package-lock.json', 'tsconfig.json', 'vite.config.js'];
  return Math.max(...paths.map((path) => statSync(join(rootDirectory, path)).mtimeMs));
}

/** @type {Record<string, () => unknown>} */
const buildersByTarget = {
  library: buildLibrary,
  types: buildTypes,
  standalone: buildStandalone,
  playground: buildPlayground,
};
const requestedTargets = process.argv.slice(2);
const startTime = new Date();
const lastModifiedTime = getLastModifiedTime();
for (const name of requestedTargets.length > 0 ? requestedTargets : Object.keys(buildersByTarget)) {
  const buildTarget =
    buildersByTarget[name] ??
    exitWithError(`Unknown build target '${name}'. The targets are ${Object.keys(buildersByTarget).join(', ')}.`);
  const stampPath = `.built/${name}`;
  if ((statSync(join(distDirectory, stampPath), { throwIfNoEntry: false })?.mtimeMs ?? 0) > lastModifiedTime) continue;
  await buildTarget();
  writeOutput(stampPath, '');
  // The stamp has the start time, because a file that was saved during the build may be missing from the output.
  utimesSync(join(distDirectory, stampPath), startTime, startTime);
}
