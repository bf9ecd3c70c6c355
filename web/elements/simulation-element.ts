import { LitElement, type PropertyDeclarations, type PropertyValues } from 'lit';
import type { SimulationOrReplay } from './driver/driver.ts';
import type { Query, QueryResult, Status, View } from './driver/protocol.ts';
import { type Session, type Subscriber, sessionOf } from './session.ts';

/** The base class of an element that displays the view `V` of its `simulation` property. */
export class SimulationElement<V extends View = View> extends LitElement implements Subscriber {
  static override properties: PropertyDeclarations = { simulation: { attribute: false } };

  declare simulation: SimulationOrReplay | Session | undefined;
  /** Shared by all elements with the same `simulation`. Undefined while the element is disconnected. */
  session: Session | undefined;
  refreshInterval = 0;
  /** The view that the default `getQuery` requests. */
  protected readonly view: V | undefined;
  protected status: Status | undefined;
  protected result: QueryResult<V> | undefined;
  /** The content width, in CSS pixels. */
  protected width = 0;
  #resizeObserver: ResizeObserver | undefined;
  readonly #handleChange = () => this.requestUpdate();

  /** Whether the model has nothing for this element to display. Reflected in the attribute `empty`. */
  protected get isEmpty(): boolean {
    return false;
  }

  getQuery(): Query | undefined {
    return this.view && ({ view: this.view } as Query);
  }

  receiveSnapshot(status: Status, result: QueryResult | undefined): void {
    this.status = status;
    this.result = result as QueryResult<V> | undefined;
    this.requestUpdate();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizeObserver ??= new ResizeObserver(([resizeEntry]) => {
      this.width = Math.floor(resizeEntry.contentRect.width);
      // Rendering can change the height, which is an error inside a ResizeObserver callback.
      requestAnimationFrame(this.#handleChange);
    });
    this.#resizeObserver.observe(this);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizeObserver?.disconnect();
    this.#setSession(undefined);
  }

  protected override willUpdate(_changes: PropertyValues): void {
    this.#setSession(this.isConnected && this.simulation ? sessionOf(this.simulation) : undefined);
  }

  protected override updated(_changes: PropertyValues): void {
    this.toggleAttribute('empty', this.isEmpty);
    // The update may have changed the element's query.
    this.session?.refresh();
  }

  #setSession(session: Session | undefined): void {
    if (session === this.session) return;
    this.session?.unsubscribe(this);
    this.session?.removeEventListener('change', this.#handleChange);
    this.session = session;
    // When one session replaces another, the old result is retained until the next snapshot, to avoid a layout shift.
    if (!session) this.status = this.result = undefined;
    session?.subscribe(this);
    session?.addEventListener('change', this.#handleChange);
  }
}
