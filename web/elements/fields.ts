import { html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import type { SessionCommand } from './driver/protocol.ts';
import { getErrorMessage } from './format.ts';
import type { Session } from './session.ts';

/** The error message of each form field, by field name. */
export type FieldErrors = Record<string, string | undefined>;

const DECIMAL_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const PRIORITY_LIMIT = 2 ** 31;

/** Parses a decimal number with an optional exponent. Returns NaN for any other text. */
export function parseNumber(text: string): number {
  const normalizedText = text.trim().replace('−', '-');
  return DECIMAL_PATTERN.test(normalizedText) ? Number(normalizedText) : Number.NaN;
}

interface FieldOptions {
  name: string;
  label: string;
  value?: string;
  placeholder?: string;
}

/** Renders a labelled text field with its error message. */
export function renderField({ name, label, value, placeholder }: FieldOptions, errors: FieldErrors): TemplateResult {
  const message = errors[name];
  return html`<div class="field ${name}">
    <label for=${name}>${label}</label>
    <input
      id=${name}
      name=${name}
      type="text"
      autocomplete="off"
      value=${ifDefined(value)}
      placeholder=${ifDefined(placeholder)}
      aria-invalid=${message ? 'true' : 'false'}
      aria-describedby=${message ? `${name}-error` : nothing}
    />
    ${message ? html`<p class="error" id="${name}-error" role="alert">${message}</p>` : nothing}
  </div>`;
}

/** Reads the fields of a form, and collects an error message for each invalid field. */
export class FormReader {
  readonly errors: FieldErrors = {};
  readonly #form: HTMLFormElement;

  constructor(form: HTMLFormElement) {
    this.#form = form;
  }

  /** Sends `command` if every field is valid. Returns false on failure, and sets `errors[fieldName]`. */
  async submitCommand(session: Session | undefined, command: SessionCommand, fieldName: string): Promise<boolean> {
    if (!this.validateFields() || !session) return false;
    await session.send(command).catch((error) => Object.assign(this.errors, { [fieldName]: getErrorMessage(error) }));
    return !this.errors[fieldName];
  }

  getInput(name: string): HTMLInputElement {
    return this.#form.elements.namedItem(name) as HTMLInputElement;
  }

  readText(name: string): string {
    return this.getInput(name).value.trim();
  }

  readDelay(name: string): number {
    return this.readNumber(name, (delay) => delay >= 0, 'Enter 0 or more.');
  }

  readTime(name: string, now: number): number {
    return this.readNumber(name, (time) => time >= now, `The time is in the past: the clock is at ${now}.`);
  }

  /** An empty field is priority 0. */
  readPriority(name: string): number {
    if (this.readText(name) === '') return 0;
    const isInt32 = (priority: number) =>
      Number.isInteger(priority) && priority >= -PRIORITY_LIMIT && priority < PRIORITY_LIMIT;
    return this.readNumber(name, isInt32, 'Enter an integer that fits in 32 bits.');
  }

  /** Returns whether every field read so far is valid. Focuses the first invalid field, if any. */
  validateFields(): boolean {
    const [firstInvalidName] = Object.keys(this.errors);
    if (firstInvalidName) this.getInput(firstInvalidName).focus();
    return !firstInvalidName;
  }

  readNumber(name: string, isValid: (value: number) => boolean, message: string): number {
    const value = parseNumber(this.readText(name));
    if (!Number.isFinite(value)) this.errors[name] = 'Enter a number, written like 2 or 2.5.';
    else if (!isValid(value)) this.errors[name] = message;
    return value;
  }
}
