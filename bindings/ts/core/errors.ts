/** The error codes. docs/limits.md documents the cause of each. */
export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'LIMIT_EXCEEDED'
  | 'OUT_OF_MEMORY'
  | 'DISPOSED'
  | 'STALE_OBJECT'
  | 'ALREADY_RUNNING'
  | 'ASYNC_HANDLER'
  | 'INVALID_WAIT'
  | 'REPLAY_DIVERGED'
  | 'REPLAY_BUSY'
  | 'INVALID_RECORDING'
  | 'INVALID_SNAPSHOT'
  | 'INVALID_MODEL'
  | 'INVALID_LOG'
  | 'UNREADABLE_FILE'
  | 'ENDLESS_MODEL'
  | 'NO_STEADY_STATE'
  | 'SEQUENCE_EXHAUSTED'
  | 'WORKER_FAILED';

/** The class of every error that tickless throws. A call that rejects its arguments changes no state. */
export class TicklessError extends Error {
  override readonly name = 'TicklessError';
  readonly code: ErrorCode;
  /** The simulated time, if the error arose in a simulation. The message also ends with this time. */
  readonly time: number | undefined;

  constructor(code: ErrorCode, message: string, options: { time?: number; cause?: unknown } = {}) {
    super(options.time === undefined ? message : `${message} (at time ${options.time})`, options);
    this.code = code;
    this.time = options.time;
  }
}
