import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ensureBuild } from '../package/ensure-build.js';
import { serveSite, useChromium } from './browser.js';

const TAGS = ['controls', 'timeline', 'queue', 'schedule', 'inspector', 'history', 'network', 'chart', 'statistics'];

/** A page with every element, which exposes the standalone script as `window.tickless`. */
export const ELEMENTS_PAGE = `<!doctype html>
<html lang="en" style="color-scheme: light dark">
<title>Elements</title>
<main>
  <h1>Elements</h1>
  ${TAGS.map((tag) => `<tickless-${tag}></tickless-${tag}>`).join('')}
  <tickless-chart kind="waits"></tickless-chart>
</main>
<script type="module">
  import * as tickless from './standalone.js';
  window.tickless = tickless;
</script>`;

/** Serves `ELEMENTS_PAGE`, and `files` from the same origin. Returns a function that opens a path on that server. */
export function useElements(files = {}) {
  const openPage = useChromium();
  let siteServer;
  beforeAll(async () => {
    siteServer = await serveSite({ directory: ensureBuild('standalone'), files: { '/': ELEMENTS_PAGE, ...files } });
  });
  afterAll(() => siteServer.close());
  return (path = '', options) => openPage(siteServer.url + path, options);
}

/** Calls `createSource(tickless)` in the page, and assigns the result to every element and to `window.source`. */
export async function showSimulation(page, createSource, options = {}) {
  // In a function, so that the script has no completion value: Playwright would serialize the whole simulation.
  await page.evaluate(`(() => {
    window.source = (${createSource})(tickless);
    window.session = tickless.sessionOf(source, ${JSON.stringify(options)});
    for (const element of document.querySelectorAll('main > :not(h1)')) element.simulation = source;
  })()`);
  await getButton(page, 'Play').waitFor();
  return page;
}

export const getButton = (page, name) => page.getByRole('button', { name, exact: true });

export const getReadout = (page, name) =>
  page.locator('tickless-controls').getByLabel(name, { exact: true }).textContent();

/** Returns the text of each cell in the body of the table `name`, by row. */
export const getRows = (page, name) =>
  page
    .getByRole('table', { name })
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));

export const getLabels = async (page, name = 'Pending events') => (await getRows(page, name)).map((row) => row[1]);

/** Returns the page's axe violations, as one string for each element. */
export async function getViolations(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const axeViolations = await page.evaluate(async () => (await axe.run()).violations);
  return axeViolations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}
