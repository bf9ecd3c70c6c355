// tests/engine/fit_test.cpp computes the same numbers in C++, and includes the same fixture.
import { readFileSync } from 'node:fs';
import { discoverModel, fitDistributions } from 'tickless/fit';

const getDuration = (index) => ((((index * 37) % 101) + 1) * (((index * 53) % 89) + 1)) / 1024;

function createLog() {
  let [arrival, end] = [0, 0];
  const rows = Array.from({ length: 120 }, (_, index) => {
    arrival += 1.5 * getDuration(7 * index + 3);
    const start = Math.max(arrival, end);
    end = start + getDuration(index);
    return [index % 3 === 0 ? 'a' : 'b', arrival, start, end, 'w'];
  });
  return ['activity,arrival,start,end,resource', ...rows].join('\n');
}

test('fits and validation have the same bits as in C++', async () => {
  const values = Array.from({ length: 30 }, (_, index) => getDuration(index));
  const fits = fitDistributions(values, { censored: values.map((_, index) => index % 5 === 0) });
  const { validation } = await discoverModel(createLog(), { replications: 3 });
  const results = [
    ...fits.flatMap(({ aic, ks }) => [aic, ks]),
    ...validation.flatMap(({ observed, mean }) => [observed, mean]),
  ];
  const expected = readFileSync(new URL('fixtures/native-parity.inc', import.meta.url), 'utf8');
  expect(results).toEqual(expected.split(',').map(Number));
});
