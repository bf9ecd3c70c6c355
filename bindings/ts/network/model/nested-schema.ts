// The recursive forms that values and routes share, `bySource` and `switch`, and the limits on their nesting.
import * as v from 'valibot';
import { formatCount } from '../../messages/message-format.ts';
import { LIMITS } from '../limits.ts';
import {
  createDispatchSchema,
  createRecordSchema,
  describe,
  formatRequirement,
  isNumber,
  isObject,
  optional,
  strictObject,
  text,
  union,
} from './schema-helpers.ts';

/** One value for each source. */
export interface BySourceForm<Value> {
  bySource: Record<string, Value>;
}

/** The value of the case that equals the result of the expression `switch`, or else `default`. */
export interface SwitchForm<Value> {
  switch: string;
  cases: Record<string, Value>;
  default?: Value | undefined;
}

/** A `Leaf`, or a selection between nested values. */
export type Nested<Leaf> = Leaf | BySourceForm<Nested<Leaf>> | SwitchForm<Nested<Leaf>>;

export const expression = v.pipe(
  text,
  v.maxLength(
    LIMITS.maxExpressionLength,
    formatRequirement(`at most ${formatCount(LIMITS.maxExpressionLength)} characters`),
  ),
);

/** The state of the outermost form under validation. Validation is synchronous, so one instance suffices. */
const nestingState = { depth: 0, formCount: 0, hasExceededLimit: false };

/**
 * Applies the limits on depth and size to `form`, whose entries recurse. After one violation the remaining forms of the
 * same value are skipped, because a cyclic or shared object has exponentially many paths.
 */
export function limitNesting<Form extends v.GenericSchema>(form: Form): v.GenericSchema<v.InferInput<Form>> {
  const selectSchema = (): v.GenericSchema => {
    if (nestingState.hasExceededLimit) return v.unknown();
    const isTooDeep = nestingState.depth > LIMITS.maxSelectionDepth;
    if (!isTooDeep && nestingState.formCount <= LIMITS.maxSelectionCount) return form;
    nestingState.hasExceededLimit = true;
    return v.never(
      isTooDeep
        ? `is nested more than ${LIMITS.maxSelectionDepth} levels deep, or contains itself`
        : `exceeds the limit of ${formatCount(LIMITS.maxSelectionCount)} nested selections in one value`,
    );
  };
  const limitedForm = createDispatchSchema(form, selectSchema);
  const run: v.GenericSchema['~run'] = (dataset, config) => {
    if (nestingState.depth++ === 0) Object.assign(nestingState, { formCount: 0, hasExceededLimit: false });
    nestingState.formCount++;
    try {
      return limitedForm['~run'](dataset, config);
    } finally {
      nestingState.depth--;
    }
  };
  return { ...limitedForm, '~run': run } as v.GenericSchema<v.InferInput<Form>>;
}

/** Returns whether `input` has one of `keys` with a non-numeric value. A number is the probability of a station. */
export const hasFormKey = (input: unknown, ...keys: string[]): boolean =>
  isObject(input) && keys.some((key) => Object.hasOwn(input, key) && !isNumber(input[key]));

// A misspelled key, such as "bysource", also selects this form, whose message suggests the correction.
const hasBySourceKey = (input: unknown): boolean =>
  isObject(input) && Object.keys(input).some((key) => /^by.?sources?$/i.test(key));

/** Returns the schema of a leaf, `bySource` or `switch`. `createLeaf` receives a reference to that schema. */
export function createNestedSchema<Value>(
  createLeaf: (self: v.GenericSchema<Value>) => v.GenericSchema,
): v.GenericSchema<Value> {
  const self: v.GenericSchema<Value> = v.lazy(() => schema);
  const leaf = createLeaf(self);
  const bySourceForm = limitNesting(
    strictObject({
      bySource: describe(createRecordSchema(self, LIMITS.maxSourceCount), 'One entry for each source, by name.'),
    }),
  );
  const switchForm = limitNesting(
    strictObject({
      switch: describe(expression, 'An expression, such as the name of an attribute, whose result selects a case.'),
      cases: describe(createRecordSchema(self, LIMITS.maxCaseCount), 'One entry for each result of the expression.'),
      default: optional(self, 'Used when no case matches. Without it, such a result stops the run with an error.'),
    }),
  );
  const schema = union([leaf, bySourceForm, switchForm], '', (input) => {
    if (hasBySourceKey(input)) return bySourceForm;
    return hasFormKey(input, 'switch', 'cases') ? switchForm : leaf;
  }) as v.GenericSchema<Value>;
  return schema;
}
