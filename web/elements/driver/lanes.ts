import type { EventRow, Mark } from './protocol.ts';

const MAX_LANE_COUNT = 12;
/** A lane is stale once this many events have run with none of its kind in view. */
const STALE_EVENT_COUNT = 200;
const MAX_KIND_LENGTH = 80;

/** Returns `label` without its numbers, so "customer 17: wait" and "customer 18: wait" have the same kind. */
export const getEventKind = (label: string): string =>
  label
    .slice(0, MAX_KIND_LENGTH)
    .replace(/[\s#]*\d+(\.\d+)?/g, '')
    .trim() || (label ? 'numbered' : '(no label)');

/** Assigns each event kind to a timeline lane that is stable across frames. */
export class Lanes {
  /** `lastPosition` is the event count when the kind was last in view. */
  #lanes: { kind: string; lastPosition: number }[] = [];
  #hasOverflow = false;

  get names(): string[] {
    return [...this.#lanes.map(({ kind }) => kind), ...(this.#hasOverflow ? ['other'] : [])];
  }

  /**
   * Returns `rows` with their lanes. A new kind is assigned a new lane, an empty lane or the lane "other". Stale lanes
   * are removed only if `isIdle` is set, so that the lanes of a playing timeline do not move.
   */
  assignLanes(rows: EventRow[], position: number, isIdle: boolean): Mark[] {
    const kinds = rows.map(({ label }) => getEventKind(label));
    const visibleKinds = new Set(kinds);
    const findLaneIndex = (kind: string) => this.#lanes.findIndex((lane) => lane.kind === kind);
    for (const lane of this.#lanes) if (visibleKinds.has(lane.kind)) lane.lastPosition = position;
    if (isIdle) {
      this.#lanes = this.#lanes.filter(({ lastPosition }) => Math.abs(position - lastPosition) < STALE_EVENT_COUNT);
      this.#hasOverflow = false;
    }
    for (const kind of visibleKinds) {
      if (findLaneIndex(kind) >= 0) continue;
      const { length } = this.#lanes;
      const index = length < MAX_LANE_COUNT ? length : this.#lanes.findIndex((lane) => !visibleKinds.has(lane.kind));
      if (index < 0) this.#hasOverflow = true;
      else this.#lanes[index] = { kind, lastPosition: position };
    }
    return rows.map((row, index) => {
      const lane = findLaneIndex(kinds[index]);
      return { ...row, lane: lane < 0 ? MAX_LANE_COUNT : lane };
    });
  }
}
