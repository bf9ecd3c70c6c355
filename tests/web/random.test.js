import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { GOLDEN_VALUES } from '../api/random/golden-values.js';
import { ensureBuild } from '../package/ensure-build.js';
import { serveSite, useChromium } from './browser.js';

const openPage = useChromium();
let siteServer;

beforeAll(async () => {
  const draws = readFileSync(join(rootDirectory, 'tests/api/random/golden-values.js'), 'utf8');
  siteServer = await serveSite({
    directory: ensureBuild('standalone'),
    files: { '/': '<!doctype html>', '/draws.js': draws },
  });
});
afterAll(() => siteServer?.close());

test('Chromium draws the same bits as Node and C++', async () => {
  const page = await openPage(siteServer.url);
  const draws = await page.evaluate(`Promise.all([import('/standalone.js'), import('/draws.js')])
    .then(([{ Simulation }, { drawGoldenValues }]) => drawGoldenValues(Simulation))`);
  expect(draws).toEqual(GOLDEN_VALUES);
});
