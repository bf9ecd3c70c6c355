// One queue, written as processes and as a network. Callers pass the loaded package as an argument.

export function runProcesses({ Simulation }) {
  const sim = new Simulation({ seed: 7 });
  const teller = sim.resource({ name: 'teller', capacity: 1 });
  const random = sim.random('all');
  function* customer() {
    yield teller.use(random.exponential(1));
  }
  sim.process(function* () {
    for (let i = 0; i < 500; i++) {
      yield sim.timeout(random.exponential(1.25));
      sim.process(customer);
    }
  });
  sim.run();
  const { served, wait } = teller.stats();
  return { fingerprint: sim.fingerprint, served, meanWait: wait.mean };
}

const network = {
  version: 1,
  sources: { door: { interarrival: { type: 'exponential', mean: 1.25 }, limit: 500, to: 'teller' } },
  stations: { teller: { service: { type: 'exponential', mean: 1 } } },
};

export function runNetwork({ simulate }, replication = 0) {
  const { fingerprint, system } = simulate(network, { seed: 7, replication });
  return { fingerprint, meanTime: system.time.mean };
}

export async function runExperiment({ experiment }) {
  const { scenarios } = await experiment({ model: network, seed: 7, replications: 4, workers: 2 });
  return scenarios[0].metrics['system.time.mean'].values;
}
