import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { ensureBuild } from '../../package/ensure-build.js';
import { queue } from '../experiment/library.js';
import { useCommand } from './command.js';

const { tickless, start, writeText } = useCommand();
const model = { ...queue, sources: { door: { times: { file: 'log.csv', column: 'at' }, to: 'desk' } } };
let server;
let serverUrl;

/** Sends `path` verbatim, whereas `fetch` would normalize it. */
async function sendRequest(path, options) {
  const [response] = await once(request(serverUrl, { path, agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, body: await text(response) };
}

async function startServer(...args) {
  const child = start('serve', ...args);
  return [child, /http:\S+/.exec(await once(child.stdout, 'data'))[0]];
}

async function stopServer(child) {
  child.kill();
  await once(child, 'close');
}

beforeAll(() => ensureBuild('playground'));

beforeEach(async () => {
  writeText('model.json', model);
  writeText('log.csv', 'at\n1\n');
  writeText('private.txt', 'private');
  [server, serverUrl] = await startServer('model.json');
});

afterEach(() => stopServer(server));

test('serves the playground on the loopback address, with the current contents of the model and its logs', async () => {
  expect(new URL(serverUrl).hostname).toBe('127.0.0.1');
  expect(await sendRequest('/')).toEqual({ status: 200, body: expect.stringMatching(/<!doctype html>/i) });
  const expectedMetadata = { version: 1, name: 'model.json', language: 'json' };
  const files = { 'log.csv': btoa('at\n1\n') };
  expect(JSON.parse((await sendRequest('/served.json')).body)).toEqual({
    ...expectedMetadata,
    text: JSON.stringify(model),
    files,
  });

  writeText('model.json', '{ half written');
  expect(JSON.parse((await sendRequest('/served.json')).body)).toEqual({
    ...expectedMetadata,
    text: '{ half written',
    files: {},
  });
});

test('rejects requests for other files, from other hosts, and with other methods', async () => {
  for (const path of [
    '/private.txt',
    '/log.csv',
    '/../index.js',
    '/%2e%2e/index.js',
    '/..%2f..%2fpackage.json',
    '/%',
  ]) {
    expect([path, (await sendRequest(path)).status]).toEqual([path, 404]);
  }
  expect((await sendRequest('/served.json', { headers: { host: 'example.test' } })).status).toBe(403);
  expect((await sendRequest('/served.json', { method: 'POST' })).status).toBe(405);
});

test('a port in use and a missing model are usage errors', () => {
  const { port } = new URL(serverUrl);
  expect(tickless('serve', '--port', port)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`port ${port}`),
  });
  expect(tickless('serve', 'absent.json')).toMatchObject({ status: 2, stderr: expect.stringContaining('absent.json') });
});

test('ignores Range headers, including invalid ones', async () => {
  const expected = await sendRequest('/');
  for (const range of ['bytes=5-2', 'bytes=-5', 'bytes=0-1,4-5', 'bytes=1e99-', 'lines']) {
    expect(await sendRequest('/', { headers: { range } })).toEqual(expected);
  }
});

test('uses the same default port after a restart, and another one while that is in use', async () => {
  const [secondServer, secondUrl] = await startServer();
  await stopServer(secondServer);
  expect(secondUrl).not.toBe(serverUrl);

  const firstUrl = serverUrl;
  await stopServer(server);
  [server, serverUrl] = await startServer();
  expect(serverUrl).toBe(firstUrl);
});
