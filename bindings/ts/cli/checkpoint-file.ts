// The checkpoint format: append-only JSON Lines. Each record identifies its experiment and has its own checksum, so an
// interrupted append damages only that record.
import { createHash } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import envPaths from 'env-paths';
import type { Job, JobResult } from '../experiment/protocol.ts';
import { createFileError, isStream, statFile } from './files.ts';
import { decodeResults, encodeResults } from './stored-results.ts';
import { printMessage } from './terminal.ts';
import { VERSION } from './version.ts';

const CACHE_DIRECTORY = envPaths('tickless', { suffix: '' }).cache;

const computeDigest = (text: string) => createHash('sha256').update(text).digest('hex');

export type CompletedJob = [job: Job, result: JobResult];

/** The checkpoint of one experiment: OUTPUT.checkpoint, and a file in the cache directory as a fallback. */
export class CheckpointFile {
  /** The start of every record of this experiment. */
  readonly #recordPrefix: string;
  readonly #cachePath: string;
  /** The files that belong to this experiment, in order of preference. */
  #paths: string[];

  constructor(identity: string, outputPath?: string) {
    const header = { format: 'tickless-checkpoint', version: 1, release: VERSION, experiment: computeDigest(identity) };
    this.#recordPrefix = JSON.stringify(header).slice(0, -1);
    this.#cachePath = join(CACHE_DIRECTORY, `${computeDigest(this.#recordPrefix).slice(0, 32)}.checkpoint`);
    this.#paths = [...(outputPath && !isStream(outputPath) ? [`${outputPath}.checkpoint`] : []), this.#cachePath];
  }

  /** Returns the existing paths for a message, or '' if no file exists. */
  formatPaths(): string {
    return this.#paths.filter(existsSync).join(' and ');
  }

  /** Streams the intact records. A file with no record of this experiment is never modified afterwards. */
  async *readRecords(): AsyncGenerator<CompletedJob[]> {
    for (const path of this.#paths.filter(existsSync)) {
      let [isOwned, damagedCount] = [statFile(path)?.size === 0n || path === this.#cachePath, 0];
      try {
        for await (const line of isStream(path) ? [] : createInterface(createReadStream(path))) {
          isOwned ||= line.includes(this.#recordPrefix);
          const record = this.#parseRecord(line.trim());
          if (record) yield record;
          else if (line.trim()) damagedCount++;
        }
      } catch (error) {
        printMessage(`warning: ${createFileError(`read ${path}`, error).message}`);
      }
      if (!isOwned || isStream(path)) {
        this.#paths = this.#paths.filter((otherPath) => otherPath !== path);
        printMessage(`warning: ${path} is damaged or from another experiment or release; file ignored and unchanged`);
      } else if (damagedCount > 0) {
        printMessage(`warning: skipped damaged records in ${path} (${damagedCount}); rerunning those jobs`);
      }
    }
  }

  /** Appends one record to the first writable file, or throws the last file's error. */
  appendRecord(completedJobs: CompletedJob[]): void {
    const jobs = completedJobs.map(([{ scenario, replication }]) => [scenario, replication]);
    const data = JSON.stringify({ jobs, results: encodeResults(completedJobs.map(([, result]) => result)) });
    const line = `${this.#recordPrefix},"checksum":"${computeDigest(data)}","data":${data}}`;
    for (const path of this.#paths) {
      try {
        if (path === this.#cachePath) mkdirSync(CACHE_DIRECTORY, { recursive: true });
        appendFileSync(path, existsSync(path) ? `\n${line}` : line, { mode: 0o600, flush: true });
        return;
      } catch (error) {
        if (path === this.#paths.at(-1)) throw createFileError(`write ${path}`, error);
      }
    }
  }

  delete(): void {
    for (const path of this.#paths.filter(existsSync)) rmSync(path, { force: true });
  }

  #parseRecord(line: string): CompletedJob[] | undefined {
    try {
      const { checksum, data } = JSON.parse(line);
      if (!line.startsWith(this.#recordPrefix) || checksum !== computeDigest(JSON.stringify(data))) return undefined;
      const results = decodeResults(data.results);
      return data.jobs.map(([scenario, replication]: number[], i: number) => [{ scenario, replication }, results[i]]);
    } catch {
      return undefined;
    }
  }
}
