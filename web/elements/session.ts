import { TicklessError } from 'tickless';
import { Driver, type DriverOptions, type SimulationOrReplay } from './driver/driver.ts';
import type { Connection, Query, QueryResult, Selection, SessionCommand, Status, View } from './driver/protocol.ts';
import { getErrorMessage } from './format.ts';

/** Displays one view of a session. */
export interface Subscriber {
  /** The minimum time between two results of the same query, in milliseconds. */
  readonly refreshInterval: number;
  getQuery(): Query | undefined;
  receiveSnapshot(status: Status, result: QueryResult | undefined): void;
}

/** A subscriber's last query as JSON, with the revision and the frame time of its result. */
type SubscriptionState = { queryKey: string; revision: string; frameTime: number };

/** An idle simulation is polled at this interval, because the user's code can change it at any time. */
const IDLE_POLL_MS = 100;

/**
 * The page's state for one simulation. Fetches one snapshot per frame for all elements, and dispatches 'status' after
 * each snapshot, 'edit' when `status.editCount` changes, and 'change' when `selection` or `error` changes.
 */
export class Session extends EventTarget {
  status: Status | undefined;
  selection: Selection | undefined;
  /** The message of the last failed `trySend` or snapshot. */
  error: string | undefined;
  readonly #connection: Connection;
  readonly #subscribers = new Map<Subscriber, SubscriptionState | undefined>();
  #state: 'idle' | 'scheduled' | 'fetching' | 'closed' = 'idle';
  #isRefreshPending = false;
  #pollTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(connection: Connection) {
    super();
    this.#connection = connection;
  }

  /** Executes `command`. Rejects with no side effect if `command` is invalid. */
  async send(command: SessionCommand): Promise<void> {
    await this.#connection.send(command);
    this.#setError(undefined);
    if (command.type === 'reset') this.select(undefined);
    this.refresh();
  }

  /** Executes `command`, and stores a failure in `error`, which the controls display, instead of rejecting. */
  trySend(command: SessionCommand): Promise<void> {
    return this.send(command).catch((error) => this.#setError(getErrorMessage(error)));
  }

  /** Executes one query outside the frame loop. */
  async executeQuery<V extends View>(query: Query<V> & { view: V }): Promise<QueryResult<V>> {
    const snapshot = await this.#connection.snapshot([query as Query]);
    return snapshot?.results[0] as QueryResult<V>;
  }

  select(event: Selection | undefined): void {
    this.selection = event && { id: event.id, position: event.position };
    this.dispatchEvent(new Event('change'));
  }

  isSelected({ id, position }: Selection): boolean {
    return this.selection?.id === id && (this.selection.position ?? position) === position;
  }

  subscribe(subscriber: Subscriber): void {
    this.#subscribers.set(subscriber, undefined);
    this.refresh();
  }

  /** Removing the last subscriber stops the polling and pauses the run, because no control remains. */
  unsubscribe(subscriber: Subscriber): void {
    this.#subscribers.delete(subscriber);
    // An element that is only moved in the DOM subscribes again before the timer fires.
    setTimeout(() => {
      if (this.#subscribers.size === 0 && !this.closed) this.trySend({ type: 'pause' });
    });
  }

  /** Fetches a snapshot at the next frame. */
  refresh(): void {
    if (this.#state === 'fetching') this.#isRefreshPending = true;
    if (this.#state !== 'idle' || this.#subscribers.size === 0) return;
    clearTimeout(this.#pollTimer);
    this.#state = 'scheduled';
    requestAnimationFrame((frameTime) => this.#handleFrame(frameTime));
  }

  /** Pauses and permanently stops observing, after which the simulation runs at its full speed again. */
  close(): void {
    this.#state = 'closed';
    this.#connection.close?.();
  }

  get closed(): boolean {
    return this.#state === 'closed';
  }

  async #handleFrame(frameTime: number): Promise<void> {
    if (this.closed) return;
    this.#state = 'fetching';
    this.#isRefreshPending = false;
    const isActive = await this.#fetchSnapshot(frameTime).catch((error) => this.#setError(getErrorMessage(error)));
    if (this.closed) return;
    this.#state = 'idle';
    if (isActive || this.#isRefreshPending) this.refresh();
    else this.#pollTimer = setTimeout(() => this.refresh(), IDLE_POLL_MS);
  }

  /** Returns whether the next frame is likely to differ. */
  async #fetchSnapshot(frameTime: number): Promise<boolean> {
    let isActive = this.status?.playing || this.status?.seeking !== undefined;
    let knownRevision = this.status?.revision;
    const requests: { subscriber: Subscriber; query: Query | undefined; queryKey: string }[] = [];
    for (const [subscriber, state] of this.#subscribers) {
      const query = subscriber.getQuery();
      const queryKey = JSON.stringify(query ?? null);
      const isStale = state?.queryKey !== queryKey || state.revision !== this.status?.revision;
      isActive ||= isStale;
      if (state?.queryKey === queryKey && frameTime - state.frameTime < subscriber.refreshInterval) continue;
      if (isStale) knownRevision = undefined;
      requests.push({ subscriber, query, queryKey });
    }
    const queries = requests.flatMap(({ query }) => query ?? []);
    const snapshot = await this.#connection.snapshot(queries, knownRevision);
    if (!snapshot || this.closed) return isActive;

    const { status, results } = snapshot;
    const isEdited = status.editCount !== (this.status?.editCount ?? 0);
    this.status = status;
    for (const { subscriber, query, queryKey } of requests) {
      const result = query && results.shift();
      if (!this.#subscribers.has(subscriber)) continue;
      this.#subscribers.set(subscriber, { queryKey, revision: status.revision, frameTime });
      subscriber.receiveSnapshot(status, result);
    }
    this.dispatchEvent(new Event('status'));
    if (isEdited) this.dispatchEvent(new Event('edit'));
    return true;
  }

  #setError(message: string | undefined): void {
    if (message === this.error) return;
    this.error = message;
    this.dispatchEvent(new Event('change'));
  }
}

const sessions = new WeakMap<object, Session>();

/** Returns the session that all elements of `source` share. `options` apply only in the call that creates it. */
export function sessionOf(source: SimulationOrReplay | Session, options?: DriverOptions): Session {
  if (source instanceof Session) return source;
  if (typeof source.runAsync !== 'function') {
    const message = `simulation must be a Simulation, a Replay or a Session; got a value of type ${typeof source}.`;
    throw new TicklessError('INVALID_ARGUMENT', message);
  }
  const cachedSession = sessions.get(source);
  const session = cachedSession && !cachedSession.closed ? cachedSession : new Session(new Driver(source, options));
  sessions.set(source, session);
  return session;
}
