import { createArgumentError } from './core/validation.ts';
import { type ArrivalOptions, startArrivals } from './process/arrivals.ts';
import { createResource, type ResourceOptions } from './process/create-resource.ts';
import { ProcessRuntime } from './process/process-runtime.ts';
import { ProcessSimulation } from './process/process-simulation.ts';
import type { Resource } from './process/resource.ts';
import type { ResourceStats } from './process/resource-base.ts';
import { encodeDuration } from './random/encode-duration.ts';
import { Random } from './random/random.ts';
import { indexByName } from './statistics/index-by-name.ts';
import type { Level } from './statistics/level.ts';
import { MetricRegistry } from './statistics/metric-registry.ts';
import type { LevelSummary, Summary } from './statistics/summary.ts';
import type { Tally } from './statistics/tally.ts';

/** Every statistic of a simulation, by name, as plain data in which an undefined value is null. */
export interface Report {
  resources: Record<string, ResourceStats>;
  tallies: Record<string, Summary>;
  levels: Record<string, LevelSummary>;
  /** The number of items in each store. A repeated name is followed by the store's number, as in "bin (2)". */
  stores: Record<string, LevelSummary>;
  /** The level of each container. A repeated name is followed by the container's number. */
  containers: Record<string, LevelSummary>;
}

function summarizeBuffers(buffers: readonly { name: string; stats(): LevelSummary }[]): Record<string, LevelSummary> {
  const summaries = new Map<string, LevelSummary>();
  for (const [index, buffer] of buffers.entries()) {
    let key = buffer.name;
    while (summaries.has(key)) key += ` (${index + 1})`;
    summaries.set(key, buffer.stats());
  }
  return Object.fromEntries(summaries);
}

/** A discrete-event simulation: a clock and its event queue, with processes, random streams and statistics. */
export class Simulation extends ProcessSimulation {
  #streams: Map<string, Random> | undefined;

  /** Returns the stream determined by the seed, the replication and `name`, independent of other streams. */
  random(name = ''): Random {
    this.context.checkNotDisposed();
    this.#streams ??= new Map();
    let stream = this.#streams.get(name);
    if (!stream) {
      stream = new Random(this.context, name);
      this.#streams.set(name, stream);
    }
    return stream;
  }

  /**
   * Takes every later draw from new streams, which the seed, `replication` and the current time determine, until
   * `reset`. Pending events keep their times. A network's customers who have not started draw their service again.
   */
  reseed(options: { replication: number }): void {
    const { context } = this;
    context.checkNotDisposed();
    const replication = options?.replication;
    if (!Number.isSafeInteger(replication) || replication < 0)
      throw createArgumentError('replication must be an integer, 0 or more', replication, context);
    context.wasm._reseed_streams(context.pointer, replication);
  }

  /** Creates a resource, which exists until `reset`. */
  resource(options: ResourceOptions = {}): Resource {
    const { context } = this;
    return createResource(context.getPlugin(ProcessRuntime), options, (distribution, streamName) =>
      encodeDuration(context, distribution, () => this.random(streamName)),
    );
  }

  /**
   * Calls `handler` at each arrival of a Poisson process, from now on. The times of a rate schedule are simulated times.
   * Returns a function that cancels the remaining arrivals.
   */
  scheduleArrivals(options: ArrivalOptions, handler: () => unknown): () => void {
    return startArrivals(this.context.getPlugin(ProcessRuntime), options, handler, (name) => this.random(name).index);
  }

  /** Returns the tally `name`, which summarizes a series of values. The first call creates it. */
  tally(name: string): Tally {
    return this.context.getPlugin(MetricRegistry).getTally(name);
  }

  /** Returns the time-weighted statistic `name`. The first call creates it, with the value `initial` or 0. */
  level(name: string, initial?: number): Level {
    return this.context.getPlugin(MetricRegistry).getLevel(name, initial);
  }

  /** The tallies, in order of creation. */
  get tallies(): readonly Tally[] {
    return [...this.context.getPlugin(MetricRegistry).tallies.values()];
  }

  /** The levels, in order of creation. */
  get levels(): readonly Level[] {
    return [...this.context.getPlugin(MetricRegistry).levels.values()];
  }

  /** Ends the warm-up: restarts every statistic at the current time. A wait in progress is later recorded in full. */
  resetStats(): void {
    this.context.checkNotDisposed();
    this.context.kernel.resetStats();
  }

  /** Returns the statistics of every resource, tally, level, store and container, by name. Has no side effect. */
  report(): Report {
    return {
      resources: indexByName(this.resources, (resource) => resource.stats()),
      tallies: indexByName(this.tallies, (tally) => tally.summary()),
      levels: indexByName(this.levels, (level) => level.summary()),
      stores: summarizeBuffers(this.stores),
      containers: summarizeBuffers(this.containers),
    };
  }
}
