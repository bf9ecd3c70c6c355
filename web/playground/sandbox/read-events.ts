import type { Command } from 'tickless';
import { LogError, readTable, type Table } from 'tickless/network';
import { isTimeUnit, UNIT_MICROSECONDS } from './time-units.ts';

const OPTIONAL_COLUMNS = ['label', 'priority'];

export interface EventFile {
  commands: Command[];
  /** The earliest timestamp, which is scheduled at `now`; undefined if the times are numbers. */
  origin: string | undefined;
  /** The names of the columns that were not read. */
  ignoredColumns: string[];
}

/**
 * Returns a schedule command for each row of a CSV file with the column `time`, and optionally `label` and `priority`.
 * Numbers are simulation times, and timestamps count from `now`. Throws, naming the row, if any row is invalid.
 */
export function readEvents(bytes: Uint8Array, fileName: string, now: number, timeUnit: string | undefined): EventFile {
  try {
    const table = readTable(bytes, { file: fileName, columns: ['time'], optional: OPTIONAL_COLUMNS });
    return createEvents(table, fileName, now, timeUnit);
  } catch (error) {
    if (!(error instanceof LogError)) throw error;
    // An imported file has no options, so only the fix that edits the file applies.
    throw new Error([error.description, error.details.fileFix].filter(Boolean).join('; '));
  }
}

function createEvents(table: Table, fileName: string, now: number, modelTimeUnit: string | undefined): EventFile {
  const { unit } = table.getHeader('time');
  const timeUnit = modelTimeUnit || (unit && isTimeUnit(unit) ? unit : 's');
  // With a unit that cannot be converted, equal `unit` and `timeUnit` leave the numbers unchanged.
  const options = isTimeUnit(timeUnit) ? { timeUnit } : ({ unit: unit ? 's' : undefined } as const);
  const { values, origin } = table.times('time', options);
  if (!isTimeUnit(timeUnit) && (origin || (unit && unit !== timeUnit))) {
    const units = Object.keys(UNIT_MICROSECONDS).join(', ');
    throw new Error(
      `${fileName}: the times cannot be converted to "${timeUnit}"; set the model's timeUnit to one of ${units}`,
    );
  }
  const labels = table.has('label') ? table.text('label') : [];
  const priorities = table.has('priority') ? table.numbers('priority', { empty: 0 }) : [];
  const commands = values.map((value, index): Command => {
    const time = origin === undefined ? value : now + value;
    const priority = priorities[index] ?? 0;
    const createError = (reason: string) => new Error(`${fileName}, row ${table.row(index)}: ${reason}`);
    if (time < now) throw createError(`the time ${time} is in the past; the clock is at ${now}`);
    if ((priority | 0) !== priority) throw createError(`priority must be a 32-bit integer; got ${priority}`);
    return { type: 'schedule', time, priority, label: labels[index] ?? '' };
  });
  const usedColumns = ['time', ...OPTIONAL_COLUMNS, ...(origin ? ['date'] : [])].filter((name) => table.has(name));
  const usedNames = usedColumns.map((name) => table.getHeader(name).name);
  return { commands, origin, ignoredColumns: table.columns.filter((name) => name && !usedNames.includes(name)) };
}
