import { readFileSync } from 'node:fs';
import * as tickless from 'tickless';
import { runGeneratedModel } from './model-generator.js';

const expectedResults = JSON.parse(readFileSync('tests/api/process/fixtures/golden-results.json', 'utf8'));

test('generated process models keep their recorded fingerprint, event count, trace and report', () => {
  expect(expectedResults).toHaveLength(200);
  for (const [seed, expected] of expectedResults.entries()) {
    expect([seed, ...runGeneratedModel(tickless, seed)]).toEqual([seed, ...expected]);
  }
});
