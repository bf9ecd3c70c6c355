import { checkFunction, checkOptions, createCapacityError, EVENT_LIMIT } from '../core/validation.ts';
import { describeValue, formatSuggestion } from '../messages/message-format.ts';
import type { ProcessRuntime } from '../process/process-runtime.ts';
import { Resource } from '../process/resource.ts';
import { Servers } from '../process/resource-base.ts';
import type { CompiledModel } from './compile.ts';
import type { Model } from './model/types.ts';
import { type PackedReport, ReportDecoder, unpackReport, type WarningRecords } from './packed-report.ts';
import type { NetworkReport } from './report.ts';
import { createVisitFormatter, type Departure, decodeDepartures, type VisitFormatter } from './visit-log.ts';

export interface SendOptions {
  /** The source that the customer counts in. It supplies the priority, the omitted attributes and `bySource` values. */
  source?: string | undefined;
}

/** A network inside a simulation. After a reset, its methods throw `STALE_OBJECT`. */
export class Network {
  /** A read-only copy of the model that was attached. */
  readonly model: Model;
  /** @internal Whether the seed can affect the results. */
  readonly isRandom: boolean;
  readonly #compiledModel: CompiledModel;
  readonly #runtime: ProcessRuntime;
  readonly #index: number;
  readonly #stations: Servers[];
  readonly #resources: Resource[];
  readonly #reportDecoder: ReportDecoder;
  readonly #texts: string[];
  #textIndices: Map<string, number> | undefined;
  readonly #formatVisits: VisitFormatter | undefined;
  /** Each list is replaced when it changes, so that a listener may add or remove listeners. */
  readonly #departureListeners = new Map<string, { listener: (departure: Departure) => void }[]>();

