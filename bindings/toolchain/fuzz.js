// Builds and runs the libFuzzer targets, tests/engine/fuzz/NAME_fuzzer.cpp, with sanitizers. The corpus and any failing
// input are written to build/fuzz/NAME.
// Usage: fuzz.js [SECONDS] [NAME…]   (SECONDS is the time limit of each target; all targets run by default)
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFuzzCompiler } from './compilers.js';
import { rootDirectory } from './entries.js';
import { buildNativeTarget, MEMORY_SANITIZERS } from './native-build.js';
import { exitWithError, runProgram } from './shell.js';

const FUZZER_DIRECTORY = 'tests/engine/fuzz';
/** The targets that run fewer than 1,000 inputs in a test, because each input is a whole simulation. */
const TEST_RUN_COUNTS = /** @type {Record<string, number>} */ ({ snapshot: 150 });

const availableNames = readdirSync(join(rootDirectory, FUZZER_DIRECTORY)).flatMap(
  (fileName) => /^(.+)_fuzzer\.cpp$/.exec(fileName)?.[1] ?? [],
);
const requestedNames = process.argv.slice(2);
const timeLimitSeconds = /^\d+$/.test(requestedNames[0] ?? '') ? requestedNames.shift() : undefined;
for (const name of requestedNames.filter((name) => !availableNames.includes(name))) {
  exitWithError(`Unknown fuzzer '${name}'. The fuzzers are ${availableNames.join(', ')}.`);
}

ensureFuzzCompiler();
const buildDirectory = buildNativeTarget('fuzzers', {
  sanitizers: MEMORY_SANITIZERS,
  isOptimized: timeLimitSeconds !== undefined,
});

for (const name of requestedNames.length > 0 ? requestedNames : availableNames) {
  const outputDirectory = join(rootDirectory, 'build/fuzz', name);
  const corpusDirectory = join(outputDirectory, 'corpus');
  mkdirSync(corpusDirectory, { recursive: true });
  // Without a time limit, the run count and the seed are fixed, so the test does the same work on every machine.
  const limitArguments = timeLimitSeconds
    ? [`-max_total_time=${timeLimitSeconds}`, corpusDirectory]
    : [`-runs=${TEST_RUN_COUNTS[name] ?? 1000}`, '-seed=1', '-verbosity=0', '-print_funcs=0'];
  runProgram(join(buildDirectory, FUZZER_DIRECTORY, `${name}_fuzzer`), [
    ...['-max_len=512', '-len_control=0', '-malloc_limit_mb=500', `-artifact_prefix=${outputDirectory}/`],
    ...limitArguments,
  ]);
}
