import { css, html, nothing, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit';
import { styleMap } from 'lit/directives/style-map.js';
import type { EventRow, Query } from './driver/protocol.ts';
import { formatCompact, formatTime, getDisplayLabel } from './format.ts';
import { SimulationElement } from './simulation-element.ts';
import { theme } from './theme.ts';
import { VirtualScroll, virtualScrollStyle } from './virtual-scroll.ts';

const eventTableStyle = css`
  table { font-variant-numeric: tabular-nums; }
  thead th { font-size: inherit; }
  thead span { font-size: 12.5px; }
  th.time { width: calc(var(--_time) + 20px); }
  td.time::after { content: attr(data-padding); visibility: hidden; }
  td.label { font-variant-numeric: normal; }
  th.priority { width: 64px; }
  @container (width < 360px) {
    tr:not(:has(td.tie:not(:empty))) .link span {
      display: -webkit-box;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
      overflow: hidden;
      overflow-wrap: anywhere;
      font-size: 13px;
      line-height: 1.2;
      white-space: normal;
    }
  }
`;

/** Splits a formatted time into its integer part, and its fraction with the decimal point. */
const splitTime = (time: number): string[] => formatTime(time).split(/(?=\.)/);

/** The base class of the tables of pending and recent events. */
export class EventTable<V extends 'queue' | 'history'> extends SimulationElement<V> {
  static override styles = [theme, virtualScrollStyle, eventTableStyle];
  static override properties: PropertyDeclarations = { rows: { type: Number } };

  /** The maximum number of visible rows. */
  declare rows: number;
  protected readonly scroller: VirtualScroll = new VirtualScroll(this);
  /** The maximum digit counts of the times displayed so far. They never decrease, so the column width is stable. */
  #digitCounts = { integer: 0, fraction: 0 };

  constructor() {
    super();
    this.rows = 8;
  }

  override getQuery(): Query {
    return { view: this.view, offset: this.scroller.offset, limit: this.rows } as Query;
  }

  protected override willUpdate(changes: PropertyValues): void {
    super.willUpdate(changes);
    if (changes.has('simulation')) this.#digitCounts = { integer: 0, fraction: 0 };
  }

  /** Renders a table of `rowCount` events, of which `events` are visible. `extraHeaders` follow the priority. */
  protected renderTable(
    { title, hint, empty }: Record<'title' | 'hint' | 'empty', string>,
    rowCount: number,
    events: EventRow[],
    renderBody: () => unknown,
    extraHeaders?: TemplateResult,
  ): TemplateResult {
    const digitCounts = this.#digitCounts;
    for (const [integerText, fractionText = ''] of events.map(({ time }) => splitTime(time))) {
      digitCounts.integer = Math.max(digitCounts.integer, integerText.length);
      digitCounts.fraction = Math.max(digitCounts.fraction, fractionText.length);
    }
    const style = styleMap({ '--_time': `${Math.max(4, digitCounts.integer + digitCounts.fraction)}ch` });
    const table = html`<table aria-labelledby="title" aria-rowcount=${rowCount + 1} style=${style}>
      <thead>
        <tr aria-rowindex="1">
          <th class="number time"><span>Time</span></th>
          <th class="label"><span>Label</span></th>
          <th class="number priority"><span>Priority</span></th>
          ${extraHeaders}
        </tr>
      </thead>
      <tbody>${renderBody()}</tbody>
    </table>${this.status && rowCount === 0 ? html`<p class="empty">${empty}</p>` : nothing}`;
    return html`<div class="head"><h2 class="title" id="title">${title}</h2><span class="hint number">${hint}</span></div>
      ${this.scroller.render(`Scroll the ${this.view}`, rowCount, table)}`;
  }

  /** Renders the row of the event at `index`, with `extraCells` after its time, label and priority. */
  protected renderRow(event: EventRow, index: number, extraCells?: TemplateResult): TemplateResult {
    const handleClick = () => this.session?.select(event);
    const [, fractionText = ''] = splitTime(event.time);
    // Invisible digits align the decimal points.
    const padding = '.'.padEnd(this.#digitCounts.fraction, '0').slice(fractionText.length, this.#digitCounts.fraction);
    return html`<tr aria-rowindex=${index + 2} aria-current=${this.session?.isSelected(event) ?? false} @click=${handleClick}>
      <td class="number time" title=${event.time} data-padding=${padding}>${formatTime(event.time)}</td>
      <td class="label"><button class="link" title=${event.label}><span>${getDisplayLabel(event)}</span></button></td>
      <td class="number priority" title=${event.priority}>${Math.abs(event.priority) < 1e5 ? event.priority : formatCompact(event.priority)}</td>
      ${extraCells}
    </tr>`;
  }
}
