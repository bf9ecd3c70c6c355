/** Inherits `Error`'s prototype but skips its constructor, to avoid the cost of capturing a stack trace. */
const StacklessError = function StacklessError() {} as unknown as ErrorConstructor;
Object.assign(StacklessError, { prototype: Error.prototype });

const BRAND = Symbol.for('tickless.Interrupt');

/** Thrown inside a process that is interrupted, or whose claim is evicted. Records no stack trace. */
export class Interrupt<Cause = unknown> extends StacklessError {
  override readonly name = 'Interrupt';
  /** The argument of `interrupt`, or a `Preemption`. */
  override readonly cause: Cause;

  constructor(cause: Cause) {
    super();
    this.message = typeof cause === 'string' ? `the process was interrupted: ${cause}` : 'the process was interrupted';
    this.cause = cause;
  }

  /** @internal A model on an experiment's worker may import one copy of the package, and be run by another. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }

  /** @internal */
  get [BRAND](): true {
    return true;
  }
}
