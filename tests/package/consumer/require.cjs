const core = require('tickless');
const network = require('tickless/network');
const experiment = require('tickless/experiment');

/** Runs the models with the package loaded by `require`. */
module.exports = async ({ runExperiment, runNetwork, runProcesses }) => ({
  processes: runProcesses(core),
  network: runNetwork(network),
  experiment: await runExperiment(experiment),
});
