/** The properties that are added to an error that propagates out of a process. */
export interface ProcessError {
  /** The name of the process in which the error was first thrown. */
  process: string;
  simTime: number;
}

/** Adds `fields` to `error`, unless `error` is already annotated, is frozen or is not an object. @internal */
export function annotateError(error: unknown, fields: ProcessError): void {
  if (typeof error !== 'object' || error === null || 'simTime' in error) return;
  for (const [key, value] of Object.entries(fields)) {
    if (!(key in error)) Reflect.set(error, key, value);
  }
}
