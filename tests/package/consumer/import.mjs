import * as core from 'tickless';
import * as experiment from 'tickless/experiment';
import * as network from 'tickless/network';
import { runExperiment, runNetwork, runProcesses } from './models.mjs';

console.log(
  JSON.stringify({
    processes: runProcesses(core),
    network: runNetwork(network),
    experiment: await runExperiment(experiment),
  }),
);
