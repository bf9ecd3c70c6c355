// Parses durations, and converts them to the time unit of a model.
import { type Column, createCellError, getSampleCell } from './column.ts';
import { checkCells, findIndices } from './invalid-rows.ts';
import { parseNumbers } from './numbers.ts';
import type { TimeOptions } from './options.ts';
import { UNIT_NANOSECONDS } from './timestamps.ts';

export const REQUIRES_TIME_UNIT = 'can be read only if the model has a "timeUnit"';
const STOPWATCH_PATTERN = /^(\d+):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d{1,9}))?$/;

/** Converts `values` to `timeUnit` from `unit`, or else from the header's unit if there is a `timeUnit`. */
export function convertUnit(column: Column, values: number[], { unit: explicitUnit, timeUnit }: TimeOptions): number[] {
  const unit = explicitUnit ?? (timeUnit && column.headerUnit);
  if (!unit || unit === timeUnit) return values;
  if (!timeUnit) throw createCellError(column, 0, `is in ${unit}, and ${REQUIRES_TIME_UNIT}`);
  const [source, target] = [UNIT_NANOSECONDS[unit], UNIT_NANOSECONDS[timeUnit]];
  const fixes = { optionFix: 'set "unit" to override the header', fileFix: 'convert the column to days' };
  if (!source) throw createCellError(column, 0, `is in ${unit}, which have no fixed length`, fixes);
  // The larger unit is an integer multiple of the smaller, so each value is rounded once.
  return values.map((value) => (source > target ? value * (source / target) : value / (target / source)));
}

/** Parses a column of numbers, or of stopwatch readings such as 0:04:30. */
export function parseDurations(column: Column, options: TimeOptions): number[] {
  if (!STOPWATCH_PATTERN.test(getSampleCell(column)))
    return convertUnit(column, parseNumbers(column, options), options);
  const { unit = column.headerUnit, timeUnit } = options;
  if (!timeUnit) throw createCellError(column, 0, REQUIRES_TIME_UNIT);
  const values = column.cells.map((cell, index) => {
    if (cell === '' && options.empty !== undefined) return convertUnit(column, [options.empty], options)[0];
    const [, first, second, third, fraction] = STOPWATCH_PATTERN.exec(cell) ?? [];
    if (first === undefined) return NaN;
    const hasSecondsField = third !== undefined || fraction !== undefined || unit === 'min';
    if (!hasSecondsField && unit !== 'h') {
      const optionFix = 'set "unit" to "min" or "h"';
      throw createCellError(column, index, 'could be minutes and seconds, or hours and minutes', { optionFix });
    }
    const leadingTotal = Number(first) * 60 + Number(second);
    const seconds = third === undefined ? leadingTotal * (hasSecondsField ? 1 : 60) : leadingTotal * 60 + Number(third);
    return (seconds * 1e9 + Number((fraction ?? '').padEnd(9, '0'))) / UNIT_NANOSECONDS[timeUnit];
  });
  const invalidIndices = findIndices(values.length, (index) => Number.isNaN(values[index]));
  checkCells(column, invalidIndices, (index) => createCellError(column, index, 'is not a duration such as 0:04:30'));
  return values;
}
