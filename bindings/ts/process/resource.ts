// Resources and their claims, which refer to each other.
import { INSPECT } from '../core/inspect.ts';
import { createArgumentError, formatValue } from '../core/validation.ts';
import { Interrupt } from './interrupt.ts';
import { DEFAULT_REQUEST, type RequestOptions, type ResolvedRequestOptions, readRequestOptions } from './options.ts';
import { Process } from './process.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { Servers } from './resource-base.ts';
import { MARK_RETURNED } from './returned-claims.ts';
import { Wait, type WaitType } from './wait.ts';

/** The cause of the `Interrupt` for an evicted claim. */
export interface Preemption {
  resource: Resource;
  /** The claim, which is no longer held. */
  claim: Claim;
  /** The process that preempted the claim, or undefined for a network's customer or a capacity decrease. */
  by: Process | undefined;
  /** The time at which the claim was granted. */
  since: number;
}

/** A resource request. `quantity` is the duration of a `use`, or `UNTIMED` for an `acquire`. */
type Request = Wait<unknown, ResolvedRequestOptions>;

/** The engine's `kUntimed`. @internal */
export const UNTIMED = -1;

/**
 * Servers that processes wait for. The queue is strict: by priority number, then by arrival. Insertion and removal are
 * O(1), or O(log n) among many priorities. An amount that exceeds every capacity throws a `TicklessError`.
 */
export class Resource extends Servers {
  readonly #useType = new RequestType(this, 'use');
  readonly #acquireType = new RequestType(this, 'acquire');

