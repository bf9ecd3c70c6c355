import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBrowser } from '../../bindings/toolchain/browsers.js';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { ensureNode } from '../../bindings/toolchain/install.js';
import { FIXTURE_FINGERPRINTS, readFixture } from '../api/snapshot/fixture.js';
import { serveSite, useChromium } from '../web/browser.js';
import { ensureBuild } from './ensure-build.js';
import { runProgram, useTempDirectory } from './project.js';

const examples = readdirSync(join(rootDirectory, 'web/examples')).filter((name) => /\.js(on)?$/.test(name));
const runnerScript = join(rootDirectory, 'tests/package/run-examples.js');
const snapshotLiteral = JSON.stringify(Buffer.from(readFixture()).toString('base64'));
const openPage = useChromium();
const firefoxProfile = useTempDirectory();

function runInNode(nodePath) {
  const directory = pathToFileURL(join(rootDirectory, 'dist/examples/'));
  const script = `import { runExamples } from '${pathToFileURL(runnerScript)}';
    console.log(await runExamples('${directory}', ${JSON.stringify(examples)}, ${snapshotLiteral}));`;
  return JSON.parse(runProgram(nodePath, ['--input-type=module', '-e', script]));
}

// Firefox runs with no automation driver: `dump` writes to its standard output.
const PAGE = `<!doctype html>
  <script type="importmap">{ "imports": { "tickless": "/standalone.js", "tickless/network": "/standalone.js" } }</script>
  <script type="module">
    window.reports = import('/run-examples.js')
      .then(({ runExamples }) => runExamples(new URL('/examples/', location), ${JSON.stringify(examples)}, ${snapshotLiteral}))
      .catch((error) => JSON.stringify(String(error)));
    window.dump?.('reports: ' + (await window.reports) + '\\n');
  </script>`;

async function runInFirefox(url) {
  const preferences = { 'browser.dom.window.dump.enabled': true, 'network.dns.disabled': true };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(firefoxProfile, 'user.js'), lines.join('\n'));
  const firefox = spawn(ensureBrowser('firefox'), ['--headless', '--no-remote', '--profile', firefoxProfile, url], {
    env: { ...process.env, HOME: firefoxProfile },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 110_000,
  });
  const closePromise = once(firefox, 'close');
  let output = '';
  const findReports = () => /^reports: (.*)\n/m.exec(output)?.[1];
  firefox.stdout.setEncoding('utf8').on('data', (chunk) => {
    output += chunk;
    if (findReports()) firefox.kill();
  });
  await closePromise;
  return JSON.parse(findReports() ?? '"Firefox exited without a result."');
}

describe("every example's fingerprint and report", () => {
  let siteServer;
  let expectedReports;

  beforeAll(async () => {
    const files = { '/': PAGE, '/run-examples.js': readFileSync(runnerScript, 'utf8') };
    siteServer = await serveSite({ directory: ensureBuild('library', 'standalone'), files });
    expectedReports = runInNode(process.execPath);
  });
  afterAll(() => siteServer.close());

  test('differ between the examples', () => {
    expect(new Set(examples.map((name) => expectedReports[name].fingerprint)).size).toBe(examples.length);
  });

  test('include those of the stored snapshot, which C++ also continues', () => {
    expect(expectedReports.snapshot.reports.map(({ fingerprint }) => fingerprint)).toEqual(FIXTURE_FINGERPRINTS);
  });

  test.each(['oldest', 'newest'])('are the same in the %s Node', (release) => {
    expect(runInNode(ensureNode(release))).toEqual(expectedReports);
  });

  test('are the same in Chromium', async () => {
    const page = await openPage(siteServer.url);
    expect(JSON.parse(await page.evaluate('window.reports'))).toEqual(expectedReports);
  });

  test('are the same in Firefox', async () => {
    expect(await runInFirefox(siteServer.url)).toEqual(expectedReports);
  });
});
