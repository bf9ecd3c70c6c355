// The messages between the elements and a driver. All are plain data, so the driver can run in a worker.
import type { Command } from 'tickless';

/** An edit of the event queue, or an instruction that controls the run. */
export type SessionCommand =
  | Command
  | { type: 'play' | 'pause' | 'step' | 'nextInstant' | 'stepBack' | 'reset' | 'undo' }
  | { type: 'runUntil'; time: number }
  | { type: 'runTo'; id: number }
  | { type: 'seek'; position: number }
  /** Simulated time per second; `Infinity` is unpaced. */
  | { type: 'speed'; speed: number }
  /** Pauses after each event whose label contains `label`; '' disables the breakpoint. */
  | { type: 'breakOn'; label: string };

export interface Notice {
  kind: 'info' | 'error';
  text: string;
}

export interface Status {
  /** Two statuses with the same revision have the same views. */
  revision: string;
  now: number;
  pending: number;
  events: number;
  /** The number of events in the history view. */
  historySize: number;
  fingerprint: string;
  playing: boolean;
  speed: number;
  eventsPerSecond: number;
  breakOn: string;
  timeUnit: string;
  /** The last position that `seek` accepts; undefined unless the source is a `Replay`. */
  length: number | undefined;
  /** The completed fraction of a seek in progress, which `pause` aborts. */
  seeking: number | undefined;
  /** Increases with every edit, reset and undo. */
  editCount: number;
  /** Describes what `undo` would revert, if anything. */
  undoLabel: string | undefined;
  notice: Notice | undefined;
}

/** Identifies an event. The ticks of a periodic event share one `id`, and differ in `position`. */
export interface Selection {
  id: number;
  /** The event's number in the run, from 1; undefined while it is pending. */
  position?: number;
}

export interface EventRow extends Selection {
  time: number;
  priority: number;
  label: string;
}

export interface Mark extends EventRow {
  lane: number;
}

/** The criterion that orders events whose time is equal, or is displayed as equal. */
export type TieBreakReason = 'priority' | 'scheduledFirst' | 'scheduledLater' | 'early' | 'late' | 'slightlyLater';

export interface QueueView {
  offset: number;
  rows: (EventRow & { tieBreak: TieBreakReason | undefined })[];
}

export interface Density {
  /** The bin edges as offsets from now, and the number of events in each bin. */
  edges: number[];
  counts: number[];
  /** The offset of the last mark, and the number of pending events in view after it. */
  listedUntil: number;
  unlistedCount: number;
}

export interface TimelineView {
  /** Undefined if the run started before it was observed. */
  startTime: number | undefined;
  now: number;
  /** The event kind of each lane. */
  lanes: string[];
  /** The past and future events in view, in dispatch order. */
  marks: Mark[];
  /** The first events that are due now, and their total number. */
  dueMarks: Mark[];
  dueCount: number;
  /** The number of pending events after those in view. */
  laterCount: number;
  /** Set if there are too many events in view to list. */
  density: Density | undefined;
  /** A time span that contains the next few events, or 0 if there is none. */
  horizon: number;
}

export interface EventDetails {
  event: EventRow;
  state: 'pending' | 'dispatched' | 'cancelled';
  data: string | undefined;
  cause: EventRow | 'external' | 'unknown';
  effects: EventRow[];
  effectCount: number;
}

export type UnitState = 'busy' | 'setup' | 'blocked' | 'down';

/** A `join` leads from a fork to its join station. An `exception` is a branch of `onReject` or `onRenege`. */
export type EdgeKind = 'route' | 'fork' | 'join' | 'exception';

export interface NetworkNode {
  name: string;
  /** A `resource` is one that a network's stations share. It has no routes. */
  kind: 'source' | 'station' | 'resource' | 'exit';
  serverCount: number;
  /** The units that are not idle. */
  unitCounts: Record<UnitState, number>;
  /** How a station uses shared resources, as phrases. */
  resourceUse?: string[];
  queueLength: number;
  /** Arrivals at a source, and completions elsewhere. */
  customerCount: number;
}

export interface NetworkView {
  nodes: NetworkNode[];
  /** `from` and `to` are indices into `nodes`. */
  routes: { from: number; to: number; kind: EdgeKind; label: string }[];
  /** The number of resources and stations that exceed the display limit. */
  omittedCount: number;
}

export interface SeriesView {
  /** Every name that a query can select. */
  names: string[];
  startTime: number;
  /** From each point's time to the next, the value stayed between `min` and `max`. The last is the current value. */
  series: { name: string; points: { time: number; min: number; max: number }[] }[];
}

export interface WaitHistogramView {
  names: string[];
  name: string | undefined;
  /** The bins count the requests whose service started, and exclude `renegedCount` and `waitingCount`. */
  renegedCount: number;
  waitingCount: number;
  bins: { from: number; to: number; count: number }[];
}

export interface StatisticsGroup {
  name: string;
  rows: { name: string; value: number | null; theory: number | undefined }[];
}

/** The query parameters and the result type of each view. */
export interface Views {
  queue(query: { offset: number; limit: number }): QueueView;
  /** The latest event is first. */
  history(query: { offset: number; limit: number }): EventRow[];
  /** `edges` are ascending offsets from now. */
  timeline(query: { edges: number[] }): TimelineView;
  inspect(query: Selection): EventDetails | undefined;
  network(query: object): NetworkView;
  lines(query: { name?: string }): SeriesView;
  levels(query: { name?: string }): SeriesView;
  waits(query: { name?: string }): WaitHistogramView;
  statistics(query: object): { groups: StatisticsGroup[]; omittedCount: number; warmup: number | undefined };
  /** The messages of the model's warnings, with deadlocks first. */
  warnings(query: object): string[];
}

export type View = keyof Views;
export type Query<V extends View = View> = { [K in V]: { view: K } & Parameters<Views[K]>[0] }[V];
export type QueryResult<V extends View = View> = ReturnType<Views[V]>;

export interface Snapshot {
  status: Status;
  /** One result for each query, in order. */
  results: QueryResult[];
}

/** The interface of a `Driver`, or of a proxy for one behind a message port. */
export interface Connection {
  /** Rejects and changes nothing if `command` is invalid. A step or seek resolves at its end, a run at its start. */
  send(command: SessionCommand): Promise<void>;
  /** Resolves to undefined if the revision still equals `knownRevision`. */
  snapshot(queries: Query[], knownRevision?: string): Promise<Snapshot | undefined>;
  /** Pauses, and stops observing the simulation. */
  close?(): void;
}
