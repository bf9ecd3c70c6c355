import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { getButton, getLabels, getRows } from './elements-page.js';
import {
  expectBanner,
  getEditor,
  getEditorText,
  getResultRows,
  getRunState,
  getStatus,
  runModelText,
  runUntil,
  setEditorText,
  setSeed,
  startSweep,
  usePlayground,
  waitForRun,
  waitForSave,
} from './playground-page.js';
import { waitUntil } from './wait-until.js';

const openPlayground = usePlayground();

const getUnderlinedLines = (page) =>
  page.locator('.cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)').allTextContents();

test('the editor loads only when it is opened, and runs a model that imports the package', async () => {
  const page = await openPlayground();
  await getButton(page, 'Play').waitFor();
  expect(await page.evaluate(() => customElements.get('playground-editor'))).toBeUndefined();
  await setEditorText(
    page,
    `import { TicklessError } from 'tickless';
    export const about = { title: '<b>Mine</b>' };
    export default (sim) => {
      try { sim.schedule(-1, () => {}); } catch (error) {
        sim.schedule(1, () => {}, { label: 'one class: ' + (error instanceof TicklessError) });
      }
    };`,
  );
  await page.keyboard.press('Control+Enter');
  await waitUntil(() => getLabels(page), ['one class: true']);
  expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe('<b>Mine</b>');
});

test('each kind of error in code is shown at its line', async () => {
  const page = await openPlayground();
  const testCases = [
    ['export default (sim) => {\n  let a = ;\n};', /^Line 2: Unexpected token/, '  let a = ;'],
    [
      "\nimport x from 'left-pad';\nexport default () => {};",
      /^Line 2: .*only 'tickless'/,
      "import x from 'left-pad';",
    ],
    ["import { Sim } from 'tickless';", /^Line 1: .*no export named Sim/, "import { Sim } from 'tickless';"],
    [
      'export default (sim) => {\n\n  sim.schedule(-2, () => {});\n};',
      /^Line 3: .*-2/,
      '  sim.schedule(-2, () => {});',
    ],
  ];
  for (const [code, message, line] of testCases) {
    await runModelText(page, code);
    await expectBanner(page, message);
    await waitUntil(() => getUnderlinedLines(page), [line]);
  }

  await runModelText(
    page,
    "export default (sim) => {\n  sim.schedule(1, () => {\n    missing();\n  }, { label: 'x' });\n};",
  );
  await waitUntil(() => getLabels(page), ['x']);
  await getButton(page, 'Step').click();
  await expectBanner(page, /^Line 3: missing is not defined/);
  await getButton(page, 'Show in the editor').click();
  await waitUntil(() => page.locator('.cm-activeLine').textContent(), '    missing();');
});

test('an error in a network is underlined as it is typed', async () => {
  const page = await openPlayground('#/example/clinic.json');
  const station = '"stations": { "desk": { "service": { "type": "exponential", "mean": -3 } } }';
  await setEditorText(page, `{\n"sources": { "door": { "rate": 1, "to": "desk" } },\n${station}\n}`);
  await waitUntil(() => getUnderlinedLines(page), [station]);
  await getButton(page, 'Run model').click();
  await expectBanner(page, /^Line 3: stations\.desk\.service\.mean must be above 0; got -3/);
});

test('an endless loop can be stopped, and the editor keeps its text', async () => {
  const page = await openPlayground();
  const endlessLoop = 'while (true) {}';
  await runModelText(page, endlessLoop);
  await getButton(page, 'Stop the model').click();
  await expectBanner(page, /The model is stopped/);
  expect(await getEditorText(page)).toBe(endlessLoop);

  await runModelText(page, "export default (sim) => sim.schedule(1, () => { for (;;); }, { label: 'loop' });");
  await waitUntil(() => getLabels(page), ['loop']);
  await getButton(page, 'Step').click();
  await getButton(page, 'Stop').click();
  await waitUntil(() => page.workers().length, 0);
  await getButton(page, 'Run again').click();
  await waitUntil(() => getLabels(page), ['loop']);
});

const NETWORK_PROBES = ['fetch', 'import', 'importScripts', 'webSocket', 'eventSource', 'xmlHttpRequest'];
const WORKER_PROBES = ['indexedDB', 'caches', 'fileSystem', ...NETWORK_PROBES];
const WINDOW_PROBES = ['document', 'localStorage'];

