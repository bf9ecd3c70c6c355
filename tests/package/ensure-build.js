import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';

/**
 * Rebuilds the outdated parts of the package, and returns the path of dist/.
 * @param {...('library' | 'types' | 'standalone' | 'playground')} parts Default: all parts.
 */
export function ensureBuild(...parts) {
  // Jest sets NODE_ENV to 'test', which would make Vite produce a development build.
  const env = { ...process.env, NODE_ENV: 'production' };
  execFileSync(process.execPath, [join(rootDirectory, 'bindings/toolchain/build.js'), ...parts], { env });
  return join(rootDirectory, 'dist');
}
