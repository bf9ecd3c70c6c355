import { css, html, type TemplateResult } from 'lit';
import { styleMap } from 'lit/directives/style-map.js';
import { SERIES_COLOR_COUNT } from '../theme.ts';

const COLOR_NAMES = ['surface', 'text', 'muted', 'border', 'accent', 'tint', 'shade'] as const;

/** The computed colours and font of the theme, for drawing on a canvas. */
export type Palette = Record<(typeof COLOR_NAMES)[number] | 'font', string> & { series: string[] };

/** The transition makes any theme change fire `transitionend` on a swatch. */
export const swatchStyle = css`
  .swatches { position: absolute; visibility: hidden; }
  .swatches i { transition: color 1ms; }
`;

export function renderSwatches(onChange: () => void): TemplateResult {
  const names = [...COLOR_NAMES, ...Array.from({ length: SERIES_COLOR_COUNT }, (_, index) => `series-${index + 1}`)];
  return html`<div class="swatches" @transitionend=${onChange}>
    ${names.map((name) => html`<i style=${styleMap({ color: `var(--_${name})` })}></i>`)}
  </div>`;
}

export function readPalette(root: ParentNode): Palette {
  const styles = [...root.querySelectorAll('.swatches i')].map((swatch) => getComputedStyle(swatch));
  const colors = styles.map(({ color }) => color);
  const colorsByName = Object.fromEntries(COLOR_NAMES.map((name, index) => [name, colors[index]]));
  return { ...colorsByName, font: styles[0]?.fontFamily, series: colors.slice(COLOR_NAMES.length) } as Palette;
}