  /** @internal */
  constructor(
    runtime: ProcessRuntime,
    compiledModel: CompiledModel,
    index: number,
    firstResourceId: number,
    visitLog: ((csv: string) => void) | undefined,
  ) {
    const { model } = compiledModel;
    this.model = model;
    this.isRandom = compiledModel.isRandom;
    this.#compiledModel = compiledModel;
    this.#runtime = runtime;
    this.#index = index;
    let resourceId = firstResourceId;
    this.#stations = Object.entries(model.stations).map(
      ([name, { preemptive = false }]) => new Servers(runtime, resourceId++, name, preemptive),
    );
    this.#resources = Object.entries(model.resources ?? {}).map(
      ([name, { preemptive = false }]) => new Resource(runtime, resourceId++, name, preemptive),
    );
    this.#reportDecoder = new ReportDecoder(model);
    this.#texts = compiledModel.listTexts();
    this.#formatVisits = visitLog && createVisitFormatter(compiledModel, this.#texts, visitLog);
  }

  /** Returns a station's servers and queue, to read or to modify. Each call returns the same object. */
  station(name: string): Servers {
    return this.#stations[this.#findIndex('station', name, this.#compiledModel.stationNames)];
  }

  /** Returns a shared resource, which processes can use in competition with the network's customers. */
  getResource(name: string): Resource {
    return this.#resources[this.#findIndex('resource', name, Object.keys(this.model.resources ?? {}))];
  }

  getVariable(name: string): number {
    const variableIndex = this.#findIndex('variable', name, Object.keys(this.model.variables ?? {}));
    return this.#runtime.wasm._get_variable(this.#runtime.pointer, this.#index, variableIndex);
  }

  /** Sets a variable. The customers whose `waitUntil` becomes true start at once. */
  setVariable(name: string, value: number): void {
    const runtime = this.#runtime;
    const variableIndex = this.#findIndex('variable', name, Object.keys(this.model.variables ?? {}));
    if (!Number.isFinite(value)) throw runtime.createArgumentError('value must be a finite number', value);
    runtime.checkMutable('this network');
    runtime.wasm._set_variable(runtime.pointer, this.#index, variableIndex, value + 0);
    runtime.commitChanges();
  }

  /**
   * Creates a customer who arrives at `station` now, and returns its number. The model must define each attribute.
   * Without a source, the customer counts only in `system`, has priority 0, and an omitted attribute is 0 or ''.
   */
  sendCustomer(
    station: string,
    attributes: Readonly<Record<string, number | string | boolean>> = {},
    options: SendOptions = {},
  ): number {
    const runtime = this.#runtime;
    const { sourceNames, stationNames } = this.#compiledModel;
    const stationIndex = this.#findIndex('station', station, stationNames);
    checkOptions(options, ['source'], 'sendCustomer', runtime);
    const { source } = options;
    const sourceIndex = source === undefined ? sourceNames.length : this.#findIndex('source', source, sourceNames);
    const values = this.#encodeAttributes(attributes);
    runtime.checkMutable('this network');
    const result = runtime.wasm.sendCustomer(runtime.context.kernel, this.#index, sourceIndex, stationIndex, values);
    if (result < 0) throw createCapacityError(-result, EVENT_LIMIT, runtime);
    runtime.commitChanges();
    return result;
  }

  /**
   * Calls `listener` for each customer who leaves `station`, with any outcome, after the event in which it left and
   * before the clock advances. Returns a function that removes the listener.
   */
  onDeparture(station: string, listener: (departure: Departure) => void): () => void {
    const runtime = this.#runtime;
    const stationIndex = this.#findIndex('station', station, this.#compiledModel.stationNames);
    checkFunction(listener, 'listener', runtime);
    runtime.wasm._enable_departure_notifications(runtime.pointer, this.#index, stationIndex);
    const subscription = { listener };
    const getSubscriptions = () => this.#departureListeners.get(station) ?? [];
    this.#departureListeners.set(station, [...getSubscriptions(), subscription]);
    return () => {
      this.#departureListeners.set(
        station,
        getSubscriptions().filter((other) => other !== subscription),
      );
    };
  }

  /** Returns the statistics up to now, also during a run. Changes no result. */
  report(): NetworkReport {
    return unpackReport(this.readPackedReport(false), this.model, {});
  }

  /** @internal */
  readPackedReport(shouldEncodeSketches: boolean): PackedReport {
    this.#runtime.checkNotStale('this network');
    const { wasm, kernel } = this.#runtime.context;
    const warnings: WarningRecords = [];
    const loads = this.#compiledModel.getHandle().diagnose(wasm.observeNetwork(kernel, this.#index), warnings);
    const record = wasm.readNetworkReport(kernel, this.#index, loads, shouldEncodeSketches);
    return this.#reportDecoder.decodeRecord(record, warnings, () => wasm.listReportKeys(kernel, this.#index));
  }

  /** @internal Removes the new visits from the engine, and returns the calls that deliver them. */
  takeDeliveries(): (() => void)[] {
    const { wasm, kernel } = this.#runtime.context;
    const deliveries = this.#formatVisits
      ? [this.#formatVisits.bind(undefined, wasm.takeVisits(kernel, this.#index, false))]
      : [];
    if (this.#departureListeners.size === 0) return deliveries;
    for (const departure of decodeDepartures(
      this.#compiledModel,
      this.#texts,
      wasm.takeVisits(kernel, this.#index, true),
    )) {
      for (const subscription of this.#departureListeners.get(departure.station) ?? []) {
        const isSubscribed = () =>
          !this.#runtime.isStale && this.#departureListeners.get(departure.station)?.includes(subscription);
        deliveries.push(() => isSubscribed() && subscription.listener(departure));
      }
    }
    return deliveries;
  }

  #findIndex(kind: string, name: string, names: readonly string[]): number {
    this.#runtime.checkNotStale('this network');
    const index = names.indexOf(name);
    if (index >= 0) return index;
    const hint = names.length === 0 ? `the model has no ${kind}s` : formatSuggestion(name, names);
    throw this.#runtime.context.createError('INVALID_ARGUMENT', `there is no ${kind} ${describeValue(name)}; ${hint}`);
  }

  /** Returns one number for each of the model's attributes: NaN if it is omitted. */
  #encodeAttributes(attributes: Readonly<Record<string, unknown>>): number[] {
    const runtime = this.#runtime;
    if (typeof attributes !== 'object' || attributes === null)
      throw runtime.createArgumentError('attributes must be an object', attributes);
    const definitions = this.#compiledModel.attributes;
    const names = definitions.map(([name]) => name);
    const values = names.map(() => Number.NaN);
    for (const [name, value] of Object.entries(attributes)) {
      const index = this.#findIndex('attribute', name, names);
      const [, isText] = definitions[index];
      if (isText ? typeof value !== 'string' : !(Number.isFinite(value) || typeof value === 'boolean')) {
        throw runtime.createArgumentError(
          `the attribute ${describeValue(name)} must be ${isText ? 'a string' : 'a finite number'}`,
          value,
        );
      }
      values[index] = typeof value === 'string' ? this.#internText(value) : Number(value) + 0;
    }
    return values;
  }

  #internText(text: string): number {
    this.#textIndices ??= new Map(this.#texts.map((knownText, index) => [knownText, index]));
    if (!this.#textIndices.has(text)) {
      this.#runtime.wasm.addNetworkText(this.#runtime.context.kernel, this.#index, text);
      this.#textIndices.set(text, this.#texts.push(text) - 1);
    }
    return this.#textIndices.get(text) as number;
  }
}
