// Installs the npm packages, builds the playground and serves it on the loopback address. Options are passed to `vite preview`.
import { runNpmBinary, runScript } from './shell.js';

runScript('prepare.js', 'playground');
runNpmBinary('vite', ['preview', ...process.argv.slice(2)]);
