// Installs the npm packages if they are missing, and passes its arguments to build.js, which imports some of them. npm
// runs this before it packs the checkout, and when a project installs the package from a git URL.
import { ensureNpmPackages } from './install.js';
import { runScript } from './shell.js';

ensureNpmPackages();
runScript('build.js', ...process.argv.slice(2));
