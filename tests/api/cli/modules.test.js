import { mkdirSync } from 'node:fs';
import { useCommand } from './command.js';

const { tickless, getPath, readText, writeText } = useCommand();

test.each(['1', '2'])('the command exits when the model leaves a timer running: %s replications', (count) => {
  writeText('model.mjs', "setInterval(() => {}, 1000); export default (sim) => sim.tally('one').add(1);");
  expect(tickless('run', 'model.mjs', '--replications', count)).toMatchObject({ status: 0, stderr: '' });
});

test('the command completes the asynchronous writes of a model that leaves a timer running', () => {
  writeText(
    'model.mjs',
    `import { appendFile } from 'node:fs/promises';
    setInterval(() => {}, 1000);
    const writeTrace = async () => { for (let row = 0; row < 3000; row++) await appendFile('trace.txt', 'x'); };
    export default () => void writeTrace();`,
  );
  expect(tickless('run', 'model.mjs').status).toBe(0);
  expect(readText('trace.txt')).toHaveLength(3000);
});

describe('in a package of type commonjs', () => {
  beforeEach(() => writeText('package.json', { type: 'commonjs' }));

  test.each(['1', '2'])('a .js model can import ES modules and CommonJS modules: %s replications', (count) => {
    writeText('esm.js', 'export const two = 2;');
    writeText('cjs.js', '// export three\nexports.three = 3;');
    const imports = "import { two } from './esm.js'; import { three } from './cjs.js';";
    writeText('model.js', `${imports} export default (sim) => sim.tally('x').add(two * three);`);
    const { status, stdout, stderr } = tickless('run', 'model.js', '--replications', count, '--format', 'csv');
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout).toContain('tallies.x.mean,6,');
  });

  test('a CommonJS model runs', () => {
    writeText('model.js', "module.exports = (sim) => sim.tally('x').add(6);");
    expect(tickless('run', 'model.js', '--format', 'csv').stdout).toContain('tallies.x.mean,6,');
  });

  test('a syntax error is reported at its own line', () => {
    writeText('model.js', 'export const about = {};\nexport default (;');
    expect(tickless('run', 'model.js')).toMatchObject({ status: 1, stderr: expect.stringContaining('model.js:2') });
  });
});

describe('a single run', () => {
  test.each([
    ['a call to Math.random', "export default (sim) => sim.tally('x').add(Math.random());", 'Math.random'],
    [
      'Math.random at load time',
      "const x = Math.random(); export default (sim) => sim.tally('x').add(x);",
      'Math.random',
    ],
    [
      'a saved reference to Math.random',
      'const { random } = Math; export default (sim) => { sim.every(1, () => sim.now === 1_100_000 && random()); };',
      'Math.random',
    ],
    ['Math.random after an await', 'export default async () => { await null; Math.random(); };', 'Math.random'],
    ['Math.random while an imported file loads', "import './helper.cjs'; export default () => {};", 'Math.random'],
  ])('warns about %s', (_, source, expected) => {
    writeText('model.mjs', source);
    writeText('helper.cjs', 'exports.x = Math.random();');
    const { warnings } = JSON.parse(tickless('run', 'model.mjs', '--until', '1200000', '--format', 'json').stdout);
    expect(warnings).toEqual([{ code: 'NOT_REPEATABLE', message: expect.stringContaining(expected) }]);
  });

  test('ignores Math.random while an installed package loads', () => {
    mkdirSync(getPath('node_modules/ids'), { recursive: true });
    writeText('node_modules/ids/index.js', 'exports.id = Math.random();');
    writeText('model.mjs', "import 'ids'; export default () => {};");
    expect(JSON.parse(tickless('run', 'model.mjs', '--format', 'json').stdout).warnings).toEqual([]);
  });

  test('calls the model once, so its side effects are not repeated', () => {
    const source = "const { appendFileSync } = process['getBuiltinModule']('fs');";
    writeText('model.mjs', `${source} export default () => appendFileSync('trace.txt', 'x');`);
    tickless('run', 'model.mjs');
    expect(readText('trace.txt')).toBe('x');
  });
});
