import { Simulation, TicklessError } from 'tickless';

export const noop = () => {};

/** Returns the peak resident set size of this process, in MB. */
export const getPeakMegabytes = () => process.resourceUsage().maxRSS / 1024;

/** Returns the code and the message of the TicklessError that `call` throws, or null. */
export function captureError(call) {
  try {
    call();
    return null;
  } catch (error) {
    if (!(error instanceof TicklessError)) throw error;
    return { code: error.code, message: error.message };
  }
}

/** Calls `add(0)`, `add(1)` and so on, until a call throws. */
export function addUntilError(add) {
  let acceptedCount = 0;
  const errorInfo = captureError(() => {
    for (; ; acceptedCount++) add(acceptedCount);
  });
  return { acceptedCount, ...errorInfo };
}

function createBankModel() {
  const sim = new Simulation({ seed: 1 });
  const [random, teller] = [sim.random('times'), sim.resource({ name: 'teller' })];
  for (let i = 0; i < 200; i++) {
    sim.process(function* () {
      yield sim.timeout(random.uniform(0, 100));
      yield teller.use(random.exponential(1), { patience: 10 });
    });
  }
  return sim;
}

function runToResult(sim) {
  sim.run();
  return JSON.stringify([sim.fingerprint, sim.report()]);
}

/** Runs a separate simulation halfway. Returns a function that finishes it and reports whether its result is correct. */
export function startControlSimulation() {
  const expected = runToResult(createBankModel());
  const sim = createBankModel();
  sim.run({ until: 50 });
  return () => runToResult(sim) === expected;
}
