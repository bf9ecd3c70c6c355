import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { draws, experiment, findReplicationsBelow, getExpectedDraws, getFixturePath, hostModel } from './library.js';

/** Returns a factory of in-thread workers for `model`, with counts of the messages sent and the workers alive. */
function createHostedModel(model) {
  const counts = { messages: 0, alive: 0 };
  const startWorker = () => {
    const { port1, port2 } = new MessageChannel();
    hostModel(model, port2);
    counts.alive++;
    return {
      addEventListener: (type, listener) => port1.addEventListener(type, listener),
      postMessage(message) {
        counts.messages++;
        port1.postMessage(message);
      },
      terminate() {
        counts.alive--;
        port1.close();
      },
    };
  };
  return { startWorker, counts };
}

test.each([
  ['throws', 'throw', { kind: 'error', message: 'the draw is too small' }],
  ['makes its worker exit', 'exit', { kind: 'crash', message: 'its worker crashed: it exited with status 3' }],
  ['leaves an uncaught error', 'crash', { kind: 'crash', message: 'its worker crashed: the draw is too small' }],
])(
  'a replication that %s is reported by scenario and index, and the rest of its batch is retained',
  async (_, failureMode, failure) => {
    const sweep = { below: [0, 0.015] };
    const result = await experiment({ model: draws, params: { failureMode }, sweep, replications: 200, workers: 2 });

    const failures = findReplicationsBelow(0.015, 200).map((replication) => ({ scenario: 1, replication, ...failure }));
    expect(failures.length).toBeGreaterThan(1);
    expect(result.failures).toEqual(failures);
    expect(result.scenarios.map((scenario) => scenario.failures)).toEqual([[], failures]);
    expect(result.scenarios[1].metrics['tallies.draw.mean']).toMatchObject({
      count: 200 - failures.length,
      values: getExpectedDraws(200).map((draw) => (draw < 0.015 ? null : draw)),
    });
  },
);

test('a deadlock is a failure that names its stations', async () => {
  const model = require('./fixtures/deadlock.json');
  const { failures, scenarios } = await experiment({ model, until: 100, replications: 1, workers: 1 });
  const message = 'deadlock at 5: a, b block each other';
  expect(failures).toEqual([{ scenario: 0, replication: 0, kind: 'deadlock', message }]);
  expect(scenarios[0].metrics).toEqual({});
});

test('a model that stops during its warm-up fails', async () => {
  const model = (sim) => sim.schedule(1, () => sim.stop());
  const { failures } = await experiment({ model, warmup: 5, until: 10, replications: 1 });
  expect(failures[0].message).toBe('the model stopped at 1, before its warm-up ended at 5');
});

test.each([
  ['is missing', getFixturePath('absent.js'), /cannot load .*absent\.js/],
  ['has a syntax error', 'data:text/javascript,export default (', /cannot load the model/],
  ['exports no function', 'data:text/javascript,export default 5', /must export a function .* got 5/],
  ['exits its worker while it loads', 'data:text/javascript,process.exit(4)', /crashed while it loaded .* status 4/],
])('a module that %s rejects the experiment', async (_, model, message) => {
  await expect(experiment({ model, workers: 2 })).rejects.toMatchObject({
    code: 'INVALID_MODEL',
    message: expect.stringMatching(message),
  });
});

test('progress counts up to the total, failures included', async () => {
  const updates = [];
  const onProgress = (progress) => updates.push(progress);
  await experiment({ model: draws, sweep: { below: [0, 1e9] }, replications: 50, workers: 2, onProgress });
  expect(updates.at(-1)).toEqual({ done: 100, total: 100, failed: 50 });
  expect(updates.map(({ done }) => done)).toEqual(updates.map(({ done }) => done).sort((a, b) => a - b));
  expect(updates.length).toBeGreaterThan(2);
});

