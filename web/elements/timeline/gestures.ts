import { formatEvent, formatTime } from '../format.ts';
import type { Session } from '../session.ts';
import type { Highlight } from './renderer.ts';
import type { Dot, Scene } from './scene.ts';

/** The minimum pointer movement, in pixels, that distinguishes a drag from a click. */
const DRAG_THRESHOLD = 4;

interface Host {
  readonly scene: Scene | undefined;
  readonly session: Session | undefined;
  panBy(pixels: number): void;
  requestUpdate(): void;
}

/** Handles pointer input on the timeline: a click selects or schedules, and a drag reschedules or pans. */
export class Gestures {
  readonly #host: Host;
  #pressState: { x: number; dot: Dot | undefined; isDragging: boolean } | undefined;
  #lastEvent: PointerEvent | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Previews the effect of a release or a click at the pointer's position. */
  getFeedback(scene: Scene): { cursor: string; highlight?: Highlight } {
    if (!this.#lastEvent) return { cursor: 'default' };
    const { offsetX: x, offsetY: y } = this.#lastEvent;
    const time = scene.axis.snapToTime(x, scene.view.now);
    if (this.#pressState?.isDragging) {
      const { dot } = this.#pressState;
      const highlight = dot && { x: Math.max(x, scene.axis.dueLeft), y: dot.y, text: formatEvent(dot.event, time) };
      return { cursor: 'grabbing', highlight };
    }
    const dot = this.#findDot(this.#lastEvent);
    const cursor = dot?.event.position ? 'pointer' : 'grab';
    if (dot) return { cursor, highlight: { ...dot, text: formatEvent(dot.event) } };
    if (!scene.isSchedulable(x, y)) return { cursor: 'default' };
    return { cursor: 'copy', highlight: { x, y, text: `Schedule at ${formatTime(time)}` } };
  }

  readonly handlePointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || !event.isPrimary) return;
    (event.target as Element).setPointerCapture(event.pointerId);
    const dot = this.#findDot(event);
    if (dot) this.#host.session?.select(dot.event);
    this.#pressState = { x: event.offsetX, dot, isDragging: false };
  };

  readonly handlePointerMove = (event: PointerEvent): void => {
    const pressState = this.#pressState;
    this.#lastEvent = event;
    this.#host.requestUpdate();
    if (!pressState || (!pressState.isDragging && Math.abs(event.offsetX - pressState.x) < DRAG_THRESHOLD)) return;
    pressState.isDragging = true;
    // A dispatched event cannot be rescheduled, so dragging it pans.
    if (pressState.dot?.event.position) pressState.dot = undefined;
    if (!pressState.dot) this.#host.panBy(event.offsetX - pressState.x);
    pressState.x = event.offsetX;
  };

  readonly handlePointerUp = (event: PointerEvent): void => {
    const { scene, session } = this.#host;
    const pressState = this.#pressState;
    this.cancelGesture();
    if (!pressState || !scene) return;
    const time = scene.axis.snapToTime(event.offsetX, scene.view.now);
    // The clock can advance before the command arrives, so the current time is sent as a delay of 0.
    const timing = time === scene.view.now ? { delay: 0 } : { time };
    if (pressState.dot && pressState.isDragging)
      session?.trySend({ type: 'reschedule', id: pressState.dot.event.id, ...timing });
    else if (!pressState.dot && !pressState.isDragging && scene.isSchedulable(event.offsetX, event.offsetY))
      session?.trySend({ type: 'schedule', label: 'added', ...timing });
  };

  readonly cancelGesture = (): void => {
    this.#pressState = undefined;
    this.#lastEvent = undefined;
    this.#host.requestUpdate();
  };

  #findDot({ offsetX, offsetY, pointerType }: PointerEvent): Dot | undefined {
    return this.#host.scene?.findDot(offsetX, offsetY, pointerType === 'touch' ? 20 : 10);
  }
}
