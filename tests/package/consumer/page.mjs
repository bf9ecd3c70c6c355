import * as core from 'tickless';
import 'tickless/elements';
import * as experiment from 'tickless/experiment';
import * as network from 'tickless/network';
import { runExperiment, runNetwork, runProcesses } from './models.mjs';
import { renderResults } from './render-results.mjs';

const worker = new Worker(new URL('./worker.mjs', import.meta.url), { type: 'module' });
const workerResult = new Promise((resolve, reject) => {
  worker.onmessage = (event) => resolve(event.data);
  worker.onerror = (event) => reject(new Error(event.message));
});

renderResults(core, {
  processes: runProcesses(core),
  network: runNetwork(network),
  experiment: await runExperiment(experiment),
  inWorker: await workerResult,
});
