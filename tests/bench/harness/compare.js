/**
 * A case compares tickless with its peers on one workload, at each of several sizes.
 *
 * @typedef {object} Case
 * @property {string} name
 * @property {number[]} sizes
 * @property {number | ((size: number) => number)} count the number of timed operations; the warm-up runs half as many
 * @property {object} [params] passed to every variant's workload
 * @property {boolean} [slow] whether it runs only under --all
 * @property {object} subject the tickless variant
 * @property {object[]} [peers] variants, each with an optional `target` ratio (or one for each size),
 *   `slow` to run only under --all, a `size` of its own, and `unchecked` for a baseline that does different work
 * @property {number | ((job: object) => number)} [expected] the correct check value; by default the subject's
 * @property {boolean} [theory] whether to print the check value beside `expected`
 * @property {number} [tolerance] relative
 * @property {number} [limit] a target for the subject's own cost, at the last size
 */

const SMOKE_LIMITS = { size: 1000, count: 20_000 };
const resultCache = new Map();

const getCacheKey = (variant, job) => JSON.stringify([variant.id, job, variant.size]);

/**
 * Runs each variant in `repeatCount` processes, round-robin, so that background load affects all variants equally.
 * A variant that several cases share is measured once.
 */
async function measureInterleaved(variants, job, repeatCount) {
  for (let repetition = 0; repetition < repeatCount; repetition++) {
    for (const variant of variants) {
      const results = resultCache.get(getCacheKey(variant, job)) ?? [];
      if (results.length === repetition)
        results.push(await variant.measure({ ...job, size: variant.size ?? job.size }));
      resultCache.set(getCacheKey(variant, job), results);
    }
  }
}

const selectMedian = (results) => results.toSorted((a, b) => a.cost - b.cost)[results.length >> 1];

const resolveValue = (value, argument) => (typeof value === 'function' ? value(argument) : value);

function createJob(benchmarkCase, fullSize, { smoke, cpu, verbose }) {
  const size = smoke ? Math.min(fullSize, SMOKE_LIMITS.size) : fullSize;
  const fullCount = resolveValue(benchmarkCase.count, size);
  const count = smoke ? Math.min(Math.ceil(fullCount / 20), SMOKE_LIMITS.count) : fullCount;
  return { ...benchmarkCase.params, size, count, warmup: Math.ceil(count / 4), cpu, verbose };
}

/** Runs one case at one size. Throws if a variant fails or returns an incorrect check value. */
export async function compareVariants(benchmarkCase, size, options, recordSkip) {
  const job = createJob(benchmarkCase, size, options);
  // The standard error of a mean grows with the square root of the ratio of the sample sizes.
  const noiseFactor = Math.sqrt(resolveValue(benchmarkCase.count, job.size) / job.count);
  const tolerance = (benchmarkCase.tolerance ?? 0) * noiseFactor;
  let expected = resolveValue(benchmarkCase.expected, job);

  function isAvailable(variant) {
    const reason = variant.getSkipReason?.();
    if (reason) recordSkip(`${variant.label} ${reason}`);
    return !reason;
  }

  function getResult(variant) {
    const result = selectMedian(resultCache.get(getCacheKey(variant, job)));
    expected ??= result.checkValue;
    const isCorrect =
      Number.isFinite(result.checkValue) && Math.abs(result.checkValue - expected) <= tolerance * Math.abs(expected);
    if (isCorrect || variant.unchecked) return result;
    throw new Error(`${variant.label} returned the check value ${result.checkValue}; expected ${expected}`);
  }

  if (!isAvailable(benchmarkCase.subject)) return undefined;
  const availablePeers = (benchmarkCase.peers ?? []).filter((peer) => (options.all || !peer.slow) && isAvailable(peer));
  await measureInterleaved([benchmarkCase.subject, ...availablePeers], job, options.repeat);
  const subject = getResult(benchmarkCase.subject);
  const peers = [];
  for (const peer of availablePeers) {
    const result = getResult(peer);
    const targetRatio = Array.isArray(peer.target) ? peer.target[benchmarkCase.sizes.indexOf(size)] : peer.target;
    const ratio = result.cost / subject.cost;
    peers.push({
      label: peer.label,
      cost: result.cost,
      ratio,
      target: targetRatio,
      isTargetMissed: ratio < targetRatio,
    });
  }
  const limit = size === benchmarkCase.sizes.at(-1) ? benchmarkCase.limit : undefined;
  return {
    name: benchmarkCase.name,
    label: benchmarkCase.subject.label,
    size: job.size,
    ...subject,
    theory: benchmarkCase.theory ? expected : undefined,
    limit,
    isTargetMissed: subject.cost > limit,
    peers,
  };
}
