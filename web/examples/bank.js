export const about = {
  title: 'A bank with impatient customers',
  summary: 'Customers walk out when the line takes too long, so the wait of those who stay tells only half the story.',
  timeUnit: 'min',
  until: 20_000,
  warmup: 200,
  speed: 5,
  params: { tellers: 3, meanGap: 2, meanService: 5, meanPatience: 10 },
  // The Erlang A model.
  theory: {
    'resources.teller.utilization': 0.7246,
    'resources.teller.meanQueue': 0.6525,
    'tallies.walked out.mean': 0.1305,
  },
};

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { tellers, meanGap, meanService, meanPatience } = { ...about.params, ...params };
  const teller = sim.resource({ name: 'teller', capacity: tellers });
  const abandonment = sim.tally('walked out'); // Records 1 or 0, so its mean is a fraction.
  // With a separate stream for each purpose, every teller count sees the same customers.
  const sampleInterarrivalTime = sim.random('arrivals').sampler({ type: 'exponential', mean: meanGap });
  const sampleServiceTime = sim.random('service').sampler({ type: 'exponential', mean: meanService });
  const samplePatience = sim.random('patience').sampler({ type: 'exponential', mean: meanPatience });

  function* customer() {
    const served = yield* teller.use(sampleServiceTime(), { patience: samplePatience() });
    abandonment.add(served ? 0 : 1);
  }

  sim.process(function* door() {
    while (true) {
      yield sim.timeout(sampleInterarrivalTime());
      sim.process(customer);
    }
  });
};
