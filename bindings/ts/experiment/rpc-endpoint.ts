// Connects Comlink to a worker's channel. Messages travel as `{ tickless: message }`, so that neither Comlink nor the
// user's own listeners on that channel receive the other's messages as their own.
import type { Endpoint } from 'comlink';
import { createUsageError } from './errors.ts';
import { getNodeModule } from './platform.ts';
import type { NodeWorker, Port } from './types.ts';

/** The message with which a worker announces that it is listening. */
export const READY_MESSAGE = 'ready';

export function createEndpoint(port: Port | NodeWorker): Endpoint {
  return {
    postMessage(message, transferables) {
      // Comlink sends RELEASE when a proxy is garbage-collected, which is after its worker has been terminated.
      if (message.type !== 'RELEASE') port.postMessage({ tickless: message }, transferables);
    },
    addEventListener(_type, listener: (event: unknown) => void) {
      const onData = (data: unknown) => {
        const message = (data as { tickless?: unknown } | undefined)?.tickless;
        if (message) listener({ data: message });
      };
      if ('addEventListener' in port) port.addEventListener('message', (event) => onData((event as MessageEvent).data));
      else port.on('message', onData);
    },
    removeEventListener() {},
  } as Endpoint;
}

/** Returns this worker's end of the channel to its parent. Throws in Node's main thread. */
export function getParentPort(): Port {
  if (!getNodeModule) return self;
  const parentPort = getNodeModule('node:worker_threads').parentPort as unknown as Port | null;
  if (!parentPort) throw createUsageError('hostModel must be called in a worker, or with a port argument');
  return {
    addEventListener: (type, listener) => parentPort.addEventListener(type, listener),
    // Flushes the model's output first, because the thread may be terminated as soon as the message arrives.
    async postMessage(message, transferables) {
      for (const stream of [process.stdout, process.stderr]) {
        if (stream.writableLength > 0) await new Promise((resolve) => stream.write('', resolve));
      }
      parentPort.postMessage(message, transferables);
    },
  };
}
