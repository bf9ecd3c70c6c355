import { type FormReader, parseNumber } from '../../elements/fields.ts';
import type { ParameterValue } from '../sandbox/model-metadata.ts';

const MAX_VALUE_COUNT = 24;

export interface SweepFields {
  parameter: string;
  /** Ascending, without duplicates. */
  values: ParameterValue[];
  replications: number;
  until: number | undefined;
}

const isReplicationCount = (count: number): boolean => Number.isInteger(count) && count >= 2;
const parseValue = (token: string): ParameterValue => token === 'true' || (token !== 'false' && parseNumber(token));

function readValues(form: FormReader): ParameterValue[] {
  const text = form.readText('values');
  const values = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(parseValue);
  // "1,5 2,5" may be two numbers with decimal commas, or four.
  const isAmbiguous = /\d,\d/.test(text) && /[\s;]/.test(text);
  const isValid = values.length > 0 && values.length <= MAX_VALUE_COUNT && values.map(Number).every(Number.isFinite);
  if (isAmbiguous || !isValid) form.errors.values = `Enter up to ${MAX_VALUE_COUNT} numbers, written like 1, 2, 2.5.`;
  return [...new Set(values)].sort((a, b) => Number(a) - Number(b));
}

/** Reads the experiment form. The result is valid only if `form.validateFields()` then returns true. */
export const readSweepFields = (form: FormReader): SweepFields => ({
  parameter: form.getInput('parameter').value,
  values: readValues(form),
  replications: form.readNumber('replications', isReplicationCount, 'Enter an integer, 2 or more.'),
  until: form.readText('until') ? form.readNumber('until', (time) => time > 0, 'Enter a time above 0.') : undefined,
});
