import type { ImportDeclaration } from 'acorn';
import * as core from 'tickless';
import * as network from 'tickless/network';
import { parseModule, SourceError } from './syntax.ts';

/** The name that the model's code has in stack traces. */
export const MODEL_URL = 'model.js';

export interface ModelModule {
  default: (sim: core.Simulation, params: Record<string, unknown>) => unknown;
  about?: { params?: Record<string, unknown> };
}

const IMPORTABLE_PACKAGES = new Map<unknown, object>([
  ['tickless', core],
  ['tickless/network', network],
]);

const createModuleUrl = (code: string): string => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));

/** Runs `code` as a module. Workers have no import maps, so each import is rewritten to this worker's copy of the package. */
export async function importModel(code: string): Promise<ModelModule> {
  Object.assign(globalThis, { ticklessPackages: IMPORTABLE_PACKAGES });
  let linkedCode = code;
  for (const node of parseModule(code).body.toReversed()) {
    if (node.type !== 'ImportDeclaration') continue;
    linkedCode = `${linkedCode.slice(0, node.source.start)}'${createModuleUrl(createReexportModule(node))}'${linkedCode.slice(node.source.end)}`;
  }
  const module = await import(createModuleUrl(`${linkedCode}\n//# sourceURL=${MODEL_URL}`));
  if (typeof module.default !== 'function') {
    throw new Error('The default export must be a function: export default (sim, params) => { … }');
  }
  return module;
}

/** Returns the code of a module that re-exports the imported package. Throws for an unknown package or export. */
function createReexportModule({ source, specifiers }: ImportDeclaration): string {
  const packageExports = IMPORTABLE_PACKAGES.get(source.value);
  const hint = "In the playground, a model can import only 'tickless' and 'tickless/network'";
  if (!packageExports) throw new SourceError(`${hint}; got ${source.raw}`, source);
  for (const specifier of specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') continue;
    const importedName = specifier.type === 'ImportSpecifier' ? specifier.imported : { value: 'default' };
    const name = String('name' in importedName ? importedName.name : importedName.value);
    if (!(name in packageExports)) throw new SourceError(`${source.raw} has no export named ${name}`, specifier);
  }
  return `export const { ${Object.keys(packageExports).join()} } = ticklessPackages.get(${source.raw});`;
}
