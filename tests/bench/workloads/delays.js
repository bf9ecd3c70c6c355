/** A power of two that is large enough for a million pending events to have distinct delays. */
export const TABLE_LENGTH = 2 ** 20;
export const INDEX_MASK = TABLE_LENGTH - 1;

/** Returns a seeded uniform generator on (0, 1) that is independent of the engine under test. */
export function createLehmerGenerator(seed) {
  const MODULUS = 2 ** 31 - 1;
  let state = (seed * 1_000_003) % MODULUS;
  return () => {
    state = (state * 48271) % MODULUS;
    return state / MODULUS;
  };
}

const sampleExponential = (random) => -Math.log(1 - random());

/** Each pattern maps a uniform generator and a table index to a delay. */
export const commonPatterns = {
  exponential: sampleExponential,
  uniform: (random) => 2 * random(),
  integers: (random) => 1 + Math.floor(10 * random()),
  equal: () => 1,
  clusters: (random) => random() + (random() < 0.1 ? 1000 : 0),
  heavy: (random) => Math.min((1 - random()) ** (-1 / 1.1), 1e6),
};

/** Worst-case patterns for a bucket-based priority queue. */
export const adversarialPatterns = {
  // A few distant events widen the buckets until one contains all the other events.
  outliers: (random) => (random() < 1e-4 ? 1e12 : 1) * sampleExponential(random),
  // Log-uniform delays: at every scale, most events fall in the first bucket.
  scales: (random) => 10 ** (18 * random() - 9),
  // Runs of 4,096 equal delays, so that each burst of ties produces another.
  bursts: (_, index) => 1 + ((index >> 12) % 7) / 8,
  // The bucket width of one phase is wrong by a factor of 1,000 or more in the next.
  shifting: (random, index) => sampleExponential(random) * [1, 1e-3, 1e3, 1e-6][(index >> 16) % 4],
  // Half of the events are inserted at the front of the queue.
  immediate: (random) => (random() < 0.5 ? 0 : sampleExponential(random)),
  // Times that differ only in their last bits.
  crowded: (random) => 1 + 1e-12 * random(),
  // Decreasing delays, so that events are dispatched in reverse insertion order.
  sawtooth: (_, index) => 1 - (index % 50_000) / 50_000,
  // Groups of ties that slightly exceed the threshold for direct sorting.
  groups: (_, index) => 1 + ((Math.floor(index / 33) * 0.618034) % 1),
  // 600 orders of magnitude, which exceeds the ladder queue's maximum rung count.
  magnitudes: (random) => 10 ** (600 * random() - 300),
};

/** Returns the same table for every variant, so that their check values are comparable. */
export function createDelayTable(pattern = 'exponential') {
  const random = createLehmerGenerator(1);
  const sampleDelay = commonPatterns[pattern] ?? adversarialPatterns[pattern];
  const table = new Float64Array(TABLE_LENGTH);
  for (let index = 0; index < TABLE_LENGTH; index++) table[index] = sampleDelay(random, index);
  return table;
}
