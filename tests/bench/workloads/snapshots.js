// Operations on a run in which `size` customers are present. The check value is the fraction of them that the result has.
import { createRun, restoreRun } from 'tickless/network';

function createBusyRun(size) {
  const run = createRun({
    sources: { door: { times: [0], batch: size, to: 'desk' } },
    stations: { desk: { servers: size / 10, service: 'exponential(1)' } },
  });
  run.runUntil(0);
  return run;
}

/** `createCopy(run, snapshot, index)` returns a new run. */
const defineWorkload =
  (createCopy) =>
  ({ size }) => {
    const run = createBusyRun(size);
    const snapshot = run.saveSnapshot();
    return (count) => {
      for (let index = 1; index < count; index++) createCopy(run, snapshot, index).dispose();
      return createCopy(run, snapshot, 0).getReport().system.inSystem / size;
    };
  };

export const prepareFork = defineWorkload((run) => run.fork());
export const prepareReseededFork = defineWorkload((run, _, replication) => run.fork({ replication }));
export const prepareChangedFork = defineWorkload((run) => run.fork({ params: { 'stations.desk.servers': 1 } }));
export const prepareRestore = defineWorkload((_, snapshot) => restoreRun(snapshot));

export function prepareSave({ size }) {
  const run = createBusyRun(size);
  return (count) => {
    for (let index = 1; index < count; index++) run.saveSnapshot();
    return restoreRun(run.saveSnapshot()).getReport().system.inSystem / size;
  };
}
