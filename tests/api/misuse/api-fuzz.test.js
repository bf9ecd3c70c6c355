import { runScenario } from './support.js';

// For other seeds: node tests/api/misuse/scenarios/main.js api-fuzzer.runFuzzer FIRST LAST
test("random API calls, including reentrant ones, throw only a TicklessError or the user's own error", () => {
  expect(runScenario('api-fuzzer.runFuzzer', 1, 400)).toEqual({
    unexpectedErrors: {},
    uncoveredMembers: [],
    unlistedMembers: [],
    isControlCorrect: true,
  });
});
