import { availableParallelism } from 'node:os';
import { sourceEntries } from './bindings/toolchain/entries.js';

export default {
  roots: ['<rootDir>/tests'],
  testMatch: ['<rootDir>/tests/{api,web,package}/**/*.test.js'],
  maxWorkers: Math.max(2, availableParallelism() - 1), // Jest's own choice leaves half of two cores idle.
  testTimeout: 120_000,
  moduleNameMapper: Object.fromEntries(Object.entries(sourceEntries).map(([name, file]) => [`^${name}$`, file])),
  // A global is read through a slow interceptor in Jest's sandbox, unless it is passed to each module as an argument.
  sandboxInjectedGlobals: ['Math', 'Number', 'Object', 'Array', 'Symbol', 'Infinity', 'Float64Array'],
  transform: { '\\.m?[jt]s$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  transformIgnorePatterns: ['/node_modules/(?!flatqueue|tinyqueue)'],
};
