// Version checks, and the migration from version 1, for every format that stores a document.
import { strToU8 } from 'fflate';
import * as v from 'valibot';
import { documentSchema, getBaseName, isEmptyRecording, type ModelDocument } from '../document/document.ts';

/** The version of drafts, links and exported files. Every earlier version must stay readable. */
export const FORMAT_VERSION = 2;

class NewerVersionError extends Error {}

/** Throws unless `record.version` is `expectedVersion`. Must be called inside `readStoredData`. */
export function checkVersion(record: { version?: unknown }, expectedVersion: number): void {
  const { version } = record;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new NewerVersionError(`has format version ${version}, and requires a later release of tickless.`);
  }
  v.parse(v.literal(expectedVersion), version);
}

/** Returns the result of `readValue`. Converts a failure to a user-facing error that starts with `subject`. */
export async function readStoredData<Value>(subject: string, readValue: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await readValue();
  } catch (cause) {
    const reason = cause instanceof NewerVersionError ? cause.message : 'is damaged or truncated.';
    throw new Error(`${subject} ${reason}`, { cause });
  }
}

export const decodeBase64 = (text: string) => strToU8(atob(text), true);

const version1ModelSchema = v.looseObject({ files: v.record(v.string(), v.string()), seed: v.optional(v.number(), 0) });

/** Converts a version 1 model, which has its logs in base64, and the recording of a version 1 link. */
export function migrateVersion1(storedModel: unknown, recording?: { position?: unknown }): ModelDocument {
  const { files, name, language, text, seed } = v.parse(version1ModelSchema, storedModel);
  const logs = Object.entries(files).map(([path, base64]) => ({
    path,
    fileName: getBaseName(path),
    bytes: decodeBase64(base64),
  }));
  const hasRun = recording && !isEmptyRecording(recording);
  const run = hasRun ? { text, seed, recording, position: recording.position, hasWarmupEvent: true } : undefined;
  return v.parse(documentSchema, { name, language, text, logs, seed, results: [], run });
}
