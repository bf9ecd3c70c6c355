import createNetworkModule, { type MainModule } from '../../wasm/generated/network.js';
import * as networkBinary from '../../wasm/generated/network-binary.ts';
import { TicklessError } from '../core/errors.ts';
import { instantiateModule } from '../core/wasm-instance.ts';

let instance: MainModule | undefined;

/** Returns the Wasm module that compiles networks, and runs them outside a `Simulation`. */
export function acquireNetworkInstance(): MainModule {
  instance ??= instantiateModule(createNetworkModule, networkBinary);
  return instance;
}

/** Makes `acquireNetworkInstance` return a new instance. Does nothing if the platform has no address space for one. */
export function retireNetworkInstance(): void {
  try {
    instance = instantiateModule(createNetworkModule, networkBinary);
  } catch (error) {
    if (!(error instanceof TicklessError)) throw error;
  }
}
