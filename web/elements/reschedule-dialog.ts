import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { EventRow } from './driver/protocol.ts';
import { type FieldErrors, FormReader, renderField } from './fields.ts';
import { getDisplayLabel, truncateText } from './format.ts';
import type { Session } from './session.ts';

type Host = ReactiveControllerHost & { session: Session | undefined };

const showModal = (dialog: Element | undefined) => {
  if (dialog) queueMicrotask(() => (dialog as HTMLDialogElement).showModal());
};

/** A modal form for an event's new time and priority. */
export class RescheduleDialog {
  readonly #host: Host;
  #event: EventRow | undefined;
  #errors: FieldErrors = {};

  constructor(host: Host) {
    this.#host = host;
  }

  /** Opens the dialog for `event`, or removes the dialog if `event` is undefined. */
  setEvent(event: EventRow | undefined): void {
    this.#event = event;
    this.#errors = {};
    this.#host.requestUpdate();
  }

  render(): TemplateResult | typeof nothing {
    const event = this.#event;
    if (!event) return nothing;
    const handleClose = ({ target }: Event) => (target as Element).closest('dialog')?.close();
    return html`<dialog aria-labelledby="reschedule" ${ref(showModal)} @close=${() => this.setEvent(undefined)}>
      <form novalidate @submit=${(submitEvent: SubmitEvent) => this.#handleSubmit(submitEvent, event)}>
        <h2 class="title" id="reschedule">Reschedule ${truncateText(getDisplayLabel(event), 60)}</h2>
        ${renderField({ name: 'time', label: 'New time', value: String(event.time) }, this.#errors)}
        ${renderField({ name: 'priority', label: 'New priority', value: String(event.priority) }, this.#errors)}
        <button type="button" @click=${handleClose}>Keep as it is</button>
        <button class="primary">Reschedule</button>
      </form>
    </dialog>`;
  }

  async #handleSubmit(submitEvent: SubmitEvent, { id }: EventRow): Promise<void> {
    submitEvent.preventDefault();
    const element = submitEvent.target as HTMLFormElement;
    const { session } = this.#host;
    const form = new FormReader(element);
    const time = form.readTime('time', session?.status?.now ?? -Infinity);
    const priority = form.readPriority('priority');
    if (await form.submitCommand(session, { type: 'reschedule', id, time, priority }, 'time'))
      element.closest('dialog')?.close();
    this.#errors = form.errors;
    this.#host.requestUpdate();
  }
}
