import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { bundleSelfContained, formatLicences, getBuildConstants } from './bindings/toolchain/bundle.js';
import { rootDirectory, sourceEntries } from './bindings/toolchain/entries.js';

const define = await getBuildConstants();

/**
 * `import script from './file.ts?bundle'` imports that file and its dependencies as the text of one script. The
 * playground's sandbox cannot load URLs, so it receives its worker in this form.
 * @type {import('vite').Plugin}
 */
const bundleAsText = {
  name: 'bundle-as-text',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('?bundle')) return;
    const { code, moduleIds } = await bundleSelfContained(id.slice(0, -'?bundle'.length), 'iife', define);
    for (const file of moduleIds) if (existsSync(file)) this.addWatchFile(file);
    return `export default ${JSON.stringify(code)};`;
  },
};

/**
 * The package has a second way to start an experiment's worker, from a file, for pages that forbid blobs. The
 * playground needs blobs anyway, so that file is omitted.
 * @type {import('vite').Plugin}
 */
const noWorkerFile = {
  name: 'no-worker-file',
  enforce: 'pre',
  transform: {
    filter: { id: /start-worker\.ts$/ },
    handler: (code) => code.replace("'./experiment-worker.js'", '/* @vite-ignore */ $&'),
  },
};

export default defineConfig({
  root: join(rootDirectory, 'web/playground'),
  base: './',
  define,
  plugins: [bundleAsText, noWorkerFile],
  resolve: {
    alias: Object.entries(sourceEntries).map(([name, file]) => ({ find: new RegExp(`^${name}$`), replacement: file })),
  },
  server: { host: '127.0.0.1', fs: { allow: [rootDirectory] } },
  worker: { format: 'es' },
  build: {
    outDir: join(rootDirectory, 'dist/playground'),
    emptyOutDir: true,
    target: 'es2022',
    chunkSizeWarningLimit: 3500,
    rolldownOptions: { output: { postFooter: formatLicences } },
  },
});
