import { css, html, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { createRef, ref } from 'lit/directives/ref.js';
import { styleMap } from 'lit/directives/style-map.js';
import { clamp } from './scale.ts';

const ROW_HEIGHT = 36;
const MIN_ROW_COUNT = 4;
/** The maximum scroll height in pixels, below the browsers' limit. A longer table scales the scroll position. */
const MAX_SCROLL_RANGE = 2_000_000;

export const virtualScrollStyle = css`
  .scroller { position: relative; overflow: hidden auto; overflow-anchor: none; scrollbar-width: thin; }
  .viewport { position: sticky; top: 0; overflow: hidden; }
  tbody tr:hover:not([aria-current='true']) { background: var(--_shade); }
`;

/** Scrolls a table of any length by whole rows, and renders only the visible rows. */
export class VirtualScroll {
  readonly #host: ReactiveControllerHost & { rows: number };
  readonly #scroller = createRef<HTMLElement>();
  #rowCount = 0;
  /** The viewport grows to fit the table and never shrinks, to avoid layout shifts. */
  #maxRowCount = MIN_ROW_COUNT;
  #firstRow = 0;
  /** The last `scrollTop` that this class set, whose scroll event is ignored. */
  #assignedScrollTop: number | undefined;

  constructor(host: ReactiveControllerHost & { rows: number }) {
    this.#host = host;
  }

  /** The index of the first visible row. */
  get offset(): number {
    return Math.round(clamp(this.#firstRow, 0, this.#maxFirstRow));
  }

  focus(): void {
    this.#scroller.value?.focus();
  }

  render(label: string, rowCount: number, table: TemplateResult): TemplateResult {
    this.#rowCount = rowCount;
    this.#firstRow = Math.min(this.#firstRow, this.#maxFirstRow);
    this.#maxRowCount = Math.max(this.#maxRowCount, rowCount);
    const height = styleMap({ height: `${(Math.min(this.#host.rows, this.#maxRowCount) + 1) * ROW_HEIGHT}px` });
    return html`<div
      class="scroller"
      style=${height}
      role="group"
      aria-label=${label}
      tabindex="0"
      ${ref(this.#scroller)}
      @scroll=${this.#handleScroll}
      @keydown=${this.#handleKeydown}
      @wheel=${this.#handleWheel}
    >
      <div class="viewport" style=${height}>${table}</div>
      <div style=${styleMap({ height: `${this.#scrollRange}px` })}></div>
    </div>`;
  }

  get #maxFirstRow(): number {
    return Math.max(0, this.#rowCount - this.#host.rows);
  }

  get #scrollRange(): number {
    return Math.min(MAX_SCROLL_RANGE, this.#maxFirstRow * ROW_HEIGHT);
  }

  #scrollToRow(firstRow: number): void {
    const scroller = this.#scroller.value;
    if (!scroller || this.#maxFirstRow === 0) return;
    this.#firstRow = clamp(firstRow, 0, this.#maxFirstRow);
    scroller.scrollTop = (this.#firstRow / this.#maxFirstRow) * this.#scrollRange;
    this.#assignedScrollTop = scroller.scrollTop;
    this.#host.requestUpdate();
  }

  readonly #handleScroll = ({ target }: Event): void => {
    const { scrollTop } = target as HTMLElement;
    if (scrollTop === this.#assignedScrollTop) return;
    this.#assignedScrollTop = undefined;
    // `scrollTop` is fractional on a zoomed page, and can stop just before the end.
    this.#firstRow =
      scrollTop > this.#scrollRange - 1 ? this.#maxFirstRow : (scrollTop / this.#scrollRange) * this.#maxFirstRow;
    this.#host.requestUpdate();
  };

  readonly #handleKeydown = (event: KeyboardEvent): void => {
    const { rows } = this.#host;
    const deltasByKey: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -rows,
      PageDown: rows,
      Home: -Infinity,
      End: Infinity,
    };
    const rowDelta = deltasByKey[event.key];
    if (!rowDelta) return;
    event.preventDefault();
    this.focus();
    this.#scrollToRow(this.offset + rowDelta);
  };

  /** When the scroll range is compressed, the browser's default step would skip rows. */
  readonly #handleWheel = (event: WheelEvent): void => {
    if (this.#scrollRange < MAX_SCROLL_RANGE || event.ctrlKey || (event.deltaY < 0 && this.#firstRow === 0)) return;
    event.preventDefault();
    this.#scrollToRow(this.#firstRow + event.deltaY / ROW_HEIGHT);
  };
}
