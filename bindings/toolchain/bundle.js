import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rolldown } from 'rolldown';
import { manifest, rootDirectory } from './entries.js';

/**
 * The options that every bundle shares. Packages resolve to their ES modules where they have any.
 * @type {import('rolldown').InputOptions}
 */
export const commonOptions = {
  cwd: rootDirectory,
  tsconfig: join(rootDirectory, 'tsconfig.json'),
  platform: 'neutral',
  // V8 loads a constant that one chunk exports to another from memory on every use.
  optimization: { inlineConst: { mode: 'all' } },
  resolve: { mainFields: ['module', 'browser', 'main'] },
  onLog: (level, log, report) => report(level === 'warn' && log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
};

/**
 * Returns a comment that contains the licence of each package inlined in a chunk.
 * @param {{ moduleIds: string[] }} chunk
 */
export function formatLicences({ moduleIds }) {
  const licencesByPackage = new Map();
  for (const id of moduleIds) {
    const [directory, name] = /^(?!\0).*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll('\\', '/')) ?? [];
    const licenceFile = directory && readdirSync(directory).find((fileName) => /^licen[cs]e/i.test(fileName));
    if (licenceFile)
      licencesByPackage.set(name, `${name}\n\n${readFileSync(join(directory, licenceFile), 'utf8').trim()}`);
  }
  return licencesByPackage.size > 0
    ? `/*! This file includes:\n\n${[...licencesByPackage.values()].join('\n\n---\n\n')}\n*/`
    : '';
}

/**
 * Bundles a source file and all that it imports into one minified script.
 * @param {string} input
 * @param {'es' | 'iife'} format
 * @param {Record<string, string>} [define]
 */
export async function bundleSelfContained(input, format, define = {}) {
  const bundle = await rolldown({ ...commonOptions, input, transform: { define } });
  const { output } = await bundle.generate({ format, minify: true, codeSplitting: false, postFooter: formatLicences });
  await bundle.close();
  return output[0];
}

/**
 * Returns the source text of the constants that the build substitutes. The experiment worker is one of them: a string
 * starts a worker in the same way under every bundler, whereas a file requires each bundler's own convention.
 */
export async function getBuildConstants() {
  const TICKLESS_VERSION = JSON.stringify(manifest.version);
  const source = join(rootDirectory, 'bindings/ts/experiment/worker.ts');
  const worker = await bundleSelfContained(source, 'iife', { TICKLESS_VERSION });
  return {
    TICKLESS_VERSION,
    TICKLESS_WORKER_SOURCE: JSON.stringify(worker.code),
    TICKLESS_WORKER_FILE: JSON.stringify('./experiment-worker.js'),
  };
}
