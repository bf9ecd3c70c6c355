// Valibot schemas whose messages continue the sentence that a path starts: "… must be above 0; got -3".
import * as v from 'valibot';
import { describeValue, formatCount, formatList, formatSuggestion } from '../../messages/message-format.ts';
import { LIMITS } from '../limits.ts';

export const formatRequirement = (expected: string) => (issue: { input: unknown }) =>
  `must be ${expected}; got ${describeValue(issue.input)}`;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const isNumber = (input: unknown): input is number => typeof input === 'number';
export const isString = (input: unknown): input is string => typeof input === 'string';
export const hasKey = (input: unknown, key: string): boolean => isObject(input) && Object.hasOwn(input, key);

const MAX_NUMBER = 1e300;
const finiteNumber = v.pipe(v.number(formatRequirement('a number')), v.finite(formatRequirement('a finite number')));
const boundedNumber = v.pipe(finiteNumber, v.maxValue(MAX_NUMBER, formatRequirement('at most 1e300')));
const nonNegativeCheck = v.minValue<number, 0, v.ErrorMessage<v.BaseIssue<unknown>>>(0, formatRequirement('0 or more'));
export const text = v.string(formatRequirement('a string'));
export const flag = v.boolean(formatRequirement('true or false'));
export const signedNumber = v.pipe(boundedNumber, v.minValue(-MAX_NUMBER, formatRequirement('at least -1e300')));
export const positiveNumber = v.pipe(boundedNumber, v.gtValue(0, formatRequirement('above 0')));
export const nonNegative = v.pipe(boundedNumber, nonNegativeCheck);
export const probability = v.pipe(finiteNumber, nonNegativeCheck, v.maxValue(1, formatRequirement('at most 1')));

export const createIntegerSchema = (min: number, max: number) =>
  v.pipe(
    finiteNumber,
    v.integer(formatRequirement('an integer')),
    v.minValue(min, formatRequirement(`${formatCount(min)} or more`)),
    v.maxValue(max, formatRequirement(`at most ${formatCount(max)}`)),
  );

export const oneOf = <const Values extends readonly string[]>(values: Values) =>
  v.picklist(values, ({ input }) => `cannot be ${describeValue(input)}; ${formatSuggestion(input, values)}`);

/** Adds the description that editors show. */
export const describe = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description)) as v.GenericSchema<v.InferInput<Schema>>;

/** An optional key. The description is outside `v.optional`, so that the JSON Schema can reference `schema` by name. */
export const optional = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(v.optional(schema), v.description(description)) as v.GenericSchema as v.OptionalSchema<
    v.GenericSchema<v.InferInput<Schema>>,
    undefined
  >;

const nonObjectError = v.never(formatRequirement('an object'));

/** An object with only the keys of `entries`. `hints` maps commonly missing or unknown keys to error hints. */
export function strictObject<const Entries extends v.ObjectEntries>(entries: Entries, hints?: Map<unknown, string>) {
  const base = v.strictObject(entries, (issue) => {
    const hint = hints?.get(issue.path?.at(-1)?.key);
    if (issue.expected !== 'never') return hint ? `is missing; ${hint}` : 'is missing';
    return `is not a known key; ${hint ?? formatSuggestion(issue.input, Object.keys(entries))}`;
  });
  // Valibot alone would accept an array as an object.
  return createDispatchSchema(base, (input) => (isObject(input) ? base : nonObjectError)) as typeof base;
}

/**
 * Has the type and the JSON Schema of `base`, but validates each input against the schema that `select` returns.
 * A union reports only that nothing matched, whereas the intended variant reports the cause.
 */
export function createDispatchSchema<Base extends v.GenericSchema>(
  base: Base,
  select: (input: unknown) => v.GenericSchema,
) {
  const run: v.GenericSchema['~run'] = (dataset, config) => select(dataset.value)['~run'](dataset, config);
  return { ...base, '~run': run } as v.GenericSchema as v.GenericSchema<v.InferInput<Base>>;
}

