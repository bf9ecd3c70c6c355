import { Simulation } from 'tickless';
import { attach, createRun, restoreRun, simulate } from 'tickless/network';
import { createLehmerGenerator } from '../../bench/workloads/delays.js';
import { FIXTURE_FINGERPRINTS, readFixture, updateChecksum } from './fixture.js';

const createQueueModel = (source, station = {}, fields = {}) => ({
  sources: { door: { to: 'desk', ...source } },
  stations: { desk: { service: 10, ...station } },
  ...fields,
});
const RANDOM_MODEL = createQueueModel({ rate: 1 }, { service: 'exponential(2)' });

function runModelUntil(model, time, options) {
  const run = createRun(model, options);
  run.runUntil(time);
  return run;
}

/** Returns the report at `endTime` of a fork of `run`. */
function runFork(run, options, endTime) {
  const fork = run.fork(options);
  fork.runUntil(endTime);
  return fork.getReport();
}

const matchError = (code, text = '') => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('a fork with params', () => {
  const getBusyRun = (station) => runModelUntil(createQueueModel({ times: [0, 0, 0] }, station), 4);

  test.each([
    ['more servers start the waiting customers at once', { 'stations.desk.servers': 3 }, 14],
    [
      'a schedule counts from time 0',
      {
        'stations.desk.servers': {
          steps: [
            [0, 1],
            [6, 3],
          ],
        },
      },
      16,
    ],
    ['a new service time applies only to customers who have not started', { 'stations.desk.service': 1 }, 12],
    ['new arrival times apply only after the fork', { 'sources.door.times': [1, 50] }, 60],
  ])('%s', (_, params, expectedEndTime) => {
    expect(runFork(getBusyRun(), { params }).now).toBe(expectedEndTime);
  });

  test('removing the patience cancels the pending timeouts', () => {
    const params = { 'stations.desk.patience': undefined };
    expect(runFork(getBusyRun({ patience: 5 }), { params }).system).toMatchObject({ completed: 3, reneged: 0 });
  });

  test('a new value of a variable releases the customers who wait for it', () => {
    const run = runModelUntil(createQueueModel({ times: [0] }, { waitUntil: 'open' }, { variables: { open: 0 } }), 4);
    expect(runFork(run, { params: { 'variables.open': 1 } }).now).toBe(14);
  });

  test('a higher limit restarts an exhausted source, and a lower one stops a source', () => {
    const run = runModelUntil(createQueueModel({ interarrival: 1, limit: 5 }), 3.5);
    expect(runFork(run, { params: { 'sources.door.limit': 2 } }).system.arrived).toBe(3);
    run.runUntil(20);
    expect(runFork(run, { params: { 'sources.door.limit': 7 } }).system.arrived).toBe(7);
  });

  test('a higher rate applies at once, although the pending arrival is distant', () => {
    const run = runModelUntil(createQueueModel({ rate: { steps: [[0, 1e-6]] } }), 100);
    const { arrived } = runFork(run, { params: { 'sources.door.rate.steps.0.1': 10 } }, 200).system;
    expect(Math.abs(arrived - 1000)).toBeLessThan(130);
  });

  test('a larger queue capacity resolves a deadlock', () => {
    const station = { service: 1, queueCapacity: 0, whenFull: 'block' };
    const stations = { a: { ...station, to: 'b' }, b: { ...station, to: 'a' } };
    const run = runModelUntil({ sources: { x: { times: [0], to: 'a' }, y: { times: [0], to: 'b' } }, stations }, 10);
    expect(restoreRun(run.saveSnapshot()).runUntil(20)).toMatchObject({ reason: 'deadlock', now: 1 });
    expect(runFork(run, { params: { 'stations.a.queueCapacity': 1 } }, 20)).toMatchObject({ reason: 'until', now: 20 });
  });

  test('customers keep a text that the new model no longer contains', () => {
    const model = createQueueModel(
      { times: [0, 6], attributes: { kind: "'old'" } },
      {},
      { report: { groupBy: 'kind' } },
    );
    const { groups } = runFork(runModelUntil(model, 4), { params: { 'sources.door.attributes.kind': "'new'" } });
    expect([groups.old.system.completed, groups.new.system.completed]).toEqual([1, 1]);
  });

  test.each([
    ['stations.desk.discipline', 'lifo'],
    ['stations.desk.preemptive', true],
    ['stations.other', { service: 1 }],
    ['timeTarget', 5],
  ])('a change of %s is rejected by name', (path, value) => {
    expect(() => getBusyRun().fork({ params: { [path]: value } })).toThrow(matchError('INVALID_ARGUMENT', path));
  });
});

describe('a fork with a replication', () => {
  test('has a future that depends only on the replication, and equals a reseeded Simulation', () => {
    const run = runModelUntil(RANDOM_MODEL, 50, { seed: 4 });
    const fingerprints = [undefined, 0, 1, 1].map((replication) => runFork(run, { replication }, 100).fingerprint);
    expect(new Set(fingerprints).size).toBe(3);
    const sim = new Simulation({ seed: 4 });
    attach(sim, RANDOM_MODEL);
    sim.run({ until: 50 });
    sim.reseed({ replication: 1 });
    sim.run({ until: 100 });
    expect(sim.fingerprint).toBe(fingerprints[3]);
  });

  test('draws the service times of waiting customers again', () => {
    const run = runModelUntil(createQueueModel({ times: [0], batch: 101 }, { service: 'exponential(1)' }), 0);
    const endTimes = Array.from({ length: 200 }, (_, replication) => runFork(run, { replication }).now);
    const mean = endTimes.reduce((sum, time) => sum + time) / 200;
    // The sum of 100 exponential times has the variance 100.
    expect(endTimes.reduce((sum, time) => sum + (time - mean) ** 2, 0) / 199).toBeCloseTo(100, -1.8);
  });

  test('consumes no further value of a sequence', () => {
    const model = createQueueModel(
      { interarrival: 1, limit: 3 },
      { service: { type: 'sequence', values: [10, 20, 30] } },
    );
    expect(runFork(runModelUntil(model, 5), { replication: 1 }).now).toBe(61);
  });

  test('with resetStats counts only what follows the fork', () => {
    const run = runModelUntil(createQueueModel({ times: [0, 0, 0, 30] }), 15);
    expect(runFork(run, { resetStats: true }).system).toMatchObject({ inSystemAtStart: 2, arrived: 1, completed: 3 });
  });
});

