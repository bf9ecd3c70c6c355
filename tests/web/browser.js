import { once } from 'node:events';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { chromium } from 'playwright-core';
import sirv from 'sirv';
import { ensureBrowser } from '../../bindings/toolchain/browsers.js';

const CONTENT_TYPES = { '.js': 'text/javascript', '.css': 'text/css', '.json': 'application/json', '.csv': 'text/csv' };

/** Starts a headless Chromium. Close it when done. */
export function launchChromium(args = []) {
  return chromium.launch({ executablePath: ensureBrowser('chromium'), args: ['--disable-quic', ...args] });
}

/**
 * Serves `directory`, and the strings in `files` by URL path, on a free port of the loopback address.
 * @param {{ directory?: string, files?: Record<string, string>, headers?: Record<string, string>, base?: string }} site
 *   `base` is the sub-path that the site is under, such as '/a/b/'.
 * @returns {Promise<{ url: string, close: () => Promise<void> }>} `url` ends in a slash.
 */
export async function serveSite({ directory, files = {}, headers = {}, base = '/' }) {
  const serveDirectory = directory && sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    const sendNotFound = () => response.writeHead(request.url === '/favicon.ico' ? 204 : 404).end();
    if (!request.url.startsWith(base)) return sendNotFound();
    request.url = request.url.slice(base.length - 1);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const [path] = request.url.split('?');
    if (!Object.hasOwn(files, path))
      return serveDirectory ? serveDirectory(request, response, sendNotFound) : sendNotFound();
    response.setHeader('content-type', `${CONTENT_TYPES[extname(path)] ?? 'text/html'}; charset=utf-8`);
    response.end(files[path]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/**
 * Launches one Chromium for a test file, and closes each test's pages after the test. A test fails if one of its pages has an
 * uncaught error.
 * @returns {(url: string, options?: import('playwright-core').BrowserContextOptions) => Promise<import('playwright-core').Page>}
 *   Opens a page in a new profile.
 */
export function useChromium() {
  let browser;
  const errors = [];
  beforeAll(async () => {
    // Without a GPU, Chromium would emulate one, which costs more CPU time than its software compositor.
    browser = await launchChromium(['--disable-gpu', '--disable-software-rasterizer']);
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (url, options = {}) => {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(60_000);
    context.on('weberror', (report) => errors.push(report.error().stack || report.error().message));
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
}
