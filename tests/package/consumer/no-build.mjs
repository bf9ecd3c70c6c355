import { runNetwork, runProcesses } from './models.mjs';
import * as tickless from './node_modules/tickless/dist/standalone.js';
import { renderResults } from './render-results.mjs';

renderResults(tickless, { processes: runProcesses(tickless), network: runNetwork(tickless) });
