// Detects placeholders such as 1970-01-01, and mistyped years, among timestamps.
import { type Column, createCellError } from './column.ts';
import { SECONDS_PER_DAY } from './dates.ts';

/** Longer than any weekend, holiday or off-season. */
const MIN_GAP = 300 * SECONDS_PER_DAY;
/** Beyond this gap a group of any size is an outlier, and not only a few rows. */
const LARGE_GAP = 5 * 365 * SECONDS_PER_DAY;

function hasLargeStep(lists: Float64Array[]): boolean {
  let previousSecond = lists[0]?.[0];
  for (const seconds of lists) {
    for (let index = 0; index < seconds.length; index++) {
      if (Math.abs(seconds[index] - previousSecond) > MIN_GAP) return true;
      previousSecond = seconds[index];
    }
  }
  return false;
}

/** Throws if a large gap separates a few timestamps from the majority. `allowEarly` accepts those before it. */
export function checkOutliers(allColumns: (Column & { seconds: Float64Array })[], allowEarly: boolean): void {
  const columns = allColumns.filter((column) => !column.allowOutliers);
  // If no two adjacent rows differ by MIN_GAP, sorting cannot reveal such a gap.
  if (!hasLargeStep(columns.map(({ seconds }) => seconds))) return;
  const times = new Float64Array(columns.reduce((count, { seconds }) => count + seconds.length, 0));
  let length = 0;
  for (const { seconds } of columns) {
    times.set(seconds, length);
    length += seconds.length;
  }
  times.sort();
  const uniqueTimes = times.filter((second, index) => second !== times[index - 1]);
  // The range from `low` to `high` grows across the smaller gap, from a median that repeated placeholders do not shift.
  for (let low = times.indexOf(uniqueTimes[uniqueTimes.length >> 1]), high = low; high - low + 1 < length; ) {
    const isEarly = high === length - 1 || times[low] - times[low - 1] <= times[high + 1] - times[high];
    const gap = isEarly ? times[low] - times[low - 1] : times[high + 1] - times[high];
    const [innerCount, outerCount] = [high - low + 1, isEarly ? low : length - 1 - high];
    const isMinority = gap > LARGE_GAP || outerCount <= Math.max(1, length / 20);
    // In a short log, a gap of many times the span of the other rows can occur by chance.
    const span = Math.max(times[high] - times[low], SECONDS_PER_DAY);
    const isUnlikely = gap > MIN_GAP && gap > span * Math.max(2, 1e4 / innerCount ** 5);
    const outlier = isEarly ? times[--low] : times[++high];
    const isUnixEpoch = gap > LARGE_GAP && gap < 20 * LARGE_GAP && Math.abs(outlier) <= SECONDS_PER_DAY;
    if (!isMinority || !(isUnlikely || isUnixEpoch) || (isEarly && allowEarly)) continue;
    const [column] = columns.filter(({ seconds }) => seconds.includes(outlier));
    const distance = `${Math.round(gap / SECONDS_PER_DAY)} days ${isEarly ? 'before' : 'after'}`;
    const reason = `is ${distance} the other timestamps, and may be a placeholder or a mistyped year`;
    const fixes = { optionFix: 'set "allowOutliers" to true to accept the row', fileFix: 'correct or remove the row' };
    throw createCellError(column, column.seconds.indexOf(outlier), reason, fixes);
  }
}
