import { css, html, nothing, type TemplateResult } from 'lit';
import type { EventDetails, EventRow, Query } from './driver/protocol.ts';
import { formatCount, formatEvent, getDisplayLabel } from './format.ts';
import { SimulationElement } from './simulation-element.ts';
import { theme } from './theme.ts';

const STATE_TEXT = { pending: 'Pending', dispatched: 'Has run', cancelled: 'Cancelled' };
const CAUSE_TEXT = { external: 'The set-up, or a command', unknown: 'Not recorded' };

/** `<tickless-inspector>`: the selected event's data, its parent event and its child events. */
export class InspectorElement extends SimulationElement<'inspect'> {
  static override styles = [
    theme,
    css`
      .state { padding: 2px 9px; border-radius: 99px; background: var(--_tint); font-size: 12.5px; }
      dl { display: grid; grid-template-columns: auto minmax(0, 1fr); align-items: baseline; gap: 6px 14px; margin: 0; }
      dd { margin: 0; overflow-wrap: anywhere; }
      ul { margin: 0; padding: 0; list-style: none; }
      button.link { color: var(--_accent); white-space: normal; }
      pre { margin: 0; font: 12.5px / 1.45 ui-monospace, 'DejaVu Sans Mono', monospace; white-space: pre-wrap; }
      .body { max-height: 324px; margin: -3px; padding: 3px; overflow: auto; scrollbar-width: thin; }
    `,
  ];

  override refreshInterval = 100;

  override getQuery(): Query | undefined {
    const selection = this.session?.selection;
    return selection && { view: 'inspect', ...selection };
  }

  protected override render(): TemplateResult {
    const selection = this.session?.selection;
    const details = selection && this.result;
    const emptyText = selection
      ? 'The selected event is neither pending nor recent.'
      : 'Select an event in a table or on the timeline.';
    return html`<section aria-labelledby="title">
      <div class="head">
        <h2 class="title" id="title">Inspector</h2>
        ${details ? html`<span class="state">${STATE_TEXT[details.state]}</span>` : nothing}
      </div>
      <div class="body" tabindex=${details ? 0 : -1}>${details ? this.#renderDetails(details) : html`<p class="empty">${emptyText}</p>`}</div>
    </section>`;
  }

  #renderDetails({ event, state, data, cause, effects, effectCount }: EventDetails): TemplateResult {
    const renderMuted = (text: string) => html`<span class="muted">${text}</span>`;
    const unlistedCount = effectCount - effects.length;
    const effectList = html`<ul>
      ${effects.map((effect) => html`<li>${this.#renderLink(effect)}</li>`)}
      ${unlistedCount > 0 ? html`<li class="muted">and ${formatCount(unlistedCount)} more</li>` : nothing}
    </ul>`;
    return html`<dl>
      <dt>Event</dt><dd><b>${getDisplayLabel(event)}</b></dd>
      <dt>Time</dt><dd>${event.time} ${this.status?.timeUnit}</dd>
      <dt>Priority</dt><dd>${event.priority}</dd>
      <dt>Data</dt><dd>${data === undefined ? renderMuted('None') : html`<pre>${data}</pre>`}</dd>
      <dt>Scheduled by</dt><dd>${typeof cause === 'string' ? renderMuted(CAUSE_TEXT[cause]) : this.#renderLink(cause)}</dd>
      <dt>It scheduled</dt><dd>${effectCount > 0 ? effectList : renderMuted(state === 'pending' ? 'Nothing yet' : 'Nothing')}</dd>
    </dl>`;
  }

  #renderLink(event: EventRow): TemplateResult {
    const handleClick = () => {
      this.renderRoot.querySelector<HTMLElement>('.body')?.focus();
      this.session?.select(event);
    };
    return html`<button class="link" @click=${handleClick}>${formatEvent(event)}</button>`;
  }
}
