import type { SimulationOptions } from '../core/types.ts';
import type { Simulation } from '../simulation.ts';
import type { ReplayEndState, ReplayLog } from './replay-log.ts';
import type { ReplayRunner } from './replay-runner.ts';
import { computeHash } from './state-hash.ts';

export interface SeekOptions {
  /** Aborting rejects the seek with the signal's reason, and leaves the replay unchanged. */
  signal?: AbortSignal;
  /** Called every few milliseconds with the number of events replayed, and the total. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

/** @internal Replaces the way in which a `Replay` seeks. It creates only the simulations that may become `sim`. */
export interface SeekStrategy {
  createSimulation(settings: SimulationOptions): Simulation;
  createRunner(sim: Simulation, log: ReplayLog): ReplayRunner;
  /** Returns a runner at `position` of `log`: `runner` itself, or the result of `seekFromStart`. */
  seekRunner(
    runner: ReplayRunner,
    log: ReplayLog,
    position: number,
    options: SeekOptions,
    seekFromStart: () => Promise<ReplayRunner>,
  ): Promise<ReplayRunner>;
}

/**
 * Returns a new runner at `position` of `log`, whose `endState` must be set. Most positions have no checkpoint, so a
 * verification run first hashes the state at `position` and continues to a checkpoint. The result must match that hash.
 */
export async function replayToPosition(
  log: ReplayLog,
  position: number,
  createRunner: (shouldNotify: boolean) => ReplayRunner,
  { signal, onProgress }: SeekOptions,
): Promise<ReplayRunner> {
  const endState = log.endState as ReplayEndState;
  const isVerifierRequired = position < endState.position || endState.hash === undefined;
  const verifierEndPosition = endState.isVerified
    ? Math.min(log.getNextCheckpoint(position), endState.position)
    : endState.position;
  const totalCount = position + (isVerifierRequired ? verifierEndPosition : 0);
  const reportProgress = (doneCount: number) => {
    onProgress?.({ done: doneCount, total: totalCount });
    signal?.throwIfAborted();
  };
  const advanceRunner = (runner: ReplayRunner, stopPosition: number, offset: number) =>
    runner.runToPosition(stopPosition, { signal, onProgress: () => reportProgress(offset + runner.sim.eventCount) });
  const computeVerifiedHash = (runner: ReplayRunner) => {
    const { sim } = runner;
    const hash = computeHash(sim, Infinity);
    if (sim.eventCount < endState.position) return hash;
    if (sim.fingerprint !== endState.fingerprint || hash !== (endState.hash ?? hash))
      throw runner.createDivergenceError();
    endState.isVerified = true;
    return hash;
  };

  let expectedHash = endState.hash;
  if (isVerifierRequired) {
    const verifier = createRunner(false);
    try {
      await advanceRunner(verifier, position, 0);
      expectedHash = computeVerifiedHash(verifier);
      await advanceRunner(verifier, verifierEndPosition, 0);
      if (!endState.isVerified) computeVerifiedHash(verifier);
    } finally {
      verifier.sim.dispose();
    }
  }
  const runner = createRunner(true);
  try {
    await advanceRunner(runner, position, totalCount - position);
    if (computeVerifiedHash(runner) !== expectedHash) throw runner.createDivergenceError();
    reportProgress(totalCount);
    return runner;
  } catch (error) {
    runner.sim.dispose();
    throw error;
  }
}
