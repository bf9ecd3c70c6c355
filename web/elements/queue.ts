import { css, html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { EventRow, TieBreakReason } from './driver/protocol.ts';
import { EventTable } from './event-table.ts';
import { formatCount, getDisplayLabel } from './format.ts';
import { type IconName, renderIcon } from './icons.ts';
import { RescheduleDialog } from './reschedule-dialog.ts';

const PHASE_ORDER =
  'At one time: shift changes, ordinary events, ends of repairs, failures, a network’s transfers and arrivals, ' +
  'evictions, minimum waits, batch timers and saturated sources, then abandonments and timeouts.';

const TIE_BREAK_TEXT: Record<TieBreakReason, { text: string; detail: string }> = {
  priority: { text: 'priority', detail: 'At one time, the lower priority number runs first.' },
  scheduledFirst: {
    text: 'scheduled first',
    detail: 'At one time and priority, the event scheduled first runs first.',
  },
  scheduledLater: {
    text: 'scheduled later',
    detail: 'An event with this time and priority was scheduled before this one.',
  },
  early: { text: 'earlier phase', detail: PHASE_ORDER },
  slightlyLater: { text: 'slightly later', detail: 'Later than the event above, by less than is shown.' },
  late: { text: 'later phase', detail: PHASE_ORDER },
};

/** `<tickless-queue>`: the pending events in dispatch order, with cancel, reschedule and run-to actions. */
export class QueueElement extends EventTable<'queue'> {
  static override styles = [
    ...EventTable.styles,
    css`
      th.tie { width: 116px; }
      :is(th, td):where(.tie) { padding: 0 0 0 14px; }
      td.tie { color: var(--_muted); font-size: 12.5px; }
      th.actions { width: 88px; }
      td.actions { padding: 0 2px; text-align: end; text-overflow: clip; }
      td.actions button { vertical-align: middle; outline-offset: -2px; }
      dialog form { display: grid; grid-template-columns: 1fr 1fr; gap: 14px 10px; }
      dialog .title { grid-column: 1 / -1; overflow-wrap: anywhere; }
      /* In a narrow table, the tie-break is displayed under the label. */
      @container (width < 520px) {
        table, thead, tbody { display: block; font-size: 13px; }
        tr {
          display: grid;
          grid-template: 'time label priority actions' auto 'time tie priority actions' auto / calc(var(--_time) + 10px) minmax(0, 1fr) 32px 84px;
          place-content: center;
          align-items: center;
          height: 36px;
          border-bottom: 1px solid var(--_border);
        }
        tr > :is(th, td) { width: auto; height: auto; padding: 0 4px; border: 0; }
        tr > th:is(.time, .priority, .actions) { width: max-content; justify-self: end; }
        tr > .time { grid-area: time; }
        tr > .label { grid-area: label; }
        tr > .priority { grid-area: priority; justify-self: end; }
        tr > .actions { grid-area: actions; padding: 0; }
        tr > .tie { grid-area: tie; font-size: 11px; }
        td.tie:not(:empty) { margin-top: -6px; pointer-events: none; line-height: 1.25; }
        tr > th.tie { position: absolute; width: 1px; clip-path: inset(50%); }
      }
    `,
  ];

  readonly #dialog = new RescheduleDialog(this);
  protected override readonly view = 'queue';

  protected override render(): TemplateResult {
    const rowCount = this.status?.pending ?? 0;
    const { offset, rows } = this.result ?? { offset: 0, rows: [] };
    const renderQueueRow = (event: (typeof rows)[number], index: number) =>
      this.renderRow(event, offset + index, this.#renderCells(event, event.tieBreak));
    const renderBody = () => repeat(rows, ({ id }) => id, renderQueueRow);
    const headers = html`<th class="tie"><span>Tie-break</span></th><th class="actions"><span class="visually-hidden">Actions</span></th>`;
    const rangeText = `${formatCount(offset + 1)}–${formatCount(offset + rows.length)} of ${formatCount(rowCount)}`;
    const hint = rowCount > this.rows ? rangeText : 'in running order';
    const text = { title: 'Pending events', hint, empty: 'Nothing is pending.' };
    return html`${this.renderTable(text, rowCount, rows, renderBody, headers)}${this.#dialog.render()}`;
  }

  #renderCells(event: EventRow, tieBreak: TieBreakReason | undefined): TemplateResult {
    const renderAction = (name: IconName, title: string, onClick: (clickEvent: MouseEvent) => void) =>
      html`<button class="icon" aria-label="${title} ${getDisplayLabel(event)}" title=${title} @click=${onClick}>${renderIcon(name)}</button>`;
    const createHandler = (type: 'runTo' | 'cancel') => (clickEvent: MouseEvent) => {
      // The second click of a double click would hit the row that has replaced this one.
      if (clickEvent.detail > 1) return;
      // The row is about to be removed, which would lose the focus.
      this.scroller.focus();
      this.session?.trySend({ type, id: event.id });
    };
    const actions = [
      renderAction('runTo', 'Run up to', createHandler('runTo')),
      renderAction('reschedule', 'Reschedule', () => this.#dialog.setEvent(event)),
      renderAction('cancel', 'Cancel', createHandler('cancel')),
    ];
    const reason = tieBreak && TIE_BREAK_TEXT[tieBreak];
    return html`<td class="tie" title=${reason?.detail ?? nothing}>${reason?.text}</td>
      <td class="actions" @click=${(clickEvent: Event) => clickEvent.stopPropagation()}>${actions}</td>`;
  }
}
