// The entry point of the package's own workers. The build bundles it, with the engine, into TICKLESS_WORKER_SOURCE.
import { hideModuleTypeWarning } from './module-format.ts';
import { getNodeModule } from './platform.ts';
import { getParentPort } from './rpc-endpoint.ts';
import { exposeWorkerApi } from './worker-handler.ts';

if (getNodeModule) {
  hideModuleTypeWarning();
} else {
  // An unhandled rejection terminates a Node thread, but a Web Worker reports only thrown errors to its page.
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    throw event.reason;
  });
}
exposeWorkerApi(getParentPort());
