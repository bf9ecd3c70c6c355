import { EventKind, EventPhase } from '../../wasm/generated/enums.ts';

export { ChangeType, EventKind, Status, StopReason } from '../../wasm/generated/enums.ts';

/** The low bits of an event id, and of a dispatch result, that hold a slot index. `kSlotBits` in event_tag.hpp. */
export const SLOT_BITS = 25;
export const SLOT_MASK = 0x1ffffff;

/** The value of `EventRecord.phase` for each phase. The ordinary phase has none. */
export const PHASE_NAMES: Record<number, string | undefined> = {
  [EventPhase.shift]: 'shift',
  [EventPhase.repair]: 'repair',
  [EventPhase.failure]: 'failure',
  [EventPhase.eligibility]: 'eligibility',
  [EventPhase.transfer]: 'transfer',
  [EventPhase.arrival]: 'arrival',
  [EventPhase.eviction]: 'eviction',
  [EventPhase.timeout]: 'patience',
};

/** Returns whether an event of this kind calls a user's handler, as opposed to being executed by the engine. */
export const isUserEvent = (kind: number): boolean =>
  kind === EventKind.user || kind === EventKind.detailed || kind === EventKind.series;
