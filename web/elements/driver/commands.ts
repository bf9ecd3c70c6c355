import { type Command, type Replay, type Simulation, TicklessError } from 'tickless';
import type { SessionCommand } from './protocol.ts';

const UNCHECKED_TYPES = ['play', 'pause', 'step', 'stepBack', 'nextInstant', 'reset', 'undo', 'schedule'];

/** Returns the error message if `command` is invalid. The simulation validates the times and priority of an edit. */
function findCommandError(command: SessionCommand, sim: Simulation, replay: Replay | undefined): string | false {
  const { type } = command;
  if (!replay && (type === 'stepBack' || type === 'seek' || type === 'undo'))
    return `The command '${type}' requires a Replay; the elements were given a Simulation.`;
  switch (type) {
    case 'cancel':
    case 'reschedule':
    case 'runTo':
      return !sim.get(command.id) && 'The selected event is no longer pending.';
    case 'runUntil': {
      const isValid = Number.isFinite(command.time) && command.time >= sim.now;
      return !isValid && `The time must be ${sim.now} or later; got ${command.time}.`;
    }
    case 'speed': {
      const isValid = typeof command.speed === 'number' && command.speed > 0;
      return !isValid && `The speed must be above 0; got ${command.speed}.`;
    }
    case 'breakOn':
      return typeof command.label !== 'string' && `The label must be a string; got ${command.label}.`;
    case 'seek': {
      const { length } = replay as Replay;
      const isValid = Number.isInteger(command.position) && command.position >= 0 && command.position <= length;
      return !isValid && `The position must be an integer from 0 to ${length}; got ${command.position}.`;
    }
    default:
      return !UNCHECKED_TYPES.includes(type) && `Unknown command type '${type}'.`;
  }
}

/** Throws `INVALID_ARGUMENT` if `command` cannot be executed now. */
export function checkCommand(command: SessionCommand, sim: Simulation, replay: Replay | undefined): void {
  const message = findCommandError(command, sim, replay);
  if (message) throw new TicklessError('INVALID_ARGUMENT', message);
}

/** Applies `command` to a simulation that has no `Replay`. A scheduled event has an empty handler. */
export function applyCommand(sim: Simulation, command: Command): number | boolean {
  if (command.type === 'cancel') return sim.cancel(command.id);
  const { time, delay, priority } = command;
  if (command.type === 'reschedule') return sim.reschedule(command.id, { time, delay, priority });
  const options = { priority, label: command.label, data: command.data };
  return time === undefined ? sim.schedule(delay ?? 0, () => {}, options) : sim.scheduleAt(time, () => {}, options);
}
