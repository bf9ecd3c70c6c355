import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureBuild } from '../../package/ensure-build.js';

// Workers need the build, so these tests load the built package, as a user's Jest would.
const distDirectory = ensureBuild('library');
export const { Simulation, TicklessError } = require(join(distDirectory, 'cjs/index.cjs'));
export const { attach, createRun, restoreRun, simulate } = require(join(distDirectory, 'cjs/network.cjs'));
export const { estimateSteadyState, experiment, hostModel, optimizeModel } = require(
  join(distDirectory, 'cjs/experiment.cjs'),
);

export const getFixturePath = (name) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));
export const queue = require('./fixtures/queue.json');
export const draws = getFixturePath('draws.js');

/** Returns the value that the draws model samples in each replication, when its mean is 1. */
export function getExpectedDraws(replications, seed = 0) {
  return Array.from({ length: replications }, (_, replication) =>
    new Simulation({ seed, replication }).random('draws').exponential(1),
  );
}

/** Returns the indices of the replications whose sample is less than `threshold`. */
export function findReplicationsBelow(threshold, replications) {
  return getExpectedDraws(replications).flatMap((draw, replication) => (draw < threshold ? [replication] : []));
}
