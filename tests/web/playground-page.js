import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild } from '../package/ensure-build.js';
import { serveSite, useChromium } from './browser.js';
import { getButton, getReadout, getRows } from './elements-page.js';
import { waitUntil } from './wait-until.js';

/** Serves the built playground under a sub-path. Returns a function that opens a URL or fragment in a new profile. */
export function usePlayground() {
  const openPage = useChromium();
  let siteServer;
  beforeAll(async () => {
    siteServer = await serveSite({ directory: join(ensureBuild('playground'), 'playground'), base: '/some/path/' });
  });
  afterAll(() => siteServer.close());
  return (url = '', options) => openPage(new URL(url, siteServer.url).href, options);
}

export const readFixture = (name, encoding = 'utf8') =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), encoding);

export const getEditor = (page) => page.getByRole('textbox', { name: 'Model', exact: true });

export async function getEditorText(page) {
  await getEditor(page).waitFor();
  return (await getEditor(page).locator('.cm-line').allTextContents()).join('\n');
}

export async function openEditor(page) {
  await getButton(page, 'Play').or(getEditor(page)).first().waitFor();
  const toggleButton = getButton(page, 'Edit model');
  if ((await toggleButton.getAttribute('aria-pressed')) === 'false') await toggleButton.click();
  await getEditor(page).waitFor();
}

export async function setEditorText(page, text) {
  await openEditor(page);
  // `fill` selects through the DOM, which the editor may undo when it receives the focus.
  await getEditor(page).press('Control+A');
  await page.keyboard.insertText(text);
}

export async function runModelText(page, text) {
  await setEditorText(page, text);
  await getButton(page, 'Run model').click();
}

export async function setSeed(page, seed) {
  await openEditor(page);
  await page.getByLabel('Seed').fill(String(seed));
  await page.keyboard.press('Enter');
}

/** Waits until the views show the most recently started run. */
export const waitForRun = (page) => page.locator('#views:not([inert]) tickless-controls #clock').waitFor();

export async function waitForSave(page) {
  await openEditor(page);
  await page.getByText(/^Saved in this browser/).waitFor();
}

export async function runUntil(page, time) {
  await waitForRun(page);
  await page.getByLabel('Run until').fill(String(time));
  await page.keyboard.press('Enter');
  await waitUntil(async () => Number.parseFloat(await getReadout(page, 'Clock')), time);
  await getButton(page, 'Play').waitFor();
}

export async function scheduleEvent(page, label, delay) {
  await waitForRun(page);
  const { editCount } = await getStatus(page);
  await page.getByRole('textbox', { name: 'Label', exact: true }).fill(label);
  await page.getByRole('textbox', { name: 'Delay' }).fill(String(delay));
  await page.keyboard.press('Enter');
  await waitUntil(async () => (await getStatus(page)).editCount, editCount + 1);
}

/** Returns the status that the controls last rendered. */
export const getStatus = (page) => page.locator('tickless-controls').evaluate((controls) => controls.session?.status);

/** Returns the values that identify the state of the run. */
export async function getRunState(page) {
  const { fingerprint, events, pending, now } = (await getStatus(page)) ?? {};
  return { fingerprint, events, pending, now };
}

/** Fills the experiment form from `fields`, by label, and submits it. */
export async function startSweep(page, fields) {
  await waitForRun(page);
  const form = page.getByRole('form', { name: 'Experiment' });
  for (const [label, text] of Object.entries(fields)) {
    const field = form.getByLabel(label);
    await (label === 'Parameter' ? field.selectOption(text) : field.fill(text));
  }
  await getButton(page, 'Run experiment').click();
}

/** Returns the value, mean and interval of each scenario, without the rows of notes. */
export const getResultRows = async (page) =>
  (await getRows(page, 'Experiment results')).filter((row) => row.length === 3);

export const getBannerTexts = (page) => page.locator('playground-banner .message p').allTextContents();

export const expectBanner = (page, pattern) =>
  waitUntil(() => getBannerTexts(page), expect.arrayContaining([expect.stringMatching(pattern)]));

/** `contents` is a string or a Buffer. */
export async function dropFile(page, name, contents) {
  await page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, Buffer.from(contents).toString('base64')],
  );
}

export async function createLink(page) {
  await getButton(page, 'Share').click();
  await page.getByRole('dialog', { name: 'Share this run' }).waitFor();
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  await page.keyboard.press('Escape');
  return link;
}

export async function exportFile(page, menuItem = 'Document, with logs, seed, run and results') {
  await getButton(page, 'Export').click();
  const [download] = await Promise.all([page.waitForEvent('download'), getButton(page, menuItem).click()]);
  const bytes = readFileSync(await download.path());
  return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
}

/** Adds `records`, as [key, value] pairs, to the drafts' object store, and returns all its records. Bytes are arrays. */
export function accessDraftStore(page, records = []) {
  return page.evaluate(async (records) => {
    const toPromise = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const convertLogs = ([key, value], convertLog) =>
      key[1] === 'logs' && Array.isArray(value)
        ? value.map((log) => ({ ...log, bytes: convertLog(log.bytes) }))
        : value;
    const request = indexedDB.open('tickless');
    request.onupgradeneeded = () => request.result.createObjectStore('drafts');
    const store = (await toPromise(request)).transaction('drafts', 'readwrite').objectStore('drafts');
    for (const record of records)
      store.put(
        convertLogs(record, (bytes) => Uint8Array.from(bytes)),
        record[0],
      );
    const [keys, values] = await Promise.all([toPromise(store.getAllKeys()), toPromise(store.getAll())]);
    return keys.map((key, index) => [key, convertLogs([key, values[index]], Array.from)]);
  }, records);
}

/** Returns the stored value of one field of the document in every draft. */
export const readDraftField = async (page, field) =>
  (await accessDraftStore(page)).filter(([key]) => key[1] === field).map(([, value]) => value);
