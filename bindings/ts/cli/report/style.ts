import { html } from './markup.ts';

export const REPORT_STYLE = html`<style>
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #11151c); --_surface: light-dark(#fff, #1a202a); --_border: light-dark(#dfe3ea, #2f3846);
  --_text: light-dark(#1b2230, #e6eaf1); --_muted: light-dark(#5a6475, #a0aabb); --_accent: light-dark(#8fb4ea, #3d69ab);
  --_danger: light-dark(#8a3b00, #ffc27d); --danger-surface: light-dark(#fff4e5, #33260f); --shadow: light-dark(#c5ccd8, #4a566b);
  --_series-1: light-dark(#4a7bd0, #6f9be8); --_series-2: light-dark(#e0922f, #e8a763); --_series-3: light-dark(#2a9d87, #62c7b0);
  --_series-4: light-dark(#9a4a9c, #d39ad4); --_series-5: light-dark(#6e7620, #bcc46a); --_series-6: light-dark(#b8435a, #ee7389);
}
body { margin: 0; background: var(--page); color: var(--_text); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 68rem; margin: auto; padding: 2rem 1rem 3rem; font-variant-numeric: tabular-nums; }
h1, h2, p, li, figcaption { overflow-wrap: anywhere; }
h1 { margin: 0 0 .4rem; font-size: 1.7rem; line-height: 1.2; }
h2 { margin: 0 0 .75rem; font-size: 1.15rem; }
p { margin: 0; color: var(--_muted); }
small { color: var(--_muted); font-size: .87em; font-weight: 400; }
section, .notes { margin: 1.25rem 0; padding: 1.1rem 1.25rem; border-radius: 10px; }
section { background: var(--_surface); border: 1px solid var(--_border); }
.notes { list-style: none; background: var(--danger-surface); color: var(--_danger); }
.note:has(+ .detail) { font-weight: 600; }
.detail { margin-left: 1rem; font-size: .9em; }
/* A shadow at the right edge indicates overflow. At the end of the scroll range, the first gradient covers it. */
.scroll {
  overflow-x: auto;
  background: linear-gradient(var(--_surface), var(--_surface)) right / 1.5rem 100% no-repeat local,
    linear-gradient(to left, var(--shadow), transparent) right / 1.5rem 100% no-repeat;
}
table { width: 100%; border-collapse: collapse; }
th, td { padding: .4rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid var(--_border); }
thead th { color: var(--_muted); font-size: .87em; font-weight: 600; white-space: normal; vertical-align: bottom; }
pre { margin: .5rem 0; font-size: .87em; }
.label { text-align: left; }
tr > :first-child { padding-left: 0; }
tr > th.label:first-child { position: sticky; left: 0; background: var(--_surface); }
tr > :last-child { padding-right: 0; }
tbody td:first-of-type { font-weight: 650; }
.badge { color: var(--_danger); padding: .1rem .45rem; border-radius: 1rem; background: var(--danger-surface); font-size: .8em; font-weight: 500; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 24rem), 1fr)); gap: 0 3rem; }
figure { margin: 1.5rem 0 0; break-inside: avoid; }
figcaption { margin-bottom: .4rem; font-weight: 600; }
.caption { margin: -.4rem 0 .6rem; }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; margin-top: .25rem; font-size: .87em; }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .35em; border-radius: 2px; print-color-adjust: exact; }
.chart { display: block; width: 100%; max-width: 27rem; height: auto; overflow: visible; }
</style>`;
