// Makes Node load a `.js` model that has ES module syntax, whatever the `type` in its package.json.
import { getNodeModule, readOptionalFile } from './platform.ts';

/** A resolve hook that marks a project file as an ES module if it has import or export and is invalid CommonJS. */
const HOOKS_SOURCE = String.raw`
import { readFileSync } from 'node:fs';
function detectFormat(resolved) {
  const extension = /^file:(?!.*\/node_modules\/).*\.([jt]s)$/.exec(resolved.url)?.[1];
  const source = extension ? readFileSync(new URL(resolved.url), 'utf8') : '';
  try {
    if (/(^|[;}])\s*(import|export)\b/m.test(source)) new Function(source);
    return resolved;
  } catch {
    return { ...resolved, format: extension === 'js' ? 'module' : 'module-typescript' };
  }
}
export function resolve(specifier, context, nextResolve) {
  const resolved = nextResolve(specifier, context);
  return resolved.then?.(detectFormat) ?? detectFormat(resolved);
}`;

let hasRegisteredHooks = false;

function isInCommonJsPackage(url: string): boolean {
  const manifest = readOptionalFile(new URL('package.json', url));
  if (manifest) return /"type"\s*:\s*"commonjs"/.test(manifest);
  const parent = new URL('..', url).href;
  return parent !== url && isInCommonJsPackage(parent);
}

/** Imports the module at `url`. Only a package of type "commonjs" pays for the hook, once per thread. */
export async function importModule(url: string): Promise<unknown> {
  if (getNodeModule && !hasRegisteredHooks && url.startsWith('file:') && isInCommonJsPackage(url)) {
    const hooksUrl = `data:text/javascript,${encodeURIComponent(HOOKS_SOURCE)}`;
    // Node 22.15 adds `registerHooks`, and later releases deprecate `register`.
    const loader: { register(url: string): void; registerHooks?(hooks: unknown): void } = getNodeModule('node:module');
    if (loader.registerHooks) loader.registerHooks(await importModule(hooksUrl));
    else loader.register(hooksUrl);
    hasRegisteredHooks = true;
  }
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url);
}

/** Suppresses Node's warning about an ES module in a package with no `type`. For the package's own threads only. */
export function hideModuleTypeWarning(): void {
  const listeners = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning: NodeJS.ErrnoException) => {
    if (warning.code !== 'MODULE_TYPELESS_PACKAGE_JSON') for (const listener of listeners) listener(warning);
  });
}
