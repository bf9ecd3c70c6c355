import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { sourceEntries } from '../../bindings/toolchain/entries.js';
import { expected } from './expected.js';
import { getCodeBlocks, trimOutput } from './markdown.js';
import { getToolPath, runProgram, useProject } from './project.js';

const cwd = useProject();
const runNode = (...args) => runProgram(process.execPath, args, { cwd });
const entryPoints = Object.keys(sourceEntries);

describe('the installed tarball', () => {
  test("runs the README's first program", () => {
    const { code, output } = getCodeBlocks('README.md').find((block) => block.language === 'js');
    expect(trimOutput(runNode('--input-type=module', '-e', code))).toBe(trimOutput(output));
  });

  test('runs models when loaded with import', () => {
    expect(JSON.parse(runNode('import.mjs'))).toEqual(expected);
    expect(expected.processes.served).toBe(500);
  });

  test('runs models when loaded with require', () => {
    const program = `import('./models.mjs').then(require('./require.cjs')).then(JSON.stringify).then(console.log)`;
    expect(JSON.parse(runNode('-e', program))).toEqual(expected);
  });

  test('has one instance of each of its two modules, and one TicklessError, through import, require and every entry point', () => {
    const program = `
      let instanceCount = 0;
      WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (Type, args) => (instanceCount++, new Type(...args)) });
      const required = require('tickless');
      Promise.all([import('tickless'), import('tickless/network'), import('./models.mjs')]).then(([core, network, models]) => {
        models.runProcesses(core), models.runProcesses(required), models.runNetwork(network);
        try { network.simulate({}); } catch (error) {
          console.log(instanceCount, core.TicklessError === required.TicklessError, error instanceof required.TicklessError);
        }
      });`;
    expect(runNode('-e', program)).toBe('2 true true\n');
  });

  test.each(entryPoints)('%s loads with no DOM', (name) => {
    const program = `import('${name}').then((module) => console.log(Object.keys(module).length > 0, require('${name}') !== null))`;
    expect(runNode('-e', program)).toBe('true true\n');
  });

  test('works in a Jest project with no configuration', () => {
    buildSync({ absWorkingDir: cwd, entryPoints: ['models.mjs'], format: 'cjs', outfile: 'models.cjs' });
    const suite = `
      test('models', async () => {
        expect(await require('./require.cjs')(require('./models.cjs'))).toEqual(${JSON.stringify(expected)});
      });
      test('one TicklessError', () => {
        expect(() => require('tickless/network').simulate({})).toThrow(require('tickless').TicklessError);
      });
      test.each(${JSON.stringify(entryPoints)})('%s loads', (name) => expect(require(name)).toBeDefined());`;
    writeFileSync(join(cwd, 'models.test.js'), suite);
    const { numPassedTests } = JSON.parse(runProgram(getToolPath('jest'), ['--json'], { cwd }));
    expect(numPassedTests).toBe(2 + entryPoints.length);
  });

  test('can be bundled for Node', () => {
    const options = { absWorkingDir: cwd, bundle: true, platform: 'node', format: 'esm', outfile: 'bundled.mjs' };
    expect(buildSync({ ...options, entryPoints: ['import.mjs'] }).warnings).toEqual([]);
    expect(JSON.parse(runNode('bundled.mjs'))).toEqual(expected);
  });

  test.each([
    ['nodenext', 'nodenext', 'typed.mts'],
    ['nodenext', 'nodenext', 'typed.cts'],
    ['bundler', 'preserve', 'typed.mts'],
  ])('has strict types with %s resolution (module %s, %s)', (resolution, module, file) => {
    copyFileSync(join(cwd, 'typed.ts'), join(cwd, file));
    const options = [
      '--strict',
      '--noEmit',
      '--target',
      'es2022',
      '--module',
      module,
      '--moduleResolution',
      resolution,
    ];
    expect(runProgram(getToolPath('tsc'), [...options, file], { cwd })).toBe('');
  });

  test('has a command that sweeps a bundled example', () => {
    const model = 'node_modules/tickless/dist/examples/call-centre.json';
    const sweep = ['--set', 'stations.agents.servers=8,9', '--replications', '2', '--format', 'json'];
    const { scenarios } = JSON.parse(runProgram('npx', ['--no', 'tickless', 'run', model, ...sweep], { cwd }));
    expect(scenarios.map((scenario) => scenario.metrics['stations.agents.wait.p95'].count)).toEqual([2, 2]);
  });

  test('has the JSON Schema of a network', () => {
    expect(runNode('-p', `'stations' in require('tickless/network.schema.json').properties`)).toBe('true\n');
  });

  test('has a core that loads no other code, and is under 160 kB minified and gzipped', () => {
    const options = {
      absWorkingDir: cwd,
      bundle: true,
      minify: true,
      write: false,
      metafile: true,
      platform: 'neutral',
    };
    const { metafile, outputFiles } = buildSync({ ...options, entryPoints: ['tickless'] });
    const files = Object.keys(metafile.inputs);
    expect(files.filter((file) => !file.startsWith('node_modules/tickless/dist/'))).toEqual([]);

    const code = files.map((file) => readFileSync(join(cwd, file), 'utf8')).join('');
    const sources = [...code.matchAll(/^\/\/ ((?:bindings|web|node_modules)\/\S*)$/gm)].map((match) => match[1]);
    expect(sources).toContain('bindings/wasm/generated/engine.js');
    expect(sources.filter((file) => /^(web|node_modules)|\/(network|experiment|fit|cli)\b/.test(file))).toEqual([]);
    expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(160_000);
  });

  test('passes publint', () => {
    expect(runProgram(getToolPath('publint'), ['--strict', 'tickless.tgz'], { cwd })).toContain('All good');
  });

  test('passes "Are the types wrong?"', () => {
    expect(runProgram(getToolPath('attw'), ['tickless.tgz', '--entrypoints', ...entryPoints], { cwd })).toContain(
      'No problems found',
    );
  });
});
