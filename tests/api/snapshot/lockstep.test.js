import { isDeepStrictEqual } from 'node:util';
import { compileModel, createRun, restoreRun, simulate } from 'tickless/network';
import { generateFlowModel } from '../flow/model-generator.js';

const MODEL_COUNT = Number(process.env.TICKLESS_SNAPSHOT_MODEL_COUNT ?? 60);

/** Integer times coincide with events, shifts and the ends of intervals and of the warm-up. */
const listCutTimes = (seed) => [0, 1 + (seed % 4), 5, 7.5, 10, 14, 15 + (seed % 9), 30, 45.25, 90];

// Much faster than toEqual, which is called only to print a difference.
function expectIdentical(actual, expected) {
  if (!isDeepStrictEqual(actual, expected)) expect(actual).toStrictEqual(expected);
}

function checkModels(checkModel) {
  for (let seed = 0; seed < MODEL_COUNT; seed++) {
    try {
      checkModel(compileModel(generateFlowModel(seed)), { seed, warmup: [0, 5, 6.5][seed % 3] });
    } catch (error) {
      throw new Error(`generateFlowModel(${seed}): ${error.message}`, { cause: error });
    }
  }
}

test('a run that is saved and restored at every cut has the state and the report of the unbroken run', () => {
  checkModels((model, options) => {
    const unbrokenRun = createRun(model, options);
    let restoredRun = createRun(model, options);
    for (const time of listCutTimes(options.seed)) {
      restoredRun = restoreRun(restoredRun.saveSnapshot());
      expectIdentical(restoredRun.runUntil(time), unbrokenRun.runUntil(time));
      expectIdentical(restoredRun.saveSnapshot(), unbrokenRun.saveSnapshot());
    }
    expectIdentical(restoredRun.getReport(), simulate(model, { ...options, until: 90 }));
  });
});

test('a restored run with no end time ends as the unbroken run does', () => {
  checkModels((model, options) => {
    const expectedReport = simulate(model, options);
    const run = createRun(model, options);
    run.runUntil(Math.floor(expectedReport.now / 2));
    const restoredRun = restoreRun(run.saveSnapshot());
    restoredRun.runUntil();
    expectIdentical(restoredRun.getReport(), expectedReport);
  });
});

test('a copied fork equals one that is rebuilt for params that change nothing, and leaves its parent unchanged', () => {
  checkModels((model, options) => {
    const run = createRun(model, options);
    run.runUntil(8 + (options.seed % 5));
    const snapshot = run.saveSnapshot();
    const forkOptions = { replication: options.seed % 2 ? 3 : undefined, resetStats: true };
    const forks = [run.fork(forkOptions), restoreRun(snapshot, { ...forkOptions, params: { 'variables.counter': 0 } })];
    for (const fork of forks) fork.runUntil(60);
    expectIdentical(forks[1].saveSnapshot(), forks[0].saveSnapshot());
    expectIdentical(run.saveSnapshot(), snapshot);
  });
});

test('after a change of capacities and arrivals, the counts balance and the fork can be saved and restored', () => {
  checkModels((model, options) => {
    const run = createRun(model, options);
    run.runUntil(12);
    const params = {
      'resources.x.capacity': 3 + (options.seed % 3),
      'resources.y.capacity': {
        steps: [
          [0, 2],
          [13, 0],
          [17, 4],
        ],
      },
      'sources.a.limit': options.seed % 40,
      'stations.q.servers': 1 + (options.seed % 4),
      'stations.r.service': 'int(1, 2)',
      'variables.counter': 1,
    };
    const fork = run.fork({ replication: 1, params });
    const restoredFork = restoreRun(fork.saveSnapshot());
    expectIdentical(restoredFork.runUntil(70), fork.runUntil(70));
    // A restoration verifies the counts against the customers that are present.
    expectIdentical(restoreRun(restoredFork.saveSnapshot()).saveSnapshot(), fork.saveSnapshot());
  });
});