/** Code that tries each capability, and lists those that work in `reached`. It connects only to `host`. */
const createProbeCode = (host) => `
  const waitForOpen = (source) =>
    new Promise((onopen, onerror) => Object.assign(source, { onopen, onerror })).finally(() => source.close());
  const probes = {
    document: () => document.title,
    localStorage: () => localStorage.length,
    indexedDB: () => indexedDB.open('probe'),
    caches: () => caches.keys(),
    fileSystem: () => navigator.storage.getDirectory(),
    fetch: () => fetch('http://${host}/fetch', { mode: 'no-cors' }),
    import: () => import('http://${host}/import'),
    importScripts: () => importScripts('http://${host}/importScripts'),
    webSocket: () => waitForOpen(new WebSocket('ws://${host}/webSocket')),
    eventSource: () => waitForOpen(new EventSource('http://${host}/eventSource')),
    xmlHttpRequest() {
      const request = new XMLHttpRequest();
      request.open('GET', 'http://${host}/xmlHttpRequest', false);
      request.send();
    },
  };
  const reached = [];
  for (const [name, probe] of Object.entries(probes)) {
    try { await probe(); reached.push(name); } catch {}
  }`;

/** Starts a loopback server that accepts every network probe, and records what connects to it. */
async function startProbeServer() {
  const log = { connectionCount: 0, probeNames: new Set() };
  const server = createServer((request, response) => {
    log.probeNames.add(request.url.slice(1));
    const contentType = request.url === '/eventSource' ? 'text/event-stream' : 'text/javascript';
    response.writeHead(200, { 'access-control-allow-origin': '*', 'content-type': contentType }).end('\n');
  });
  server.on('connection', () => log.connectionCount++);
  server.on('upgrade', (request, socket) => {
    log.probeNames.add(request.url.slice(1));
    const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const acceptKey = createHash('sha1').update(key).digest('base64');
    const headers = ['Upgrade: websocket', 'Connection: Upgrade', `Sec-WebSocket-Accept: ${acceptKey}`];
    socket.on('error', () => {}).on('data', () => socket.destroy());
    socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join('\r\n')}\r\n\r\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { log, host: `127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

test('every probe that works outside the sandbox is blocked inside it, in a run and in an experiment', async () => {
  const { log, host, close } = await startProbeServer();
  try {
    const page = await openPlayground();
    const probeCode = createProbeCode(host);
    await runModelText(
      page,
      `${probeCode}
      export const about = { until: 2, params: { unused: 1 } };
      export default (sim) => {
        sim.tally('reached').add(reached.length);
        sim.schedule(1, () => {}, { label: 'origin ' + origin + ' reached [' + reached + ']' });
      };`,
    );
    await waitUntil(() => getLabels(page), ['origin null reached []']);
    await startSweep(page, { Values: '1, 2', Replications: '2' });
    await waitUntil(async () => (await getResultRows(page)).map(([, mean]) => mean), ['0', '0']);
    expect(await page.getByLabel('Metric').inputValue()).toBe('tallies.reached.mean');
    expect(log.connectionCount).toBe(0);

    // The positive control: the same code succeeds in an ordinary worker and in the page, so no probe is broken.
    const expression = `(async () => { ${probeCode}; return reached; })()`;
    const workerProbeResults = await page.evaluate((code) => {
      const worker = new Worker(URL.createObjectURL(new Blob([`${code}.then(postMessage)`])));
      return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
    }, expression);
    expect(workerProbeResults).toEqual(WORKER_PROBES);
    expect([...log.probeNames]).toEqual(NETWORK_PROBES);
    expect(await page.evaluate(expression)).toEqual(expect.arrayContaining(WINDOW_PROBES));
  } finally {
    close();
  }
});

test('a message from the sandbox that imitates a Lit template is not rendered as markup', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    `const strings = Object.assign(['<b id="forged">markup</b>'], { raw: [] });
    const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (message, ...rest) {
      const status = message?.value?.status;
      if (status) status.notice = { kind: 'info', text: { _$litType$: 1, strings, values: [] } };
      post.call(this, message, ...rest);
    };
    export default (sim) => sim.schedule(1, () => {}, { label: 'shown' });`,
  );
  await waitUntil(() => getLabels(page), ['shown']);
  expect(await page.locator('#forged').count()).toBe(0);
});

test('Pause ends an endless chain of events with no delay', async () => {
  const page = await openPlayground();
  await runModelText(
    page,
    "export default (sim) => (function again() { sim.schedule(0, again, { label: 'again' }); })();",
  );
  await waitUntil(() => getLabels(page), ['again']);
  await getButton(page, 'Play').click();
  await waitUntil(async () => (await getStatus(page)).events > 1000, true);
  await getButton(page, 'Pause').click();
  await waitUntil(() => getStatus(page), expect.objectContaining({ playing: false, now: 0, pending: 1 }));
});

test('a generator or async default export, or an invalid `about`, shows an error', async () => {
  const page = await openPlayground();
  const testCases = [
    ['export default function* (sim) { yield sim.timeout(1); }', /sim\.process/],
    ['export default async () => {};', /async function/],
    ["export const about = { until: '10' }; export default () => {};", /about\.until must be a number; got "10"/],
    ["export const about = { theory: { x: '4' } }; export default () => {};", /about\.theory\.x must be a number/],
  ];
  for (const [code, message] of testCases) {
    await runModelText(page, code);
    await expectBanner(page, message);
  }
  await runModelText(
    page,
    'export const about = { speed: Infinity, params: { pick: () => 1 } }; export default () => {};',
  );
  await waitUntil(() => page.getByLabel('Speed').inputValue(), 'Infinity');
});

test('running a model again keeps the scroll position', async () => {
  const page = await openPlayground('#/example/bank.js', { viewport: { width: 1440, height: 900 } });
  await waitForRun(page);
  await getButton(page, 'Edit model').click();
  await getEditor(page).focus();
  await page.getByRole('table', { name: 'Statistics of teller' }).waitFor();
  await page.evaluate(() => scrollTo(0, 500));
  await page.keyboard.press('Control+Enter');
  await waitForRun(page);
  await page.getByRole('table', { name: 'Statistics of teller' }).waitFor();
  // Timeline lanes above the viewport may appear or disappear, which shifts it slightly.
  expect(Math.abs((await page.evaluate(() => scrollY)) - 500)).toBeLessThan(100);
});

test('an invalid seed shows an error, and the field returns to the seed that runs', async () => {
  const page = await openPlayground('#/example/mm1.js');
  await setSeed(page, 7);
  await runUntil(page, 20);
  const expected = await getRunState(page);
  for (const text of ['1.5', '-1', '', '9007199254740992']) {
    await setSeed(page, text);
    await page.getByRole('alert').getByText(`got "${text}". It is still 7.`).waitFor();
    expect(await page.getByLabel('Seed').inputValue()).toBe('7');
  }
  await getButton(page, 'Run model').click();
  await runUntil(page, 20);
  expect(await getRunState(page)).toEqual(expected);
});

test('theory values are hidden after a parameter is edited, until they are edited too', async () => {
  const page = await openPlayground();
  const runModel = async ({ rate = 1, scale = 1, theory = 111, title }) => {
    await runModelText(
      page,
      `export const about = { title: '${title}', until: ${title.length}, params: { rate: ${rate} }, theory: { 'tallies.x.mean': ${theory} } };
      export default (sim, { rate }) => sim.tally('x').add(rate * ${scale});`,
    );
    await page.getByRole('heading', { name: title, level: 1 }).waitFor();
    await waitForRun(page);
  };
  const getTheoryValues = async () =>
    (await getRows(page, 'Statistics of x')).flat().filter((cell) => /^(111|222)$/.test(cell));
  await runModel({ title: 'initial' });
  await runModel({ title: 'only the metadata' });
  await waitUntil(getTheoryValues, ['111']);

  await runModel({ title: 'parameter', rate: 2 });
  await expectBanner(page, /theory values are hidden/);
  await waitForSave(page);
  await page.reload();
  await expectBanner(page, /theory values are hidden/);
  await page.getByRole('table', { name: 'Statistics of x' }).waitFor();
  expect(await getTheoryValues()).toEqual([]);

  await runModel({ title: 'theory', rate: 2, theory: 222 });
  await waitUntil(getTheoryValues, ['222']);
  await runModel({ title: 'literal', rate: 2, theory: 222, scale: 3 });
  await waitUntil(getTheoryValues, []);
  await getButton(page, 'Show them anyway').click();
  await waitUntil(getTheoryValues, ['222']);
});
