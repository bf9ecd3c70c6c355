import { TicklessError } from '../core/errors.ts';
import type { SimulationOptions } from '../core/types.ts';
import { isCommandType, type RecordedCommand } from './commands.ts';

/** Every earlier version must stay readable. Version 2 added `drainTime`, and `sequence` and `id` to commands. */
export const RECORDING_VERSION = 2;

/** A run without its model, as plain data: the seed, the commands and the final position. */
export interface Recording extends Required<SimulationOptions> {
  version: number;
  position: number;
  now: number;
  fingerprint: string;
  commands: RecordedCommand[];
  /** The time at which a run first stopped on an empty queue. That stop ends a pending warm-up without an event. */
  drainTime?: number;
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const createRecordingError = (reason: string) => new TicklessError('INVALID_RECORDING', `the recording ${reason}`);

const hasValidTarget = ({ type, sequence, id, rank }: RecordedCommand): boolean =>
  type === 'schedule' || (sequence === undefined ? isCount(rank) : isCount(sequence) && isCount(id));

/**
 * Returns a copy of `input`. Throws `INVALID_RECORDING` if it is malformed or has a later version. The times, priority
 * and data of a command are validated when it is executed.
 */
export function readRecording(input: Recording): Recording {
  const recording = { ...input };
  const { version, seed, replication, startTime, position, now, fingerprint } = recording;
  if (typeof version === 'number' && version > RECORDING_VERSION)
    throw createRecordingError(`has format version ${version}, and requires a later release of tickless`);
  const invalidField = Object.entries({
    version: version === 1 || version === RECORDING_VERSION,
    seed: Number.isSafeInteger(seed),
    replication: isCount(replication),
    startTime: Number.isFinite(startTime),
    drainTime: Number.isFinite(recording.drainTime ?? 0),
    fingerprint: typeof fingerprint === 'string',
    commands: Array.isArray(recording.commands),
  }).find(([, isValid]) => !isValid)?.[0];
  if (invalidField) throw createRecordingError(`is damaged: the field ${invalidField} is missing or invalid`);

  const commands = Array.from(recording.commands, (command) => ({ ...command }));
  let lastMarker = { at: 0, now: startTime };
  for (const marker of [...commands, { at: position, now }]) {
    if (!isCount(marker.at) || !Number.isFinite(marker.now) || marker.at < lastMarker.at || marker.now < lastMarker.now)
      throw createRecordingError('is damaged: the fields position, at and now must be non-decreasing numbers');
    lastMarker = marker;
  }
  const invalidIndex = commands.findIndex((command) => !isCommandType(command.type) || !hasValidTarget(command));
  if (invalidIndex >= 0) throw createRecordingError(`is damaged: command ${invalidIndex} has no valid type or target`);
  return { ...recording, commands };
}
