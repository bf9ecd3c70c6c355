import { Simulation } from 'tickless';
import { captureTicklessError } from '../core/support.js';

export { captureTicklessError };

/** `sim` and `log` are recreated before each test of an importing file. */
export let sim;
export let log;
beforeEach(() => {
  sim = new Simulation();
  log = [];
});
afterEach(() => sim.dispose());

export function* sleep(duration, value) {
  yield sim.timeout(duration);
  return value;
}

/** Starts `body` as a process at `time`. */
export function startAt(time, body) {
  sim.scheduleAt(time, () => {
    sim.process(body);
  });
}

/** Runs jobs of [arrival, duration, options] through a resource, and returns their end times. */
export function getEndTimes(resource, jobs) {
  const endTimes = jobs.map(() => undefined);
  jobs.forEach(([arrival, duration, options], index) => {
    sim.process(function* () {
      yield sim.until(arrival);
      if (yield resource.use(duration, options)) endTimes[index] = sim.now;
    });
  });
  sim.run();
  return endTimes;
}

/** Returns the TicklessError that propagates out of a run of `body` as a process. */
export function captureProcessError(body) {
  sim.process(body);
  return captureTicklessError(() => sim.run());
}
