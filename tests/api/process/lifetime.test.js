import { attach } from 'tickless/network';
import { collectGarbage, watchWasmMemory } from '../core/support.js';
import { getEndTimes, sim } from './support.js';

const wasmMemory = watchWasmMemory();

describe('a finished process retains no memory', () => {
  /** Uses every kind of wait, and both wins and loses races. */
  function* useEveryWait({ resource, store, container, signal }, payload) {
    store.tryPut(payload);
    yield sim.all([store.get(), resource.acquire(), sim.timeout(1, payload)]);
    yield sim.race([
      resource.use(1, { patience: 9 }),
      store.get(() => !payload),
      container.get(1),
      signal.wait(),
      sim.timeout(1),
    ]);
    yield sim.process(function* () {
      yield sim.until(sim.now + 1);
      return payload;
    });
  }
  const createObjects = () => ({
    resource: sim.resource(),
    store: sim.store(),
    container: sim.container(),
    signal: sim.signal(),
  });

  test('in JavaScript, while other processes are alive', async () => {
    const objects = createObjects();
    sim.process(function* () {
      yield objects.signal.wait();
    });
    const references = [{}, {}].flatMap((payload) =>
      [payload, sim.process(useEveryWait(objects, payload))].map((value) => new WeakRef(value)),
    );
    expect(sim.run().waiting).toBe(1);
    await collectGarbage();
    expect(references.filter((reference) => reference.deref())).toEqual([]);
  });

  test.each(['signal', 'join'])('through the retained wait of an earlier waiter of a %s', async (kind) => {
    const signal = sim.signal();
    const targetProcess = sim.process(function* () {
      yield signal.wait();
    });
    function* joinProcess(staysAlive) {
      const wait = sim.race([kind === 'join' ? targetProcess : signal.wait(), sim.timeout(2)]);
      yield wait;
      if (staysAlive) yield signal.wait();
      return wait;
    }
    sim.process(joinProcess(true));
    const references = [];
    for (let time = 1; time <= 5; time++) {
      sim.schedule(time, () => void references.push(new WeakRef(sim.process(joinProcess(false)))));
    }
    expect(sim.run().waiting).toBe(2);
    await collectGarbage();
    expect(references.filter((reference) => reference.deref())).toHaveLength(0);
  });

  test('when a reset abandons it and its resource is retained', async () => {
    const { resource, store, container } = createObjects();
    const startProcess = (payload) =>
      sim.process(useEveryWait({ resource, store, container, signal: sim.signal() }, payload));
    const references = [{}, {}].map((payload) => new WeakRef(startProcess(payload)));
    sim.run({ until: 1.5 });
    sim.reset();
    await collectGarbage();
    expect(references.filter((reference) => reference.deref())).toEqual([]);
    expect(resource.name).toBe('resource 1');
  });

  test('and a later process can use its resource while a network is attached', () => {
    const resource = sim.resource();
    const jobs = [
      [0, 1],
      [0, 2],
    ];
    expect(getEndTimes(resource, jobs)).toEqual([1, 3]);
    const network = attach(sim, {
      sources: { door: { times: [0, 0], to: 'till' } },
      stations: { till: { service: 10 } },
    });
    sim.process(function* () {
      yield resource.use(1);
    });
    expect(sim.run({ until: 5 }).waiting).toBe(0);
    expect(getEndTimes(resource, [[5, 1]])).toEqual([6]);
    expect([sim.now, network.report().system.completed]).toEqual([23, 2]);
  });

  test('in the engine, over 50,000 processes', () => {
    const objects = createObjects();
    sim.every(5, () => void sim.process(useEveryWait(objects, {})));
    sim.run({ until: 5000 });
    const pendingCount = sim.size;
    const initialByteLength = wasmMemory().buffer.byteLength;
    sim.run({ until: 250_000 });
    expect([sim.size, wasmMemory().buffer.byteLength]).toEqual([pendingCount, initialByteLength]);
  });
});
