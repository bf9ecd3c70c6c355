// The limits on models and files are tested in ../network, and those on sweeps in ../experiment.
import { runScenario } from './support.js';

// The simulation starts with one event of its own.
test.each([
  ['events', 16_000_000 - 1, '16,000,000 pending events'],
  ['entries', 16_000_000, '16,000,000 pending events'],
  ['processes', 2_000_000, '2,000,000 processes'],
  ['resources', 100_000, '100,000 resources'],
  ['stores', 100_000, '100,000 stores'],
  ['containers', 100_000, '100,000 containers'],
  ['items', 2 ** 23, '8,388,608 items'],
  ['streams', 1_000_000, '1,000,000 random streams'],
  ['tallies', 100_000, '100,000 tallies'],
  ['levels', 100_000, '100,000 levels'],
])(
  '%s are accepted up to the limit, one more throws, and all simulations stay usable',
  (kind, acceptedCount, limit) => {
    expect(runScenario('limits.exceedLimit', kind)).toEqual({
      acceptedCount,
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining(limit),
      retryCode: 'LIMIT_EXCEEDED',
      isSizeUnchanged: true,
      isUsable: true,
      isControlCorrect: true,
    });
  },
);

test('a queue that exceeds the customer limit stops the run, and all simulations stay usable', () => {
  expect(runScenario('limits.exceedLimit', 'customers')).toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining('"desk"'),
    isUsable: true,
    isControlCorrect: true,
  });
});

test.each(['quantiles', 'events'])(
  "when %s exhaust the engine's memory, small simulations stay usable and any growth throws OUT_OF_MEMORY",
  (kind) => {
    const { codes, ...result } = runScenario('limits.exhaustMemory', kind);
    expect(result).toEqual({
      code: 'OUT_OF_MEMORY',
      isUsable: true,
      isControlCorrect: true,
      isNewSimulationUsable: true,
      isRecovered: true,
    });
    expect(Object.entries(codes).filter(([, code]) => code !== 'OUT_OF_MEMORY')).toEqual([]);
  },
);
