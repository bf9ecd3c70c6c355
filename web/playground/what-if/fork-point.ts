// The page's paused run is attached to a Simulation, which cannot be forked. A standalone run with the same model and
// seed has the same events, so it is run to the same time, compared with the page's run, and forked instead.
import type { Recording, Replay } from 'tickless';
import { createRun, type Model, type NetworkReport, networksOf, type Run } from 'tickless/network';
import { formatCount, formatTime } from '../../elements/format.ts';

/** The state of the page's run, as plain data. */
export interface ForkPoint {
  /** The run up to the current position. */
  recording: Recording;
  /** Whether events at the current time are still pending. A fork starts after them. */
  hasDueEvents: boolean;
  /** Whether the fingerprint includes an event that is not the network's. */
  hasOtherEvents: boolean;
  gauges: Record<string, number>;
}

/** The path of the number of customers in the network. */
export const SYSTEM_GAUGE = 'system';
const MAX_POOL_GAUGE_COUNT = 100;

/** Returns the number of customers in the network, and the queue lengths by the path of their station or resource. */
export function readGauges(report: NetworkReport): Record<string, number> {
  const queueLengths = (['stations', 'resources'] as const).flatMap((section) =>
    Object.entries(report[section]).map(([name, { waiting }]) => [`${section}.${name}`, waiting]),
  );
  return Object.fromEntries([[SYSTEM_GAUGE, report.system.inSystem], ...queueLengths.slice(0, MAX_POOL_GAUGE_COUNT)]);
}

export function describeForkPoint(replay: Replay, hasWarmupEvent: boolean): ForkPoint {
  const { sim } = replay;
  const recording = replay.toJSON();
  return {
    recording,
    hasDueEvents: sim.peek()?.time === sim.now,
    hasOtherEvents: hasWarmupEvent || recording.commands.length > 0,
    gauges: readGauges(networksOf(sim)[0].report()),
  };
}

/** Returns the first command that may have changed the network. An event that a command schedules has no effect. */
const findNetworkCommand = ({ recording }: ForkPoint) => recording.commands.find(({ type }) => type !== 'schedule');

/** Returns a standalone run at `forkPoint`. Throws if it cannot have the state of the page's run. */
export function runToForkPoint(model: Model, forkPoint: ForkPoint, warmup?: number): Run {
  const { seed, replication, now, fingerprint } = forkPoint.recording;
  const command = findNetworkCommand(forkPoint);
  if (command) {
    const action = `${command.type === 'cancel' ? 'cancelled' : 'moved'} an event at time ${formatTime(command.now)}`;
    throw new Error(
      `You ${action}, after event ${formatCount(command.at)}, and a copy of the run cannot include that. Undo it, or step back to before it.`,
    );
  }
  const run = createRun(model, { seed, replication, warmup });
  const { reason } = run.runUntil(now);
  if (run.now < now || reason === 'deadlock') {
    const cause = reason === 'deadlock' ? 'deadlocked' : 'ran its last event';
    throw new Error(`The network ${cause} at time ${formatTime(run.now)}. Step back to before that time.`);
  }
  const report = run.getReport();
  const hasSameGauges = JSON.stringify(readGauges(report)) === JSON.stringify(forkPoint.gauges);
  const hasSameEvents = forkPoint.hasOtherEvents || report.fingerprint === fingerprint;
  if (forkPoint.hasDueEvents || (hasSameGauges && hasSameEvents)) return run;
  throw new Error(`A copy of the run differs from it at time ${formatTime(now)}, so its futures would be wrong.`);
}
