// Seeded process models that combine every kind of wait. Any change here invalidates fixtures/golden-results.json.
import { createHash } from 'node:crypto';

const RESOURCE_FIELDS = [
  'utilization',
  'meanInUse',
  'meanQueue',
  'maxQueue',
  'waiting',
  'arrived',
  'served',
  'preempted',
];
const SUMMARY_FIELDS = ['count', 'mean', 'min', 'max', 'p50', 'p90'];
const WAIT_KINDS = [
  'timeout',
  'until',
  'use',
  'use',
  'acquire',
  'acquire',
  'get',
  'put',
  'take',
  'add',
  'signal',
  'join',
];
const COMMAND_KINDS = [
  'interrupt',
  'emit',
  'tryPut',
  'tryGet',
  'tryAdd',
  'tryTake',
  'release',
  'handTo',
  'setCapacity',
];

const hashValue = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 10);

/** Returns a function that draws integers in [0, bound), independently of the engine's random streams. */
function createIntegerSampler(seed) {
  let state = seed * 7919 + 1;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return (state >> 4) % bound;
  };
}

/** Runs the model `seed`, and returns [fingerprint, event count, trace hash, report hash]. */
export function runGeneratedModel({ Simulation, Interrupt }, seed) {
  const drawInteger = createIntegerSampler(seed);
  const selectValue = (values) => values[drawInteger(values.length)];
  // Integer durations make events simultaneous; every fourth model has fractional durations.
  const drawDuration = () => drawInteger(5) + (seed % 4 === 0 ? drawInteger(64) / 64 : 0);
  const drawFilter = (remainder = drawInteger(5)) => (remainder < 3 ? (value) => value % 3 === remainder : undefined);
  const drawPriority = () => ({ priority: drawInteger(3) - 1 });

  const sim = new Simulation();
  const resources = [0, 1].map(() => {
    const steps = [0, 3, 7].map((time) => [time, time === 3 ? 3 : drawInteger(4)]);
    return sim.resource({ preemptive: drawInteger(2) === 0, capacity: selectValue([3, 4, { steps, repeat: 10 }]) });
  });
  const stores = [sim.store(), sim.store({ capacity: 1 + drawInteger(3) })];
  const containers = [sim.container({ level: 4 }), sim.container({ capacity: 6, level: 2 })];
  const signal = sim.signal();
  const [trace, claims, processes] = [[], [], []];
  const enabledKinds = WAIT_KINDS.filter((kind) => kind === 'timeout' || drawInteger(4) > 0);
  let itemCount = 0;

  const drawRequestOptions = () =>
    selectValue([
      undefined,
      drawPriority(),
      { ...drawPriority(), amount: 1 + drawInteger(3), patience: selectValue([drawDuration(), Infinity]) },
    ]);
  const findHeldClaim = () => claims.filter(({ held }) => held)[drawInteger(2)];

  const commands = {
    interrupt: () => selectValue(processes).interrupt(drawInteger(100)),
    emit: () => signal.emit(drawInteger(9)),
    tryPut: () => selectValue(stores).tryPut(itemCount++, drawPriority()),
    tryGet: () => selectValue(stores).tryGet(drawFilter()),
    tryAdd: () => selectValue(containers).tryPut(drawDuration(), drawPriority()),
    tryTake: () => selectValue(containers).tryGet(drawDuration(), drawPriority()),
    release: () => findHeldClaim()?.release(),
    handTo: (recipient = selectValue(processes)) => recipient.done || findHeldClaim()?.handTo(recipient),
    setCapacity: () => selectValue(resources).setCapacity(drawInteger(5)),
  };
  const runCommand = (kind = selectValue(COMMAND_KINDS)) => trace.push([sim.now, kind, commands[kind]()]);

  const waitFactories = {
    timeout: () => sim.timeout(drawDuration(), 'timeout'),
    until: () => sim.until(sim.now + drawDuration(), 'until'),
    use: () => selectValue(resources).use(drawDuration(), drawRequestOptions()),
    acquire: () => selectValue(resources).acquire(drawRequestOptions()),
    get: () => selectValue(stores).get(drawFilter()),
    put: () => selectValue(stores).put(itemCount++, drawPriority()),
    take: () => selectValue(containers).get(drawDuration(), drawPriority()),
    add: () => selectValue(containers).put(drawDuration(), drawPriority()),
    signal: () => signal.wait(drawFilter()),
    join(process = selectValue(processes)) {
      return process === sim.currentProcess || drawInteger(2) === 0 ? sim.process(runScript('child', 1)) : process;
    },
  };
  function createWait(depth) {
    if (depth === 3 || drawInteger(3 + depth) > 0) return waitFactories[selectValue(enabledKinds)]();
    return sim[selectValue(['race', 'all'])](Array.from({ length: 1 + drawInteger(3) }, () => createWait(depth + 1)));
  }

  function collectClaims(result) {
    if (typeof result !== 'object') return;
    if ('held' in result) claims.push(result);
    else Object.values(result).forEach(collectClaims);
  }

  function* runScript(name, stepCount) {
    for (let step = 0; step < stepCount; step++) {
      if (drawInteger(2) === 0) runCommand();
      try {
        const result = yield createWait(name === 'child' ? 2 : 0);
        collectClaims(result);
        trace.push([sim.now, name, JSON.stringify(result), resources.map(({ inUse }) => inUse)]);
      } catch (error) {
        if (!(error instanceof Interrupt || error instanceof RangeError)) throw error;
        trace.push([sim.now, name, error.name, error.cause?.since ?? error.cause]);
      }
    }
    if (drawInteger(8) === 0) throw new RangeError(name);
    return name;
  }

  for (let index = 4 + drawInteger(9); index > 0; index--) processes.push(sim.process(runScript(`p${index}`, 12)));
  for (let count = 0; count < 80; count++) sim.schedule(drawInteger(60), () => void runCommand());
  for (let isFinished = false; !isFinished; ) {
    try {
      trace.push(sim.run({ until: 80 }));
      isFinished = true;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      trace.push([sim.now, 'uncaught', error.message]);
    }
  }

  const report = [
    resources.map((resource) => {
      const stats = resource.stats();
      if (stats.arrived >= 256) throw new Error(`Model ${seed} has too many requests for exact quantiles`);
      const cancelledCount = stats.reneged + (stats.withdrawn ?? 0);
      return [
        RESOURCE_FIELDS.map((field) => stats[field]),
        cancelledCount,
        SUMMARY_FIELDS.map((field) => stats.wait[field]),
      ];
    }),
    [...stores, ...containers].map((buffer) => {
      const { mean, min, max } = buffer.stats();
      return [mean, min, max, buffer.waitingToPut, buffer.waitingToGet, buffer.level ?? buffer.items()];
    }),
  ];
  const result = [sim.fingerprint, sim.eventCount, hashValue(trace), hashValue(report)];
  sim.dispose();
  return result;
}
