export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));

/** Returns the smallest of 1, 2 or 5 times a power of ten that is at least `minStep`. */
export function getNiceStep(minStep: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(minStep));
  return magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= minStep) ?? 10);
}

/** Returns the nearest multiple of `step`, without binary rounding error in its last digits. */
export const roundToMultiple = (value: number, step: number): number =>
  Number((Math.round(value / step) * step).toPrecision(15));

/** Returns up to about `count` round values from `min` to `max`. */
export function getTicks(min: number, max: number, count: number): number[] {
  if (!(max > min)) return [min];
  const step = getNiceStep((max - min) / count);
  const firstMultiple = Math.ceil(min / step);
  const length = clamp(Math.floor(max / step) - firstMultiple + 1, 0, count + 2);
  return Array.from({ length }, (_, index) => roundToMultiple((firstMultiple + index) * step, step));
}
