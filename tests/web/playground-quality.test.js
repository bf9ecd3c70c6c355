import { readdirSync } from 'node:fs';
import { getButton, getLabels, getRows, getViolations } from './elements-page.js';
import {
  dropFile,
  expectBanner,
  getEditor,
  getStatus,
  runModelText,
  runUntil,
  usePlayground,
  waitForRun,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const exampleNames = readdirSync(new URL('../../web/examples', import.meta.url)).filter((name) =>
  /\.js(on)?$/.test(name),
);

async function expectAccessibleLayout(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  expect(await getViolations(page)).toEqual([]);
}

test('the gallery opens every example, and each one runs', async () => {
  const page = await openPlayground();
  for (const name of exampleNames) {
    await getButton(page, 'Examples').click();
    const link = page.locator(`a[href="#/example/${name}"]`);
    const title = await link.textContent();
    await link.click();
    await page.getByRole('heading', { name: title, level: 1 }).waitFor();
    await runUntil(page, 50);
    expect(await getStatus(page)).toMatchObject({ notice: undefined });
    expect((await getStatus(page)).events).toBeGreaterThan(0);
  }
});

test.each([
  [390, 'light', 'post-office.json'],
  [1440, 'dark', 'bank.js'],
])('at %i px in %s colours, every panel of %s fits and has no axe violations', async (width, colorScheme, name) => {
  const page = await openPlayground(`#/example/${name}`, { viewport: { width, height: 900 }, colorScheme });
  await runUntil(page, 500);
  await page.getByLabel('Replications').fill('2');
  await getButton(page, 'Run experiment').click();
  await page.getByLabel('Metric').waitFor();
  await getButton(page, 'Edit model').click();
  await getEditor(page).waitFor();
  await expectAccessibleLayout(page);

  await dropFile(page, 'a file with a rather long name.csv', 'time\n600\n');
  await expectBanner(page, /rather long name/);
  await runModelText(page, '{ oops');
  await expectBanner(page, /^Line 1/);
  await expectAccessibleLayout(page);
  for (const buttonName of ['Examples', 'Share', 'Export']) {
    await getButton(page, buttonName).click();
    await page.locator('dialog[open], :popover-open').waitFor();
    await expectAccessibleLayout(page);
    await page.keyboard.press('Escape');
  }
});

test('a model is chosen, edited and run with the keyboard alone', async () => {
  const page = await openPlayground();
  await waitForRun(page);
  const pressTabUntilFocused = async (target) => {
    for (let pressCount = 0; pressCount < 40; pressCount++) {
      await page.keyboard.press('Tab');
      if (await target.evaluate((element) => element.matches(':focus'))) return;
    }
    throw new Error(`Tab does not reach ${target}`);
  };
  await pressTabUntilFocused(getButton(page, 'Examples'));
  await page.keyboard.press('Enter');
  await pressTabUntilFocused(page.getByRole('link', { name: 'One server' }));
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'One server', level: 1 }).waitFor();
  await pressTabUntilFocused(getButton(page, 'Edit model'));
  await page.keyboard.press('Space');
  await pressTabUntilFocused(getEditor(page));
  await page.keyboard.press('Control+A');
  await page.keyboard.type("export default (sim) => sim.schedule(1, () => {}, { label: 'by keys' });");
  await page.keyboard.press('Control+Enter');
  await waitUntil(() => getLabels(page), ['by keys']);
  await pressTabUntilFocused(getButton(page, 'Step'));
  await page.keyboard.press('s');
  await waitUntil(() => getLabels(page, 'Recent events'), ['by keys']);
  await page.keyboard.press('b');
  await waitUntil(() => getLabels(page), ['by keys']);
});

test('on a phone, Step stays fixed to the bottom of the viewport', async () => {
  const page = await openPlayground('', { viewport: { width: 390, height: 700 }, hasTouch: true });
  await waitForRun(page);
  await page.getByRole('table', { name: 'Recent events' }).scrollIntoViewIfNeeded();
  const { x, y } = await getButton(page, 'Step').boundingBox();
  await page.touchscreen.tap(x + 10, y + 10);
  await waitUntil(() => getLabels(page, 'Recent events'), ['doors open']);
});

test('a network opens at a speed that reaches its end time within ten minutes', async () => {
  const page = await openPlayground('#/example/clinic.json');
  await waitUntil(() => page.getByLabel('Speed').inputValue(), '20');
});

test('an example’s statistics are shown beside its theory values', async () => {
  const page = await openPlayground('#/example/mm1.js');
  await runUntil(page, 50);
  const getWaitRow = async () => (await getRows(page, 'Statistics of server')).find(([name]) => name === 'Wait, mean');
  await waitUntil(getWaitRow, ['Wait, mean', expect.stringMatching(/^\d+\.\d+$/), '9']);
});
