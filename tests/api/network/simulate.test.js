import { runInNewContext } from 'node:vm';
import { Simulation } from 'tickless';
import { attach, compileModel, LIMITS, loadModel, simulate } from 'tickless/network';
import {
  captureError,
  createExponential,
  createRepeatingSchedule,
  createSequence,
  createSingleStation,
  createStepSchedule,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

const instant = { service: 0, servers: 'unlimited' };
const listArrivalTimes = (source, options) =>
  listVisitField(simulateWithVisits(createSingleStation(source, instant), options), 'desk', 'arrived');
const queue = createSingleStation({ rate: 0.8 }, { service: createExponential(1) });

test('the order of the keys of stations and of probabilities changes nothing', () => {
  const getReport = (reorderEntries) => {
    const createOrderedObject = (entries) => Object.fromEntries(reorderEntries(Object.entries(entries)));
    const stations = createOrderedObject({
      a: { service: createExponential(1), to: createOrderedObject({ b: 0.5, a: 0.2, exit: 0.3 }) },
      b: { service: createExponential(1) },
    });
    return simulate(
      { sources: { door: { rate: 0.5, to: createOrderedObject({ b: 0.4, a: 0.6 }) } }, stations },
      { until: 1000 },
    );
  };
  expect(getReport((entries) => entries.reverse())).toEqual(getReport((entries) => entries));
});

describe('sources', () => {
  test('the first arrival occurs after the first interarrival time, and until is inclusive', () => {
    expect(listArrivalTimes({ interarrival: 6 }, { until: 18 })).toEqual([6, 12, 18]);
  });

  test('times need not be sorted, and a limit keeps the earliest', () => {
    expect(listArrivalTimes({ times: [9, 0, 10, 2], limit: 3 })).toEqual([0, 2, 9]);
  });

  test('a limit counts customers, and may truncate a batch', () => {
    expect(listArrivalTimes({ interarrival: 1, batch: 2, limit: 5 })).toEqual([1, 1, 2, 2, 3]);
    expect(listArrivalTimes({ interarrival: 1, limit: 0 })).toEqual([]);
  });

  test('a source ends with its sequence, or when its rate stays at 0', () => {
    expect(listArrivalTimes({ interarrival: createSequence(1, 2) })).toEqual([1, 3]);
    expect(Math.max(...listArrivalTimes({ rate: createStepSchedule([0, 5], [10, 0]) }))).toBeLessThan(10);
    expect(listArrivalTimes({ rate: 0 })).toEqual([]);
  });

  test('a rate of 0 and then 1 yields no arrival in the first hour, and a Poisson count in the second', () => {
    const model = compileModel(createSingleStation({ rate: createRepeatingSchedule(120, [0, 0], [60, 1]) }, instant));
    const createArrivalCounter = (until) => (_, replication) => simulate(model, { until, replication }).system.arrived;
    expect(Array.from({ length: 50 }, createArrivalCounter(60))).toEqual(Array(50).fill(0));
    const counts = Array.from({ length: 2000 }, createArrivalCounter(180));
    const mean = counts.reduce((sum, value) => sum + value) / 2000;
    expect(Math.abs(mean - 60)).toBeLessThan(0.6);
    expect(Math.abs(counts.reduce((sum, value) => sum + (value - mean) ** 2, 0) / 1999 - 60)).toBeLessThan(7);
  });
});

describe('routes', () => {
  const createTwoStations = (source, left = instant, right = instant) => ({
    sources: { a: source },
    stations: { left, right },
  });
  const listVisitedStations = (model) =>
    simulateWithVisits(model)
      .visits.sort((a, b) => a.customer - b.customer)
      .map(({ station }) => station);

  test('probabilities determine the fraction routed to each station', () => {
    const { stations } = simulate(createTwoStations({ rate: 1, limit: 1e5, to: { left: 0.7, right: 0, exit: 0.3 } }));
    expect(Math.abs(stations.left.arrived - 7e4)).toBeLessThan(600);
    expect(stations.right.arrived).toBe(0);
  });

  test('roundRobin selects each destination in turn', () => {
    const to = { roundRobin: ['left', 'exit', 'right', 'left'] };
    expect(listVisitedStations(createTwoStations({ interarrival: 1, limit: 5, to }))).toEqual([
      'left',
      'right',
      'left',
      'left',
    ]);
  });

  test('shortestQueue counts customers in service, and the first listed station wins a tie', () => {
    const model = createTwoStations(
      { times: [0, 1, 2, 10], to: { shortestQueue: ['left', 'right'] } },
      { service: 50 },
      { service: 5 },
    );
    expect(listVisitedStations(model)).toEqual(['left', 'right', 'left', 'right']);
  });

  test.each([
    ['weighs customers by servers', { servers: 4 }, {}, [4, 0]],
    ['avoids a closed station', { servers: 0 }, {}, [0, 4]],
    ['prefers unlimited servers', {}, { servers: 'unlimited' }, [0, 4]],
    ['alternates between equal unlimited stations', { servers: 'unlimited' }, { servers: 'unlimited' }, [2, 2]],
    ['selects a full station last', { servers: 2, queueCapacity: 0 }, { servers: 0 }, [2, 2]],
  ])('shortestQueue %s', (_, left, right, arrivalCounts) => {
    const source = { times: [0, 1, 2, 3], to: { shortestQueue: ['left', 'right'] } };
    const { stations } = simulate(createTwoStations(source, { service: 100, ...left }, { service: 100, ...right }));
    expect([stations.left.arrived, stations.right.arrived]).toEqual(arrivalCounts);
  });

  test('1,000 sources can each have their own service time at one of 1,000 stations', () => {
    const model = { sources: {}, stations: {} };
    for (let index = 0; index < 1000; index++) {
      model.sources[`a${index}`] = { times: [0], to: `s${index}` };
      model.stations[`s${index}`] = { service: { bySource: { [`a${index}`]: index } } };
    }
    expect(simulate(model).system).toMatchObject({ completed: 1000, time: { mean: 499.5, max: 999 } });
  });

  test('bySource selects the service time and the route', () => {
    const model = createTwoStations(
      { times: [0], to: 'left' },
      { service: { bySource: { a: 2, b: 7 } }, to: { bySource: { a: 'exit', b: 'right' } } },
    );
    model.sources.b = { times: [10], to: 'left' };
    const { sources, stations } = simulate(model);
    expect([sources.a.time.mean, sources.b.time.mean, stations.right.arrived]).toEqual([2, 7, 1]);
  });

  test('properties of Object.prototype are valid names', () => {
    const model = {
      sources: { toString: { times: [0], to: { constructor: 1 } } },
      stations: { constructor: { service: 2 } },
    };
    const { sources, stations } = simulate(model);
    expect([sources.toString.completed, stations.constructor.served]).toEqual([1, 1]);
  });
});

describe('seeds', () => {
  const runReplication = (seed, replication) => simulate(queue, { until: 50, seed, replication });

  test('two seeds with ten replications each are twenty runs, and each is reproducible on its own', () => {
    const runs = [1, 2].flatMap((seed) =>
      Array.from({ length: 10 }, (_, replication) => runReplication(seed, replication)),
    );
    expect(new Set(runs.map(({ fingerprint }) => fingerprint)).size).toBe(20);
    expect(runReplication(1, 7)).toEqual(runs[7]);
  });

  test('a change to one source or station leaves the other streams unchanged', () => {
    const listDraws = (model) => {
      const result = simulateWithVisits(model, { until: 200 });
      const [arrivalTimes, startTimes, departureTimes] = ['arrived', 'started', 'left'].map((field) =>
        listVisitField(result, 'desk', field).slice(0, 50),
      );
      return arrivalTimes.map((time, index) => [time, (departureTimes[index] - startTimes[index]).toFixed(9)]);
    };
    const extendedModel = {
      sources: { other: { rate: 2, to: 'annex' }, ...queue.sources },
      stations: {
        annex: { service: createExponential(0.1) },
        desk: { ...queue.stations.desk, servers: 3, patience: createExponential(1e9) },
      },
    };
    expect(listDraws(extendedModel)).toEqual(listDraws(queue));
  });

  test('visitLog and onProgress change no result', () => {
    const times = [];
    const { visits, ...report } = simulateWithVisits(queue, { until: 2e4, onProgress: (now) => times.push(now) });
    expect(report).toEqual(simulate(queue, { until: 2e4 }));
    expect(visits).toHaveLength(report.stations.desk.served);
    expect(times.at(-1)).toBe(2e4);
  });
});

describe('a run', () => {
  test('reads until and warmup from the model unless the options override them', () => {
    const model = createSingleStation({ interarrival: 1 }, instant, { until: 10, warmup: 4.5, timeUnit: 'h' });
    expect(simulate(model)).toMatchObject({ now: 10, timeUnit: 'h', system: { arrived: 6 } });
    expect(simulate(model, { until: 20, warmup: 0 }).system.arrived).toBe(20);
  });

  test('with no warm-up counts what happens at time 0', () => {
    expect(simulate(createSingleStation({ times: [0] }, instant), { warmup: 0 }).system.arrived).toBe(1);
  });

  test('reflects mutation of a plain model, but not of the source of a compiled model', () => {
    const model = createSingleStation({ times: [0] }, { service: createSequence(1) });
    const compiledModel = compileModel(model);
    expect(simulate(model).now).toBe(1);
    model.stations.desk.service.values[0] = 2;
    expect([simulate(model).now, simulate(compiledModel).now]).toEqual([2, 1]);
  });

  test('accepts a model from another realm, and inherited keys', () => {
    const model = createSingleStation(
      { times: [0, 1], to: { roundRobin: ['desk'] } },
      { service: createSequence(2, 3) },
    );
    expect(simulate(runInNewContext(`(${JSON.stringify(model)})`)).now).toBe(5);
    model.stations.desk = Object.create(model.stations.desk);
    expect(simulate(model).now).toBe(5);
  });

  test('returns plain JSON data', () => {
    const report = simulate(createSingleStation({ rate: 1 }, { service: 1, servers: 0 }), { until: 5 });
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  });

  test.each([
    [queue, {}, 'ENDLESS_MODEL', 'the source "a" never stops'],
    [
      createSingleStation({ times: [0] }, { service: 1, to: 'desk' }),
      {},
      'ENDLESS_MODEL',
      'no customer can leave "desk"',
    ],
    [
      createSingleStation({ times: [0] }, { service: 1, to: { desk: 1, exit: 0 } }),
      {},
      'ENDLESS_MODEL',
      'no customer can leave',
    ],
    [createSingleStation({ times: [0] }, { service: 1, to: 'desk', patience: 1 }), {}, 'ENDLESS_MODEL', '"desk"'],
    [
      createSingleStation({ times: [1] }, { service: { type: 'bernoulli', p: 1e-20 }, to: 'desk' }),
      { until: 2 },
      'ENDLESS_MODEL',
      'clock has not advanced',
    ],
    [createSingleStation({ times: { file: 'log.csv', column: 1 } }, instant), {}, 'INVALID_MODEL', 'loadModel'],
    [queue, { until: 5, seed: 0.5 }, 'INVALID_ARGUMENT', 'seed'],
    [queue, { untill: 5 }, 'INVALID_ARGUMENT', 'untill'],
    [queue, { until: -1 }, 'INVALID_ARGUMENT', '-1'],
    [queue, { until: '5' }, 'INVALID_ARGUMENT', '"5"'],
    [queue, { until: 5, warmup: 6 }, 'INVALID_ARGUMENT', 'includes the warm-up'],
    [queue, { until: 5, visitLog: 'visits.csv' }, 'INVALID_ARGUMENT', 'visitLog'],
  ])('throws for invalid input %#', (model, options, code, cause) => {
    expect(captureError(() => simulate(model, options))).toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });

  test('throws when a queue exceeds the customer limit, and names its station', () => {
    const error = captureError(() =>
      simulate(createSingleStation({ interarrival: 1, batch: 1e5 }, { service: 1e9 }), { until: 1e6 }),
    );
    expect(error).toMatchObject({ code: 'LIMIT_EXCEEDED', time: LIMITS.maxCustomerCount / 1e5 + 1 });
    expect(error.message).toMatch('the queue at the station "desk"');
    expect(simulate(queue, { until: 10 }).reason).toBe('until');
  });
});

describe('a duration that is too small to advance the clock', () => {
  const lateSource = { times: [1.7e15], batch: 100 };

  test.each([
    [lateSource, { service: 0.1 }, 'service time 0.1 of the station "desk"'],
    [lateSource, { service: 0.1, discipline: 'sharing' }, 'service time 0.1'],
    [lateSource, { service: createExponential(1) }, 'service time'],
    [{ times: [1.7e15, 1.7e15] }, { service: createSequence(1000, 0.1) }, 'service time 0.1'],
    [{ times: [0] }, { service: 0.1, servers: createStepSchedule([0, 0], [1.7e15, 1]) }, 'service time 0.1'],
    [lateSource, { service: 10, patience: 0.1 }, 'patience 0.1'],
    [
      { rate: createStepSchedule([0, 0], [1.7e15, 10]), limit: 100 },
      instant,
      'interarrival time 0.1 of the source "a"',
    ],
  ])('throws for %j and %j', (source, station, cause) => {
    const error = captureError(() => simulate(createSingleStation(source, station)));
    expect(error).toMatchObject({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(cause) });
  });

  test.each([{ interarrival: 0.1, limit: 5 }, { times: [0.1, 0.2] }])(
    'throws for %j attached at a late time',
    (source) => {
      const sim = new Simulation({ startTime: 1.7e15 });
      attach(sim, createSingleStation(source, instant));
      expect(() => sim.run()).toThrow('interarrival time 0.1');
    },
  );

  test.each([{ type: 'gamma', shape: 0.01, scale: 100 }, createSequence(1, 1e-17, ...Array(998).fill(1)), 0])(
    'is accepted if it is negligible against the mean: %#',
    (service) => {
      expect(simulate(createSingleStation({ times: [1e9], batch: 1000 }, { service })).system.completed).toBe(1000);
    },
  );
});

describe('the visit log', () => {
  test('escapes a name that a spreadsheet would evaluate', () => {
    let csv = '';
    const model = { sources: { '@a': { times: [1], to: '=1+1' } }, stations: { '=1+1': { service: 2 } } };
    simulate(model, { visitLog: (chunk) => (csv += chunk) });
    expect(csv).toBe(`customer,source,station,arrived,started,left,outcome\r\n1,"'@a","'=1+1",1,1,3,served\r\n`);
  });

  test('is delivered in chunks during the run', () => {
    const sizes = [];
    simulate(queue, { until: 2e5, visitLog: (chunk) => sizes.push(chunk.length) });
    expect(sizes.length).toBeGreaterThan(5);
    expect(Math.max(...sizes)).toBeLessThan(2e6);
  });
});

describe('stored models', () => {
  const runModelFile = async (path) => simulate(await loadModel(new URL(path, import.meta.url)));

  test('a file of version 1 opens and reproduces its result', async () => {
    const { origin, system } = await runModelFile('fixtures/version-1.json');
    expect([origin, system.arrived, system.completed]).toEqual(['2026-03-14 08:00', 205, 191]);
  });

  test.each(['call-centre', 'clinic', 'production-line', 'post-office'])(
    'the example %s runs without warnings',
    async (name) => {
      const { system, warnings, deadlock } = await runModelFile(`../../../web/examples/${name}.json`);
      expect([warnings, deadlock]).toEqual([[], undefined]);
      expect(system.completed).toBeGreaterThan(0.85 * system.arrived);
    },
  );
});
