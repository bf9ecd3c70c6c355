import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { createUsageError, getErrorMessage } from '../experiment/errors.ts';
import { readInputFile, runFileOperation } from './files.ts';
import { findModelFile, isSnapshotPath, type ModelFile, resolveLogPaths } from './model-file.ts';
import { printMessage } from './terminal.ts';

const PLAYGROUND_DIRECTORY = fileURLToPath(new URL('../playground/', import.meta.url));
const LOOPBACK_ADDRESS = '127.0.0.1';
/** Browsers store drafts by origin, so the default port must be the same at every start. */
const DEFAULT_PORT = 8425;
/** Prevents DNS rebinding from exposing the model. Any port is accepted, because it may be forwarded. */
const ALLOWED_HOST_PATTERN = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** `tickless serve`: serves the packaged playground, the model and its logs as /served.json, and no other file. */
export async function startServer(modelArgument: string | undefined, { port }: { port?: number }): Promise<void> {
  const model = modelArgument === undefined ? undefined : findModelFile(modelArgument);
  if (model && isSnapshotPath(model.path))
    throw createUsageError(`serve requires a model; got the snapshot ${model.path}`);
  if (model) readInputFile(model.path);
  // sirv lists the directory once, and serves only the files in that list.
  const servePlayground = runFileOperation('read the playground', () => sirv(PLAYGROUND_DIRECTORY, { etag: true }));

  const server = createServer((request, response) => {
    // sirv crashes on an invalid range, and on a file that was deleted after the listing. HTTP allows ignoring Range.
    delete request.headers.range;
    response.on('pipe', (file) => file.on('error', () => response.destroy()));
    response.setHeader('X-Content-Type-Options', 'nosniff').setHeader('Cache-Control', 'no-cache');
    if (!ALLOWED_HOST_PATTERN.test(request.headers.host ?? '')) sendText(response, 403, `Use ${LOOPBACK_ADDRESS}.`);
    else if (request.method !== 'GET' && request.method !== 'HEAD') sendText(response, 405, 'Use GET or HEAD.');
    else if (model && request.url?.split('?')[0] === '/served.json') sendModel(response, model);
    else servePlayground(request, response);
  });
  await listenOnPort(server, port ?? DEFAULT_PORT, port ?? DEFAULT_PORT + 99);
  const url = `http://${LOOPBACK_ADDRESS}:${(server.address() as AddressInfo).port}/`;
  console.log(`The playground is at ${url} (Ctrl-C stops it)`);
}

async function listenOnPort(server: Server, port: number, maxPort: number): Promise<void> {
  await once(server.listen(port, LOOPBACK_ADDRESS), 'listening').catch((error) => {
    if (port === maxPort) throw createUsageError(`cannot serve on port ${port}: ${getErrorMessage(error)}`);
    printMessage(`Port ${port} is unavailable, so drafts saved there will not be listed. Trying port ${port + 1}.`);
    return listenOnPort(server, port + 1, maxPort);
  });
}

function sendText(response: ServerResponse, status: number, body: string, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8`, 'Cache-Control': 'no-store' }).end(body);
}

/** Reads the files at each request, so that a reload shows their current contents. */
function sendModel(response: ServerResponse, { path, name, isNetwork }: ModelFile): void {
  try {
    const bytes = readInputFile(path);
    const [language, files] = isNetwork ? ['json', readLogsAsBase64(path, bytes)] : ['javascript', {}];
    const text = new TextDecoder().decode(bytes);
    sendText(response, 200, JSON.stringify({ version: 1, name, language, text, files }), 'application/json');
  } catch (error) {
    sendText(response, 500, getErrorMessage(error));
  }
}

/** Ignores an invalid model or a missing log, which the page reports with its line number. */
function readLogsAsBase64(modelPath: string, bytes: Uint8Array): Record<string, string> {
  const logs: [string, string][] = [];
  try {
    for (const [name, path] of resolveLogPaths(modelPath, bytes))
      logs.push([name, readInputFile(path).toString('base64')]);
  } catch {}
  return Object.fromEntries(logs);
}
