// Builds and runs the GoogleTest suite.
// Usage: test-engine.js [--sanitize address,undefined|thread] [--filter GTEST_FILTER] [FILE_GLOB…]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildNativeTarget } from './native-build.js';
import { runProgram } from './shell.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sanitize: { type: 'string', default: '' }, filter: { type: 'string', default: '*' } },
});

const buildDirectory = buildNativeTarget('engine_tests', { sanitizers: values.sanitize, testFileGlobs: positionals });
runProgram(join(buildDirectory, 'tests/engine/engine_tests'), ['--gtest_brief=1', `--gtest_filter=${values.filter}`]);
