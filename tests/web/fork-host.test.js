import { readFileSync } from 'node:fs';
import { experiment } from 'tickless/experiment';
import { compileModel, createNetworkReplay, createRun } from 'tickless/network';
import { ForkHost } from '../../web/playground/what-if/fork-host.ts';
import { describeForkPoint, runToForkPoint } from '../../web/playground/what-if/fork-point.ts';

const readExample = (name) => JSON.parse(readFileSync(new URL(`../../web/examples/${name}.json`, import.meta.url)));
const clinic = readExample('clinic');

function runReplay(model, limits) {
  const replay = createNetworkReplay(compileModel(model), { seed: 5 });
  replay.run(limits);
  return replay;
}

describe.each(['clinic', 'factory'])('%s', (name) => {
  const model = readExample(name);

  test.each([0, 777])('a snapshot after %i events opens with the same events and future', async (maxEvents) => {
    const replay = runReplay(model, { maxEvents });
    const snapshot = new ForkHost().saveSnapshot(model, describeForkPoint(replay, false));
    const opened = new ForkHost().readSnapshot(snapshot);
    const openedReplay = createNetworkReplay(compileModel(opened.model), { recording: opened.recording });
    await openedReplay.seek(openedReplay.length);
    expect(openedReplay.sim.now).toBe(replay.sim.now);
    for (const each of [replay, openedReplay]) each.run({ maxEvents: 2000 - each.position });
    expect(openedReplay.sim.fingerprint).toBe(replay.sim.fingerprint);
  });
});

test('a scheduled event allows a fork, and a moved event prevents it until a step back', async () => {
  const replay = runReplay(clinic, { until: 100 });
  replay.apply({ type: 'schedule', delay: 1 });
  replay.run({ until: 200 });
  const forkReplay = () => runToForkPoint(clinic, describeForkPoint(replay, false));
  expect(forkReplay().now).toBe(200);
  replay.apply({ type: 'reschedule', id: replay.sim.peek().id, delay: 50 });
  expect(forkReplay).toThrow(/^You moved an event at time 200/);
  await replay.stepBack();
  expect(forkReplay().now).toBe(replay.sim.now);
});

test('a charted future is the replication that the experiment counts', async () => {
  const host = new ForkHost();
  const snapshot = host.saveSnapshot(clinic, describeForkPoint(runReplay(clinic, { until: 500 }), false), 0);
  const params = { 'stations.doctor.servers': 1 };
  const { scenarios } = await experiment({ snapshot, scenarios: { params }, replications: 4, until: 700, workers: 0 });
  const finalCounts = [0, 1, 2, 3].map((index) => host.sampleFuture(index, params, [500, 600, 700]).at(-1).system);
  expect(finalCounts).toEqual(scenarios[0].metrics['system.inSystem'].values);
});

test('a fork point that the model does not reach is rejected', () => {
  const forkPoint = describeForkPoint(runReplay(clinic, { until: 100 }), false);
  forkPoint.recording.seed++;
  expect(() => runToForkPoint(clinic, forkPoint)).toThrow(/differs from it at time 100/);
});

test.each([{ replication: 0 }, { params: { 'stations.doctor.servers': 9 } }, { resetStats: true }])(
  'the snapshot of a fork with %j is rejected, because a replay would have another state',
  (options) => {
    const run = createRun(clinic, { warmup: 0 });
    run.runUntil(100);
    expect(() => new ForkHost().readSnapshot(run.fork(options).saveSnapshot())).toThrow(/does not reach the saved/);
  },
);
