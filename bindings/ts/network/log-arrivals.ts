// Reads the columns that time a source's arrivals: `times`, and counts for a `rate`.
import { createCellError, LogError, type NumberColumn } from '../csv/column.ts';
import { SECONDS_PER_DAY } from '../csv/dates.ts';
import { REQUIRES_TIME_UNIT } from '../csv/durations.ts';
import { type ColumnOptions, type LogReader, scaleValues } from '../csv/log-reader.ts';
import { checkComparable, computeElapsedTimes, resolveOrigin } from '../csv/origin.ts';
import { checkOutliers } from '../csv/outliers.ts';
import { parsePeriods } from '../csv/periods.ts';
import { createRateSteps } from '../csv/rate-steps.ts';
import { findCommonIndices, selectCells } from '../csv/row-selection.ts';
import { hasDateColumn, parseTimeColumn } from '../csv/time-column.ts';
import { createTimeColumn, isTimestampColumn, type TimeColumn } from '../csv/timestamp-column.ts';
import { formatInstant, type Instant, type TimeUnit, UNIT_NANOSECONDS } from '../csv/timestamps.ts';
import { formatCount } from '../messages/message-format.ts';
import { LIMITS } from './limits.ts';
import { type ColumnReference, setAtPath } from './model/traversal.ts';
import type { CountColumn, Model, Schedule } from './model/types.ts';

/** The times of a source's arrivals or, with `counts`, the starts of its intervals. `lengths` are in seconds. */
export interface LogArrivals {
  reference: ColumnReference;
  times: TimeColumn & { lengths?: number[] };
  counts?: NumberColumn;
}

function readIntervalStarts(
  log: LogReader,
  rows: number[],
  reference: CountColumn,
  options: ColumnOptions,
): LogArrivals['times'] {
  const { timeColumn, interval = 0, repeat } = reference;
  if (timeColumn === undefined) {
    // A skipped row leaves a gap, so that the later intervals keep their times.
    const column = log.readRows(rows, (source) => source.getColumn(options.column));
    const values = Array.from(findCommonIndices(rows, column.rows), (index) => index * interval);
    return { ...column, headerUnit: undefined, values };
  }
  return log.readRows(rows, (source) => {
    const column = source.getColumn(timeColumn, options.decimal);
    const periods = parsePeriods(source, column, options);
    const allowRollover = repeat !== undefined && !hasDateColumn(source, options);
    const times = parseTimeColumn(source, periods ?? column, { ...options, empty: undefined, allowRollover });
    return { ...createTimeColumn(column, times), ...(periods && { cells: column.cells, lengths: periods.lengths }) };
  });
}

/** Reads the `rows` of a `times` or `rate` reference. */
export function readLogArrivals(
  log: LogReader,
  rows: number[],
  reference: ColumnReference,
  options: ColumnOptions,
): LogArrivals {
  const isRate = reference.role === 'rate';
  const times = isRate ? readIntervalStarts(log, rows, reference.value, options) : log.readTimes(rows, options);
  if (!isTimestampColumn(times)) log.rejectCells(times, (index) => times.values[index] < 0, 'must be 0 or more');
  if (!isRate) return { reference, times };
  const counts = log.readNumbers(rows, options);
  log.rejectCells(counts, (index) => counts.values[index] < 0, 'must be 0 or more');
  return { reference, times, counts };
}

const isSchedule = (value: unknown): boolean => typeof value === 'object' && value !== null && !('states' in value);

const hasSchedule = ({ sources, stations, resources = {} }: Model): boolean =>
  Object.values(sources).some(({ rate }) => isSchedule(rate)) ||
  Object.values(stations).some(({ servers }) => isSchedule(servers)) ||
  Object.values(resources).some(({ capacity }) => isSchedule(capacity));

/** Returns the instant of time 0, or undefined if no column has timestamps. */
function chooseOrigin(model: Model, allArrivals: LogArrivals[]): Instant | undefined {
  // Times of day that repeat apply to every date, so they are comparable with any other column.
  const isDaily = ({ reference, times }: LogArrivals) =>
    reference.value.repeat !== undefined && isTimestampColumn(times) && !times.hasDate;
  const getTimestamps = (list: LogArrivals[]) => list.map(({ times }) => times).filter(isTimestampColumn);
  const datedColumns = getTimestamps(allArrivals.filter((arrivals) => !isDaily(arrivals)));
  const columns = datedColumns.length > 0 ? datedColumns : getTimestamps(allArrivals);
  if (columns.length === 0) return undefined;
  if (!model.timeUnit) throw createCellError(columns[0], 0, `is a timestamp, and ${REQUIRES_TIME_UNIT}`);
  checkComparable(columns);
  checkOutliers(columns, model.origin !== undefined);
  return resolveOrigin(columns, model.origin ?? (hasSchedule(model) ? '00:00' : undefined), model.timeZone);
}

function createRateSchedule(
  { reference, times }: LogArrivals,
  counts: NumberColumn,
  starts: number[],
  timeUnit?: TimeUnit,
): Schedule {
  const { file, column, interval, repeat } = reference.value;
  const convertSeconds = (seconds: number) => (seconds * 1e9) / UNIT_NANOSECONDS[timeUnit ?? 's'];
  const firstIndex = starts.reduce((best, start, index) => (start < starts[best] ? index : best), 0);
  const offsets = isTimestampColumn(times) ? times.utcOffsets : undefined;
  const clockShifts = offsets && Array.from(offsets, (offset) => convertSeconds(offset - offsets[firstIndex] || 0));
  const table = {
    labels: times,
    counts: selectCells(counts, times.rows).values,
    starts,
    lengths: times.lengths?.map(convertSeconds),
    clockShifts,
  };
  const steps = createRateSteps(table, { interval, repeat, timeUnit });
  if (steps.length <= LIMITS.maxScheduleStepCount) return repeat === undefined ? { steps } : { steps, repeat };
  const reason = `the rate has ${formatCount(steps.length)} steps, and the limit is ${formatCount(LIMITS.maxScheduleStepCount)}`;
  throw new LogError(reason, {
    file,
    column,
    optionFix: 'set "repeat" to average the counts',
    fileFix: 'use longer intervals',
  });
}

/** Replaces each reference of `allArrivals` in `model`, and sets `model.origin` if it is undefined and required. */
export function assignLogArrivals(model: Model, allArrivals: LogArrivals[]): void {
  const origin = chooseOrigin(model, allArrivals);
  for (const arrivals of allArrivals) {
    const { reference, times, counts } = arrivals;
    const { repeat, scale } = reference.value;
    const elapsedTimes = isTimestampColumn(times)
      ? computeElapsedTimes(
          times,
          getColumnOrigin(origin as Instant, times.hasDate),
          model.timeUnit as TimeUnit,
          repeat !== undefined,
        )
      : times.values;
    setAtPath(
      model,
      reference.path,
      counts ? createRateSchedule(arrivals, counts, elapsedTimes, model.timeUnit) : scaleValues(elapsedTimes, scale),
    );
  }
  if (origin) model.origin ??= formatInstant(origin);
}

/** Returns `origin`, or only its local time of day if the column has no dates. */
function getColumnOrigin(origin: Instant, hasDate: boolean): Instant {
  if (hasDate || !origin.hasDate) return origin;
  return { ...origin, second: origin.second % SECONDS_PER_DAY, utcOffset: NaN, hasDate };
}
