import { checkFunction, checkOptions, createArgumentError } from '../core/validation.ts';
import { Simulation } from '../simulation.ts';
import { CompiledModel } from './compile.ts';
import type { Model } from './model/types.ts';
import type { Network } from './network.ts';
import { NetworkRegistry } from './network-registry.ts';

export interface AttachOptions {
  /** Receives the visit log as CSV, in chunks of complete rows. The log is current whenever a run or a step returns. */
  visitLog?: ((csv: string) => void) | undefined;
}

function checkSimulation(sim: unknown, functionName: string): void {
  if (!(sim instanceof Simulation))
    throw createArgumentError(`the first argument of ${functionName} must be a Simulation`, sim);
}

/**
 * Adds a network to a simulation, beside its handlers and processes, until the next reset. The model's times count from
 * now, and its `until` and `warmup` are ignored. The stations and resources join `sim.resources`, so their names must be
 * unused. The model may have no source, if its customers come from `sendCustomer`.
 */
export function attach(sim: Simulation, model: Model | CompiledModel, options: AttachOptions = {}): Network {
  checkSimulation(sim, 'attach');
  const compiledModel =
    model instanceof CompiledModel ? model : new CompiledModel(model, { hasInjectedCustomers: true });
  checkOptions(options, ['visitLog'], 'attach', sim.context);
  const { visitLog } = options;
  if (visitLog !== undefined) checkFunction(visitLog, 'visitLog', sim.context);
  const network = sim.context.getPlugin(NetworkRegistry).add(compiledModel, visitLog);
  sim.context.notifyObservers();
  return network;
}

/** Returns the networks attached to a simulation since its last reset, in order. */
export function getNetworks(sim: Simulation): readonly Network[] {
  checkSimulation(sim, 'networksOf');
  return [...sim.context.getPlugin(NetworkRegistry).networks];
}
