import type { Handler, Rescheduling } from '../core/types.ts';
import { checkObject, checkOptions, createArgumentError } from '../core/validation.ts';
import type { Simulation } from '../simulation.ts';

/** A change to the event queue from outside the model. A `schedule` command has either `delay` or `time`. */
export type Command =
  | ({ type: 'schedule'; label?: string; data?: unknown } & Rescheduling)
  | { type: 'cancel'; id: number }
  | ({ type: 'reschedule'; id: number } & Rescheduling);

/** A command as a recording stores it. */
export interface RecordedCommand extends Rescheduling {
  type: Command['type'];
  /** The position at which the command was applied: the number of events that had run. */
  at: number;
  /** The simulated time at which the command was applied. */
  now: number;
  /** The target event's scheduling sequence number, which is equal in all runs with the same fingerprint. */
  sequence?: number;
  /** The target event's id, only a lookup hint, because ids can depend on whether a run is observed. */
  id?: number;
  /** The target event's index in the queue, which format version 1 stores instead of `sequence`. */
  rank?: number;
  label?: string;
  data?: unknown;
}

const COMMAND_FIELDS = {
  schedule: ['type', 'delay', 'time', 'priority', 'label', 'data'],
  cancel: ['type', 'id'],
  reschedule: ['type', 'id', 'delay', 'time', 'priority'],
};

export const isCommandType = (type: unknown): type is Command['type'] =>
  typeof type === 'string' && Object.hasOwn(COMMAND_FIELDS, type);

/** Converts commands to their recorded form, and executes recorded commands on one simulation. */
export class CommandExecutor {
  readonly #sim: Simulation;
  readonly #handler: Handler<unknown>;
  /** The ids of the events that the last search listed, by sequence number. */
  #idsBySequence = new Map<number, number>();

  /** `handler` runs the events that `schedule` commands create. */
  constructor(sim: Simulation, handler: Handler<unknown>) {
    this.#sim = sim;
    this.#handler = handler;
  }

  /** Returns the record of `command` in O(1), or undefined if its target is not pending. Throws on invalid input. */
  createRecord(command: Command): RecordedCommand | undefined {
    const { context, eventCount, now } = this.#sim;
    checkObject(command, 'apply', context);
    const { data, ...fields } = command as Command & { data?: unknown };
    if (!isCommandType(fields.type))
      throw createArgumentError('type must be schedule, cancel or reschedule', fields.type, context);
    checkOptions(command, COMMAND_FIELDS[fields.type], `a ${fields.type} command`, context);
    const record = { at: eventCount, now, ...fields };
    if (fields.type === 'schedule') return data === undefined ? record : { ...record, data: this.#cloneData(data) };
    return this.#sim.get(fields.id) && { ...record, sequence: context.queue.getSequenceNumber(fields.id) };
  }

  /** Returns the id of the new event, or whether the target was pending. The simulation validates the values. */
  executeCommand(command: RecordedCommand): number | boolean {
    const sim = this.#sim;
    const { type, delay, time, priority, label, data } = command;
    if (type !== 'schedule') {
      const id = this.#findTarget(command);
      return id !== undefined && (type === 'cancel' ? sim.cancel(id) : sim.reschedule(id, { delay, time, priority }));
    }
    if ((delay === undefined) === (time === undefined)) {
      throw sim.context.createError('INVALID_ARGUMENT', 'a schedule command requires exactly one of delay and time');
    }
    const options = { priority, label, data: this.#cloneData(data) };
    if (time === undefined) return sim.schedule(delay as number, this.#handler, options);
    return sim.scheduleAt(time, this.#handler, options);
  }

  #findTarget({ sequence, id, rank }: RecordedCommand): number | undefined {
    const sim = this.#sim;
    if (sequence === undefined) return sim.pending({ offset: rank, limit: 1 })[0]?.id;
    const { queue } = sim.context;
    const isTarget = (candidateId?: number) =>
      candidateId !== undefined && queue.getSequenceNumber(candidateId) === sequence;
    if (isTarget(id)) return id;
    for (let limit = 64; !isTarget(this.#idsBySequence.get(sequence)); limit *= 8) {
      if (limit > 64 * sim.size) return undefined;
      this.#idsBySequence = new Map(sim.pending({ limit }).map(({ id }) => [queue.getSequenceNumber(id), id]));
    }
    return this.#idsBySequence.get(sequence);
  }

  /** Each run requires its own copy, because a handler may mutate the data. */
  #cloneData(data: unknown): unknown {
    try {
      return data === undefined ? data : structuredClone(data);
    } catch {
      throw createArgumentError('data must be a value that structuredClone can copy', data, this.#sim.context);
    }
  }
}