test('sim.reseed changes existing and later streams alike, until a reset', () => {
  const [earlySim, lateSim] = [new Simulation(), new Simulation()];
  const firstDraw = earlySim.random('a').uniform();
  for (const sim of [earlySim, lateSim]) sim.reseed({ replication: 0 });
  const draw = earlySim.random('a').uniform();
  expect([draw === firstDraw, lateSim.random('a').uniform()]).toEqual([false, draw]);
  lateSim.reset();
  expect(lateSim.random('a').uniform()).toBe(firstDraw);
  expect(() => lateSim.reseed({ replication: -1 })).toThrow(matchError('INVALID_ARGUMENT', 'got -1'));
});

test('a rejected call leaves the run unchanged, and a failed run cannot be saved', () => {
  const run = runModelUntil(RANDOM_MODEL, 10);
  expect(() => run.runUntil(5)).toThrow(matchError('INVALID_ARGUMENT', 'current time, 10'));
  expect(() => run.runUntil()).toThrow(matchError('ENDLESS_MODEL'));
  expect(() => run.fork({ params: { 'stations.desk.servers': -1 } })).toThrow(matchError('INVALID_MODEL'));
  expect(() => run.runUntil(15, { onProgress: () => run.dispose() })).toThrow(matchError('ALREADY_RUNNING'));
  run.runUntil(20);
  expect(run.getReport()).toEqual(simulate(RANDOM_MODEL, { until: 20 }));
  run.dispose();
  expect(() => run.getReport()).toThrow(matchError('DISPOSED'));
  const failedRun = createRun(createQueueModel({ times: [1] }, { service: '-now' }));
  expect(() => failedRun.runUntil()).toThrow(matchError('INVALID_ARGUMENT'));
  expect(() => failedRun.saveSnapshot()).toThrow(matchError('INVALID_ARGUMENT', 'stations.desk.service'));
});

test('the error for a model written as code names forkTime', () => {
  for (const model of [() => {}, { default() {} }, new Simulation()])
    expect(() => createRun(model)).toThrow(matchError('INVALID_ARGUMENT', 'forkTime'));
});

test('forks that are never disposed continue correctly after their instance is retired', () => {
  const run = runModelUntil(createQueueModel({ times: [0], batch: 20_000 }, { service: 'exponential(1)' }), 1);
  const fingerprints = Array.from({ length: 40 }, () => runFork(run, {}, 5).fingerprint);
  expect(new Set(fingerprints)).toEqual(new Set([simulate(run.model, { until: 5 }).fingerprint]));
});

describe('the stored snapshot of format version 1', () => {
  test('continues as the unbroken run does', () => {
    const run = restoreRun(readFixture());
    const fork = runFork(run, { replication: 3, params: { 'resources.operator.capacity': 4 } }, 200);
    expect([runFork(run, {}, 200).fingerprint, fork.fingerprint]).toEqual(FIXTURE_FINGERPRINTS);
    expect(runFork(run, {}, 200)).toEqual(simulate(run.model, { seed: run.seed, until: 200 }));
  });

  test.each([
    ['truncated', (bytes) => bytes.subarray(0, -1), 'checksum'],
    ['empty', (bytes) => bytes.subarray(0, 0), 'not a tickless snapshot'],
    ['altered', (bytes) => bytes.with(3000, bytes[3000] ^ 1), 'checksum'],
    ['of a later version', (bytes) => updateChecksum(bytes.with(8, 2)), 'format version 2'],
    ['altered in its model', (bytes) => updateChecksum(bytes.with(16, 0)), 'the model in the snapshot is invalid'],
  ])('is rejected when it is %s', (_, alterBytes, expectedText) => {
    expect(() => restoreRun(alterBytes(readFixture()))).toThrow(matchError('INVALID_SNAPSHOT', expectedText));
  });

  test('is rejected or runs when a byte is altered and the checksum is recomputed, and other runs still work', () => {
    const fixture = readFixture();
    const drawUniform = createLehmerGenerator(1);
    const outcomes = new Set();
    for (let count = 0; count < 400; count++) {
      const bytes = fixture.with(Math.floor(drawUniform() * fixture.length), Math.floor(drawUniform() * 256));
      try {
        const run = restoreRun(updateChecksum(bytes));
        if (run.now < 200) runFork(run, {}, run.now + 5);
        outcomes.add('ran');
      } catch (error) {
        outcomes.add(error.code ?? error);
      }
    }
    expect(outcomes).toEqual(new Set(['ran', 'INVALID_SNAPSHOT']));
    expect(runFork(restoreRun(fixture), {}, 200).fingerprint).toBe(FIXTURE_FINGERPRINTS[0]);
  });
});
