import * as core from 'tickless';
import * as network from 'tickless/network';
import { runNetwork, runProcesses } from './consumer/models.mjs';

/** The results of the consumer's models on the sources. Every installed form of the package must match them. */
export const expected = {
  processes: runProcesses(core),
  network: runNetwork(network),
  experiment: [0, 1, 2, 3].map((replication) => runNetwork(network, replication).meanTime),
};