test('short replications are sent in batches', async () => {
  const { startWorker, counts } = createHostedModel((sim) => sim.tally('one').add(1));
  const { scenarios } = await experiment({ model: { startWorker }, replications: 3000, workers: 2 });
  expect(scenarios[0].metrics['tallies.one.mean']).toMatchObject({ mean: 1, count: 3000 });
  expect(counts.messages).toBeLessThan(1000);
  expect(counts.alive).toBe(0);
});

test('an error from onProgress rejects the experiment and terminates its workers', async () => {
  const { startWorker, counts } = createHostedModel(() => {});
  const onProgress = () => JSON.parse('{');
  await expect(experiment({ model: { startWorker }, workers: 3, onProgress })).rejects.toThrow('JSON');
  expect(counts.alive).toBe(0);
});

test('user-created Node workers host a model alongside their own messages, and are all terminated', async () => {
  const threads = [];
  const startWorker = () => {
    const thread = new Worker(getFixturePath('thread.js'));
    thread.unref();
    for (const message of [null, 'text', { id: 1, type: 'RELEASE' }, { argumentList: 5 }]) thread.postMessage(message);
    threads.push(thread);
    return thread;
  };
  const params = { below: 0.1, failureMode: 'exit' };
  const { scenarios } = await experiment({ model: { startWorker }, params, replications: 20, workers: 2 });
  expect(scenarios[0].metrics['tallies.draw.mean'].values).toEqual(
    getExpectedDraws(20).map((x) => (x < 0.1 ? null : x)),
  );
  expect(threads.length).toBeGreaterThan(2);
  expect(threads.map(({ threadId }) => threadId)).toEqual(threads.map(() => -1));
});

test('a hosted model that fails to load rejects the experiment', async () => {
  const { startWorker } = createHostedModel(Promise.reject(new Error('module not found')));
  await expect(experiment({ model: { startWorker }, workers: 2 })).rejects.toThrow(
    'cannot load the model: module not found',
  );
});

test('a signal that is already aborted starts no worker', async () => {
  const startWorker = jest.fn();
  await expect(experiment({ model: { startWorker }, signal: AbortSignal.abort('aborted') })).rejects.toBe('aborted');
  expect(startWorker).not.toHaveBeenCalled();
});

test('an abort stops an experiment in the calling thread', async () => {
  const controller = new AbortController();
  const model = jest.fn();
  const onProgress = () => setTimeout(() => controller.abort('aborted'));
  await expect(experiment({ model, replications: 1e6, signal: controller.signal, onProgress })).rejects.toBe('aborted');
  expect(model.mock.calls.length).toBeLessThan(1000);
});

test('an abort terminates workers in an endless loop, so that the process can exit', () => {
  const program = `
    import { experiment } from ${JSON.stringify(join(rootDirectory, 'dist/experiment.js'))};
    const controller = new AbortController();
    const onProgress = () => setTimeout(() => controller.abort('aborted'), 50);
    const options = { params: { failureMode: 'spin' }, sweep: { below: [0, 1e9] }, replications: 2, workers: 2 };
    await experiment({ model: ${JSON.stringify(draws)}, ...options, onProgress, signal: controller.signal }).catch(console.log);`;
  const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', program], {
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: 'aborted\n' });
});

test('a worker is not terminated while it loads the model', async () => {
  const controller = new AbortController();
  const log = [];
  const startWorker = () => {
    const { port1, port2 } = new MessageChannel();
    hostModel(() => {}, port2);
    return {
      addEventListener: (type, listener) => port1.addEventListener(type, listener),
      postMessage(message) {
        controller.abort(new Error('aborted'));
        setTimeout(() => {
          log.push('loaded');
          port1.postMessage(message);
        }, 20);
      },
      terminate() {
        log.push('terminated');
        port1.close();
      },
    };
  };
  await expect(experiment({ model: { startWorker }, workers: 1, signal: controller.signal })).rejects.toThrow(
    'aborted',
  );
  expect(log.slice(0, 2)).toEqual(['loaded', 'terminated']);
});
