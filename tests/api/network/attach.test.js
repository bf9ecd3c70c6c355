import { Simulation } from 'tickless';
import { attach, compileModel, networksOf, simulate } from 'tickless/network';
import { captureError, createExponential, createSequence, createSingleStation, createStepSchedule } from './helpers.js';

const threeCustomers = createSingleStation({ times: [1, 1, 1] }, { service: 10, patience: 50 });

test('pending events have readable labels, and can be stepped individually', () => {
  const sim = new Simulation();
  attach(sim, createSingleStation({ times: [1, 2] }, { service: 10, patience: 5 }));
  const listPending = () => sim.pending().map(({ time, label }) => [time, label]);
  expect(listPending()).toEqual([[1, 'a: arrival']]);
  sim.step();
  sim.step();
  expect(listPending()).toEqual([
    [7, 'desk: patience ends'],
    [11, 'desk: service ends'],
  ]);
});

test('a handler can read a station and change its servers', () => {
  const sim = new Simulation();
  const network = attach(sim, threeCustomers);
  const desk = network.station('desk');
  sim.schedule(2, () => desk.setCapacity(desk.capacity + desk.waiting));
  expect(sim.run()).toMatchObject({ now: 12, reason: 'empty' });
  expect(network.report().stations.desk).toMatchObject({ ...desk.stats(), served: 3, wait: { max: 1 } });
  expect(network.station('desk')).toBe(desk);
});

test('an autoscaler keeps an overloaded queue short', () => {
  const model = createSingleStation({ rate: 5 }, { service: createExponential(1) });
  const sim = new Simulation();
  const network = attach(sim, model);
  const desk = network.station('desk');
  sim.every(1, () => desk.setCapacity(Math.max(1, desk.capacity + (desk.waiting > 2 ? 1 : -1))));
  sim.run({ until: 1000 });
  expect(network.report()).toMatchObject({ warnings: [], stations: { desk: { offeredLoad: null } } });
  expect(network.report().system.time.mean).toBeLessThan(simulate(model, { until: 1000 }).system.time.mean / 50);
});

test('added servers admit blocked customers, and resume processor sharing', () => {
  const sim = new Simulation();
  const model = createSingleStation({ times: [0, 0] }, { service: 1, servers: 2, to: 'next' });
  model.stations.next = { service: 10, queueCapacity: 0, whenFull: 'block', to: 'shared' };
  model.stations.shared = { service: 10, discipline: 'sharing', servers: 0 };
  const network = attach(sim, model);
  sim.schedule(3, () => network.station('next').setCapacity(2));
  sim.schedule(20, () => network.station('shared').setCapacity(2));
  expect(sim.run().now).toBe(30);
  expect(network.report().stations.next.served).toBe(2);
});

test("the model's times count from the time of attach", () => {
  const sim = new Simulation({ startTime: 100 });
  attach(sim, createSingleStation({ times: [1] }, { service: 2, servers: createStepSchedule([0, 0], [5, 1]) }));
  expect(sim.run().now).toBe(107);
});

test('resetStats ends the warm-up', () => {
  const sim = new Simulation();
  const network = attach(sim, threeCustomers);
  sim.run({ until: 15 });
  sim.resetStats();
  sim.run({ until: 25 });
  const { system, stations } = simulate(threeCustomers, { warmup: 15, until: 25 });
  expect(network.report()).toMatchObject({ system, stations });
  expect(system).toMatchObject({ inSystemAtStart: 2, completed: 1 });
});

test('two networks in one simulation have separate reports', () => {
  const sim = new Simulation();
  const otherModel = { sources: { b: { times: [0], to: 'till' } }, stations: { till: { service: 4 } } };
  const networks = [attach(sim, threeCustomers), attach(sim, otherModel)];
  sim.run();
  expect(networksOf(sim)).toEqual(networks);
  expect(networks.map((network) => network.report().system.completed)).toEqual([3, 1]);
});

test('two networks whose sources share a name draw different numbers', () => {
  const sim = new Simulation();
  const networks = [0, 1].map(() => attach(sim, { sources: { a: { rate: 1 } }, stations: {} }));
  sim.run({ until: 1e5 });
  expect(new Set(networks.map((network) => network.report().system.arrived)).size).toBe(2);
});

test('stations are listed as resources, so a duplicate name throws', () => {
  const sim = new Simulation();
  const desk = attach(sim, threeCustomers).station('desk');
  expect([sim.resources[0] === desk, sim.report().resources]).toEqual([true, { desk: desk.stats() }]);
  expect(() => attach(sim, threeCustomers)).toThrow('already a station or resource named "desk"');
  expect([sim.size, networksOf(sim).length]).toEqual([1, 1]);
});

test.each(['reset', 'dispose'])('a visitLog callback may %s the simulation during a run', (method) => {
  const sim = new Simulation();
  attach(sim, createSingleStation({ interarrival: 1 }, { service: 0.5 }), { visitLog: () => sim[method]() });
  expect(sim.run({ until: 1e6 }).reason).toBe('stopped');
});

test('run rethrows an error from visitLog, and can then continue', async () => {
  const sim = new Simulation();
  const visitLog = jest.fn().mockImplementationOnce(() => {
    throw new Error('disk full');
  });
  attach(sim, threeCustomers, { visitLog });
  expect(() => sim.run({ until: 11 })).toThrow('disk full');
  await sim.runAsync();
  expect(visitLog).toHaveBeenLastCalledWith('2,a,desk,1,11,21,served\r\n3,a,desk,1,21,31,served\r\n');
});

