import { html, nothing, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Status } from './driver/protocol.ts';
import { formatCompact, formatCount } from './format.ts';
import type { Session } from './session.ts';

type Host = ReactiveControllerHost & { session: Session | undefined };

/** A slider that seeks while it is dragged, with the progress of a long seek. */
export class Scrubber {
  readonly #host: Host;
  /** The requested position, which the slider displays until the first status after its seek has ended. */
  #seekRequest: { position: number; statusAtEnd?: Status } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  render(status: Status): TemplateResult | typeof nothing {
    const { length, events, seeking } = status;
    if (length === undefined) return nothing;
    if (this.#seekRequest?.statusAtEnd && this.#seekRequest.statusAtEnd !== status) this.#seekRequest = undefined;
    const position = this.#seekRequest?.position ?? events;
    const formatPosition = length < 1e5 ? formatCount : formatCompact;
    const handleCancel = () => this.#host.session?.trySend({ type: 'pause' });
    return html`<div class="group scrubber">
      <label class="hint" for="position">Position</label>
      <input
        id="position"
        type="range"
        max=${length}
        .value=${live(String(position))}
        aria-valuetext="after ${position} of ${length} events"
        @input=${this.#handleInput}
      />
      <div class="group position-label">
        ${
          seeking === undefined
            ? html`<span class="hint number">${formatPosition(position)} of ${formatPosition(length)}</span>`
            : html`<progress aria-label="Replaying" value=${seeking}></progress>
              <button class="small" aria-label="Cancel replay" aria-keyshortcuts="Escape" @click=${handleCancel}>Cancel</button>`
        }
      </div>
    </div>`;
  }

  readonly #handleInput = async (event: Event): Promise<void> => {
    const { session } = this.#host;
    const seekRequest = { position: (event.target as HTMLInputElement).valueAsNumber };
    this.#seekRequest = seekRequest;
    this.#host.requestUpdate();
    await session?.trySend({ type: 'seek', position: seekRequest.position });
    Object.assign(seekRequest, { statusAtEnd: session?.status });
  };
}
