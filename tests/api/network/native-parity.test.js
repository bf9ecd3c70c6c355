import { readFileSync, writeFileSync } from 'node:fs';
import { simulate } from 'tickless/network';

const listMetrics = (node, prefix = '') =>
  Object.entries(node).flatMap(([key, value]) => {
    if (typeof value === 'number' || value === null) return `${prefix}${key} ${value}`;
    return typeof value === 'object' ? listMetrics(value, `${prefix}${key}.`) : [];
  });

// tests/engine runs the C++ form of each model against the same fixture, which UPDATE_FIXTURES=1 rewrites.
test.each(['native-parity', 'native-flow-parity'])(
  'the fingerprint and every metric of %s equal those of the native API',
  (name) => {
    const getUrl = (extension) => new URL(`fixtures/${name}.${extension}`, import.meta.url);
    const report = simulate(JSON.parse(readFileSync(getUrl('json'), 'utf8')), { seed: 7, replication: 2 });
    // The first and last lines make the fixture a C++ raw string literal.
    const lines = ['R"(', report.fingerprint, ...listMetrics(report), ')"', ''];
    if (process.env.UPDATE_FIXTURES) writeFileSync(getUrl('inc'), lines.join('\n'));
    expect(lines).toEqual(readFileSync(getUrl('inc'), 'utf8').split('\n'));
  },
);
