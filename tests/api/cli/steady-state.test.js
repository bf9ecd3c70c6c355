import { estimateSteadyState, experiment, getFixturePath, queue } from '../experiment/library.js';
import { useCommand } from './command.js';

const { tickless, listFiles, writeText } = useCommand();
const QUEUE_PATH = getFixturePath('queue.json');

test('an endless network without until runs to its steady state, at the precision of --precision', async () => {
  const { stdout } = tickless('run', QUEUE_PATH, '--precision', 'system.time.p90=10%', '--format', 'json');
  const options = { model: queue, metrics: ['system.time.p90'], relativePrecision: 0.1, workers: 0 };
  expect(JSON.parse(stdout)).toEqual(await estimateSteadyState(options));
});

test("--steady-state ignores the model's until, and exits with status 1 for an overloaded station", () => {
  writeText('overloaded.json', { ...queue, until: 10, stations: { desk: { service: 50 } } });
  const expectedError = expect.stringContaining('no steady state: the queue of the station "desk" grew');
  expect(tickless('run', 'overloaded.json', '--steady-state')).toMatchObject({ status: 1, stderr: expectedError });
});

test('--warmup auto uses the time that experiment chooses, and --visit-log writes a file for each replication', async () => {
  const flags = ['--until', '500', '--warmup', 'auto', '--replications', '2', '--visit-log', 'visits.csv'];
  const { stdout } = tickless('run', QUEUE_PATH, ...flags, '--format', 'json');
  const options = { model: queue, until: 500, warmup: 'auto', replications: 2, workers: 0 };
  expect(JSON.parse(stdout)).toEqual(await experiment(options));
  expect(listFiles()).toEqual(['visits-0.csv', 'visits-1.csv']);
});

test('--visit-log is a usage error if the file of a replication is the model', () => {
  writeText('queue-1.json', queue);
  const result = tickless('run', 'queue-1.json', '--until', '5', '--replications', '2', '--visit-log', 'queue.json');
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('would replace queue-1.json') });
});
