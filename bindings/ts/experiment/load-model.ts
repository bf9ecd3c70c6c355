import { TicklessError } from '../core/errors.ts';
import { describeValue } from '../messages/message-format.ts';
import { getErrorMessage } from './errors.ts';
import { loadForkedNetwork } from './forks.ts';
import { loadModule } from './load-module.ts';
import { loadNetwork } from './load-network.ts';
import type { LoadedModel } from './model.ts';
import { importTrackedModule } from './model-diagnostics.ts';
import type { WorkerConfig } from './protocol.ts';
import type { ModelModule, ModelSource } from './types.ts';

/** Loads `config.model`, or `localModel` if that is absent. Rejects with a `TicklessError` if it cannot be run. */
export async function loadRunnableModel(config: WorkerConfig, localModel?: ModelSource): Promise<LoadedModel> {
  if (config.model && 'network' in config.model)
    return (config.forkTime === undefined ? loadNetwork : loadForkedNetwork)(config.model.network, config);
  const url = config.model?.url;
  const name = url && !url.startsWith('data:') ? url : 'the model';
  const importPromise = url ? importTrackedModule(url) : Promise.resolve(localModel);
  const modelExports = await importPromise.catch((error) => {
    throw new TicklessError('INVALID_MODEL', `cannot load ${name}: ${getErrorMessage(error)}`, { cause: error });
  });
  const module = (typeof modelExports === 'function' ? { default: modelExports } : modelExports) as ModelModule;
  if (typeof module?.default === 'function') return loadModule(module, config, url);
  const rule = `${name} must export a function (sim, params) as the default export`;
  throw new TicklessError('INVALID_MODEL', `${rule}; got ${describeValue(module?.default)}`);
}
