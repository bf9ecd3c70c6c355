import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The root directory of the checkout. */
export const rootDirectory = fileURLToPath(new URL('../..', import.meta.url));

/** @type {Record<string, string[]>} */
const pathMappings = JSON.parse(readFileSync(join(rootDirectory, 'tsconfig.json'), 'utf8')).compilerOptions.paths;

/** The source file of each public entry point, by the name that users import. tsconfig.json holds the one list. */
export const sourceEntries = Object.fromEntries(
  Object.entries(pathMappings).map(([name, [file]]) => [name, join(rootDirectory, file)]),
);

/** The contents of package.json. */
export const manifest = JSON.parse(readFileSync(join(rootDirectory, 'package.json'), 'utf8'));
