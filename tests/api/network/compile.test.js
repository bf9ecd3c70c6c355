import { checkModel, compileModel } from 'tickless/network';
import { createSequence, createSingleStation, createStepSchedule } from './helpers.js';

test("compilation freezes its own copy, and no part of the caller's model", () => {
  const model = createSingleStation(
    { times: [0, 1] },
    { service: createSequence(1, 2), servers: createStepSchedule([0, 1]) },
  );
  const hasFrozenPart = (value) =>
    typeof value === 'object' && (Object.isFrozen(value) || Object.values(value).some(hasFrozenPart));
  expect(Object.isFrozen(compileModel(model).model.stations.desk)).toBe(true);
  expect(hasFrozenPart(model)).toBe(false);
});

test('a name is blank exactly if trim() removes all of it', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const whitespace = characters.filter((character) => character.trim() === '').join('');
  const checkName = (name) => checkModel({ sources: { [name]: { rate: 1 } }, stations: {} });
  expect(checkName(whitespace)).toMatchObject([{ message: expect.stringContaining('not blank') }]);
  for (const character of 'aà\u200b\u3001😀') expect(checkName(whitespace + character)).toEqual([]);
});

test('a name with a lone surrogate, which UTF-8 cannot encode, is an error', () => {
  expect(checkModel({ sources: { 'a\ud800': { rate: 1 } }, stations: {} })).toMatchObject([
    { path: ['sources'], message: expect.stringContaining('lone UTF-16 surrogate') },
  ]);
});
