import type { EventRecord, Simulation } from 'tickless';
import type { EventRow } from './protocol.ts';
import { Sampler, type SamplerState } from './sampler.ts';

/** An event with its cause and effects. References rows and not entries, so no chain of causes is retained. */
export interface HistoryEntry {
  row: EventRow;
  data: unknown;
  cause: EventRow | undefined;
  effects: EventRow[];
  effectCount: number;
}

/** The part of a recorder that a checkpoint stores. */
export interface RecorderState {
  samplerState: SamplerState;
  causes: Map<number, EventRow>;
  hasAllCauses: boolean;
  startTime: number | undefined;
  byteCount: number;
}

/** Estimates of the memory that a `RecorderState` does not share with the previous one. */
const SERIES_BYTE_COUNT = 4000;
const CAUSE_BYTE_COUNT = 150;

export const MAX_HISTORY_SIZE = 2000;
const MAX_CANCELLED_COUNT = 200;
const MAX_EFFECT_COUNT = 20;
const MAX_CAUSE_COUNT = 100_000;

let lastRevision = 0;

export function toEventRow({ id, time, priority, label = '' }: EventRecord, position?: number): EventRow {
  return { id, time, priority, label, position };
}

/** Observes one simulation, and records its recent events, their causes and its time series in bounded memory. */
export class Recorder {
  readonly sim: Simulation;
  /** The most recently dispatched and cancelled events, the latest last. */
  history: HistoryEntry[] = [];
  cancelledEntries: HistoryEntry[] = [];
  sampler!: Sampler;
  /** Changes on every queue mutation, and is unique across recorders. */
  revision = 0;
  /** Whether an event with no recorded cause is known to have been scheduled outside any event. */
  hasAllCauses = false;
  startTime: number | undefined;
  readonly #onRemove: (event: EventRecord, isDispatched: boolean) => void;
  #unsubscribers: (() => void)[] = [];
  /** The event that scheduled each pending event, by id. */
  #causes = new Map<number, EventRow>();

  /** `onRemove` is called when an event is dispatched or cancelled. */
  constructor(sim: Simulation, onRemove: (event: EventRecord, isDispatched: boolean) => void) {
    this.sim = sim;
    this.#onRemove = onRemove;
    this.resumeRecording(undefined, false);
  }

  /** Returns what a replay of the most recent events cannot reconstruct. */
  saveState(): RecorderState {
    const [samplerState, causes] = [this.sampler.saveState(), new Map(this.#causes)];
    const byteCount = SERIES_BYTE_COUNT * samplerState.series.length + CAUSE_BYTE_COUNT * causes.size;
    return { samplerState, causes, hasAllCauses: this.hasAllCauses, startTime: this.startTime, byteCount };
  }

  /** Starts observing with an empty history. Of a state from a later position, only the time series apply. */
  resumeRecording(state: RecorderState | undefined, isFromLaterPosition: boolean): void {
    const { sim } = this;
    this.#resetHistory();
    if (state) {
      this.sampler = new Sampler(sim, state.samplerState, isFromLaterPosition ? sim.now : Infinity);
      this.startTime = state.startTime;
    }
    if (state && !isFromLaterPosition) {
      this.#causes = new Map(state.causes);
      this.hasAllCauses = state.hasAllCauses;
    }
    this.#unsubscribers = [
      sim.onReset(() => this.#resetHistory()),
      sim.betweenEvents(() => this.sampler.sampleGauges()),
      sim.observe(({ type, event }) => {
        this.revision = ++lastRevision;
        if (type === 'schedule') this.#recordCause(event);
        if (type !== 'dispatch' && type !== 'cancel') return;
        this.#recordRemoval(event, type === 'dispatch');
        this.#onRemove(event, type === 'dispatch');
      }),
    ];
  }

  /** Stops observing. */
  stopRecording(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
  }

  /** Returns the entry of an event that has no effects yet. Only a dispatched event has a `position`. */
  createEntry(event: EventRecord, position?: number): HistoryEntry {
    const row = toEventRow(event, position);
    return { row, data: event.data, cause: this.#causes.get(row.id), effects: [], effectCount: 0 };
  }

  #recordCause(event: EventRecord): void {
    const parentEntry = this.history.at(-1);
    if (!parentEntry || this.sim.currentId !== parentEntry.row.id) return;
    if (parentEntry.effectCount++ < MAX_EFFECT_COUNT) parentEntry.effects.push(toEventRow(event));
    if (this.#causes.size < MAX_CAUSE_COUNT) this.#causes.set(event.id, parentEntry.row);
    else this.hasAllCauses = false;
  }

  #recordRemoval(event: EventRecord, isDispatched: boolean): void {
    const historyEntry = this.createEntry(event, isDispatched ? this.sim.eventCount : undefined);
    this.#causes.delete(event.id);
    const entries = isDispatched ? this.history : this.cancelledEntries;
    if (entries.push(historyEntry) > (isDispatched ? MAX_HISTORY_SIZE : MAX_CANCELLED_COUNT)) entries.shift();
  }

  #resetHistory(): void {
    this.revision = ++lastRevision;
    this.history = [];
    this.cancelledEntries = [];
    this.sampler = new Sampler(this.sim);
    this.hasAllCauses = this.sim.eventCount === 0;
    this.startTime = this.hasAllCauses ? this.sim.now : undefined;
    this.#causes.clear();
  }
}
