import { Simulation } from 'tickless';
import { createLoggingSimulation, labels, noop } from './support.js';

describe('dispatch order', () => {
  test.each([0, 1, 2, 3])('simultaneous events run in FIFO order, with a no-op event at index %i', (noopIndex) => {
    const { sim, log, note } = createLoggingSimulation();
    const handlers = ['A', 'B', 'C'].map(note).toSpliced(noopIndex, 0, noop);
    for (const handleEvent of handlers) sim.schedule(5, handleEvent);
    sim.run();
    expect(log).toEqual(['A', 'B', 'C']);
  });

  test.each([12, 100_000])('%i simultaneous events run in FIFO order', (count) => {
    const sim = new Simulation();
    let inOrderCount = 0;
    const checkOrder = (index) => {
      if (index === inOrderCount) inOrderCount++;
    };
    for (let data = 0; data < count; data++) sim.schedule(5, checkOrder, { data });
    sim.run();
    expect(inOrderCount).toBe(count);
  });

  test('is by time, then priority, then insertion order', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(5, note('A'), { priority: 1 });
    sim.schedule(5, note('B'), { priority: -1 });
    sim.schedule(5, note('C'));
    sim.schedule(4, note('D'), { priority: 9 });
    sim.run();
    expect(log).toEqual(['D', 'B', 'C', 'A']);
  });

  test('supports the full 32-bit range of priorities', () => {
    const sim = new Simulation();
    for (const priority of [2 ** 31 - 1, 0, -(2 ** 31), -1]) sim.schedule(1, noop, { priority });
    expect(sim.pending().map((event) => event.priority)).toEqual([-(2 ** 31), -1, 0, 2 ** 31 - 1]);
  });

  test('times are compared exactly', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.scheduleAt(0.1 + 0.2, note('sum'), { priority: -1 });
    sim.scheduleAt(0.3, note('literal'));
    sim.run();
    expect(log).toEqual(['literal', 'sum']);
  });

  test('times 0 and -0 compare equal', () => {
    const { sim, log, note } = createLoggingSimulation({ startTime: -1 });
    sim.scheduleAt(0, note('first'));
    sim.scheduleAt(-0, note('second'));
    sim.run();
    expect(log).toEqual(['first', 'second']);
  });

  test('a zero-delay event runs after pending simultaneous events, unless its priority value is lower', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(1, () => {
      sim.schedule(0, note('ordinary'));
      sim.schedule(0, note('urgent'), { priority: -1 });
    });
    sim.schedule(1, note('waiting'));
    sim.run();
    expect(log).toEqual(['urgent', 'waiting', 'ordinary']);
  });
});

describe('scheduling', () => {
  test('a delay is relative to now, and data is the only argument of the handler', () => {
    const sim = new Simulation({ startTime: 100 });
    const data = { customer: 7 };
    const calls = [];
    const handleEvent = (...args) => void calls.push([sim.now, ...args]);
    sim.schedule(5, () => void sim.schedule(2, handleEvent, { data }));
    sim.scheduleAt(112, handleEvent, { data: 0 });
    sim.run();
    expect(calls).toEqual([
      [107, data],
      [112, 0],
    ]);
    expect(calls[0][1]).toBe(data);
  });

  test("a reused slot does not retain the previous event's label or data", () => {
    const sim = new Simulation();
    sim.schedule(1, noop, { label: 'old', data: 'old', priority: 3 });
    sim.run();
    const handleEvent = jest.fn();
    const id = sim.schedule(1, handleEvent);
    expect(sim.peek()).toEqual({ id, time: 2, priority: 0 });
    sim.run();
    expect(handleEvent.mock.calls[0][0]).toBeUndefined();
  });
});

describe('queue queries', () => {
  test('peek returns the next event without side effects', () => {
    const sim = new Simulation();
    expect(sim.peek()).toBeUndefined();
    sim.schedule(9, noop);
    const id = sim.schedule(5, noop, { priority: 2, label: 'arrive', data: [1] });
    expect(typeof id).toBe('number');
    expect(sim.peek()).toEqual({ id, time: 5, priority: 2, label: 'arrive', data: [1] });
    expect([sim.now, sim.size]).toEqual([0, 2]);
  });

  test('an event can be scheduled earlier than the event that peek returned', () => {
    const sim = new Simulation();
    for (let i = 0; i < 1000; i++) sim.schedule(100 + i, noop);
    sim.peek();
    sim.schedule(1, noop, { label: 'early' });
    expect(sim.peek().label).toBe('early');
  });

  test('pending lists events in dispatch order, paginated by offset and limit', () => {
    const sim = new Simulation();
    expect(sim.pending()).toEqual([]);
    for (const time of [5, 15, 8, 25, 20, 10]) sim.scheduleAt(time, noop, { label: `${time}` });
    expect(sim.pending().map((event) => event.time)).toEqual([5, 8, 10, 15, 20, 25]);
    expect(sim.pending()[0]).toEqual(sim.peek());
    expect(labels(sim.pending({ offset: 2, limit: 3 }))).toEqual(['10', '15', '20']);
    expect(labels(sim.pending({ offset: 5, limit: 50 }))).toEqual(['25']);
    expect(sim.pending({ offset: 6 })).toEqual([]);
    expect(sim.pending({ offset: 2 ** 32 + 1 })).toEqual([]);
    expect(sim.pending({ limit: 2 ** 32 + 1 })).toHaveLength(6);
    expect(sim.pending({ limit: 0 })).toEqual([]);
  });

  test('the running event is no longer pending', () => {
    const sim = new Simulation();
    let observations;
    const id = sim.schedule(1, () => {
      observations = [sim.size, sim.peek(), sim.cancel(id), sim.reschedule(id, { delay: 1 })];
    });
    sim.run();
    expect(observations).toEqual([0, undefined, false, false]);
  });
});

test('a partly dispatched tie group preserves its order when many other events are cancelled', () => {
  const sim = new Simulation();
  const order = [];
  for (let index = 0; index < 1000; index++) sim.schedule(1, () => void order.push(index));
  sim.step();
  for (let index = 0; index < 3000; index++) sim.cancel(sim.schedule(5, noop));
  sim.run();
  expect(order).toEqual([...Array(1000).keys()]);
});
