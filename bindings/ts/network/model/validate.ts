// The schema validates a model's shape, and the engine then validates its semantics.
import * as v from 'valibot';
import type { NetworkModel } from '../../../wasm/generated/network.js';
import { createOutOfMemoryError } from '../../core/validation.ts';
import { describeValue, findNearestName, formatEngineMessage } from '../../messages/message-format.ts';
import { acquireNetworkInstance } from '../network-instance.ts';
import { checkWithPlaceholders } from './column-placeholders.ts';
import { createProblem, ModelError, type Path, type Problem } from './diagnostic.ts';
import { FORMAT_VERSION, model as modelSchema } from './schema.ts';
import { isObject } from './schema-helpers.ts';
import type { Model } from './types.ts';

type Issue = v.BaseIssue<unknown>;

const MAX_PROBLEM_COUNT = 20;

/** Returns whether `issue` is a missing key that another issue reports as misspelled. */
function isMisspelledKey(issue: Issue, issues: Issue[]): boolean {
  const segment = issue.path?.at(-1);
  if (segment?.origin !== 'key' || issue.expected === 'never') return false;
  const isSibling = (sibling: Issue) => sibling.expected === 'never' && sibling.path?.at(-1)?.input === segment.input;
  return issues.some((sibling) => isSibling(sibling) && findNearestName(String(sibling.input), [String(segment.key)]));
}

function convertIssueToProblem({ path: segments, message }: Issue): Problem {
  const path = (segments?.map(({ key }) => key) ?? []) as Path;
  return createProblem(path, message);
}

/** Returns the first 20 violations of the schema. */
export function checkShape(value: unknown): Problem[] {
  if (!isObject(value)) {
    const hint = typeof value === 'string' ? '; loadModel reads a file, and parseModel reads JSON' : '';
    return [createProblem([], `must be an object; got ${describeValue(value)}${hint}`)];
  }
  if (typeof value.then === 'function') return [createProblem([], 'is a promise; await it first')];
  if (typeof value.version === 'number' && value.version > FORMAT_VERSION) {
    const cause = `is ${value.version}, and this tickless reads version ${FORMAT_VERSION}; update it`;
    return [createProblem(['version'], cause)];
  }
  const problems = new Map<string, Problem>();
  const issues: Issue[] = v.safeParse(modelSchema, value, { abortPipeEarly: true }).issues ?? [];
  for (const issue of issues) {
    const problem = isMisspelledKey(issue, issues) ? undefined : convertIssueToProblem(issue);
    if (problem && problems.set(problem.message, problem).size === MAX_PROBLEM_COUNT) break;
  }
  return [...problems.values()];
}

/** Compiles a model that has passed `checkShape`. Returns a handle that the caller must delete, or the problems. */
export function compileInEngine(
  model: Model,
  { isCheckOnly = false, hasInjectedCustomers = false },
): NetworkModel | Problem[] {
  const wasm = acquireNetworkInstance();
  const problems: Parameters<typeof wasm.compileNetwork>[3] = [];
  const handle = wasm.compileNetwork(model, isCheckOnly, hasInjectedCustomers, problems);
  if (!handle && problems.length === 0) throw createOutOfMemoryError();
  return (
    handle ??
    problems.map(([path, cause, column]) => ({
      ...createProblem(path, formatEngineMessage(cause)),
      ...(column > 0 && { column }),
    }))
  );
}

function checkInEngine(model: Model): Problem[] {
  const result = compileInEngine(model, { isCheckOnly: true });
  if (Array.isArray(result)) return result;
  result.delete();
  return [];
}

/** Returns the first 20 problems of a model, or none if the model is valid. Reads no log. */
export function checkModel(value: unknown): Problem[] {
  const shapeProblems = checkShape(value);
  return shapeProblems.length > 0 ? shapeProblems : checkWithPlaceholders(value as Model, checkInEngine);
}

/** Throws a `ModelError` unless `value` is a valid model. */
export function assertModel(value: unknown, file?: string): asserts value is Model {
  const problems = checkModel(value);
  if (problems.length > 0) throw new ModelError(problems, file);
}
