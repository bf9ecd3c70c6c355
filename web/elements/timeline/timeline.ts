import { css, html, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit';
import { styleMap } from 'lit/directives/style-map.js';
import type { Query, QueryResult, Status } from '../driver/protocol.ts';
import { formatEvent } from '../format.ts';
import { renderIcon } from '../icons.ts';
import { clamp } from '../scale.ts';
import { SimulationElement } from '../simulation-element.ts';
import { theme } from '../theme.ts';
import { Axis } from './axis.ts';
import { Gestures } from './gestures.ts';
import { type Palette, readPalette, renderSwatches, swatchStyle } from './palette.ts';
import { Renderer } from './renderer.ts';
import { Scene } from './scene.ts';

const ZOOM_FACTOR = 1.6;
const DEFAULT_LOG_RATIO = 100;
/** The visible span as a multiple of the offset of the last event that must be in view. */
const SPAN_FACTOR = 1.12;
const DEFAULT_WIDTH = 1000;
const KEYBOARD_HELP =
  'Left and right arrows pan; up and down arrows select events; plus and minus zoom; F fits; 0 returns to now; A changes the axis.';

/** `<tickless-timeline>`: past and pending events on either side of a now-line, with a lane for each kind. */
export class TimelineElement extends SimulationElement<'timeline'> {
  static override styles = [
    theme,
    swatchStyle,
    css`
      canvas { display: block; width: 100%; height: var(--tickless-timeline-height, max(240px, var(--_lanes) * var(--_lane, 26px) + 42px)); touch-action: pan-y; }
      canvas:focus-visible { outline-offset: 4px; border-radius: 2px; }
      @container (width < 820px) { .hint { flex-basis: 100%; order: 1; } }
      @container (width < 560px) { canvas { --_lane: 40px; } }
    `,
  ];
  static override properties: PropertyDeclarations = { log: { type: Boolean, reflect: true } };

  /** Whether the axis is logarithmic. */
  declare log: boolean;
  /** @internal */
  scene: Scene | undefined;
  readonly #gestures = new Gestures(this);
  /** With reduced motion, a playing timeline is redrawn only twice a second. */
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #viewport = { span: 10, panPixels: 0, logRatio: DEFAULT_LOG_RATIO };
  /** The scale follows the model until the user pans or zooms. */
  #scaleMode: 'unset' | 'automatic' | 'manual' = 'unset';
  #palette: Palette | undefined;
  #announcement = '';

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#palette = undefined;
  }

  /** Queries even at zero width, so that a result is ready as soon as the element becomes visible. */
  override getQuery(): Query {
    return { view: 'timeline', edges: this.#createAxis(this.width || DEFAULT_WIDTH).getBinEdges() };
  }

  /** Returns the canvas coordinates of the event `id` in CSS pixels, or undefined if it is out of view. */
  locate(id: number): { x: number; y: number } | undefined {
    const dot = this.scene?.dots.filter(({ event }) => event.id === id).at(-1);
    return dot && { x: dot.x, y: dot.y };
  }

  panBy(pixels: number): void {
    this.#viewport.panPixels += pixels;
    this.#scaleMode = 'manual';
    this.requestUpdate();
  }

  /** Zooms by `factor` around the coordinate `x`, which defaults to the now-line or the edge nearest to it. */
  zoomBy(factor: number, x?: number): void {
    const previousAxis = this.#createAxis();
    const anchorX = x ?? clamp(previousAxis.dueRight, previousAxis.left, previousAxis.right);
    const offset = previousAxis.toOffset(anchorX);
    this.#viewport.span = clamp(this.#viewport.span / factor, 1e-9, 1e15);
    this.panBy(previousAxis.toX(offset) - this.#createAxis().toX(offset));
  }

  /** Brings every pending event into view. */
  async fit(): Promise<void> {
    const { session, status } = this;
    if (!session || !status) return;
    const { rows } = await session.executeQuery({ view: 'queue', offset: Math.max(0, status.pending - 1), limit: 1 });
    const span = ((rows[0]?.time ?? status.now) - status.now) * SPAN_FACTOR || this.#viewport.span;
    const nextEvent = this.result?.marks.find(({ position }) => !position);
    const logRatio = clamp((4 * span) / (nextEvent ? nextEvent.time - status.now : span), DEFAULT_LOG_RATIO, 1e12);
    this.#viewport = { span, panPixels: 0, logRatio };
    this.panBy(0);
  }

  protected override willUpdate(changes: PropertyValues): void {
    super.willUpdate(changes);
    if (changes.has('simulation')) this.#resetPan();
  }

  override receiveSnapshot(status: Status, result: QueryResult | undefined): void {
    super.receiveSnapshot(status, result);
    this.refreshInterval = this.#reducedMotion.matches && status.playing ? 500 : 0;
    this.#updateScale();
  }

  protected override render(): TemplateResult {
    const gestures = this.#gestures;
    return html`<div class="head">
        <h2 class="title" id="title">Timeline</h2>
        <span class="hint">Click to schedule. Drag an event to move it, or the background to pan.</span>
        <div class="group">
          <button class="small" aria-pressed=${Boolean(this.log)} title="Logarithmic axis (A)" @click=${this.#actionsByKey.a}>Log axis</button>
          <button class="small" title="Show every pending event (F)" @click=${this.#actionsByKey.f}>Fit</button>
          <button class="small" title="Back to now (0)" @click=${this.#actionsByKey[0]}>Now</button>
          <button class="icon" aria-label="Zoom out" title="Zoom out (−)" @click=${this.#actionsByKey['-']}>${renderIcon('zoomOut')}</button>
          <button class="icon" aria-label="Zoom in" title="Zoom in (+)" @click=${this.#actionsByKey['+']}>${renderIcon('zoomIn')}</button>
        </div>
      </div>
      <canvas
        role="application"
        tabindex="0"
        style=${styleMap({ '--_lanes': (this.result?.lanes.length ?? 0) + (this.result?.density ? 1 : 0) })}
        aria-labelledby="title"
        aria-description=${KEYBOARD_HELP}
        @pointerdown=${gestures.handlePointerDown}
        @pointermove=${gestures.handlePointerMove}
        @pointerup=${gestures.handlePointerUp}
        @pointerleave=${gestures.cancelGesture}
        @pointercancel=${gestures.cancelGesture}
        @blur=${gestures.cancelGesture}
        @contextrestored=${this.#invalidatePalette}
        @wheel=${this.#handleWheel}
        @keydown=${this.#handleKeydown}
      ></canvas>
      <span class="visually-hidden" role="status">${this.#announcement}</span>
      ${renderSwatches(this.#invalidatePalette)}`;
  }

  protected override updated(changes: PropertyValues): void {
    super.updated(changes);
    const canvas = this.renderRoot.querySelector('canvas');
    const context = canvas?.getContext('2d');
    // A hidden swatch has no transitions, so it would not report a theme change.
    if (this.width === 0) this.#palette = undefined;
    if (!canvas || !context || this.width === 0) return;
    const height = canvas.clientHeight;
    const [pixelWidth, pixelHeight] = [this.width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== pixelWidth || canvas.height !== pixelHeight)
      Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.width, height);
    this.scene = this.result && new Scene(this.#createAxis(), this.result, height);
    if (!this.scene) return;
    this.#palette ??= readPalette(this.renderRoot);
    const selectedDot = this.scene.dots.filter(({ event }) => this.session?.isSelected(event)).at(-1);
    const { cursor, highlight } = this.#gestures.getFeedback(this.scene);
    // A tooltip covers other marks, so the selection has a tooltip only under keyboard focus.
    const text = selectedDot && !highlight && canvas.matches(':focus-visible') ? formatEvent(selectedDot.event) : '';
    new Renderer(context, this.scene, this.#palette).render(selectedDot && { ...selectedDot, text }, highlight);
    canvas.style.cursor = cursor;
  }

  #createAxis(width = this.width): Axis {
    return new Axis(width, { ...this.#viewport, isLogarithmic: this.log });
  }

  #resetPan(): void {
    this.#viewport = { ...this.#viewport, panPixels: 0, logRatio: DEFAULT_LOG_RATIO };
    this.#scaleMode = 'unset';
    this.requestUpdate();
  }

  #updateScale(): void {
    const targetSpan = (this.result?.horizon ?? 0) * SPAN_FACTOR;
    if (targetSpan <= 0 || this.#scaleMode === 'manual') return;
    // Hysteresis keeps the scale stable while the next events change.
    const { span } = this.#viewport;
    if (this.#scaleMode === 'unset' || targetSpan > span * 3 || targetSpan < span / 4) this.#viewport.span = targetSpan;
    this.#scaleMode = 'automatic';
  }

  #selectNeighbour(step: number): void {
    const events = this.scene?.dots.toSorted((a, b) => a.x - b.x).map(({ event }) => event) ?? [];
    const index = events.findLastIndex((event) => this.session?.isSelected(event));
    const nextEvent = index < 0 ? (events.find(({ position }) => !position) ?? events.at(-1)) : events[index + step];
    if (!nextEvent) return;
    this.#announcement = formatEvent(nextEvent);
    this.session?.select(nextEvent);
  }

  readonly #invalidatePalette = (): void => {
    this.#palette = undefined;
    this.requestUpdate();
  };

  readonly #actionsByKey: Record<string, () => void> = {
    arrowleft: () => this.panBy(80),
    arrowright: () => this.panBy(-80),
    arrowup: () => this.#selectNeighbour(-1),
    arrowdown: () => this.#selectNeighbour(1),
    '+': () => this.zoomBy(ZOOM_FACTOR),
    '=': () => this.zoomBy(ZOOM_FACTOR),
    '-': () => this.zoomBy(1 / ZOOM_FACTOR),
    0: () => {
      this.#resetPan();
      this.#updateScale();
    },
    f: () => this.fit(),
    a: () => this.toggleAttribute('log'),
    escape: this.#gestures.cancelGesture,
  };

  #handleKeydown(event: KeyboardEvent): void {
    const action = this.#actionsByKey[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key !== 'Escape') event.preventDefault();
    action();
  }

  /** An unmodified vertical wheel event scrolls the page, unless the timeline has focus. */
  #handleWheel(event: WheelEvent): void {
    const { deltaX, deltaY, offsetX, ctrlKey, metaKey, target } = event;
    if (Math.abs(deltaX) > Math.abs(deltaY)) this.panBy(-deltaX);
    else if (ctrlKey || metaKey || (target as Element).matches(':focus'))
      this.zoomBy(ZOOM_FACTOR ** clamp(-deltaY / 100, -1, 1), offsetX);
    else return;
    event.preventDefault();
  }
}