test("an error from one network's visitLog loses no row of another's", () => {
  const sim = new Simulation();
  let csv = '';
  attach(sim, threeCustomers, {
    visitLog() {
      throw new Error('disk full');
    },
  });
  const otherModel = { sources: { door: { times: [0], to: 'till' } }, stations: { till: { service: 2 } } };
  attach(sim, otherModel, { visitLog: (chunk) => (csv += chunk) });
  expect(() => sim.run()).toThrow('disk full');
  expect(csv).toContain('door,till,0,0,2,served');
});

test('reset removes attached networks', () => {
  const sim = new Simulation();
  const network = attach(sim, threeCustomers);
  sim.reset();
  expect([networksOf(sim), sim.size]).toEqual([[], 0]);
  expect(() => network.report()).toThrow(/reset/);
  const reattachedNetwork = attach(sim, threeCustomers);
  sim.run();
  expect(reattachedNetwork.report().system.completed).toBe(3);
});

test('a deadlock is reported, and the simulation continues', () => {
  const sim = new Simulation();
  const blockingStation = { service: 1, queueCapacity: 0, whenFull: 'block' };
  const network = attach(sim, {
    sources: { a: { times: [0], to: 'left' }, b: { times: [0], to: 'right' } },
    stations: { left: { ...blockingStation, to: 'right' }, right: { ...blockingStation, to: 'left' } },
  });
  expect(sim.run({ until: 9 }).now).toBe(9);
  expect(network.report().deadlock).toEqual(['left', 'right']);
});

test('the visit log is current whenever run returns', () => {
  const sim = new Simulation();
  let csv = '';
  attach(sim, threeCustomers, { visitLog: (chunk) => (csv += chunk) });
  sim.run({ until: 21 });
  expect(csv.split('\r\n').slice(1)).toEqual(['1,a,desk,1,1,11,served', '2,a,desk,1,11,21,served', '']);
});

test('run throws when a sequence is exhausted', () => {
  const sim = new Simulation();
  attach(sim, createSingleStation({ times: [1, 2] }, { service: createSequence(1) }));
  expect(captureError(() => sim.run()).code).toBe('SEQUENCE_EXHAUSTED');
});

test('invalid arguments leave the simulation unchanged', () => {
  const sim = new Simulation();
  expect(captureError(() => attach(sim, createSingleStation({ rate: -1 }, { service: 1 }))).code).toBe('INVALID_MODEL');
  expect(captureError(() => attach(threeCustomers, sim)).code).toBe('INVALID_ARGUMENT');
  expect([sim.size, networksOf(sim)]).toEqual([0, []]);
  expect(() => attach(sim, threeCustomers).station('dsk')).toThrow('did you mean "desk"?');
});

describe('cancelling an event', () => {
  const cancelEvent = (sim, label) => sim.cancel(sim.pending().find((event) => event.label === label).id);

  test.each([
    ['fifo', 14],
    ['lifo', 14],
    ['sharing', 12],
  ])('the end of a service aborts it, and frees the server (%s)', (discipline, endTime) => {
    const sim = new Simulation();
    const network = attach(sim, createSingleStation({ times: [0, 0] }, { service: 10, discipline }));
    sim.run({ until: 4 });
    cancelEvent(sim, 'desk: service ends');
    expect(network.station('desk')).toMatchObject({ inUse: 1, waiting: 0 });
    expect(sim.run().now).toBe(endTime);
    expect(network.report()).toMatchObject({
      system: { arrived: 2, completed: 1, reneged: 1, inSystem: 0 },
      stations: { desk: { served: 1, reneged: 1 } },
    });
  });

  test('the end of a service admits a blocked customer, and is logged with its start time', () => {
    const sim = new Simulation();
    const model = createSingleStation({ times: [0, 0] }, { service: 1, to: 'next' });
    model.stations.next = { service: 10, queueCapacity: 0, whenFull: 'block' };
    let csv = '';
    attach(sim, model, { visitLog: (chunk) => (csv += chunk) });
    sim.run({ until: 5 });
    cancelEvent(sim, 'next: service ends');
    expect(sim.run().now).toBe(15);
    expect(csv).toContain('1,a,next,1,1,5,reneged');
  });

  test('a transfer removes its customer', () => {
    const sim = new Simulation();
    const model = createSingleStation({ times: [0, 0] }, { service: 1, servers: 2, to: 'next' });
    model.stations.next = { service: 1 };
    const network = attach(sim, model);
    sim.run({ maxEvents: 3 });
    cancelEvent(sim, 'desk: customer moves on');
    sim.run();
    expect(network.report().system).toMatchObject({ completed: 1, reneged: 1, inSystem: 0 });
  });

  test('a timeout makes its customer wait until service starts', () => {
    const sim = new Simulation();
    const network = attach(sim, createSingleStation({ times: [0, 0] }, { service: 10, patience: 3 }));
    sim.run({ until: 1 });
    cancelEvent(sim, 'desk: patience ends');
    expect([sim.run().now, network.report().system.completed]).toEqual([20, 2]);
  });
});

test('a compiled model still runs after many others have been compiled', () => {
  const compiledModel = compileModel(threeCustomers);
  const sim = new Simulation();
  const network = attach(sim, compiledModel);
  for (let service = 1; service <= 50; service++) compileModel(createSingleStation({ rate: 1 }, { service }));
  sim.run();
  expect([network.report().system.completed, simulate(compiledModel).system.completed]).toEqual([3, 3]);
});

test('a model whose getter resets the simulation is attached as the first network after that reset', () => {
  const simulation = new Simulation();
  const sources = { door: { times: [1], to: 'desk' } };
  attach(simulation, { sources: { other: { times: [1], to: 'till' } }, stations: { till: { service: 1 } } });
  const network = attach(simulation, {
    sources,
    get stations() {
      simulation.reset();
      return { desk: { service: 2 } };
    },
  });
  simulation.run();
  expect(network.report().system.completed).toBe(1);
});
