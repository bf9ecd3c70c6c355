import { formatTime } from '../format.ts';
import { clamp, getNiceStep, getTicks, roundToMultiple } from '../scale.ts';

/** The pan and zoom state, relative to now, so the view follows the clock. */
export interface Viewport {
  /** The time offset of the right edge, before panning. */
  span: number;
  /** The displacement of the now-line to the right, in pixels. */
  panPixels: number;
  isLogarithmic: boolean;
  /** On a logarithmic axis, `span` divided by the offset below which the axis is nearly linear. */
  logRatio: number;
}

const BIN_WIDTH = 6;
/** Rounding can more than halve the tick count, and the due-now column hides some ticks. */
const MIN_TICK_COUNT = 9;
const MAX_OFFSET = 1e100;

/** Maps offsets from now to pixels: the past, then a column for the events due now, then the future. */
export class Axis {
  /** The edges of the plot. The lane names are to its left, or above each lane if `left` is 0. */
  readonly left: number;
  readonly right: number;
  /** The edges of the due-now column. */
  readonly dueLeft: number;
  readonly dueRight: number;
  readonly #viewport: Viewport;
  readonly #futureWidth: number;

  constructor(width: number, viewport: Viewport) {
    const isNarrow = width < 560;
    const columnWidth = isNarrow ? 52 : 76;
    this.left = isNarrow ? 0 : width < 1000 ? 176 : 216;
    this.right = width;
    const defaultNowX = this.left + Math.round((width - this.left) * 0.3);
    this.dueLeft = defaultNowX + viewport.panPixels;
    this.dueRight = this.dueLeft + columnWidth;
    this.#viewport = viewport;
    this.#futureWidth = Math.max(1, width - defaultNowX - columnWidth);
  }

  /** Returns the x coordinate of `offset`. `isPast` selects the side of the due-now column for an offset of 0. */
  toX(offset: number, isPast = offset < 0): number {
    const { span, isLogarithmic, logRatio } = this.#viewport;
    const fraction = Math.abs(offset) / span;
    const distance =
      this.#futureWidth * (isLogarithmic ? Math.log1p(fraction * logRatio) / Math.log1p(logRatio) : fraction);
    return isPast ? this.dueLeft - distance : this.dueRight + distance;
  }

  toOffset(x: number): number {
    const { span, isLogarithmic, logRatio } = this.#viewport;
    const fraction = Math.max(0, this.dueLeft - x, x - this.dueRight) / this.#futureWidth;
    const magnitude = span * (isLogarithmic ? Math.expm1(fraction * Math.log1p(logRatio)) / logRatio : fraction);
    return Math.min(magnitude, MAX_OFFSET) * (x < this.dueLeft ? -1 : 1);
  }

  /** Returns the time with the fewest significant digits within a few pixels of `x` that is not before `now`. */
  snapToTime(x: number, now: number): number {
    if (x <= this.dueRight) return now;
    const step = getNiceStep(this.toOffset(x + 3) - this.toOffset(x));
    return Math.max(now, roundToMultiple(now + this.toOffset(x), step) || now);
  }

  /** Returns ascending offsets that divide the visible past and future into bins of `BIN_WIDTH` pixels. */
  getBinEdges(): number[] {
    const edges = new Set<number>();
    for (let x = this.left; x < this.right + BIN_WIDTH; x += BIN_WIDTH) edges.add(this.toOffset(x));
    return [...edges];
  }

  /** Returns round times on a linear axis, and powers of ten before and after now on a logarithmic one. */
  getTicks(now: number): { x: number; text: string }[] {
    const [minOffset, maxOffset] = [this.toOffset(this.left), this.toOffset(this.right)];
    if (!this.#viewport.isLogarithmic) {
      const tickCount = Math.max(MIN_TICK_COUNT, Math.floor((this.right - this.left) / 70));
      return getTicks(now + minOffset, now + maxOffset, tickCount).map((time) => ({
        x: this.toX(time - now),
        text: `${time}`,
      }));
    }
    const minExponent = Math.ceil(Math.log10(this.#viewport.span / this.#viewport.logRatio));
    const count = clamp(Math.ceil(Math.log10(Math.max(-minOffset, maxOffset))) - minExponent + 1, 0, 120);
    const powers = Array.from({ length: count }, (_, index) => 10 ** (minExponent + index));
    const formatPower = (power: number) => (power >= 1e5 ? power.toExponential(0).replace('+', '') : formatTime(power));
    return [
      ...powers.map((power) => ({ x: this.toX(-power), text: `−${formatPower(power)}` })).reverse(),
      ...powers.map((power) => ({ x: this.toX(power), text: `+${formatPower(power)}` })),
    ];
  }
}
