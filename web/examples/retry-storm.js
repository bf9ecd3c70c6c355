export const about = {
  title: 'A retry storm',
  summary:
    'After a short outage, retries keep a healthy web service down for good: it answers only clients who have left. ' +
    'Back-off does not save it; shedding stale requests does.',
  timeUnit: 's',
  until: 300,
  speed: 10,
  params: { requestsPerSecond: 5, workers: 2, timeout: 3, retries: 3, backoff: 1, outage: 15, shed: false },
};

const OUTAGE_START = 60;

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { requestsPerSecond, workers, timeout, retries, backoff, outage, shed } = { ...about.params, ...params };
  const worker = sim.resource({ name: 'worker', capacity: workers });
  const succeeded = sim.tally('succeeded'); // Records 1 or 0, so its mean is a fraction.
  const attempts = sim.tally('attempts');
  const arrivalStream = sim.random('arrivals');
  const workStream = sim.random('work');
  const jitterStream = sim.random('jitter');

  /** Handles a request on the server, which continues after its client has timed out. */
  function* request() {
    return yield* worker.use(workStream.lognormal(0.25, 0.15), { patience: shed ? timeout / 2 : undefined });
  }

  function* client() {
    for (let attempt = 1; ; attempt++) {
      const { value: hasResponse } = yield* sim.race([sim.process(request), sim.timeout(timeout)]);
      if (hasResponse || attempt > retries) {
        succeeded.add(hasResponse ? 1 : 0);
        attempts.add(attempt);
        return;
      }
      yield sim.timeout(jitterStream.uniform(0, backoff * 2 ** attempt));
    }
  }

  sim.process(function* traffic() {
    while (true) {
      yield sim.timeout(arrivalStream.exponential(1 / requestsPerSecond));
      sim.process(client);
    }
  });

  sim.schedule(OUTAGE_START, () => worker.setCapacity(0), { label: 'outage starts' });
  sim.schedule(OUTAGE_START + outage, () => worker.setCapacity(workers), { label: 'outage ends' });
};
