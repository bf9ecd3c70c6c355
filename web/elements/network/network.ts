import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { styleMap } from 'lit/directives/style-map.js';
import type { NetworkView } from '../driver/protocol.ts';
import { formatOmittedCount } from '../format.ts';
import { SimulationElement } from '../simulation-element.ts';
import { theme } from '../theme.ts';
import { computeLayout, type Layout, shortenLabel } from './layout.ts';
import { describeNode, nodeStyle, renderNode } from './nodes.ts';

/** Below this scale the text would be illegible, so the diagram scrolls instead. */
const MIN_SCALE = 0.75;

/** `<tickless-network>`: the resources and stations, with their servers, queues and routes. */
export class NetworkElement extends SimulationElement<'network'> {
  static override styles = [
    theme,
    nodeStyle,
    css`
      :host { display: flex; flex-direction: column; }
      .frame { margin-block: auto; overflow-x: auto; scrollbar-width: thin; }
      svg { display: block; margin: auto; }
      text { fill: var(--_muted); font-size: 12px; font-variant-numeric: tabular-nums; }
      .route { fill: none; stroke: var(--_edge); stroke-width: 1.5; marker-end: url(#arrow); }
      .route.fork { stroke: var(--_series-3); stroke-width: 2; }
      .frame .route.join { stroke: var(--_series-3); stroke-dasharray: 1 4; stroke-linecap: round; animation: none; }
      .frame .route.exception { stroke: var(--_danger); stroke-dasharray: 3 6; }
      marker path { fill: var(--_muted); }
      .route-label { stroke: var(--_surface); stroke-width: 6; paint-order: stroke; stroke-linejoin: round; }
      @media (prefers-reduced-motion: no-preference) {
        .playing .route:not(.fork, .join, .exception) { stroke: var(--_muted); }
        .playing .route { stroke-dasharray: 5 4; animation: flow 0.7s linear infinite; }
      }
      @keyframes flow { to { stroke-dashoffset: -9; } }
    `,
  ];

  #layoutCache: { key: string; layout: Layout } | undefined;

  protected override readonly view = 'network';
  override refreshInterval = 30;

  protected override get isEmpty(): boolean {
    return !this.result?.nodes.length;
  }

  protected override render(): TemplateResult {
    const network = this.result;
    return html`<div class="head">
        <h2 class="title" id="title">${network?.routes.length ? 'Network' : 'Resources'}</h2>
        <span class="hint">Dots wait; filled squares are busy.</span>
      </div>
      ${network?.nodes.length ? this.#renderDiagram(network) : html`<p class="empty">This model has no resources or stations.</p>`}
      ${network?.omittedCount ? html`<p class="hint truncation">${formatOmittedCount(network.omittedCount)}</p>` : nothing}`;
  }

  #renderDiagram(network: NetworkView): TemplateResult {
    const key = JSON.stringify([
      this.width,
      network.nodes.map(({ kind, resourceUse }) => [kind, resourceUse?.length]),
      network.routes,
    ]);
    if (this.#layoutCache?.key !== key) this.#layoutCache = { key, layout: computeLayout(network, this.width) };
    const { width, height, nodePositions: corners, routes, routeOffset } = this.#layoutCache.layout;
    const sizeStyle = styleMap({ width: '100%', maxWidth: `${width}px`, minWidth: `${width * MIN_SCALE}px` });
    const nodes = network.nodes.map((node, index) => {
      const outgoingRoutes = network.routes.filter(({ from }) => from === index);
      const destinations = outgoingRoutes
        .map(({ to, label }) => `${network.nodes[to]?.name} ${label}`.trim())
        .join(', ');
      const label = `${node.name}: ${describeNode(node)}${destinations && `; then ${destinations}`}`;
      return svg`<g class=${node.kind} role="img" aria-label=${label} transform="translate(${corners[index]?.x} ${corners[index]?.y})">
        <title>${label}</title>
        ${renderNode(node)}
      </g>`;
    });
    const renderRouteLabel = ({ label: { x, y } }: Layout['routes'][number], index: number) =>
      svg`<text class="route-label" x=${x} y=${y + 4} text-anchor="middle">${shortenLabel(network.routes[index].label)}</text>`;
    const renderRoute = ({ path }: Layout['routes'][number], index: number) =>
      svg`<path class="route ${network.routes[index].kind}" d=${path} />`;
    return html`<div class="frame" role="group" aria-labelledby="title" tabindex="0">
      <svg class=${this.status?.playing ? 'playing' : ''} style=${sizeStyle} viewBox="0 0 ${width} ${height}">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0,0L8,4L0,8z" /></marker>
        <g aria-hidden="true" transform="translate(${routeOffset?.x ?? 0} ${routeOffset?.y ?? 0})">${routes.map(renderRoute)}${routes.map(renderRouteLabel)}</g>
        ${nodes}
      </svg>
    </div>`;
  }
}
