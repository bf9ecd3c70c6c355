import type { Mark, TimelineView } from '../driver/protocol.ts';
import type { Axis } from './axis.ts';

export const TOP_MARGIN = 20;
export const BOTTOM_MARGIN = 22;
export const DOT_RADIUS = 4.5;
/** The height of a lane name that is drawn above its lane. */
export const NAME_HEIGHT = 16;
const DUE_SPACING = 13;
/** The minimum count of events, in one lane and within `CLUSTER_WIDTH` pixels, that is drawn as a bar. */
const MIN_CLUSTER_SIZE = 3;
/** The minimum event count of five adjacent bins that also forms a bar, to avoid alternating bars and dots. */
const MIN_NEIGHBOURHOOD_SIZE = 8;
export const CLUSTER_WIDTH = 6;

export interface Dot {
  x: number;
  y: number;
  event: Mark;
  /** Whether a bar is drawn instead of the dot. */
  isClustered: boolean;
}

/** The geometry of one timeline frame, for drawing and hit testing. */
export class Scene {
  readonly axis: Axis;
  readonly view: TimelineView;
  readonly height: number;
  /** The lane names. If the view has a density, the last lane is its histogram. */
  readonly lanes: string[];
  readonly #laneHeight: number;
  /** The part of a lane's height that is available for marks. */
  readonly markHeight: number;
  readonly dots: Dot[] = [];
  /** The first dot and the size of each cluster. */
  readonly bars: (Dot & { count: number })[] = [];

  constructor(axis: Axis, view: TimelineView, height: number) {
    this.axis = axis;
    this.view = view;
    this.height = height;
    this.lanes = view.density ? [...view.lanes, 'all events'] : view.lanes;
    this.#laneHeight = (height - TOP_MARGIN - BOTTOM_MARGIN) / Math.max(1, this.lanes.length);
    this.markHeight = this.#laneHeight - (axis.left === 0 ? NAME_HEIGHT : 0);
    this.#layOutMarks();
    this.#layOutDueEvents();
  }

  getLaneTop(laneIndex: number): number {
    return TOP_MARGIN + laneIndex * this.#laneHeight;
  }

  /** Returns the y coordinate of the marks in the lane `laneIndex`. */
  getLaneY(laneIndex: number): number {
    return this.getLaneTop(laneIndex + 1) - this.markHeight / 2;
  }

  /** Returns the dot nearest to a point, if one is within `radius` pixels. */
  findDot(x: number, y: number, radius: number): Dot | undefined {
    let nearestDot: Dot | undefined;
    let minDistance = radius;
    for (const dot of this.dots) {
      const distance = Math.hypot(dot.x - x, dot.y - y);
      if (distance < minDistance) [nearestDot, minDistance] = [dot, distance];
    }
    return nearestDot;
  }

  /** Returns whether a point is in a lane, at the current time or later. */
  isSchedulable(x: number, y: number): boolean {
    return x >= Math.max(this.axis.dueLeft, this.axis.left) && y >= TOP_MARGIN && y <= this.height - BOTTOM_MARGIN;
  }

  #layOutMarks(): void {
    const { axis, view } = this;
    const bins = new Map<number, Dot[]>();
    // A bin's key encodes the lane, then the side of the now-line, then the column.
    const stride = 2 * this.lanes.length;
    for (const event of view.marks) {
      const x = axis.toX(event.time - view.now, event.position !== undefined);
      if (x < axis.left || x > axis.right) continue;
      const dot = { x, y: this.getLaneY(event.lane), event, isClustered: false };
      const key = Math.floor(x / CLUSTER_WIDTH) * stride + (event.position ? this.lanes.length : 0) + event.lane;
      const bin = bins.get(key) ?? [];
      bins.set(key, bin);
      bin.push(dot);
      this.dots.push(dot);
    }
    for (const [key, bin] of bins) {
      const neighbourhoodSize = [-2, -1, 0, 1, 2].reduce(
        (sum, step) => sum + (bins.get(key + step * stride)?.length ?? 0),
        0,
      );
      const [firstDot, secondDot] = bin as [Dot, ...Dot[]];
      if (bin.length >= MIN_CLUSTER_SIZE || neighbourhoodSize >= MIN_NEIGHBOURHOOD_SIZE) {
        for (const dot of bin) dot.isClustered = true;
        this.bars.push({ ...firstDot, x: Math.floor(firstDot.x / CLUSTER_WIDTH) * CLUSTER_WIDTH, count: bin.length });
      } else if (secondDot) {
        firstDot.y -= DOT_RADIUS;
        secondDot.y += DOT_RADIUS;
      }
    }
  }

  /** Positions as many due events as fit in the due-now column, from left to right in dispatch order. */
  #layOutDueEvents(): void {
    const { dueLeft, dueRight, left } = this.axis;
    const visibleEvents = this.view.dueMarks.slice(0, Math.floor((dueRight - dueLeft - 10) / DUE_SPACING));
    const startX = (dueLeft + dueRight - (visibleEvents.length - 1) * DUE_SPACING) / 2;
    for (const [index, event] of visibleEvents.entries()) {
      const x = startX + index * DUE_SPACING;
      if (x >= left) this.dots.push({ x, y: this.getLaneY(event.lane), event, isClustered: false });
    }
  }
}
