import { type CSSResultGroup, LitElement, unsafeCSS } from 'lit';
import { theme } from '../../elements/theme.ts';
import { appState } from '../app-state.ts';
import panelStyles from './panels.css?inline';

/** A part of the page that renders again whenever the application's state changes. A panel is never removed. */
export class Panel extends LitElement {
  static override styles: CSSResultGroup = [theme, unsafeCSS(panelStyles)];

  constructor() {
    super();
    appState.addEventListener('change', () => this.requestUpdate());
  }

  protected findElement<E extends Element>(selector: string): E {
    return this.renderRoot.querySelector(selector) as E;
  }
}
