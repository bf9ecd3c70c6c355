import { css } from 'lit';

/**
 * The styles that all elements share. Each `--tickless-*` property has a default that follows the page's
 * `color-scheme`. The private `--_*` properties resolve them, so a page can set the public ones on any ancestor.
 */
export const theme = css`
  :host {
    --_surface: var(--tickless-surface, light-dark(#fff, #1a1d23));
    --_text: var(--tickless-text, light-dark(#1d2330, #e4e7ec));
    --_muted: var(--tickless-muted, light-dark(#5b6474, #9ba4b3));
    --_border: var(--tickless-border, light-dark(#e1e4ea, #2e333d));
    --_accent: var(--tickless-accent, light-dark(#2f5fc4, #8fb0f7));
    --_danger: var(--tickless-danger, light-dark(#b3261e, #f5a29b));
    --_series-1: var(--tickless-series-1, var(--_accent));
    --_series-2: var(--tickless-series-2, light-dark(#b8621b, #e8a763));
    --_series-3: var(--tickless-series-3, light-dark(#17806d, #62c7b0));
    --_series-4: var(--tickless-series-4, light-dark(#9a4a9c, #d39ad4));
    --_series-5: var(--tickless-series-5, light-dark(#6e7620, #bcc46a));
    --_series-6: var(--tickless-series-6, light-dark(#b8435a, #ee93a4));
    --_radius: var(--tickless-radius, 10px);
    --_tint: color-mix(in srgb, var(--_accent) 9%, var(--_surface));
    --_shade: color-mix(in srgb, var(--_text) 4%, var(--_surface));
    --_edge: color-mix(in srgb, var(--_muted) 45%, var(--_surface));
    display: block;
    box-sizing: border-box;
    min-width: 0;
    container-type: inline-size;
    padding: 14px 16px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
    color: var(--_text);
    font: 14px / 1.4 var(--tickless-font, Inter, system-ui, sans-serif);
  }
  :host([hidden]), [hidden] { display: none !important; }
  * { box-sizing: border-box; }
  :focus-visible { outline: 2px solid var(--_accent); outline-offset: 1px; }

  .head { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; min-height: 28px; margin-bottom: 8px; }
  .title { margin: 0 auto 0 0; font-size: 14px; font-weight: 600; }
  .hint { margin: 0; color: var(--_muted); font-size: 12.5px; }
  .truncation { margin-top: 10px; }
  .empty { margin: 0; padding: 28px 8px; color: var(--_muted); text-align: center; }
  .error { margin: 0; color: var(--_danger); font-size: 12.5px; overflow-wrap: anywhere; }
  .group { display: flex; align-items: center; gap: 6px; }
  .visually-hidden { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }

  button, input, select { margin: 0; color: inherit; font: inherit; accent-color: var(--_accent); }
  button, select, input[type='text'] {
    height: 34px;
    padding: 0 10px;
    border: 1px solid var(--_edge);
    border-radius: calc(var(--_radius) * 0.7);
    background: var(--_surface);
  }
  select {
    padding-right: 26px;
    appearance: none;
    background: conic-gradient(at bottom, var(--_muted) 45deg, transparent 0 315deg, var(--_muted) 0) right 9px center / 9px 4.5px no-repeat var(--_surface);
    text-overflow: ellipsis;
  }
  input[type='text'] { width: 100%; min-width: 0; }
  input::placeholder { color: var(--_muted); }
  input[aria-invalid='true'] { border-color: var(--_danger); box-shadow: 0 0 0 1px var(--_danger); outline-color: var(--_danger); }
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    font-weight: 500;
    white-space: nowrap;
    cursor: pointer;
  }
  button:hover { background: var(--_shade); }
  button.primary { border-color: transparent; background: var(--_accent); color: var(--_surface); }
  button.primary:hover { background: color-mix(in srgb, var(--_accent) 85%, var(--_text)); }
  button.small { padding: 0 8px; }
  :is(button, select).small { height: 28px; border-color: var(--_border); font-size: 12.5px; }
  button.icon { width: 28px; height: 28px; padding: 0; border-color: transparent; background: none; color: var(--_muted); }
  button.icon:hover { background: var(--_border); color: var(--_text); }
  button[aria-pressed='true'] { border-color: var(--_accent); background: var(--_tint); color: var(--_accent); }
  button[aria-disabled='true'], button:disabled { opacity: 0.45; cursor: default; }
  button.link {
    display: block;
    max-width: 100%;
    height: auto;
    min-height: 24px;
    padding: 0;
    overflow: hidden;
    border: 0;
    border-radius: 3px;
    background: none;
    text-align: start;
    text-overflow: ellipsis;
  }
  button.link:hover { color: var(--_accent); text-decoration: underline; }
  .chart { display: block; max-width: 100%; height: auto; overflow: visible; color: var(--_muted); font-variant-numeric: tabular-nums; }
  .icon-image {
    width: 16px;
    height: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .field { display: grid; align-content: start; gap: 4px; min-width: 0; }
  .field label, dt { color: var(--_muted); font-size: 12.5px; }

  dialog, [popover] {
    width: min(340px, 92vw);
    padding: 18px;
    border: 1px solid var(--_border);
    border-radius: var(--_radius);
    background: var(--_surface);
    color: inherit;
    box-shadow: 0 12px 40px rgb(0 0 0 / 0.2);
  }

  table { width: 100%; border-spacing: 0; table-layout: fixed; }
  th, td {
    height: 36px;
    padding: 0 8px;
    overflow: hidden;
    border-bottom: 1px solid var(--_border);
    font-weight: 400;
    text-align: start;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  thead th { background: var(--_surface); color: var(--_muted); font-size: 12.5px; }
  .number { font-variant-numeric: tabular-nums; text-align: end; }
  .muted { color: var(--_muted); }
  tr[aria-current='true'] { background: var(--_tint); box-shadow: inset 3px 0 var(--_accent); }
`;

/** The number of `--tickless-series-N` colours. */
export const SERIES_COLOR_COUNT = 6;

/** Returns the CSS colour of the series or lane `index`. */
export const getSeriesColor = (index: number): string => `var(--_series-${(index % SERIES_COLOR_COUNT) + 1})`;
