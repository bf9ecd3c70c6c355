import { experiment } from 'tickless/experiment';
import { createSingleStationModel } from './networks.js';

/** Runs `count` replications of `customers` each. The check value is the fraction of customers that completed. */
export function prepareReplications({ customers, workers }) {
  return async (count) => {
    const { scenarios } = await experiment({
      model: createSingleStationModel(customers),
      replications: count,
      workers,
    });
    return scenarios[0].metrics['system.completed'].mean / customers;
  };
}
