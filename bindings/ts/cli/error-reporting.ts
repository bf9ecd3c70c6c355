import { CommanderError } from 'commander';
import { getErrorMessage, isRecord } from '../experiment/errors.ts';
import { readInputFile } from './files.ts';
import { printMessage } from './terminal.ts';

/** These codes indicate a usage error, unless the error was thrown inside a simulation. */
const USAGE_ERROR_CODES = ['INVALID_ARGUMENT', 'LIMIT_EXCEEDED', 'ENDLESS_MODEL'];

/** Matches stack frames of Node, commander, and any copy of this package except its examples. */
const INTERNAL_FRAME_PATTERN = /[( ]node:|<anonymous>\)$|node_modules[\\/]commander|dist[\\/](chunks|cli|cjs|\w+\.js)/;

function getModelFrames(error: unknown): string[] {
  const lines = isRecord(error) && typeof error.stack === 'string' ? error.stack.split('\n') : [];
  return lines.filter((line) => /^\s+at /.test(line) && !INTERNAL_FRAME_PATTERN.test(line));
}

/** Rethrows `error`. For a failed `import()`, first appends the source location that `node --check` reports. */
export async function locateSyntaxError(error: unknown, paths: string[]): Promise<never> {
  if (error instanceof Error && error.message.startsWith('cannot load ')) {
    const { spawnSync } = await import('node:child_process');
    for (const path of paths.filter((name) => /\.[cm]?js$/.test(name))) {
      const args = ['--check', `--input-type=${path.endsWith('.cjs') ? 'commonjs' : 'module'}`];
      const { stderr } = spawnSync(process.execPath, args, { input: readInputFile(path), encoding: 'utf8' });
      const [, location] = /^\[stdin\](:\d+\n.*\n.*)\n+SyntaxError/m.exec(stderr) ?? [];
      if (location) error.message += `\n${path}${location.replaceAll('\t', ' ')}`;
    }
  }
  throw error;
}

/** Prints `error` with the stack frames of the model's code, and returns the exit status. */
export function reportError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2; // Commander has printed the message.
  const { name, code, time, cause, process, simTime } = isRecord(error) ? error : ({} as Record<string, unknown>);
  const frames = [...getModelFrames(error), ...getModelFrames(cause)];
  const processLines = typeof process === 'string' ? [`    in the process "${process}", at time ${simTime}`] : [];
  printMessage([`error: ${getErrorMessage(error)}`, ...processLines, ...frames].join('\n'));
  const isUsageError = name === 'TicklessError' && USAGE_ERROR_CODES.includes(String(code));
  return isUsageError && time === undefined && frames.length === 0 ? 2 : 1;
}
