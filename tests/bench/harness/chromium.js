import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { launchChromium, serveSite } from '../../web/browser.js';

const harnessDirectory = fileURLToPath(new URL('.', import.meta.url));

async function bundleWorkloads(module) {
  const contents = `
    export { measureWorkload } from './measure.js';
    export * as workloads from '../workloads/${module}.js';`;
  // With no tsconfig, 'tickless' resolves to the built package and not to its sources.
  const options = { bundle: true, format: 'esm', write: false, tsconfigRaw: {} };
  return (await build({ ...options, stdin: { contents, resolveDir: harnessDirectory } })).outputFiles[0].text;
}

/** Returns a variant that runs the workload of the Node variant `variant` in a new Chromium instance. */
export function createChromiumVariant(variant) {
  const [, workload, params] = variant.id;
  const [module, name] = workload.split('.');
  return {
    ...variant,
    id: ['chromium', workload, params],
    async measure(job) {
      const siteServer = await serveSite({
        files: { '/': '<!doctype html>', '/bench.js': await bundleWorkloads(module) },
      });
      const browser = await launchChromium();
      try {
        const page = await browser.newPage();
        await page.goto(siteServer.url);
        return await page.evaluate(
          async ([url, name, job]) => {
            const { measureWorkload, workloads } = await import(url);
            return measureWorkload(workloads, name, job);
          },
          [`${siteServer.url}bench.js`, name, { ...job, ...params }],
        );
      } finally {
        await Promise.all([browser.close(), siteServer.close()]);
      }
    },
  };
}
