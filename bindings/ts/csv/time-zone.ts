// The UTC offsets of IANA time zones, from Luxon.
import { IANAZone } from 'luxon';
import { SECONDS_PER_DAY } from './dates.ts';
import { formatUtcOffset } from './timestamps.ts';

export const UTC_OFFSET_FIX = 'append a UTC offset such as +01:00 to every timestamp';

/** Rejects abbreviations, although `Intl` accepts some: it maps "BST" to Bangladesh. */
export const isTimeZone = (name: string): boolean =>
  /^(?:UTC|GMT|[CEW]ET|[a-z].{3,})$/i.test(name) && IANAZone.isValidZone(name);

export class TimeZone {
  readonly name: string;
  /** For each local day: the offsets before and after it, and the UTC second at which they change if they differ. */
  readonly #transitionsByDay = new Map<number, { before: number; after: number; second: number }>();

  constructor(name: string) {
    this.name = name;
  }

  getUtcOffset(utcSecond: number): number {
    return Math.round(IANAZone.create(this.name).offset(utcSecond * 1000) * 60);
  }

  /** Returns the offsets of a local time: none in a skipped hour, and two, the earlier first, in a repeated hour. */
  findUtcOffsets(localSecond: number): number[] {
    const day = Math.floor(localSecond / SECONDS_PER_DAY);
    const { before, after, second } = this.#transitionsByDay.get(day) ?? this.#findTransition(day);
    if (before === after) return [before];
    const offsets = [before, after].filter((offset) => localSecond - offset < second === (offset === before));
    // Where midnight is skipped, a date with no time denotes the first instant of that day.
    return offsets.length === 0 && localSecond % SECONDS_PER_DAY === 0 ? [before] : offsets;
  }

  /** Explains why a local time for which `findUtcOffsets` returned `offsets` is not one instant. */
  describeAmbiguity(offsets: number[]): string {
    if (offsets.length === 0) return `does not exist in ${this.name}, where the clocks skipped that hour`;
    return `occurs twice in ${this.name}, at the UTC offsets ${offsets.map(formatUtcOffset).join(' and ')}`;
  }

  #findTransition(day: number) {
    let [low, high] = [(day - 1) * SECONDS_PER_DAY, (day + 2) * SECONDS_PER_DAY];
    const [offsetBefore, offsetAfter] = [this.getUtcOffset(low), this.getUtcOffset(high)];
    while (offsetBefore !== offsetAfter && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.getUtcOffset(middle) === offsetBefore) low = middle;
      else high = middle;
    }
    this.#transitionsByDay.set(day, { before: offsetBefore, after: offsetAfter, second: high });
    return { before: offsetBefore, after: offsetAfter, second: high };
  }
}
