/** @module tickless/elements */
import * as classes from './element-classes.ts';

export type { DriverOptions, SimulationOrReplay } from './driver/driver.ts';
export type { Connection, Query, QueryResult, Selection, SessionCommand, Status } from './driver/protocol.ts';
export * from './element-classes.ts';
export { Session, sessionOf } from './session.ts';

type TagName<ClassName> = ClassName extends `${infer Name}Element` ? `tickless-${Lowercase<Name>}` : never;
type ElementsByTag = { [Name in keyof typeof classes as TagName<Name>]: InstanceType<(typeof classes)[Name]> };

declare global {
  interface HTMLElementTagNameMap extends ElementsByTag {}
}

// A server has no custom element registry, and a page may load this module twice.
for (const [className, elementClass] of Object.entries(classes)) {
  const tag = `tickless-${className.replace('Element', '').toLowerCase()}`;
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, elementClass);
}
