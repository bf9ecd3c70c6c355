// Compares the statistics of a log with replications of its model.
import { compileModel } from '../network/compile.ts';
import type { Model } from '../network/model/types.ts';
import type { NetworkReport } from '../network/report.ts';
import { simulate } from '../network/simulate.ts';
import { nanToNull } from '../statistics/summary.ts';
import { useFitInstance } from './fit-instance.ts';
import type { DiscoverOptions, MetricValidation } from './types.ts';

/** The `ObservedMetric` of engine/include/tickless/fitting/discovery.hpp. */
export interface ObservedMetric {
  station: string;
  key: string;
  value: number;
  negligibleDifference: number;
  offset: number;
  waitTerms: { station: string; weight: number }[];
}

type ValidationOptions = Pick<DiscoverOptions, 'seed' | 'onProgress' | 'signal'> & { replications: number };

/** Returns the counterpart of `metric` in `report`, or NaN if it is undefined there. */
function readSimulatedValue(report: NetworkReport, { station, key, offset, waitTerms }: ObservedMetric): number {
  const section: object = station === '' ? report.system : report.stations[station];
  const value: unknown = key.split('.').reduce((parent, name) => Reflect.get(parent, name), section);
  const terms = waitTerms.map((term) => term.weight * (report.stations[term.station].wait.mean ?? 0));
  return typeof value === 'number' ? terms.reduce((sum, term) => sum + term, value + offset) : NaN;
}

/** Runs the replications in the calling thread, and yields to its event loop before each. */
export async function validateModel(
  model: Model,
  metrics: ObservedMetric[],
  options: ValidationOptions,
): Promise<MetricValidation[]> {
  const { replications, seed, onProgress, signal } = options;
  if (replications === 0) return [];
  const compiledModel = compileModel(model);
  const simulatedValues: number[][] = metrics.map(() => []);
  onProgress?.({ done: 0, total: replications });
  for (let replication = 0; replication < replications; replication++) {
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    const report = simulate(compiledModel, { seed, replication });
    for (const [index, metric] of metrics.entries()) simulatedValues[index].push(readSimulatedValue(report, metric));
    onProgress?.({ done: replication + 1, total: replications });
  }
  return useFitInstance((wasm) =>
    metrics.map(({ station, key, value, negligibleDifference }, index) => {
      const { mean, low, high, verdict } = wasm.compareMetric(value, simulatedValues[index], negligibleDifference);
      const metric = station === '' ? `system.${key}` : `stations.${station}.${key}`;
      return { metric, observed: value, mean: nanToNull(mean), low: nanToNull(low), high: nanToNull(high), verdict };
    }),
  );
}
