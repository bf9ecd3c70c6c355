import { formatCompact, formatTime, truncateText } from '../format.ts';
import { clamp } from '../scale.ts';
import type { Palette } from './palette.ts';
import { BOTTOM_MARGIN, CLUSTER_WIDTH, DOT_RADIUS, NAME_HEIGHT, type Scene, TOP_MARGIN } from './scene.ts';

/** A ring at a point, with an optional tooltip, that marks the selection or the pointer's target. */
export interface Highlight {
  x: number;
  y: number;
  text: string;
}

/** Draws one frame of the timeline. Dispatched events are hollow, and pending events are filled. */
export class Renderer {
  readonly #context: CanvasRenderingContext2D;
  readonly #scene: Scene;
  readonly #palette: Palette;
  readonly #bottom: number;

  constructor(context: CanvasRenderingContext2D, scene: Scene, palette: Palette) {
    this.#context = context;
    this.#scene = scene;
    this.#palette = palette;
    this.#bottom = scene.height - BOTTOM_MARGIN;
  }

  render(selection: Highlight | undefined, pointer: Highlight | undefined): void {
    const context = this.#context;
    const { axis, height } = this.#scene;
    context.font = `12px ${this.#palette.font}`;
    context.textBaseline = 'middle';
    context.save();
    context.beginPath();
    context.rect(axis.left, 0, axis.right, height);
    context.clip();
    this.#drawBackground();
    this.#drawTicks();
    this.#drawDensity();
    this.#drawMarks();
    context.restore();
    this.#drawLaneNames();
    if (selection) this.#drawHighlight(selection);
    if (pointer) this.#drawHighlight(pointer);
  }

