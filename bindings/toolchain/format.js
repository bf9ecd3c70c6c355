// Formats the files given, or else the whole checkout, and applies Biome's safe fixes.
import { ensureClangTool } from './install.js';
import { listCppFiles, runNpmBinary, runProgram } from './shell.js';

const paths = process.argv.slice(2);
const cppFiles = listCppFiles(paths);
if (cppFiles.length > 0) runProgram(ensureClangTool('clang-format'), ['-i', ...cppFiles]);
runNpmBinary('biome', ['check', '--write', '--no-errors-on-unmatched', ...paths]);
