import { LIMITS } from './errors.ts';

/** Loads a Node module; `undefined` in a browser. Browser bundlers reject a static import, and Jest rejects `import()`. */
export const getNodeModule = globalThis.process?.getBuiltinModule as NodeJS.Process['getBuiltinModule'] | undefined;

/** Returns the text of a file, or '' if it cannot be read. */
export function readOptionalFile(path: string | URL): string {
  try {
    return getNodeModule?.('node:fs').readFileSync(path, 'utf8') ?? '';
  } catch {
    return '';
  }
}

/** Returns the lowest CPU quota, in cores, of this process's cgroups (v1 and v2) and their ancestors, or Infinity. */
function readCpuQuota(): number {
  const readSetting = (path: string) => readOptionalFile(`/sys/fs/cgroup/${path}`);
  let minQuota = Infinity;
  for (const [, controllers, path] of readOptionalFile('/proc/self/cgroup').matchAll(/^\d+:(|.*\bcpu\b.*?):(\/.*)/gm)) {
    // A container may mount its own cgroup as the root, in which case only the last iteration finds a file.
    for (const segments = path.split('/'); segments.length > 0; segments.pop()) {
      const directory = controllers + segments.join('/');
      const [quota, period] = controllers
        ? ['quota', 'period'].map((name) => readSetting(`${directory}/cpu.cfs_${name}_us`))
        : readSetting(`${directory}/cpu.max`).split(' ');
      const coreCount = Number(quota) / Number(period);
      if (coreCount > 0) minQuota = Math.min(minQuota, coreCount);
    }
  }
  return minQuota;
}

/** Returns the number of cores that this process or page may use, limited to `LIMITS.workers`. */
export function getDefaultWorkerCount(): number {
  const coreCount = getNodeModule?.('node:os').availableParallelism() ?? navigator.hardwareConcurrency;
  return Math.min(coreCount, Math.ceil(readCpuQuota()), LIMITS.workers);
}

/** Returns an absolute URL, because a worker has another base. A path is relative to the working directory or page. */
export function resolveModuleUrl(model: string | URL): string {
  if (!getNodeModule) return new URL(model, globalThis.document?.baseURI ?? location.href).href;
  const hasScheme = /^[a-z][a-z\d+.-]+:/i.test(String(model)); // One letter before the colon is a Windows drive.
  return hasScheme ? String(model) : getNodeModule('node:url').pathToFileURL(String(model)).href;
}
