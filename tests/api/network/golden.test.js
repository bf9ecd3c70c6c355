import { readFileSync } from 'node:fs';
import { simulate } from 'tickless/network';
import { GOLDEN_MODEL_COUNT, recordGoldenCase } from './golden-models.js';

test('generated networks reproduce their recorded fingerprints, reports and visit logs', () => {
  const expected = readFileSync(new URL('fixtures/golden.txt', import.meta.url), 'utf8');
  const actual = Array.from(
    { length: GOLDEN_MODEL_COUNT },
    (_, index) => `${index} ${recordGoldenCase(simulate, index)}`,
  );
  expect(actual).toEqual(expected.trimEnd().split('\n'));
});
