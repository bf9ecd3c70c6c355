import { css, html, type TemplateResult } from 'lit';
import { type FieldErrors, FormReader, renderField } from './fields.ts';
import { getDisplayLabel } from './format.ts';
import { SimulationElement } from './simulation-element.ts';
import { theme } from './theme.ts';

/** `<tickless-schedule>`: a form that schedules an event after a delay or at a time. */
export class ScheduleElement extends SimulationElement {
  static override styles = [
    theme,
    css`
      form { display: grid; grid-template-columns: 1fr 1fr; gap: 10px; }
      .head { margin-bottom: -4px; }
      .head, .label { grid-column: 1 / -1; }
      input[type='checkbox'] { width: 16px; height: 16px; }
    `,
  ];

  #isAbsolute = false;
  #errors: FieldErrors = {};
  #announcement = '';

  protected override render(): TemplateResult {
    return html`<form aria-labelledby="title" novalidate @submit=${this.#handleSubmit}>
      <div class="head"><h2 class="title" id="title">Schedule an event</h2></div>
      ${renderField({ name: 'label', label: 'Label', placeholder: 'What happens' }, this.#errors)}
      ${renderField({ name: 'when', label: this.#isAbsolute ? 'Time' : 'Delay', value: '1' }, this.#errors)}
      ${renderField({ name: 'priority', label: 'Priority', value: '0' }, this.#errors)}
      <label class="group"><input type="checkbox" @change=${this.#handleModeChange} />Absolute time</label>
      <button class="primary">Schedule</button>
      <span class="visually-hidden" role="status">${this.#announcement}</span>
    </form>`;
  }

  #handleModeChange(event: Event): void {
    this.#isAbsolute = (event.target as HTMLInputElement).checked;
    this.#errors = {};
    this.requestUpdate();
  }

  async #handleSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = new FormReader(event.target as HTMLFormElement);
    const label = form.getInput('label').value;
    const timing = this.#isAbsolute
      ? { time: form.readTime('when', this.session?.status?.now ?? -Infinity) }
      : { delay: form.readDelay('when') };
    const priority = form.readPriority('priority');
    if (await form.submitCommand(this.session, { type: 'schedule', ...timing, label, priority }, 'when'))
      this.#announcement = `Scheduled ${getDisplayLabel({ label })}.`;
    this.#errors = form.errors;
    this.requestUpdate();
  }
}
