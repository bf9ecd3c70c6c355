import { Simulation } from 'tickless';

test('a betweenEvents listener observes the state after each event, before the clock advances', () => {
  const sim = new Simulation();
  const states = ['initial'];
  for (const time of [2, 5]) sim.scheduleAt(time, () => states.push(`after ${time}`));
  const observations = [];
  const unsubscribe = sim.betweenEvents(() => observations.push([sim.now, states.at(-1), sim.currentId]));
  sim.run({ until: 9 });
  unsubscribe();
  sim.schedule(1, () => {});
  sim.run();
  expect(observations).toEqual([
    [0, 'initial', undefined],
    [2, 'after 2', undefined],
    [5, 'after 5', undefined],
  ]);
});

test.each(['stop', 'reset', 'dispose'])(
  '%s() in a betweenEvents listener ends the run before the next event',
  (method) => {
    const sim = new Simulation();
    sim.every(1, () => {});
    sim.betweenEvents(() => sim.now === 3 && sim[method]());
    expect(sim.run()).toMatchObject({ reason: 'stopped', events: 3 });
  },
);

test('an error in a betweenEvents listener propagates from run() and leaves the next event pending', () => {
  const sim = new Simulation();
  sim.schedule(1, () => {});
  const unsubscribe = sim.betweenEvents(() => {
    throw new Error('listener error');
  });
  expect(() => sim.run()).toThrow('listener error');
  unsubscribe();
  expect(sim.run()).toMatchObject({ reason: 'empty', events: 1 });
});
