import { ensureProgram } from './install.js';
import { findProgram } from './shell.js';

/**
 * The names that each browser has on PATH, in order of preference. The first is also its Debian package. Chromium's
 * headless shell has no browser UI, so it opens a page in about half of the CPU time.
 */
const BROWSER_PROGRAMS = {
  chromium: ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'],
  firefox: ['firefox-esr', 'firefox'],
};

/**
 * Returns a browser's path from TICKLESS_CHROMIUM or TICKLESS_FIREFOX, or from PATH, or else installs the browser.
 * @param {keyof typeof BROWSER_PROGRAMS} browser
 */
export function ensureBrowser(browser) {
  const names = BROWSER_PROGRAMS[browser];
  return process.env[`TICKLESS_${browser.toUpperCase()}`] ?? findProgram(...names) ?? ensureProgram(names[0]);
}