/** One of `variants`. `select` returns the variant that an input's shape indicates, if any. */
export function union<const Variants extends v.GenericSchema[]>(
  variants: Variants,
  expected: string,
  select: (input: unknown) => Variants[number] | false | undefined,
) {
  const mismatchSchema = v.never(formatRequirement(expected));
  return createDispatchSchema(v.union(variants), (input) => select(input) || mismatchSchema);
}

/** A non-empty array. Validation stops at the first invalid item, and checks the length before any item. */
export function createArraySchema<Item extends v.GenericSchema>(item: Item, maxLength: number) {
  const items = v.array(item, formatRequirement('a list'));
  const base = v.pipe(items, v.minLength(1, 'must not be empty'), v.maxLength(maxLength));
  const failFast = v.config(base, { abortEarly: true });
  const lengthError = v.never(formatRequirement(`a list of at most ${formatCount(maxLength)}`));
  return createDispatchSchema(base, (input) =>
    Array.isArray(input) && input.length > maxLength ? lengthError : failFast,
  );
}

/** An array of `item`. A plain loop over `isValidItem` accepts a valid array many times faster than the schema. */
function createLongArraySchema<Item extends v.GenericSchema>(item: Item, isValidItem: (item: unknown) => boolean) {
  const base = createArraySchema(item, LIMITS.maxListLength);
  const isValid = (input: unknown) =>
    Array.isArray(input) &&
    input.length > 0 &&
    input.length <= LIMITS.maxListLength &&
    input.findIndex((element) => !isValidItem(element)) < 0;
  return createDispatchSchema(base, (input) => (isValid(input) ? v.unknown() : base));
}

export const nonNegativeArray = createLongArraySchema(
  nonNegative,
  (item) => isNumber(item) && item >= 0 && item <= MAX_NUMBER,
);
export const signedArray = createLongArraySchema(
  signedNumber,
  (item) => isNumber(item) && Math.abs(item) <= MAX_NUMBER,
);
export const textArray = createLongArraySchema(text, isString);

/** An array of two items. It is typed as an array, which is what TypeScript infers for a pair in a variable. */
export function createPairSchema(first: v.GenericSchema<number>, second: v.GenericSchema<number>, labels: string) {
  const pair = v.strictTuple([first, second]) as v.GenericSchema as v.GenericSchema<number[]>;
  return union([pair], `a pair, [${labels}]`, (input) => Array.isArray(input) && input.length === 2 && pair);
}

/** An object whose keys are the user's names. `v.record` would skip a name such as "constructor". */
export function createRecordSchema<Value extends v.GenericSchema>(value: Value, maxCount: number) {
  return createDispatchSchema(v.pipe(v.record(v.string(), value), v.maxEntries(maxCount)), (input) => {
    if (!isObject(input)) return v.never(formatRequirement('an object with names as its keys'));
    const names = Object.keys(input);
    if (names.length > maxCount)
      return v.never(`has ${formatCount(names.length)} entries; the limit is ${formatCount(maxCount)}`);
    const longName = names.find((name) => name.length > LIMITS.maxNameLength);
    if (longName) return v.never(`has a name of over ${LIMITS.maxNameLength} characters: ${describeValue(longName)}`);
    const malformedName = names.find((name) => /\p{Surrogate}/u.test(name));
    if (malformedName) return v.never(`has a name with a lone UTF-16 surrogate: ${describeValue(malformedName)}`);
    return strictObject(Object.fromEntries(names.map((name) => [name, value])));
  });
}

/** One of `variants`, which the key `type` discriminates. */
export function taggedUnion<const Variants extends (v.GenericSchema & { entries: { type: { literal: string } } })[]>(
  variants: Variants,
) {
  const types = variants.map((variant) => variant.entries.type.literal);
  const typeSchema = v.object({ type: oneOf(types) }, `is missing; expected ${formatList(types, 'or')}`);
  return createDispatchSchema(
    v.union(variants),
    (input) => variants[types.indexOf((input as { type: string }).type)] ?? typeSchema,
  );
}