  /** Waits for units, holds them for `duration` and releases them, resuming after an eviction. False on timeout. */
  use(duration: number, options?: RequestOptions): Wait<boolean> {
    if (!(typeof duration === 'number' && duration >= 0 && duration < Infinity)) {
      throw this.runtime.createArgumentError('duration must be a finite number, 0 or more', duration);
    }
    return new Wait(this.runtime, this.#useType, duration, this.readOptions(options, 'use'));
  }

  /** Waits for units. The result is a claim, or undefined on timeout. An eviction interrupts the claim's owner. */
  acquire(options?: RequestOptions & { patience?: undefined }): Wait<Claim>;
  acquire(options: RequestOptions | undefined): Wait<Claim | undefined>;
  acquire(options?: RequestOptions): Wait<Claim | undefined> {
    return new Wait(this.runtime, this.#acquireType, UNTIMED, this.readOptions(options, 'acquire'));
  }

  /** @internal */
  readOptions(options: RequestOptions | undefined, methodName: string): ResolvedRequestOptions {
    if (options === undefined) return DEFAULT_REQUEST;
    const { runtime } = this;
    const resolvedOptions = readRequestOptions(runtime, options, methodName);
    runtime.checkNotStale('this resource');
    const { amount } = resolvedOptions;
    if (amount === 1 || runtime.wasm._is_valid_request_amount(runtime.pointer, this.id, amount)) return resolvedOptions;
    const constraint = `amount must not exceed the greatest capacity of ${formatValue(this.name)}`;
    throw runtime.createArgumentError(constraint, amount);
  }
}

class RequestType implements WaitType<ResolvedRequestOptions> {
  readonly isIndexed: boolean;
  readonly #resource: Resource;
  readonly #methodName: string;

  constructor(resource: Resource, methodName: string) {
    this.#resource = resource;
    this.#methodName = methodName;
    this.isIndexed = methodName === 'acquire';
  }

  getLabel(): string {
    return `${this.#methodName} ${this.#resource.name}`;
  }

  addNode({ runtime, quantity, detail }: Request, processId: number, parentId: number): number {
    const { priority, amount, timeout } = detail;
    const { id } = this.#resource;
    return runtime.wasm._add_request(runtime.pointer, processId, parentId, id, priority, quantity, amount, timeout);
  }

  getResult(wait: Request, resultId: number): unknown {
    const isServed = wait.detail.timeout === Infinity || wait.runtime.readWaitResult(resultId) === 1;
    if (wait.quantity !== UNTIMED) return isServed;
    // A claim that was evicted before its process resumed already exists.
    if (isServed && wait.value === undefined) wait.value = new Claim(this.#resource, wait);
    return wait.value;
  }

  onAllocationEnd(wait: Request, isEviction: boolean, evictor: Process | undefined): void {
    wait.value ??= new Claim(this.#resource, wait);
    (wait.value as Claim).onAllocationEnd(isEviction, evictor);
  }
}

const [HELD, RELEASED, EVICTED, AUTO_RELEASED] = [0, 1, 2, 3];

/** Units of a resource that a process holds. Released when the process ends, unless it returns the claim. */
export class Claim {
  /** The time at which the claim was granted. */
  readonly since: number;
  readonly #resource: Resource;
  /** The wait stays in the runtime's table while the units are held. Its id is the id of the allocation. */
  readonly #wait: Request;
  #state = HELD;

  /** @internal */
  constructor(resource: Resource, wait: Request) {
    const { runtime, id } = wait;
    this.since = runtime.wasm._get_grant_time(runtime.pointer, id);
    this.#resource = resource;
    this.#wait = runtime.waits[id] = wait;
  }

  get resource(): Resource {
    return this.#resource;
  }

  get amount(): number {
    return this.#wait.detail.amount;
  }

  /** False once the claim is released or evicted. */
  get held(): boolean {
    return this.#state === HELD && !this.#wait.runtime.isStale;
  }

  /** Releases the units. Has no effect after a release or an eviction. Throws if the owner has ended. */
  release(): void {
    const { runtime, id } = this.#getUsableWait();
    if (this.#state !== HELD) return;
    this.#state = RELEASED;
    runtime.waits[id] = undefined;
    runtime.commitChanges(runtime.wasm._release_allocation(runtime.pointer, id));
  }

  /** Makes `process` the owner, so that the claim outlives its current owner. Has no effect after an eviction. */
  handTo(process: Process): void {
    const { runtime, id } = this.#getUsableWait();
    if (!(process instanceof Process) || process.runtime !== runtime) {
      throw createArgumentError('handTo requires a process of the same simulation', process, runtime);
    }
    if (process.done) throw createArgumentError('handTo requires a process that has not ended', process.name, runtime);
    if (this.#state === RELEASED)
      throw runtime.context.createError('STALE_OBJECT', 'handTo was called on a released claim');
    if (this.#state === HELD) runtime.wasm._transfer_allocation(runtime.pointer, id, process.id);
  }

  [Symbol.dispose](): void {
    this.release();
  }

  toJSON(): { resource: string; amount: number; since: number; held: boolean } {
    return { resource: this.resource.name, amount: this.amount, since: this.since, held: this.held };
  }

  /** @internal */
  [INSPECT](): object {
    return this.toJSON();
  }

  /** @internal */
  [MARK_RETURNED](runtime: ProcessRuntime, processId: number): boolean {
    if (!this.held || runtime !== this.#wait.runtime) return false;
    return runtime.wasm._mark_returned(runtime.pointer, this.#wait.id, processId) !== 0;
  }

  /** Records the end of the allocation and, for an eviction, enqueues the owner's interrupt. @internal */
  onAllocationEnd(isEviction: boolean, evictor: Process | undefined): void {
    const { runtime, id } = this.#wait;
    this.#state = isEviction ? EVICTED : AUTO_RELEASED;
    runtime.waits[id] = undefined;
    if (!isEviction) return;
    const { resource, since } = this;
    const interrupt = new Interrupt<Preemption>({ resource, claim: this, by: evictor, since });
    const cause = `the claim on ${resource.name} was evicted by ${evictor?.name ?? 'a customer or a capacity decrease'}`;
    interrupt.message = `${cause}; catch Interrupt, or let use() resume the work`;
    (runtime.processes[runtime.wasm._get_wait_process(runtime.pointer, id)] as Process).enqueueInterrupt(interrupt);
  }

  #getUsableWait(): Request {
    const { runtime } = this.#wait;
    runtime.checkMutable('this claim');
    if (this.#state !== AUTO_RELEASED) return this.#wait;
    const cause = `this claim on ${formatValue(this.resource.name)} was released when its process ended`;
    const hint = 'return it to a waiting process, or call claim.handTo(process)';
    throw runtime.context.createError('STALE_OBJECT', `${cause}; ${hint}`);
  }
}
