// Cold starts of complete programs.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { createSingleStationModel } from './networks.js';

const runNode = (...args) =>
  execFileSync(process.execPath, args, { cwd: rootDirectory, encoding: 'utf8', stdio: 'pipe' });

/** Measures the time from the import to the first event in `count` new processes, and returns the median. */
export function prepareFirstEvent() {
  const program = `
    const start = performance.now();
    const { Simulation } = await import('tickless');
    const sim = new Simulation();
    sim.schedule(1, () => console.log(performance.now() - start));
    sim.run();`;
  return (count) => {
    const times = Float64Array.from({ length: count }, () => runNode('--input-type=module', '-e', program)).sort();
    return { checkValue: Number(times[0] > 0), cost: times[count >> 1] * 1e6 };
  };
}

/** Runs `command` `count` times, and returns the fraction of `expected` customers that it reports as completed. */
const repeatCommand = (expected, command) => (count) => {
  let completedCount = 0;
  for (let i = 0; i < count; i++) completedCount += command();
  return completedCount / count / expected;
};

function writeInputFile(name, text) {
  const file = join(rootDirectory, 'build', 'bench', name);
  writeFileSync(file, text);
  return file;
}

const runCommand = (model, ...args) =>
  JSON.parse(runNode('dist/cli/main.js', 'run', model, '--format', 'json', ...args));

/** One M/M/1 run of `size` customers. */
export function prepareRun({ size }) {
  const model = writeInputFile('model.json', JSON.stringify(createSingleStationModel(size)));
  return repeatCommand(size, () => runCommand(model).system.completed);
}

/** A sweep over three server counts, with `size` replications of a thousand customers. */
export function prepareSweep({ size }) {
  const model = writeInputFile('model.json', JSON.stringify(createSingleStationModel(1000)));
  const args = ['--set', 'stations.desk.servers=1,2,3', '--replications', `${size}`];
  return repeatCommand(1000, () => runCommand(model, ...args).scenarios[2].metrics['system.completed'].mean);
}

/** A run whose `size` arrivals and services come from a CSV file. */
export function prepareFromLog({ size }) {
  writeInputFile(
    'log.csv',
    ['arrived,service', ...Array.from({ length: size }, (_, i) => `${i},${(i % 17) / 10}`)].join('\n'),
  );
  const createColumn = (name) => ({ file: 'log.csv', column: name });
  const network = {
    sources: { door: { times: createColumn('arrived'), to: 'desk' } },
    stations: { desk: { service: { type: 'sequence', values: createColumn('service') } } },
  };
  const model = writeInputFile('model.json', JSON.stringify(network));
  return repeatCommand(size, () => runCommand(model).system.completed);
}

export const prepareBareNode = () => repeatCommand(1, () => Number(runNode('-p', '1')));
