// A separate file, because only the first simulation in a process creates an instance.
import { EventQueue, Simulation } from 'tickless';

/** Makes the next instantiation throw `error`. The default is what V8 throws when no address space is left. */
function failNextInstance(error = new RangeError('Out of memory: Cannot allocate Wasm memory for new instance')) {
  const { Instance } = WebAssembly;
  WebAssembly.Instance = new Proxy(Instance, {
    construct() {
      WebAssembly.Instance = Instance;
      throw error;
    },
  });
}

test('a failure to reserve address space names ulimit -v, and a later call tries again', () => {
  for (const createInstance of [() => new Simulation(), () => new EventQueue()]) {
    failNextInstance();
    expect(createInstance).toThrow(
      expect.objectContaining({ code: 'OUT_OF_MEMORY', message: expect.stringContaining('ulimit -v') }),
    );
  }
  const policyError = new WebAssembly.CompileError('blocked by a Content Security Policy');
  failNextInstance(policyError);
  expect(() => new Simulation()).toThrow(policyError);

  const sim = new Simulation();
  sim.schedule(3, () => {});
  expect(sim.run().now).toBe(3);
});

test('a new simulation shares a large instance when there is no address space for another', () => {
  const queue = new EventQueue();
  for (let time = 0; time < 1_600_000; time++) queue.add(time, 0);
  const { Instance } = WebAssembly;
  failNextInstance();
  const sim = new Simulation();
  expect(WebAssembly.Instance).toBe(Instance);
  sim.schedule(3, () => {});
  expect([sim.run().now, queue.size]).toEqual([3, 1_600_000]);
});
