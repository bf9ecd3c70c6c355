import { Simulation } from 'tickless';
import { captureError, captureTicklessError, createLoggingSimulation, noop } from './support.js';

function createObservedFixture() {
  const fixture = createLoggingSimulation();
  const notifications = [];
  return {
    ...fixture,
    notifications,
    unsubscribe: fixture.sim.observe((notification) => void notifications.push(notification)),
  };
}

describe('observers', () => {
  test('are notified of each schedule, reschedule, cancel and dispatch, with the event record', () => {
    const { sim, notifications } = createObservedFixture();
    const eventA = { id: sim.schedule(5, noop, { label: 'A', data: 1 }), time: 5, priority: 0, label: 'A', data: 1 };
    const eventB = { id: sim.scheduleAt(6, noop, { label: 'B', priority: 2 }), time: 6, priority: 2, label: 'B' };
    sim.reschedule(eventA.id, { time: 7 });
    sim.cancel(eventB.id);
    sim.run();
    expect(notifications).toMatchObject([
      { type: 'schedule', event: eventA },
      { type: 'schedule', event: eventB },
      { type: 'reschedule', event: { ...eventA, time: 7 } },
      { type: 'cancel', event: eventB },
      { type: 'dispatch', event: { ...eventA, time: 7 } },
    ]);
  });

  test('are not notified of a call that leaves the queue unchanged', () => {
    const { sim, notifications } = createObservedFixture();
    const id = sim.schedule(1, noop);
    sim.step();
    notifications.length = 0;
    sim.cancel(id);
    sim.reschedule(id, { delay: 1 });
    captureTicklessError(() => sim.schedule(-1, noop));
    expect(notifications).toEqual([]);
  });

  test('are notified of a dispatch before the events that its handler schedules', () => {
    const { sim, notifications } = createObservedFixture();
    sim.schedule(1, () => void sim.schedule(1, noop));
    sim.step();
    expect(notifications.map((notification) => notification.type)).toEqual(['schedule', 'dispatch', 'schedule']);
  });

  test('receive each tick of a periodic event with its dispatch time', () => {
    const { sim, notifications } = createObservedFixture();
    const id = sim.every(2, noop);
    sim.run({ until: 4 });
    const dispatchedEvents = notifications.filter(({ type }) => type === 'dispatch').map(({ event }) => event);
    expect(dispatchedEvents).toMatchObject([2, 4].map((time) => ({ id, time })));
  });

  test('unsubscribe removes only its own listener, and is idempotent', () => {
    const sim = new Simulation();
    const [removedListener, retainedListener] = [jest.fn(), jest.fn()];
    const unsubscribe = sim.observe(removedListener);
    sim.observe(retainedListener);
    unsubscribe();
    unsubscribe();
    sim.schedule(1, noop);
    expect([removedListener.mock.calls.length, retainedListener.mock.calls.length]).toEqual([0, 1]);
  });

  test('a listener that unsubscribes during a notification does not skip the next listener', () => {
    const sim = new Simulation();
    const unsubscribe = sim.observe(() => unsubscribe());
    const nextListener = jest.fn();
    sim.observe(nextListener);
    sim.schedule(1, noop);
    expect(nextListener).toHaveBeenCalledTimes(1);
  });

  test('a listener added during a run is notified of the remaining events', () => {
    const { sim, log } = createLoggingSimulation();
    sim.schedule(1, () => void sim.observe(({ event }) => void log.push(event.time)));
    sim.schedule(2, noop);
    sim.run();
    expect(log).toEqual([2]);
  });

  test('every event still runs after a listener throws', () => {
    const { sim, log, note } = createLoggingSimulation();
    sim.schedule(1, note('A'));
    sim.schedule(2, note('B'));
    const error = new Error('observer');
    const unsubscribe = sim.observe(() => {
      throw error;
    });
    expect(captureError(() => sim.run())).toBe(error);
    unsubscribe();
    sim.run();
    expect(log).toEqual(['A', 'B']);
  });

  test.each(['a process', 'betweenEvents'])(
    'receive no stale notification after %s removes an earlier listener',
    (removalSite) => {
      const { sim, unsubscribe } = createObservedFixture();
      sim.process(function* () {
        if (removalSite === 'a process') unsubscribe();
        yield sim.timeout(1);
      });
      if (removalSite === 'betweenEvents') {
        const removeListener = sim.betweenEvents(() => void [unsubscribe(), removeListener()]);
      }
      sim.run();
      const notifications = [];
      sim.observe((notification) => void notifications.push(notification));
      const id = sim.schedule(1, noop);
      expect(notifications).toMatchObject([{ type: 'schedule', event: { id } }]);
    },
  );

  test('do not change results, even if they query the queue', () => {
    const [unobservedResult, observedResult] = [false, true].map((isObserved) => {
      const sim = new Simulation();
      if (isObserved) sim.observe(() => void [sim.peek(), sim.pending({ limit: 3 })]);
      for (let i = 1; i <= 100; i++) sim.every(i / 7, () => void sim.schedule(i % 5, noop));
      return [sim.run({ until: 30 }), sim.fingerprint, sim.pending()];
    });
    expect(observedResult).toEqual(unobservedResult);
  });
});
