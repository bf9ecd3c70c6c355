// The shape of a value: a number, a distribution, an expression, or a selection between values.
import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import { logColumn, numbers, numbersOrStrings } from './log-schema.ts';
import { createNestedSchema, expression, type Nested } from './nested-schema.ts';
import {
  createArraySchema,
  createIntegerSchema,
  describe,
  formatRequirement,
  hasKey,
  isNumber,
  isObject,
  isString,
  nonNegative,
  optional,
  positiveNumber,
  probability,
  signedNumber,
  strictObject,
  taggedUnion,
  text,
  union,
} from './schema-helpers.ts';

type NumberSchema = v.GenericSchema<number>;

export const safeCount = createIntegerSchema(0, Number.MAX_SAFE_INTEGER);
const safeInteger = createIntegerSchema(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const int32 = createIntegerSchema(-(2 ** 31), 2 ** 31 - 1);

const createVariant = <const Type extends string, const Entries extends v.ObjectEntries>(
  type: Type,
  entries: Entries,
  ...hints: [key: string, hint: string][]
) => strictObject({ type: v.literal(type), ...entries }, new Map(hints));

function createChoiceItemsSchema(real: NumberSchema) {
  const numberItems = createArraySchema(real, LIMITS.maxCaseCount);
  const textItems = createArraySchema(text, LIMITS.maxCaseCount);
  return union(
    [numberItems, textItems],
    'a list of numbers or a list of strings',
    (input) => Array.isArray(input) && (isString(input[0]) ? textItems : numberItems),
  );
}

/** The schemas of the parameters that differ between durations and signed values. */
interface ParameterSchemas<NormalMin, Values> {
  real: NumberSchema;
  integer: NumberSchema;
  normalMin: NormalMin;
  values: Values;
}

function createDistributionSchema<NormalMin extends v.GenericSchema, Values extends v.GenericSchema>({
  real,
  integer,
  normalMin,
  values,
}: ParameterSchemas<NormalMin, Values>) {
  const createBounds = (bound: NumberSchema) => ({
    min: describe(bound, 'The lower bound.'),
    max: describe(bound, 'The upper bound.'),
  });
  const mean = describe(positiveNumber, 'The mean of the draws.');
  const sd = describe(nonNegative, 'The standard deviation of the draws.');
  const shape = describe(positiveNumber, 'The shape parameter.');
  const scale = describe(positiveNumber, 'The scale parameter.');
  const poissonMean = v.pipe(nonNegative, v.maxValue(1e15, formatRequirement('at most 1e15')));
  return taggedUnion([
    createVariant('exponential', { mean }, ['rate', 'use "mean", which is 1 / rate']),
    createVariant('uniform', createBounds(real)),
    createVariant('int', createBounds(integer)),
    createVariant('triangular', { ...createBounds(real), mode: describe(real, 'The most likely value.') }),
    createVariant('normal', { mean: describe(real, 'The mean before truncation at min.'), sd, min: normalMin }, [
      'min',
      'a normal draw can be negative, so add "min": 0',
    ]),
    createVariant('lognormal', { mean, sd }),
    createVariant('gamma', { shape, scale }),
    createVariant('weibull', { shape, scale }),
    createVariant('pareto', { shape, min: describe(positiveNumber, 'The lower bound.') }),
    createVariant('poisson', { mean: describe(poissonMean, 'The mean of the draws.') }),
    createVariant('bernoulli', { p: describe(probability, 'The probability of 1; any other draw is 0.') }),
    createVariant('empirical', { values: describe(values, 'Each draw is one of these, all equally likely.') }),
    createVariant('sequence', {
      values: describe(values, 'Used in order.'),
      rowsOf: optional(
        createArraySchema(text, LIMITS.maxSourceCount),
        'Sources whose n-th listed arrival gets the n-th value. loadModel sets it for a shared file.',
      ),
    }),
    createVariant('choice', {
      items: describe(createChoiceItemsSchema(real), 'Each draw is one of these: all numbers, or all strings.'),
      weights: optional(
        createArraySchema(nonNegative, LIMITS.maxCaseCount),
        'The relative frequency of each item. Default: equal.',
      ),
    }),
  ]);
}

const NORMAL_MIN_DESCRIPTION = 'A draw below it is redrawn.';

export const distribution = createDistributionSchema({
  real: nonNegative,
  integer: safeCount,
  normalMin: describe(nonNegative, NORMAL_MIN_DESCRIPTION),
  values: numbers,
});

export const signedDistribution = createDistributionSchema({
  real: signedNumber,
  integer: safeInteger,
  normalMin: optional(signedNumber, NORMAL_MIN_DESCRIPTION),
  values: numbersOrStrings,
});

/** A distribution with no negative draw. */
export type Distribution = v.InferInput<typeof distribution>;
/** A distribution whose draws may be negative numbers or strings. */
export type SignedDistribution = v.InferInput<typeof signedDistribution>;
/** A fixed time, a distribution, an expression, or a selection between durations. */
export type Duration = Nested<number | string | Distribution>;
/** An attribute, an assignment or a priority. Unlike a `Duration`, it may be negative, text, or a log column. */
export type Value = Nested<number | string | SignedDistribution | v.InferInput<typeof logColumn>>;

const VALUE_DESCRIPTION = 'a number, or a distribution such as { "type": "exponential", "mean": 5 }, or an expression';

function createValueSchema<Type>(literal: NumberSchema, objectForm: v.GenericSchema): v.GenericSchema<Type> {
  return createNestedSchema<Type>(() =>
    union([literal, expression, objectForm], VALUE_DESCRIPTION, (input) => {
      if (isNumber(input)) return literal;
      return isString(input) ? expression : isObject(input) && objectForm;
    }),
  );
}

const distributionOrColumn = union([signedDistribution, logColumn], '', (input) =>
  !hasKey(input, 'type') && (hasKey(input, 'file') || hasKey(input, 'column')) ? logColumn : signedDistribution,
);

export const duration = createValueSchema<Duration>(nonNegative, distribution);
export const probabilityValue = createValueSchema<Duration>(probability, distribution);
export const priority = createValueSchema<Value>(int32, distributionOrColumn);
export const value = createValueSchema<Value>(signedNumber, distributionOrColumn);
