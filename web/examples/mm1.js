export const about = {
  title: 'One server (M/M/1)',
  summary:
    'Random arrivals keep one server 90% busy, and the average customer waits nine times as long as it is served.',
  timeUnit: 'min',
  until: 100_000,
  warmup: 1000,
  speed: 5,
  params: { arrivalRate: 0.9, serviceRate: 1 },
  theory: {
    'resources.server.utilization': 0.9,
    'resources.server.meanQueue': 8.1,
    'resources.server.wait.mean': 9,
    'tallies.time in system.mean': 10,
  },
};

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { arrivalRate, serviceRate } = { ...about.params, ...params };
  const server = sim.resource({ name: 'server' });
  const timeInSystem = sim.tally('time in system');
  const arrivalStream = sim.random('arrivals');
  const serviceStream = sim.random('service');

  function* customer() {
    const arrivalTime = sim.now;
    yield server.use(serviceStream.exponential(1 / serviceRate));
    timeInSystem.add(sim.now - arrivalTime);
  }

  sim.process(function* arrivals() {
    while (true) {
      yield sim.timeout(arrivalStream.exponential(1 / arrivalRate));
      sim.process(customer);
    }
  });
};
