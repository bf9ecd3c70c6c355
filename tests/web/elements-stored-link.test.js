import { readFileSync } from 'node:fs';
import { getButton, getLabels, getRows } from './elements-page.js';
import { usePlayground } from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPage = usePlayground();

// Release 0.1.0 created this link from bank.js, whose warm-up was then an event. It holds three commands.
const link = readFileSync(new URL('fixtures/link-v1-warmup.txt', import.meta.url), 'utf8').trim();
const END_STATUS = expect.objectContaining({ events: 476, now: 300, fingerprint: '6ca69e4a16471f5a' });

test('a version 1 link with a warm-up and commands opens to its original run, and can be sought', async () => {
  const page = await openPage(link);
  const getStatus = () => page.locator('tickless-controls').evaluate(({ session }) => session?.status);
  await page.locator('playground-banner').getByRole('button', { name: /^Run/ }).click();
  await waitUntil(getStatus, END_STATUS);
  await waitUntil(() => getRows(page, 'Statistics of teller'), expect.arrayContaining([['Wait, mean', '1.772', '']]));
  expect((await getLabels(page)).filter((label) => ['audit', 'drill'].includes(label))).toEqual(['audit']);

  await getButton(page, 'Step back').click();
  await waitUntil(getStatus, expect.objectContaining({ events: 475 }));
  await getButton(page, 'Step').click();
  await waitUntil(getStatus, END_STATUS);
});
