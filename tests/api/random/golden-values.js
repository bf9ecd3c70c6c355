/** Returns one sample per distribution, and a summary of enough samples to cover the slow paths. Runs in browsers. */
export function drawGoldenValues(Simulation) {
  const sim = new Simulation({ seed: 2024, replication: 3 });
  const random = sim.random('café');
  const draws = [
    random.uniform(),
    random.exponential(6),
    random.normal(10, 2),
    random.normal(0, 1, 2),
    random.lognormal(12, 5),
  ];
  draws.push(random.triangular(1, 2, 7), random.gamma(0.5, 2), random.weibull(1.5, 10), random.pareto(2.5, 1));
  const integers = [random.int(1, 1e6), random.poisson(4), random.poisson(1000), Number(random.bernoulli(0.5))];
  integers.push(random.choice([1, 2, 3, 4, 5]), random.choice([1, 2, 3], [1, 2, 3]));
  const permutation = random.shuffle([1, 2, 3, 4, 5]);

  const tally = sim.tally('samples');
  for (let iteration = 0; iteration < 10_000; iteration++) {
    const values = [random.exponential(1), random.normal(0, 1), random.lognormal(1, 2), random.gamma(0.5, 1)];
    for (const value of [...values, random.weibull(2, 1), random.pareto(3, 1), random.poisson(12)]) tally.add(value);
  }
  const { mean, sd, p99 } = tally.summary();
  return { draws, integers, permutation, summary: [mean, sd, p99] };
}

/** Seeded results depend on these values. tests/engine/name_registry_test.cpp asserts the same ones. */
export const GOLDEN_VALUES = {
  draws: [
    0.4956550291158852, 6.948456831700495, 9.734871394455446, 2.0105929987890634, 11.420531484090914,
    1.5000048845795582, 0.3902017906082177, 6.3329003219410795, 1.2473904490214647,
  ],
  integers: [307039, 2, 1028, 0, 1, 2],
  permutation: [2, 4, 5, 3, 1],
  summary: [2.4104186068431876, 4.269207855136345, 17],
};
