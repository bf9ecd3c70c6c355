// One visit-log file for each replication of an experiment. Each worker writes the files of its own replications.
import { createUsageError, getErrorMessage } from './errors.ts';
import { getNodeModule } from './platform.ts';
import type { Job, WorkerConfig } from './protocol.ts';

/** Returns `path` with "-REPLICATION" before its extension, or "-SCENARIO-REPLICATION" for several scenarios. */
export function getVisitLogPath(path: string, scenarioCount: number, { scenario, replication }: Job): string {
  const suffix = scenarioCount > 1 ? `-${scenario}-${replication}` : `-${replication}`;
  return path.replace(/(\.[^./\\]+)?$/, (extension) => suffix + extension);
}

/** Returns `path` as an absolute path. Throws a usage error unless this is Node, and its directory is writable. */
export function resolveVisitLogPath(path: string): string {
  if (!getNodeModule) throw createUsageError('visitLog writes files, so it requires Node');
  const [{ accessSync, constants }, { dirname, resolve }] = [getNodeModule('node:fs'), getNodeModule('node:path')];
  try {
    accessSync(`${dirname(path)}/`, constants.W_OK);
  } catch (error) {
    throw createUsageError(`cannot write ${path}: ${getErrorMessage(error)}`);
  }
  return resolve(path);
}

/**
 * Calls `runReplication` with the receiver of its visit log, if `config` has a `visitLogPath`. The file gets its final
 * name only when the run has ended, so an interrupted run leaves a ".partial" file, which a rerun replaces.
 */
export function writeVisitLog<Result>(
  { visitLogPath, scenarios }: WorkerConfig,
  job: Job,
  runReplication: (visitLog?: (csv: string) => void) => Result,
): Result {
  if (visitLogPath === undefined || !getNodeModule) return runReplication();
  const { closeSync, openSync, renameSync, writeFileSync } = getNodeModule('node:fs');
  const path = getVisitLogPath(visitLogPath, scenarios.length, job);
  const descriptor = openSync(`${path}.partial`, 'w');
  let result: Result;
  try {
    // Excel requires the byte-order mark.
    writeFileSync(descriptor, '\uFEFF');
    result = runReplication((csv) => writeFileSync(descriptor, csv));
  } finally {
    closeSync(descriptor);
  }
  renameSync(`${path}.partial`, path);
  return result;
}
