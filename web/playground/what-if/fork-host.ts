import { createRun, type Model, type Run, restoreRun } from 'tickless/network';
import { type ForkPoint, readGauges, runToForkPoint } from './fork-point.ts';

/** The value of each gauge at each sample time. */
export type Trajectory = Record<string, number>[];

/** The RPC interface of a sandbox that forks a network's run. Terminating the sandbox cancels a long call. */
export class ForkHost {
  #run!: Run;

  /** Runs `model` to `forkPoint`, and returns its snapshot. The default `warmup` is the model's. */
  saveSnapshot(model: Model, forkPoint: ForkPoint, warmup?: number): Uint8Array {
    this.#run = runToForkPoint(model, forkPoint, warmup);
    return this.#run.saveSnapshot();
  }

  /** Throws if `params` cannot be applied to the run of `saveSnapshot`. */
  checkParams(params: Record<string, unknown>): void {
    this.#run.fork({ params }).dispose();
  }

  /** Samples one future of the run of `saveSnapshot`. Returns undefined if it fails or deadlocks. */
  sampleFuture(replication: number, params: Record<string, unknown>, times: number[]): Trajectory | undefined {
    const future = this.#run.fork({ replication, params, resetStats: true });
    try {
      const trajectory: Trajectory = [];
      for (const time of times) {
        if (future.runUntil(time).reason === 'deadlock') return undefined;
        trajectory.push(readGauges(future.getReport()));
      }
      return trajectory;
    } catch {
      // The experiment runs the same future, and reports the error.
      return undefined;
    } finally {
      future.dispose();
    }
  }

  /** Returns what replays `snapshot` on the page. Throws if a run from time 0 does not reach the saved state. */
  readSnapshot(snapshot: Uint8Array): Pick<ForkPoint, 'recording'> & { model: Model } {
    const savedRun = restoreRun(snapshot);
    const { seed, replication, warmup, now } = savedRun;
    const replayedRun = createRun(savedRun.model, { seed, replication, warmup });
    replayedRun.runUntil(now);
    const [savedBytes, replayedBytes] = [savedRun.saveSnapshot(), replayedRun.saveSnapshot()];
    if (savedBytes.length !== replayedBytes.length || savedBytes.some((byte, index) => byte !== replayedBytes[index])) {
      throw new Error(
        'the page replays a run from time 0, and that does not reach the saved state, as after a fork. Continue it with tickless run',
      );
    }
    const { events: position, fingerprint } = savedRun.getReport();
    const model = warmup === (savedRun.model.warmup ?? 0) ? savedRun.model : { ...savedRun.model, warmup };
    return {
      model,
      recording: { version: 2, seed, replication, startTime: 0, position, now, fingerprint, commands: [] },
    };
  }
}
