import * as core from 'tickless';
import { runProcesses } from './models.mjs';

postMessage(runProcesses(core));
