import type { TimeUnit } from 'tickless/network';

/** The length of each time unit that the package can convert. Any other unit of a module is only displayed. */
export const UNIT_MICROSECONDS: Record<TimeUnit, number> = { ms: 1e3, s: 1e6, min: 60e6, h: 3600e6, d: 86_400e6 };

export const isTimeUnit = (name: string): name is TimeUnit => Object.hasOwn(UNIT_MICROSECONDS, name);
