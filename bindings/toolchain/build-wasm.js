// Builds the Wasm module, and writes it with its types to bindings/wasm/generated.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, configure } from './cmake.js';
import { emscripten } from './emscripten.js';
import { root } from './entries.js';
import { fail, run } from './shell.js';
import { splitWasm } from './split-wasm.js';

const folder = join(root, 'build/wasm');
const generated = join(root, 'bindings/wasm/generated');

/**
 * Copies one of the linker's outputs to the generated folder, with one passage replaced.
 * @param {string} name
 * @param {RegExp} passage
 * @param {string} replacement
 */
function publish(name, passage, replacement) {
  const text = readFileSync(join(folder, 'bindings/wasm', name), 'utf8');
  if (!passage.test(text)) fail(`Emscripten's ${name} no longer matches ${passage}.`);
  writeFileSync(join(generated, name), text.replace(passage, replacement));
}

const { bin, env } = emscripten();
if (!existsSync(join(folder, 'build.ninja'))) configure(folder, [], { wrapper: join(bin, 'emcmake'), env });
build(folder, env);

mkdirSync(generated, { recursive: true });
// An ES module, but without the `import.meta` that -sEXPORT_ES6 brings and that CommonJS users cannot parse.
publish('engine.js', /if \(typeof exports === 'object'[\s\S]*$/, 'export default createEngine;\n');
// Emscripten declares the views of the module's memory as `any`.
publish(
  'engine.d.ts',
  /declare namespace RuntimeExports \{[^}]*\}/,
  'declare const RuntimeExports: { HEAPF64: Float64Array; HEAP32: Int32Array; HEAPU32: Uint32Array; wasmExports: WebAssembly.Exports };',
);

// Hexadecimal keeps the bytes aligned for gzip, which makes it a fifth smaller than base64 would be.
const binaryen = run(join(bin, 'em-config'), ['BINARYEN_ROOT'], { stdio: 'pipe', env }).trim();
for (const [name, code] of Object.entries(splitWasm(join(folder, 'bindings/wasm'), join(binaryen, 'bin')))) {
  writeFileSync(join(generated, `${name}-code.ts`), `export default '${code.toString('hex')}' as string;\n`);
}
