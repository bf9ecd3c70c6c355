import type { Replay, Simulation } from 'tickless';

/** The maximum number of events in an export. Older events are overwritten. */
export const MAX_LOG_LENGTH = 500_000;

export interface LoggedEvent {
  /** The position in dispatch order, from 1. */
  sequenceNumber: number;
  time: number;
  label: string;
  priority: number;
  /** The number of pending events at the time of dispatch. */
  pendingCount: number;
}

/** The dispatched events of a simulation. Each field has its own ring buffer, so logging allocates no objects. */
export class EventLog {
  /** The number of dispatched events, including those that were overwritten or that preceded the log. */
  eventCount: number;
  readonly #startPosition: number;
  readonly #times: number[] = [];
  readonly #labels: string[] = [];
  readonly #priorities: number[] = [];
  readonly #pendingCounts: number[] = [];

  constructor(sim: Simulation) {
    this.#startPosition = this.eventCount = sim.eventCount;
    sim.observe(({ type, event }) => {
      if (type !== 'dispatch') return;
      const slotIndex = (this.eventCount++ - this.#startPosition) % MAX_LOG_LENGTH;
      this.#times[slotIndex] = event.time;
      this.#labels[slotIndex] = event.label ?? '';
      this.#priorities[slotIndex] = event.priority;
      this.#pendingCounts[slotIndex] = sim.size;
    });
  }

  /** Returns the retained events, oldest first. */
  getEvents(): LoggedEvent[] {
    const firstIndex = this.eventCount - this.#times.length;
    return this.#times.map((_, index) => {
      const slotIndex = (firstIndex + index - this.#startPosition) % MAX_LOG_LENGTH;
      return {
        sequenceNumber: firstIndex + index + 1,
        time: this.#times[slotIndex],
        label: this.#labels[slotIndex],
        priority: this.#priorities[slotIndex],
        pendingCount: this.#pendingCounts[slotIndex],
      };
    });
  }
}

/** Runs `replay`, which is at the start of a recording, to its end. Returns the log of its last events, and frees it. */
export async function recordLastEvents(replay: Replay): Promise<EventLog> {
  const runToPosition = async (position: number) => {
    while (replay.position < position) {
      const startPosition = replay.position;
      // The page has already shown the errors of these events.
      await replay.runAsync({ until: Number.MAX_VALUE, maxEvents: position - startPosition }).catch(() => {});
      if (replay.position === startPosition) throw new Error(`The run does not replay beyond event ${startPosition}.`);
    }
  };
  try {
    await runToPosition(replay.length - MAX_LOG_LENGTH);
    const eventLog = new EventLog(replay.sim);
    await runToPosition(replay.length);
    return eventLog;
  } finally {
    replay.dispose();
  }
}
