import { html, noChange, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { controlsStyle } from './controls-style.ts';
import type { SessionCommand, Status } from './driver/protocol.ts';
import { type FieldErrors, FormReader, renderField } from './fields.ts';
import { formatCompact, formatCount, formatOmittedCount, formatTime } from './format.ts';
import { type IconName, renderIcon } from './icons.ts';
import { type Action, getAction, renderShortcutList, SHORTCUTS } from './keyboard-shortcuts.ts';
import { Scrubber } from './scrubber.ts';
import { SimulationElement } from './simulation-element.ts';
import { theme } from './theme.ts';

const MAX_WARNING_COUNT = 3;
const SPEEDS = [0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 300, 1000, 10_000, Infinity];

/** `<tickless-controls>`: runs the simulation, and displays its clock, its counts and its warnings. */
export class ControlsElement extends SimulationElement<'warnings'> {
  static override styles = [theme, controlsStyle];
  static override properties: PropertyDeclarations = { pageKeys: { type: Boolean, attribute: 'page-keys' } };

  /** Whether the shortcuts work anywhere on the page, and not only inside this simulation's elements. */
  declare pageKeys: boolean;
  protected override readonly view = 'warnings';
  #errors: FieldErrors = {};
  readonly #scrubber = new Scrubber(this);

  override connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener('keydown', this.#handleKeydown);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener('keydown', this.#handleKeydown);
  }

  protected override render(): TemplateResult | typeof nothing {
    const { status } = this;
    if (!status) return nothing;
    const toggleType = status.playing ? 'pause' : 'play';
    // A status from a worker can lag the input by a few keystrokes.
    const isTyping = this.shadowRoot?.activeElement?.id === 'breakOn';
    // Fixed decimals keep the width of a running clock constant.
    const clockText =
      status.playing && status.now % 1 !== 0 && status.now >= 0.1 ? status.now.toFixed(3) : formatTime(status.now);
    const notice = this.session?.error ? { kind: 'error', text: this.session.error } : status.notice;
    const warnings = (this.result ?? []).slice(0, MAX_WARNING_COUNT);
    const omittedCount = (this.result?.length ?? 0) - warnings.length;
    return html`
      <div class="bar">
        <div class="group transport" part="transport" role="group" aria-label="Controls">
          <button class="primary" aria-keyshortcuts="Space" title="Space" @click=${() => this.#sendCommand({ type: toggleType })}>
            ${renderIcon(toggleType)}${status.playing ? 'Pause' : 'Play'}
          </button>
          ${status.length === undefined ? nothing : this.#renderButton('stepBack', status.events === 0)}
          ${this.#renderButton('step')} ${this.#renderButton('nextInstant')} ${this.#renderButton('reset')}
        </div>
        <div class="group speed">
          ${this.#renderSpeedSelect(status)}
          <button class="icon keys" popovertarget="keys" aria-label="Keys" title="Keys (?)">${renderIcon('keys')}</button>
        </div>
        <div class="readouts">
          ${renderReadout('clock', 'Clock', `${clockText} ${status.timeUnit}`.trim())}
          ${renderReadout('pending', 'Pending', formatCount(status.pending))}
          ${renderReadout('run', 'Run', formatCount(status.events))}
          ${renderReadout('rate', 'Events a second', status.playing ? formatCompact(status.eventsPerSecond) : '–')}
        </div>
      </div>
      <div class="bar secondary">
        <form class="group" novalidate @submit=${this.#handleRunUntil}>
          ${renderField({ name: 'until', label: 'Run until', placeholder: 'time' }, this.#errors)}
          <button>Go</button>
        </form>
        <div class="field breakOn">
          <label for="breakOn">Break on</label>
          <input id="breakOn" type="text" autocomplete="off" placeholder="label" .value=${isTyping ? noChange : live(status.breakOn)} @input=${this.#handleBreakInput} />
        </div>
        ${status.length === undefined ? nothing : this.#renderButton('undo', !status.undoLabel, status.undoLabel)}
        ${this.#scrubber.render(status)}
        <div id="keys" popover><h2 class="title">Keys</h2>${renderShortcutList()}</div>
      </div>
      <div class="notice" role="status">${notice ? html`<p class=${notice.kind}>${notice.text}</p>` : nothing}</div>
      <div class="notice" role="group" aria-label="Warnings" aria-live=${status.playing ? 'off' : 'polite'}>
        ${warnings.map((text) => html`<p class="warning"><b>Warning:</b> ${text}</p>`)}
        ${omittedCount > 0 ? html`<p class="warning">${formatOmittedCount(omittedCount)}</p>` : nothing}
      </div>
    `;
  }

  #renderButton(action: Action & IconName, isDisabled = false, detail?: string): TemplateResult {
    const { name, key } = SHORTCUTS[action];
    return html`<button aria-keyshortcuts=${key} title="${name}${detail ? `: ${detail}` : ''} (${key})" aria-disabled=${isDisabled} @click=${() => this.#executeAction(action)}>
      ${renderIcon(action)}<span>${name}</span>
    </button>`;
  }

  #renderSpeedSelect({ speed, timeUnit }: Status): TemplateResult {
    const handleChange = (event: Event) =>
      this.#sendCommand({ type: 'speed', speed: Number((event.target as HTMLSelectElement).value) });
    const formatSpeed = (speedOption: number) => {
      if (speedOption === Infinity) return 'Maximum';
      return timeUnit ? `${formatCount(speedOption)} ${timeUnit} a second` : `${formatCount(speedOption)}×`;
    };
    const speedOptions = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    return html`<label class="hint" for="speed">Speed</label>
      <select id="speed" title="Slower ([), faster (])" @change=${handleChange}>
        ${speedOptions.map((speedOption) => html`<option value=${speedOption} .selected=${speedOption === speed}>${formatSpeed(speedOption)}</option>`)}
      </select>`;
  }

  #handleRunUntil(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormReader(event.target as HTMLFormElement);
    const time = form.readTime('until', this.status?.now ?? -Infinity);
    if (form.validateFields()) this.#sendCommand({ type: 'runUntil', time });
    this.#errors = form.errors;
    this.requestUpdate();
  }

  #handleBreakInput(event: Event): void {
    this.#sendCommand({ type: 'breakOn', label: (event.target as HTMLInputElement).value });
  }

  readonly #handleKeydown = (event: KeyboardEvent): void => {
    const isInSession = (node: EventTarget) => node instanceof SimulationElement && node.session === this.session;
    const action = this.pageKeys || event.composedPath().some(isInSession) ? getAction(event) : undefined;
    if (!action || (action === 'pause' && this.status?.seeking === undefined)) return;
    event.preventDefault();
    this.#executeAction(action);
  };

  #executeAction(action: Action): void {
    const { status } = this;
    if (!status) return;
    switch (action) {
      case 'play':
        this.#sendCommand({ type: status.playing ? 'pause' : 'play' });
        break;
      case 'slower':
        this.#sendCommand({
          type: 'speed',
          speed: SPEEDS.filter((speed) => speed < status.speed).at(-1) ?? status.speed,
        });
        break;
      case 'faster':
        this.#sendCommand({ type: 'speed', speed: SPEEDS.find((speed) => speed > status.speed) ?? status.speed });
        break;
      case 'until':
      case 'breakOn':
      case 'position':
        this.renderRoot.querySelector<HTMLElement>(`#${action}`)?.focus();
        break;
      case 'keys':
        this.renderRoot.querySelector<HTMLElement>('#keys')?.togglePopover();
        break;
      default:
        this.#sendCommand({ type: action });
    }
  }

  #sendCommand(command: SessionCommand): void {
    this.session?.trySend(command);
  }
}

/** Renders a value that changes too often for a screen reader to announce. */
const renderReadout = (id: string, label: string, value: string): TemplateResult =>
  html`<div class="field ${id}"><label for=${id}>${label}</label><output id=${id} aria-live="off">${value}</output></div>`;
