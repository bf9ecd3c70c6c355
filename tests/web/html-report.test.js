import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MAIN, useCommand } from '../api/cli/command.js';
import { useChromium } from './browser.js';
import { getViolations } from './elements-page.js';

const { tickless, writeText, getPath } = useCommand();
const openPage = useChromium();

function openReport(...flags) {
  tickless('run', 'model.mjs', '--workers', '1', '--out', 'report.html', ...flags);
  return openPage(pathToFileURL(getPath('report.html')).href);
}

beforeEach(() => {
  writeText(
    'model.mjs',
    `export default (sim, { value }) => {
      if (value === 'error') throw new Error('invalid value');
      sim.tally('x').add(typeof value === 'number' ? value : value.length);
    };`,
  );
});

test('bars are proportional to the means, extend left for a negative one, and are absent after failures', async () => {
  const page = await openReport('--set', 'value=-1,1,3,error', '--replications', '2');
  const chart = page.getByRole('img', { name: /by value\. -1: −1; 1: 1; 3: 3; error !: –$/ }).first();
  const bars = await chart
    .locator('[fill="var(--_accent)"] rect')
    .evaluateAll((rects) => rects.map((rect) => rect.getBoundingClientRect().toJSON()));
  expect(bars.map(({ width }) => width / bars[0].width)).toEqual([1, 1, 3].map((ratio) => expect.closeTo(ratio)));
  expect(bars[0].right).toBeCloseTo(bars[1].left);
  expect(await getViolations(page)).toEqual([]);
});

test('markup in a chart label stays text, and the page has no script or external reference', async () => {
  const labels = ['</svg><img src=x>', '"&lt;'];
  const page = await openReport('--set', `value=${labels.map((label) => JSON.stringify(label))}`);
  expect(await page.locator('script, img, link, [href], [src]').count()).toBe(0);
  expect(await page.getByRole('img').first().getAttribute('aria-label')).toContain(`${labels[0]}: 17; ${labels[1]}: 5`);
});

test('the command imports Observable Plot and linkedom only on demand', () => {
  const files = new Set([MAIN]);
  for (const file of files) {
    const source = readFileSync(file, 'utf8');
    expect([file, /@observablehq\/plot|from "linkedom"/.test(source)]).toEqual([file, false]);
    for (const [, specifier] of source.matchAll(/^import (?:.* from )?"(\..*)";$/gm))
      files.add(join(dirname(file), specifier));
  }
  expect(files.size).toBeGreaterThan(1);
});

test('a flow model has charts over time, and stacked bars whose widths are the fractions of time on duty', async () => {
  const press = { service: 1, waitTarget: 1, setup: { attribute: 'product', duration: 3 }, to: '<b>pack' };
  writeText('line.json', {
    until: 400,
    sources: { parts: { interarrival: 5, attributes: { product: 'now' }, to: 'press' } },
    stations: { press, '<b>pack': { service: 2 } },
    report: { interval: 100 },
  });
  tickless('run', 'line.json', '--warmup', '100', '--out', 'report.html');
  const page = await openPage(pathToFileURL(getPath('report.html')).href);
  const chart = page.getByRole('img', {
    name: /^time on duty\. press: 20\.0% busy, 60\.0% setup, 20\.0% idle; <b>pack/,
  });
  const widths = await chart.locator('rect').evaluateAll((rects) => rects.map((rect) => rect.width.baseVal.value));
  expect(widths.slice(0, 5).map((width) => width / widths[0])).toEqual([1, 3, 0, 0, 1].map((n) => expect.closeTo(n)));
  for (const name of [/^service level .*press: 100\.0% to/, /^arrivals by time/, /^staffing .*press: 1 to 1/])
    expect(await page.getByRole('img', { name }).count()).toBe(1);
  expect(await page.locator('b').count()).toBe(0);
  expect(await getViolations(page)).toEqual([]);
});
