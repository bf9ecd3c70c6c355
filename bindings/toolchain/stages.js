// Runs the stages of `npm test` as child processes, several at a time, and records which of them fail.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { rootDirectory } from './entries.js';

const logDirectory = join(rootDirectory, 'build/test-logs');

/**
 * The titles of the stages that have exited with an error.
 * @type {string[]}
 */
export const failedStageTitles = [];

/**
 * Runs a program in the checkout, prints its duration, and returns whether it exited with status 0.
 * @param {string} title
 * @param {string[]} command The program and its arguments.
 * @param {{ isBackground?: boolean }} [options] A background stage has a low scheduling priority, so it uses the CPU
 *   time that other stages leave idle. Its output is printed when it exits.
 */
export async function runStage(title, [program, ...args], { isBackground = false } = {}) {
  const startTime = performance.now();
  mkdirSync(logDirectory, { recursive: true });
  // A pipe would fill up and block the stage while this process installs a tool synchronously.
  const logPath = join(logDirectory, `${title.replace(/\W+/g, '-')}.log`);
  const output = isBackground ? openSync(logPath, 'w') : 'inherit';
  const child = spawn(program, args, { cwd: rootDirectory, stdio: ['ignore', output, output] });
  if (output !== 'inherit') {
    closeSync(output);
    if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  }

  const [exitCode] = await once(child, 'exit');
  if (isBackground) process.stdout.write(readFileSync(logPath));
  const durationSeconds = Math.round((performance.now() - startTime) / 1000);
  console.log(`== ${title}: ${durationSeconds} s${isBackground ? ' in the background' : ''}`);
  if (exitCode !== 0) failedStageTitles.push(title);
  return exitCode === 0;
}
