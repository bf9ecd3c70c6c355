// Converts counts for intervals to the steps of a rate schedule. Times are integer ticks, so that comparisons are exact.
import { type Column, createCellError } from './column.ts';
import { type TimeUnit, UNIT_NANOSECONDS } from './timestamps.ts';

/** The rows of a table of counts. Times are in the model's unit. */
export interface CountTable {
  /** The column that errors quote. */
  labels: Column;
  counts: number[];
  starts: number[];
  /** The length that each row's label states, or NaN. */
  lengths?: number[] | undefined;
  /** The amount by which clock changes have moved each row's local time, relative to the first row. */
  clockShifts?: number[] | undefined;
}

export interface RateOptions {
  interval?: number | undefined;
  repeat?: number | undefined;
  timeUnit?: TimeUnit | undefined;
}

/** The interval of the row at `index`. */
interface Interval {
  index: number;
  start: number;
  length: number;
  count: number;
}

const computeModulo = (value: number, divisor: number): number => ((value % divisor) + divisor) % divisor;

/** Throws if two of `intervals`, which are sorted, overlap. */
function checkOverlap(intervals: Interval[], labels: Column, optionFix: string): void {
  for (let position = 1; position < intervals.length; position++) {
    const [previous, { start, index }] = [intervals[position - 1], intervals[position]];
    if (start > previous.start && start >= previous.start + previous.length) continue;
    throw createCellError(labels, index, `overlaps the interval of row ${labels.rows[previous.index]}`, { optionFix });
  }
}

/** Returns the sorted intervals of `table`. Their default length is the smallest gap between two starts. */
function createIntervals(
  table: CountTable,
  interval: number | undefined,
  toTicks: (time: number) => number,
): Interval[] {
  const { labels, counts, starts, lengths } = table;
  const intervals = counts
    .map((count, index) => ({
      index,
      count,
      start: toTicks(starts[index]),
      length: toTicks(lengths?.[index] || (interval ?? NaN)),
    }))
    .sort((a, b) => a.start - b.start);
  const minGap = intervals.reduce(
    (min, { start }, position) => Math.min(min, start - intervals[position - 1]?.start || min),
    Infinity,
  );
  for (const row of intervals) if (Number.isNaN(row.length)) row.length = minGap;
  checkOverlap(
    intervals,
    labels,
    'correct "interval", set "dateColumn" for several days, or select one row for each interval with "where"',
  );
  const invalidInterval = intervals.find(({ length }) => !(length > 0 && length < Infinity));
  if (!invalidInterval) return intervals;
  throw createCellError(labels, invalidInterval.index, 'starts an interval of unknown length', {
    optionFix: 'set "interval" to at least a microsecond',
  });
}

/**
 * Returns the mean count at each phase of the period `repeat`. The divisor is the number of periods that have a row,
 * excluding a first period that starts after that phase and a last one that ends before it.
 */
function averageIntervals(intervals: Interval[], repeat: number, labels: Column): Interval[] {
  const totalsByPhase = new Map<number, Interval>();
  for (const interval of intervals) {
    const start = computeModulo(interval.start, repeat);
    const total = totalsByPhase.get(start);
    if (!total) totalsByPhase.set(start, { ...interval, start });
    else if (total.length === interval.length) total.count += interval.count;
    else
      throw createCellError(
        labels,
        interval.index,
        `starts an interval whose length differs from that of row ${labels.rows[total.index]}`,
      );
  }
  const periodCount = new Set(intervals.map(({ start }) => Math.floor(start / repeat))).size;
  const [firstPhase, lastPhase] = [intervals[0], intervals[intervals.length - 1]].map(({ start }) =>
    computeModulo(start, repeat),
  );
  const averages = [...totalsByPhase.values()].flatMap((total) => {
    const { start, length } = total;
    const count = total.count / Math.max(1, periodCount - Number(start < firstPhase) - Number(start > lastPhase));
    const excess = start + length - repeat;
    if (excess <= 0) return { ...total, count };
    const wrappedCount = (count * excess) / length;
    return [
      { ...total, length: length - excess, count: count - wrappedCount },
      { ...total, start: 0, length: excess, count: wrappedCount },
    ];
  });
  averages.sort((a, b) => a.start - b.start);
  checkOverlap(averages, labels, 'set "repeat" to a multiple of the length of the intervals');
  return averages;
}

/** Returns the `[time, rate]` steps of `table`. The rate is 0 wherever no row applies. */
export function createRateSteps(table: CountTable, { interval, repeat, timeUnit }: RateOptions): number[][] {
  const ticksPerUnit = timeUnit ? UNIT_NANOSECONDS[timeUnit] / 1e3 : 1e6;
  const toTicks = (time: number) => Math.round(time * ticksPerUnit);
  let intervals = createIntervals(table, interval, toTicks);
  const endTick = repeat === undefined ? Infinity : Math.max(1, toTicks(repeat));
  if (repeat !== undefined) {
    for (const row of intervals) row.start += toTicks(table.clockShifts?.[row.index] ?? 0);
    intervals = averageIntervals(intervals, endTick, table.labels);
  }
  const steps: number[][] = [];
  const addStep = (tick: number, rate: number) => {
    if (tick < endTick && steps.at(-1)?.[1] !== rate) steps.push([tick / ticksPerUnit, rate]);
  };
  let previousEnd = 0;
  for (const { start, length, count } of intervals) {
    if (start > previousEnd) addStep(previousEnd, 0);
    addStep(start, count / (length / ticksPerUnit));
    previousEnd = start + length;
  }
  addStep(previousEnd, 0);
  return steps;
}
