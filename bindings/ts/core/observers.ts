/** A list of listeners. Each listener receives every message in order, even if one throws or enqueues messages. */
export class Observers<Message> {
  /** Append-only, so that indices stay valid during a flush. Compacted once half the listeners have unsubscribed. */
  #subscriptions: { listener: ((message: Message) => void) | undefined }[] = [];
  #listenerCount = 0;
  #pendingMessages: Message[] = [];
  #isFlushing = false;

  get hasListeners(): boolean {
    return this.#listenerCount > 0;
  }

  /** Subscribes `listener`, and returns the unsubscribe function. Both operations are O(1) amortised. */
  addListener(listener: (message: Message) => void): () => void {
    const subscription: { listener: typeof listener | undefined } = { listener };
    this.#subscriptions.push(subscription);
    this.#listenerCount++;
    return () => {
      if (subscription.listener === undefined) return;
      subscription.listener = undefined;
      this.#listenerCount--;
      if (2 * this.#listenerCount < this.#subscriptions.length) {
        this.#subscriptions = this.#subscriptions.filter((candidate) => candidate.listener !== undefined);
      }
      if (!this.hasListeners && !this.#isFlushing) this.#pendingMessages = [];
    };
  }

  /** Queues `message` for the next `flushMessages`. Discards `message` if there is no listener. */
  enqueueMessage(message: Message): void {
    if (this.hasListeners) this.#pendingMessages.push(message);
  }

  /** Passes the queued messages to the listeners, and then rethrows the first error that a listener threw. */
  flushMessages(): void {
    if (this.#isFlushing) return;
    this.#isFlushing = true;
    let failure: { error: unknown } | undefined;
    for (const message of this.#pendingMessages) {
      const subscriptions = this.#subscriptions;
      // A listener that subscribes during this loop starts with the next message.
      for (let index = 0, endIndex = subscriptions.length; index < endIndex; index++) {
        const { listener } = subscriptions[index];
        try {
          listener?.(message);
        } catch (error) {
          failure ??= { error };
        }
      }
    }
    this.#pendingMessages = [];
    this.#isFlushing = false;
    if (failure) throw failure.error;
  }

  clear(): void {
    for (const subscription of this.#subscriptions) subscription.listener = undefined;
    this.#subscriptions = [];
    this.#listenerCount = 0;
  }
}
