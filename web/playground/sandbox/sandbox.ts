import type { WorkerLike } from 'tickless/experiment';
import { sanitizeMessage } from './sanitize-message.ts';
import type { SandboxTask } from './worker.ts';
import script from './worker.ts?bundle';

/** Allows no URL to be loaded or connected to. A worker created from a blob inherits this policy. */
const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:";

const FRAME_HTML = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}">
<script>
  onmessage = ({ source, data, ports }) => {
    if (source !== parent) return;
    const url = URL.createObjectURL(new Blob([data.script], { type: 'text/javascript' }));
    new Worker(url).postMessage(data.task, ports);
  };
</script>`;

/**
 * A worker for untrusted code, with no DOM, that cannot block the page. The frame's opaque origin denies storage and
 * cookies, and the frame's Content Security Policy denies it the network.
 */
export class Sandbox extends EventTarget implements WorkerLike {
  readonly #frame = Object.assign(document.createElement('iframe'), { hidden: true, srcdoc: FRAME_HTML });
  readonly #port: MessagePort;

  /** Each 'message' event contains plain data, which the model's code may have written. */
  constructor(task: SandboxTask) {
    super();
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.dispatchEvent(new MessageEvent('message', { data: sanitizeMessage(data) }));
    const frame = this.#frame;
    frame.sandbox.add('allow-scripts');
    const sendTask = () => frame.contentWindow?.postMessage({ script, task }, '*', [port2]);
    frame.addEventListener('load', sendTask, { once: true });
    document.body.append(frame);
  }

  postMessage(message: unknown): void {
    this.#port.postMessage(message);
  }

  /** Terminates the worker, even in an endless loop, and any workers that it started. */
  terminate(): void {
    this.#port.close();
    this.#frame.remove();
  }
}