  #drawBackground(): void {
    const { axis, view, lanes } = this.#scene;
    const { shade, tint, border, accent, muted } = this.#palette;
    const height = this.#bottom - TOP_MARGIN;
    this.#fillRect(shade, axis.left, TOP_MARGIN, Math.max(0, axis.dueLeft - axis.left), height);
    this.#fillRect(tint, axis.dueLeft, TOP_MARGIN, axis.dueRight - axis.dueLeft, height);
    for (let laneIndex = 0; laneIndex <= Math.max(1, lanes.length); laneIndex++) {
      this.#fillRect(border, 0, Math.round(this.#scene.getLaneTop(laneIndex)), axis.right, 1);
    }
    this.#fillRect(accent, Math.round(axis.dueLeft) - 1, TOP_MARGIN, 2, height + 1);
    const centerX = (axis.dueLeft + axis.dueRight) / 2;
    const nowLabel = view.dueCount > 0 ? `${formatCompact(view.dueCount)} due now` : 'now';
    this.#fillText(accent, nowLabel, centerX, TOP_MARGIN / 2 - 1, 'center');
    if (axis.dueLeft > axis.left + 70) this.#fillText(muted, 'past', axis.left, TOP_MARGIN / 2 - 1, 'left');
    const futureLabel = view.laterCount > 0 ? `${formatCompact(view.laterCount)} later ›` : 'future';
    if (axis.dueRight < axis.right - 90) this.#fillText(muted, futureLabel, axis.right, TOP_MARGIN / 2 - 1, 'right');
  }

  #drawTicks(): void {
    const { axis, view } = this.#scene;
    const y = this.#bottom + BOTTOM_MARGIN / 2 + 3;
    const getHalfWidth = (text: string) => this.#context.measureText(text).width / 2 + 4;
    const centerX = (axis.dueLeft + axis.dueRight) / 2;
    const clockText = formatTime(view.now);
    this.#fillText(this.#palette.accent, clockText, centerX, y, 'center');
    const startX = view.startTime === undefined ? -Infinity : axis.toX(view.startTime - view.now, true) - 0.5;
    let minX = axis.left;
    for (const { x, text } of axis.getTicks(view.now)) {
      const halfWidth = getHalfWidth(text);
      const isNearNow =
        Math.abs(x - centerX) < Math.max(halfWidth + getHalfWidth(clockText), centerX - axis.dueLeft + 1);
      if (isNearNow || x < startX || x - halfWidth < minX || x + halfWidth > axis.right) continue;
      this.#context.globalAlpha = 0.6;
      this.#fillRect(this.#palette.border, Math.round(x), TOP_MARGIN, 1, this.#bottom - TOP_MARGIN + 4);
      this.#context.globalAlpha = 1;
      this.#fillText(this.#palette.muted, text, x, y, 'center');
      minX = x + halfWidth;
    }
  }

  /** The last lane is a histogram of all events, including those that the other lanes omit. */
  #drawDensity(): void {
    const { axis, view, markHeight } = this.#scene;
    if (!view.density) return;
    const { edges, counts, listedUntil, unlistedCount } = view.density;
    const maxCount = Math.max(1, ...counts);
    for (const [index, count] of counts.entries()) {
      if (count === 0) continue;
      const [startOffset, endOffset] = [edges[index], edges[index + 1]];
      const x = axis.toX(startOffset);
      const height = Math.max(2, (count / maxCount) * (markHeight - 6));
      this.#context.globalAlpha = startOffset < 0 ? 0.35 : 0.7;
      const width = Math.max(1, axis.toX(endOffset, startOffset < 0) - x - 1);
      this.#fillRect(this.#palette.muted, x, this.#bottom - height, width, height);
    }
    this.#context.globalAlpha = 1;
    const startX = Math.max(axis.left, axis.toX(listedUntil));
    if (unlistedCount === 0 || axis.right - startX < 150) return;
    const text = `${formatCompact(unlistedCount)} more, counted below`;
    this.#fillText(this.#palette.muted, text, (startX + axis.right) / 2, this.#scene.getLaneY(0), 'center');
  }

  #drawMarks(): void {
    const context = this.#context;
    const { bars, dots, markHeight } = this.#scene;
    for (const { x, y, event, count } of bars) {
      const height = Math.min(markHeight - 6, 6 + 3 * Math.log2(count));
      context.globalAlpha = event.position ? 0.5 : 1;
      this.#fillRect(this.#getLaneColor(event.lane), x, y - height / 2, CLUSTER_WIDTH - 1, height);
    }
    context.globalAlpha = 1;
    context.lineWidth = 1.5;
    for (const { x, y, event, isClustered } of dots) {
      if (isClustered) continue;
      context.beginPath();
      context.arc(x, y, event.position ? DOT_RADIUS - 1 : DOT_RADIUS + 0.75, 0, 2 * Math.PI);
      context.fillStyle = event.position ? this.#palette.surface : this.#getLaneColor(event.lane);
      context.strokeStyle = event.position ? this.#getLaneColor(event.lane) : this.#palette.surface;
      context.fill();
      context.stroke();
    }
  }

  /** Draws each name to the left of its lane, or on a strip above it if the canvas is narrow. */
  #drawLaneNames(): void {
    const scene = this.#scene;
    const { left, right } = scene.axis;
    const { surface, text: textColor, muted } = this.#palette;
    if (left === 0) this.#context.font = `11px ${this.#palette.font}`;
    for (const [laneIndex, name] of scene.lanes.entries()) {
      let text = truncateText(name, 48);
      while (this.#context.measureText(text).width > (left || right) - 12 && text.length > 1)
        text = truncateText(text, text.length - 1);
      const top = Math.round(scene.getLaneTop(laneIndex));
      if (left === 0) this.#fillRect(surface, 0, top + 1, right, NAME_HEIGHT);
      this.#fillText(
        left > 0 ? textColor : muted,
        text,
        0,
        left > 0 ? scene.getLaneY(laneIndex) : top + NAME_HEIGHT / 2 + 2,
        'left',
      );
    }
  }

  #drawHighlight({ x, y, text }: Highlight): void {
    const context = this.#context;
    context.beginPath();
    context.arc(x, y, DOT_RADIUS + 3.5, 0, 2 * Math.PI);
    context.strokeStyle = this.#palette.text;
    context.lineWidth = 1.5;
    context.stroke();
    if (!text) return;
    const width = context.measureText(text).width + 14;
    const left = clamp(x - width / 2, 0, this.#scene.axis.right - width);
    const top = y < TOP_MARGIN + 35 ? y + 13 : y - 35;
    context.beginPath();
    context.roundRect(left, top, width, 22, 5);
    context.fillStyle = this.#palette.text;
    context.fill();
    this.#fillText(this.#palette.surface, text, left + 7, top + 11.5, 'left');
  }

  #getLaneColor(laneIndex: number): string {
    return this.#palette.series[laneIndex % this.#palette.series.length];
  }

  #fillRect(color: string, x: number, y: number, width: number, height: number): void {
    this.#context.fillStyle = color;
    this.#context.fillRect(x, y, width, height);
  }

  #fillText(color: string, text: string, x: number, y: number, align: CanvasTextAlign): void {
    this.#context.fillStyle = color;
    this.#context.textAlign = align;
    this.#context.fillText(text, x, y);
  }
}
