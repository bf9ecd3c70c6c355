import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import webpack from 'webpack';
import { serveSite, useChromium } from '../web/browser.js';
import { expected } from './expected.js';
import { getToolPath, runProgram, startServer, useProject } from './project.js';

const cwd = useProject();
const openPage = useChromium();
const expectedInBrowser = { ...expected, inWorker: expected.processes };
const strictPolicyHeaders = { 'content-security-policy': "script-src 'self' 'wasm-unsafe-eval'" };

/** Waits until the consumer page's queue element shows the pending event, and returns the page's results. */
async function readPageResults(url) {
  const page = await openPage(url);
  await page.getByRole('table', { name: 'Pending events' }).getByText('kettle boils').waitFor();
  return JSON.parse(await page.locator('#results').textContent());
}

async function serveAndReadResults(directory, serverOptions) {
  const { url, close } = await serveSite({ directory: join(cwd, directory), ...serverOptions });
  return readPageResults(url).finally(close);
}

test("the package works in Vite's development server", async () => {
  const { url, close } = await startServer(getToolPath('vite'), ['--host', '127.0.0.1', '--port', '0'], cwd);
  expect(await readPageResults(url).finally(close)).toEqual(expectedInBrowser);
});

test('the package works in a Vite build, with and without a strict content security policy', async () => {
  runProgram(getToolPath('vite'), ['build', '--outDir', 'vite'], { cwd });
  expect(await serveAndReadResults('vite')).toEqual(expectedInBrowser);
  expect(await serveAndReadResults('vite', { headers: strictPolicyHeaders })).toEqual(expectedInBrowser);
});

test('the package works in a webpack build, with and without a strict content security policy', async () => {
  const { compilation } = await promisify(webpack)({
    mode: 'production',
    context: cwd,
    entry: './page.mjs',
    output: { path: join(cwd, 'webpack'), filename: 'page.js', publicPath: '/' },
    optimization: { minimize: false },
    performance: false,
  });
  expect([...compilation.errors, ...compilation.warnings].map(String)).toEqual([]);
  const files = { '/': '<!doctype html><script defer src="page.js"></script>' };
  expect(await serveAndReadResults('webpack', { files })).toEqual(expectedInBrowser);
  expect(await serveAndReadResults('webpack', { files, headers: strictPolicyHeaders })).toEqual(expectedInBrowser);
});

test('the package works in an esbuild bundle', async () => {
  const { warnings } = buildSync({
    absWorkingDir: cwd,
    entryPoints: ['page.mjs', 'worker.mjs'],
    bundle: true,
    format: 'esm',
    outdir: 'esbuild',
    outExtension: { '.js': '.mjs' },
  });
  expect(warnings).toEqual([]);
  copyFileSync(join(cwd, 'index.html'), join(cwd, 'esbuild/index.html'));
  expect(await serveAndReadResults('esbuild')).toEqual(expectedInBrowser);
});

test('the standalone script works with no build step, under a strict content security policy', async () => {
  const files = { '/': readFileSync(join(cwd, 'index.html'), 'utf8').replace('page.mjs', 'no-build.mjs') };
  const { processes, network } = expected;
  expect(await serveAndReadResults('.', { files, headers: strictPolicyHeaders })).toEqual({ processes, network });
});
