import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { ensureBuild } from '../../package/ensure-build.js';

ensureBuild('library');

/**
 * Calls an export of a module in scenarios/, on the built package, in a separate process with a heap limit and a
 * timeout, and returns its result. A Wasm trap, an abort or a hang fails only the calling test.
 */
export function runScenario(name, ...args) {
  const script = join(rootDirectory, 'tests/api/misuse/scenarios/main.js');
  const command = [
    '--expose-gc',
    '--max-old-space-size=2000',
    script,
    name,
    ...args.map((argument) => JSON.stringify(argument)),
  ];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', timeout: 300_000 }));
}
