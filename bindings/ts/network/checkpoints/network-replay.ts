import type { SimulationOptions } from '../../core/types.ts';
import { acquireInstance } from '../../core/wasm-instance.ts';
import { Replay, type ReplayOptions } from '../../replay/replay.ts';
import { Simulation } from '../../simulation.ts';
import { attach } from '../attach.ts';
import type { CompiledModel } from '../compile.ts';
import { type CheckpointOptions, CheckpointRunner } from './checkpoint-runner.ts';

const DEFAULT_OPTIONS: CheckpointOptions = {
  maxByteCount: 128e6,
  interval: 8192,
  observedEventCount: 2000,
  getObserver: () => undefined,
};

/** A retired instance accepts no object while it has one, so the simulation shares its memory with no other. */
function createIsolatedSimulation(settings: SimulationOptions): Simulation {
  acquireInstance().retirementByteCount = 0;
  const sim = new Simulation(settings);
  sim.context.wasm.retirementByteCount = 0;
  return sim;
}

/**
 * Returns a replay of a network, with its warm-up, that seeks from checkpoints of the Wasm memory. Such a seek retains
 * `sim`, in which the caller must create nothing: a process, a stream or a statistic would outlive its engine state.
 * @internal
 */
export function createNetworkReplay(
  compiledModel: CompiledModel,
  options: Omit<ReplayOptions, 'handler'>,
  checkpointOptions: Partial<CheckpointOptions> = {},
): Replay {
  const { warmup } = compiledModel.model;
  const setUpModel = (sim: Simulation) => {
    attach(sim, compiledModel);
    if (warmup) sim.resetStatsAt(warmup);
  };
  // A stored recording may come from another model or engine, so the first seek verifies all of it.
  let isVerified = options.recording === undefined;
  return new Replay(setUpModel, options, {
    createSimulation: createIsolatedSimulation,
    createRunner: (sim, log) => new CheckpointRunner(sim, log, { ...DEFAULT_OPTIONS, ...checkpointOptions }),
    async seekRunner(runner: CheckpointRunner, log, position, seekOptions, seekFromStart) {
      seekOptions.signal?.throwIfAborted();
      if (isVerified && runner.trySeek(log, position)) return runner;
      if (isVerified && log === runner.log && position > runner.sim.eventCount) {
        await runner.seekForward(position, seekOptions);
        return runner;
      }
      const newRunner = await seekFromStart();
      isVerified = true;
      return newRunner;
    },
  });
}
