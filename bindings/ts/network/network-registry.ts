import { EventKind } from '../../wasm/generated/enums.ts';
import type { SimulationContext, SimulationPlugin } from '../core/simulation-context.ts';
import { createCapacityError } from '../core/validation.ts';
import { describeValue } from '../messages/message-format.ts';
import { ProcessRuntime } from '../process/process-runtime.ts';
import type { CompiledModel } from './compile.ts';
import { Network } from './network.ts';
import { toRunError } from './run-error.ts';

const STATION_EVENT_LABELS: Record<number, string | undefined> = {
  [EventKind.serviceCompleted]: 'service ends',
  [EventKind.sharingCompleted]: 'service ends',
  [EventKind.renege]: 'patience ends',
  [EventKind.transfer]: 'customer moves on',
  [EventKind.setupCompleted]: 'setup ends',
  [EventKind.visitTimeout]: 'timeout',
  [EventKind.saturatedArrival]: 'arrival',
  [EventKind.eligibility]: 'minimum wait ends',
};

/** Registers a simulation's networks, labels their events, and collects their visits and errors from the engine. */
export class NetworkRegistry implements SimulationPlugin {
  /** Each of these lists follows the engine's indices. */
  readonly networks: Network[] = [];
  readonly #sourceNames: string[] = [];
  readonly #context: SimulationContext;

  constructor(context: SimulationContext) {
    this.#context = context;
    // The engine reports every network notification as an arrival.
    context.eventHandlers[EventKind.arrival] = () => this.onRunEnd();
  }

  add(compiledModel: CompiledModel, visitLog: ((csv: string) => void) | undefined): Network {
    const context = this.#context;
    const { wasm, kernel } = context;
    const runtime = context.getPlugin(ProcessRuntime);
    runtime.checkMutable('this simulation');
    const poolNames = [...compiledModel.stationNames, ...Object.keys(compiledModel.model.resources ?? {})];
    const duplicate = poolNames.find((name) => runtime.resourceNames.has(name));
    if (duplicate !== undefined) {
      const message = `there is already a station or resource named ${describeValue(duplicate)}`;
      throw context.createError('INVALID_ARGUMENT', message);
    }
    const result = wasm.addNetwork(kernel, compiledModel.getPackedBytes(), Boolean(visitLog));
    if (result < 0) throw createCapacityError(-result, '100,000 sources, or stations and resources', context);
    const network = new Network(runtime, compiledModel, this.networks.length, result, visitLog);
    this.networks.push(network);
    // The last source of each network is that of `sendCustomer`.
    this.#sourceNames.push(...compiledModel.sourceNames, '');
    return network;
  }

  getLabel(kind: number, target: number): string | undefined {
    if (kind === EventKind.arrival) return `${this.#sourceNames[target]}: arrival`;
    if (kind === EventKind.notification) return 'network: notification';
    const label = STATION_EVENT_LABELS[kind];
    const { wasm, pointer, resources } = this.#context.getPlugin(ProcessRuntime);
    return label && `${resources[wasm._get_event_resource(pointer, kind, target)]?.name ?? 'station'}: ${label}`;
  }

  /** Reads everything from the engine first, because a callback may reset or dispose of the simulation. */
  onRunEnd(): void {
    const { wasm, kernel, time } = this.#context;
    let runError: Error | undefined;
    const deliveries = this.networks.flatMap((network, index) => {
      const error = wasm.takeNetworkError(kernel, index);
      runError ??= toRunError(error, time);
      return network.takeDeliveries();
    });
    // One callback's error must not lose the rows of another.
    const errors: unknown[] = [];
    for (const deliver of deliveries) {
      try {
        deliver();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    if (runError) throw runError;
  }
}
