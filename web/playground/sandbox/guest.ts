import { Replay, type Simulation } from 'tickless';
import { createNetworkReplay } from 'tickless/network';
import { Driver } from '../../elements/driver/driver.ts';
import type { Connection } from '../../elements/driver/protocol.ts';
import { MAX_HISTORY_SIZE } from '../../elements/driver/recorder.ts';
import { isEmptyRecording, type ModelDocument, type SavedRun } from '../document/document.ts';
import { describeForkPoint, type ForkPoint } from '../what-if/fork-point.ts';
import { createDiagnostic } from './error-location.ts';
import { EventLog, recordLastEvents } from './event-log.ts';
import { formatHistoryCsv, formatHistoryTrace, type HistoryFormat } from './history-formats.ts';
import { type PreparedModel, prepareModel } from './prepare-model.ts';
import { type EventFile, readEvents } from './read-events.ts';
import type { SourceDiagnostic } from './syntax.ts';

export type StartResult = Omit<PreparedModel, 'setUp' | 'compiledModel'>;

/** The RPC interface of the run in the sandbox. Every method except `ping` requires `startRun` to have succeeded. */
export class Guest implements Connection {
  #document!: ModelDocument;
  #replay!: Replay;
  #driver!: Driver;
  #setUp!: PreparedModel['setUp'];
  #timeUnit: string | undefined;
  #lastDiagnostic: SourceDiagnostic | undefined;
  #isRestoring = false;
  readonly #eventLogs = new WeakMap<Simulation, EventLog>();

  /** Sets the model up, paused, and begins to replay `document.run`. Returns a diagnostic if the model fails. */
  async startRun(document: ModelDocument): Promise<StartResult | { diagnostic: SourceDiagnostic }> {
    try {
      const { setUp, compiledModel, ...result } = await prepareModel(document);
      const { run, seed } = document;
      const setUpWithLog = (sim: Simulation) => {
        this.#eventLogs.set(sim, new EventLog(sim));
        return setUp(sim);
      };
      const { timeUnit, theory, until, warmup, speed } = result.metadata;
      const onError = (error: unknown) => (this.#lastDiagnostic = createDiagnostic(error));
      const options = run ? { recording: run.recording } : { seed };
      const getObserver = (sim: Simulation) => this.#driver?.getRecorder(sim);
      this.#replay =
        compiledModel && !run?.hasWarmupEvent
          ? createNetworkReplay(compiledModel, options, { getObserver, observedEventCount: MAX_HISTORY_SIZE })
          : new Replay(setUpWithLog, options);
      this.#setUp = setUp;
      this.#driver = new Driver(this.#replay, { timeUnit, theory, until, warmup, speed, onError });
      this.#document = document;
      this.#timeUnit = timeUnit;
      if (run) void this.#restorePosition(run.position);
      return result;
    } catch (error) {
      return { diagnostic: createDiagnostic(error) };
    }
  }

  ping(): void {}

  readonly send: Connection['send'] = (command) => this.#driver.send(command);

  readonly snapshot: Connection['snapshot'] = (queries, revision) => this.#driver.snapshot(queries, revision);

  /** Returns the last error that the run threw. */
  getLastDiagnostic(): SourceDiagnostic | undefined {
    return this.#lastDiagnostic;
  }

  /** Returns the run as a document stores it, or undefined if it has not advanced and has no commands. */
  getSavedRun(): SavedRun | undefined {
    const { text, seed, run } = this.#document;
    if (this.#isRestoring) return run;
    const recording = this.#replay.getRecording();
    if (isEmptyRecording(recording)) return undefined;
    return { text, seed, recording, position: this.#replay.position, hasWarmupEvent: run?.hasWarmupEvent ?? false };
  }

  /** Pauses the run of a network, and describes its state. */
  async pauseAtForkPoint(): Promise<ForkPoint> {
    await this.#driver.send({ type: 'pause' });
    return describeForkPoint(this.#replay, this.#document.run?.hasWarmupEvent ?? false);
  }

  /** Schedules an event for each row of a CSV file. Throws, with nothing scheduled, if any row is invalid. */
  async scheduleRows(bytes: Uint8Array, fileName: string): Promise<Omit<EventFile, 'commands'> & { count: number }> {
    await this.#driver.send({ type: 'pause' });
    const { commands, ...details } = readEvents(bytes, fileName, this.#replay.sim.now, this.#timeUnit);
    this.#driver.edit(commands);
    return { count: commands.length, ...details };
  }

  /** Formats the most recent `exportedCount` of the `eventCount` events that have run. */
  async formatHistory(format: HistoryFormat): Promise<{ text: string; exportedCount: number; eventCount: number }> {
    // A seek from a checkpoint skips events, so a network has no log of its own.
    const eventLog =
      this.#eventLogs.get(this.#replay.sim) ??
      (await recordLastEvents(new Replay(this.#setUp, { recording: this.#replay.toJSON() })));
    const events = eventLog.getEvents();
    const text =
      format === 'csv' ? formatHistoryCsv(events) : formatHistoryTrace(events, this.#document.name, this.#timeUnit);
    return { text, exportedCount: events.length, eventCount: eventLog.eventCount };
  }

  async #restorePosition(position: number): Promise<void> {
    this.#isRestoring = true;
    await this.#driver.send({ type: 'seek', position: Math.min(position, this.#replay.length) });
    this.#isRestoring = false;
  }
}
