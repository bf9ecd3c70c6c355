import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { buildSync } from 'esbuild';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { draws, estimateSteadyState, experiment, findReplicationsBelow, queue } from '../api/experiment/library.js';
import { ensureBuild } from '../package/ensure-build.js';
import { serveSite, useChromium } from './browser.js';

const openPage = useChromium();
const distDirectory = ensureBuild('library');
const sites = [];
afterAll(() => Promise.all(sites.map((site) => site.close())));

function bundleSource(contents) {
  const options = {
    stdin: { contents, resolveDir: rootDirectory },
    bundle: true,
    format: 'esm',
    write: false,
    tsconfigRaw: {},
  };
  return buildSync(options).outputFiles[0].text;
}

const files = {
  '/': '<!doctype html><script type="module" src="page.js"></script>',
  '/page.js': bundleSource("import * as library from 'tickless/experiment'; Object.assign(window, library);"),
  '/draws.js': readFileSync(draws, 'utf8'),
  '/tickless.js': bundleSource("export * from 'tickless';"),
  '/interrupted.js': `
    import { Interrupt } from './tickless.js';
    export default (sim) => {
      const target = sim.process(function* () {
        try {
          yield sim.timeout(10);
        } catch (error) {
          sim.tally('known').add(error instanceof Interrupt ? 1 : 0);
        }
      });
      sim.schedule(1, () => target.interrupt());
    };`,
  '/own-worker.js': bundleSource(`
    import { hostModel } from 'tickless/experiment';
    import * as model from './tests/api/experiment/fixtures/autoscaler.js';
    hostModel(model);`),
};

async function openSite(site = { files }) {
  sites.push(await serveSite(site));
  return openPage(sites.at(-1).url);
}

const runInPage = (page, options) => page.evaluate((pageOptions) => window.experiment(pageOptions), options);

test('a network on Web Workers requires no special headers, and its result is bit-identical to that in Node', async () => {
  const page = await openSite();
  const closeEvents = [];
  page.on('worker', (worker) => closeEvents.push(worker.waitForEvent('close')));
  const sweep = { 'stations.desk.servers': [1, 2] };
  const options = {
    model: queue,
    sweep,
    until: 500,
    precision: { metric: 'system.time.mean', relative: 0.03 },
    workers: 2,
  };

  expect(await runInPage(page, options)).toEqual(await experiment(options));
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect(await Promise.all(closeEvents)).toHaveLength(2);
});

test('a steady-state estimate on Web Workers is bit-identical to that in Node', async () => {
  const options = { model: queue, relativePrecision: 0.1, workers: 2 };
  const result = await (await openSite()).evaluate((pageOptions) => window.estimateSteadyState(pageOptions), options);
  expect(result).toEqual(await estimateSteadyState({ ...options, workers: 0 }));
});

test('a module URL is relative to the page, and a worker crash is attributed to its replication', async () => {
  const params = { below: 0.05, failureMode: 'crash' };
  const { failures } = await runInPage(await openSite(), { model: './draws.js', params, replications: 60, workers: 2 });
  const failure = { scenario: 0, kind: 'crash', message: expect.stringContaining('the draw is too small') };
  expect(failures).toEqual(findReplicationsBelow(0.05, 60).map((replication) => ({ ...failure, replication })));
  expect(failures).not.toEqual([]);
});

test('a module that imports another copy of the package by URL recognizes an Interrupt', async () => {
  const { scenarios } = await runInPage(await openSite(), { model: './interrupted.js', replications: 1 });
  expect(scenarios[0].metrics['tallies.known.mean'].values).toEqual([1]);
});

test('an abort terminates an endless loop without blocking the page', async () => {
  const reason = await (await openSite()).evaluate(() => {
    const options = { model: './draws.js', params: { below: 1e9, failureMode: 'spin' }, workers: 1 };
    return window.experiment({ ...options, signal: AbortSignal.timeout(500) }).catch((error) => error.name);
  });
  expect(reason).toBe('TimeoutError');
});

test('a model that imports the package runs in bundled workers', async () => {
  const { scenarios } = await (await openSite()).evaluate(() => {
    const startWorker = () => new Worker('./own-worker.js', { type: 'module' });
    return window.experiment({ model: { startWorker }, replications: 3, workers: 2 });
  });
  expect(scenarios[0].metrics['system.time.mean'].values).toEqual([2.5, 2.5, 2.5]);
});

test('the experiment rejects when a Content Security Policy blocks all workers', async () => {
  const page = await openSite({ files, headers: { 'content-security-policy': "worker-src 'none'" } });
  await expect(runInPage(page, { model: queue, until: 10 })).rejects.toThrow('a worker could not be started');
});

test.each(['light', 'dark'])(
  "the command line's report loads nothing, has charts, and is accessible in %s",
  async (colorScheme) => {
    const args = [
      'run',
      'call-centre',
      '--set',
      'stations.agents.servers=8..10',
      '--replications',
      '5',
      '--format',
      'html',
    ];
    const report = spawnSync(process.execPath, [join(distDirectory, 'cli/main.js'), ...args], {
      encoding: 'utf8',
    }).stdout;
    const page = await openPage('about:blank', { colorScheme, viewport: { width: 390, height: 800 } });
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.setContent(report);

    const bars = page
      .locator('section', { hasText: 'Station agents' })
      .locator('figure')
      .first()
      .locator('g[fill*=accent] rect');
    const widths = await bars.evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().width));
    expect(widths).toHaveLength(3);
    expect(widths[0] > widths[1] && widths[1] > widths[2] && widths[2] > 0).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    expect((await page.evaluate(`${axe.source}; axe.run()`)).violations.map(({ id }) => id)).toEqual([]);
    expect(requests).toEqual([]);
  },
);

test('an unhandled rejection fails its replication, as in Node', async () => {
  const model = `data:text/javascript,export default () => new Promise(() => { Promise.reject(new Error('lost')); })`;
  const { failures } = await runInPage(await openSite(), { model, replications: 2, workers: 1 });
  expect(failures.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringContaining('lost')));
});
