import { css } from 'lit';

export const controlsStyle = css`
  .bar { display: flex; flex-wrap: wrap; align-items: center; gap: 12px 20px; }
  .transport .primary { width: 92px; }
  .readouts { display: flex; gap: 28px; margin-left: auto; }
  .readouts .field { gap: 0; min-width: 64px; text-align: end; }
  .readouts .clock { min-width: 110px; }
  output { font-size: 19px; font-weight: 600; font-variant-numeric: tabular-nums; line-height: 1.2; }
  .secondary { align-items: start; margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--_border); }
  .secondary .field { grid-template-columns: auto 1fr; align-items: center; gap: 4px 8px; }
  .secondary label, .secondary button.icon { white-space: nowrap; }
  .secondary .error { grid-column: 1 / -1; }
  .secondary form { align-items: start; }
  .secondary .until input { width: 84px; }
  .secondary .breakOn input { width: 130px; }
  .scrubber { flex: 1 1 240px; min-width: 0; gap: 8px; height: 34px; margin-left: auto; }
  .scrubber input, progress { flex: 1; min-width: 0; height: 24px; accent-color: var(--_accent); }
  /* A fixed width prevents the slider from moving under the pointer. */
  .position-label { flex: none; justify-content: end; width: 116px; white-space: nowrap; }
  .notice p { margin: 12px 0 0; padding: 8px 12px; border-radius: 6px; background: var(--_tint); font-size: 13px; overflow-wrap: anywhere; }
  .notice p.error { background: color-mix(in srgb, var(--_danger) 8%, var(--_surface)); white-space: pre-wrap; }
  .notice p.warning { background: color-mix(in srgb, var(--_series-2) 12%, var(--_surface)); }
  [popover] dl { display: grid; grid-template-columns: 1fr auto; gap: 6px 16px; margin: 10px 0 0; }
  [popover] dt { color: inherit; font-size: inherit; }
  [popover] dd { margin: 0; text-align: end; }
  kbd { padding: 1px 6px; border: 1px solid var(--_edge); border-radius: 4px; font: inherit; font-size: 12px; }

  @container (width < 1180px) {
    .readouts { flex-basis: 100%; order: -1; justify-content: space-between; gap: 8px; margin: 0; }
    .readouts .field { flex: 1 1 0; min-width: max-content; text-align: start; }
    .readouts .clock { flex-grow: 2; }
    .speed select { width: 156px; }
  }
  @container (width < 560px) {
    output { font-size: 16px; }
    .readouts { display: grid; grid-template-columns: 1fr 1fr; gap: 8px 12px; }
    .transport { flex: 1 0 100%; }
    .transport button { flex: 1; height: 40px; }
    .transport .primary { flex: 2; }
    .transport button:not(.primary) span { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
    .speed, .speed select { flex: 1; }
    .secondary { gap: 10px; }
    .secondary form, .secondary .until { flex: 1 1 100%; }
    .secondary .breakOn { flex: 1; }
    .secondary .field { grid-template-columns: 56px 1fr; }
    .secondary .until input, .secondary .breakOn input { width: 100%; }
    .position-label { width: 104px; }
    .speed label, .scrubber label { width: 56px; }
    .speed { gap: 8px; }
    .keys { display: none; }
  }
`;
