import { Simulation, TicklessError } from 'tickless';
import { attach } from 'tickless/network';

const MODEL = {
  variables: { isOpen: 1, total: 0 },
  resources: { clerk: { capacity: 1, preemptive: true } },
  sources: { walkIn: { times: [100], attributes: { size: 1, kind: "'regular'" }, to: 'desk' } },
  stations: {
    desk: {
      resources: { clerk: 1 },
      service: 'size',
      waitUntil: 'isOpen',
      patience: 20,
      assign: { total: 'total + size' },
    },
  },
};

let sim;
let network;
let endTimes;
beforeEach(() => {
  sim = new Simulation();
  network = attach(sim, MODEL);
  endTimes = [];
  network.onDeparture('desk', () => endTimes.push(sim.now));
});
afterEach(() => sim.dispose());

test('sendCustomer adds a customer with attributes, who counts in the system', () => {
  sim.schedule(2, () => network.sendCustomer('desk', { size: 3 }));
  sim.run({ until: 50 });
  expect([endTimes, network.getVariable('total')]).toEqual([[5], 3]);
  expect(network.report().system).toMatchObject({ arrived: 1, completed: 1, time: { mean: 3 } });
});

test('onDeparture reports the attributes and the outcome, until it is unsubscribed', () => {
  const departures = [];
  const unsubscribe = network.onDeparture('desk', (departure) => departures.push(departure));
  network.sendCustomer('desk', { size: 30, kind: 'unlisted' });
  network.sendCustomer('desk', { size: 2 });
  sim.run({ until: 50 });
  unsubscribe();
  sim.run();
  expect(departures).toMatchObject([
    { outcome: 'reneged', attributes: { size: 2, kind: '' } },
    { outcome: 'served', attributes: { size: 30, kind: 'unlisted' } },
  ]);
});

test('a departure listener can send a customer', () => {
  network.onDeparture('desk', () => sim.now < 6 && network.sendCustomer('desk', { size: 2 }));
  network.sendCustomer('desk', { size: 2 });
  sim.run({ until: 50 });
  expect(endTimes).toEqual([2, 4, 6]);
});

test("a departure listener's error propagates from run, and the run can continue", () => {
  const unsubscribe = network.onDeparture('desk', () => {
    throw new RangeError('listener failed');
  });
  for (const size of [1, 2]) network.sendCustomer('desk', { size });
  expect(() => sim.run()).toThrow('listener failed');
  unsubscribe();
  sim.run();
  expect(network.report().system).toMatchObject({ completed: 3, inSystem: 0 });
});

test('setVariable starts a customer that waits for its condition', () => {
  network.setVariable('isOpen', 0);
  network.sendCustomer('desk', { size: 2 });
  sim.schedule(5, () => network.setVariable('isOpen', 1));
  sim.run({ until: 10 });
  expect([endTimes, network.report().variables.isOpen.mean]).toEqual([[7], 0.5]);
});

describe('a resource from getResource', () => {
  /** Starts a process that uses the clerk from `time`, and records its end time negated. */
  const startProcess = (time, duration, options) =>
    sim.process(function* useClerk() {
      yield sim.timeout(time);
      yield network.getResource('clerk').use(duration, options);
      endTimes.push(-sim.now);
    });
  const sendAt = (time, size) => sim.schedule(time, () => network.sendCustomer('desk', { size }));

  test('serves processes and customers in arrival order', () => {
    startProcess(0, 5);
    sendAt(1, 2);
    startProcess(2, 1);
    sendAt(3, 2);
    sim.run({ until: 50 });
    expect(endTimes).toEqual([-5, 7, -8, 10]);
    expect(network.report().resources.clerk.utilization).toBeCloseTo(0.2);
  });

  test('evicts a customer for a process with a lower priority number', () => {
    sendAt(0, 5);
    startProcess(1, 2, { priority: -1 });
    sim.run({ until: 50 });
    expect(endTimes).toEqual([-3, 7]);
  });

  test('evicts a process for a customer with a lower priority number', () => {
    startProcess(0, 5, { priority: 1 });
    sendAt(1, 2);
    sim.run({ until: 50 });
    expect(endTimes).toEqual([3, -7]);
  });

  test('starts a waiting customer when its capacity is increased', () => {
    sendAt(0, 10);
    sendAt(0, 2);
    sim.schedule(3, () => network.getResource('clerk').setCapacity(2));
    sim.run({ until: 50 });
    expect(endTimes).toEqual([5, 10]);
  });
});

test.each([
  ['sendCustomer', ['dsk', {}]],
  ['sendCustomer', ['desk', { sise: 1 }]],
  ['sendCustomer', ['desk', { size: 'large' }]],
  ['sendCustomer', ['desk', { kind: 1 }]],
  ['onDeparture', ['dsk', () => {}]],
  ['onDeparture', ['desk', 1]],
  ['getResource', ['constructor']],
  ['getVariable', ['missing']],
  ['setVariable', ['total', Number.NaN]],
  ['setVariable', ['total', '1']],
])('%s(%j) throws, and leaves the network unchanged', (method, args) => {
  const initialReport = network.report();
  expect(() => network[method](...args)).toThrow(TicklessError);
  expect(network.report()).toEqual(initialReport);
});
