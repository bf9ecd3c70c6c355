export interface SimulationOptions {
  /** Together with `replication`, determines every random stream. An integer; 0 by default. */
  seed?: number;
  /** The index of this run among the seed's independent replications, from 0. */
  replication?: number;
  /** The initial time, which `reset` restores. 0 by default. */
  startTime?: number;
}

/** An event's callback, which receives the event's `data`. Only `runAsync` accepts an async callback. */
export type Handler<Data = undefined> = (data: Data) => unknown;

export interface EventOptions<Data = undefined> {
  /** Among events at one time, lower numbers run first. Any 32-bit integer; 0 by default. */
  priority?: number;
  /** A name for lists, observers and the page. */
  label?: string;
  /** Passed to the handler. */
  data?: Data;
}

/** A copy of an event's fields. */
export interface EventRecord {
  id: number;
  time: number;
  priority: number;
  label: string | undefined;
  data: unknown;
  /**
   * Set on engine events that run before (`shift`) or after the ordinary events at the same time, regardless of
   * priority. The property is not enumerable.
   */
  phase?: 'shift' | 'repair' | 'failure' | 'transfer' | 'arrival' | 'eviction' | 'eligibility' | 'patience';
}

/** A new time or priority for a pending event. An omitted field is unchanged. */
export interface Rescheduling {
  /** Relative to the current time. Specify `delay` or `time`, not both. */
  delay?: number;
  time?: number;
  priority?: number;
}

export interface PendingOptions {
  /** Skips the events before this time. */
  from?: number;
  /** The number of additional events to skip. */
  offset?: number;
  /** The maximum number of events to return; all by default. */
  limit?: number;
}

export interface RunOptions {
  /** Every event up to and including this time runs, and the clock ends there. */
  until?: number;
  maxEvents?: number;
}

export interface AsyncRunOptions extends RunOptions {
  /** Units of simulated time for each second of wall-clock time. Unlimited by default. */
  speed?: number;
  /** An abort ends the run after the current handler, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called between events, every few milliseconds. */
  onProgress?: (progress: RunProgress) => void;
}

export interface RunProgress {
  /** The number of events dispatched by this call. */
  events: number;
  now: number;
}

export interface RunResult extends RunProgress {
  reason: 'empty' | 'until' | 'maxEvents' | 'stopped';
  /** The number of processes that are still waiting. */
  waiting: number;
}

/**
 * The message that an observer receives after a change. A `dispatch` precedes the event's handler or, for an engine
 * event, follows its effect; in both cases it precedes the notices of the changes that the event made.
 */
export interface Notice {
  type: 'schedule' | 'dispatch' | 'cancel' | 'reschedule';
  event: EventRecord;
}
