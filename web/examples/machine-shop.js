import { Interrupt } from 'tickless';

export const about = {
  title: 'A machine shop with breakdowns',
  summary: 'Machines break down in the middle of a part. The mechanic drops routine work to repair them.',
  timeUnit: 'min',
  until: 200_000,
  warmup: 1000,
  speed: 60,
  params: { machines: 6, mechanics: 1, meanUptime: 300, meanRepair: 30 },
  // The machine-repair model. Routine work is preempted, so it delays no repair.
  theory: { 'levels.machines down.mean': 0.8451, 'tallies.downtime.mean': 49.19 },
};

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { machines, mechanics, meanUptime, meanRepair } = { ...about.params, ...params };
  const mechanic = sim.resource({ name: 'mechanic', capacity: mechanics, preemptive: true });
  const machinesDown = sim.level('machines down', 0);
  const downtime = sim.tally('downtime');
  const partTime = sim.tally('time for a part');

  /** @param {string} name */
  function addMachine(name) {
    const partStream = sim.random(`${name} parts`);
    const failureStream = sim.random(`${name} faults`);
    const scheduleFailure = () =>
      sim.schedule(failureStream.exponential(meanUptime), () => machine.interrupt(), { label: `${name} breaks` });

    function* repair() {
      const failureTime = sim.now;
      machinesDown.add(1);
      yield mechanic.use(failureStream.exponential(meanRepair), { priority: 0 });
      machinesDown.add(-1);
      downtime.add(sim.now - failureTime);
      scheduleFailure();
    }

    /** @param {number} remainingWork */
    function* makePart(remainingWork) {
      while (true) {
        const completionTime = sim.now + remainingWork;
        try {
          return yield* sim.until(completionTime);
        } catch (error) {
          if (!(error instanceof Interrupt)) throw error;
          remainingWork = completionTime - sim.now; // Processing resumes after the repair.
          yield* repair();
        }
      }
    }

    function* production() {
      scheduleFailure();
      while (true) {
        const startTime = sim.now;
        yield* makePart(partStream.triangular(30, 40, 65));
        partTime.add(sim.now - startTime);
      }
    }

    const machine = sim.process(production, { name });
  }

  for (let number = 1; number <= machines; number++) addMachine(`machine ${number}`);

  sim.process(function* routineWork() {
    while (true) yield mechanic.use(45, { priority: 1 });
  });
};
