// Draws the nodes of the network diagram.
import { css, nothing, svg, type TemplateResult } from 'lit';
import type { NetworkNode, UnitState } from '../driver/protocol.ts';
import { formatCompact, formatCount, truncateText } from '../format.ts';
import { getNodeSize, getResourceLines, LINE_HEIGHT, shortenLabel } from './layout.ts';

/** The maximum numbers of waiting customers and of servers that are drawn individually. */
const MAX_CUSTOMER_COUNT = 8;
const MAX_SERVER_COUNT = 10;
const GAUGE_WIDTH = 76;

const STATE_LABELS: Record<UnitState, string> = { busy: 'busy', setup: 'in setup', blocked: 'blocked', down: 'down' };
const STATES = Object.keys(STATE_LABELS) as UnitState[];

export const nodeStyle = css`
  text.name { fill: var(--_text); font-size: 13px; font-weight: 600; }
  .box { fill: var(--_shade); stroke: var(--_border); }
  .station .box { fill: var(--_surface); stroke: var(--_edge); }
  .resource .box { fill: var(--_tint); stroke: var(--_edge); }
  .queue { fill: none; stroke: var(--_edge); }
  .customer { fill: var(--_series-2); }
  .server { fill: var(--_surface); stroke: var(--_accent); }
  .server.busy { fill: var(--_accent); }
  .server.setup { fill: var(--_series-3); fill-opacity: 0.35; stroke: var(--_series-3); }
  .server.blocked { fill: var(--_series-2); fill-opacity: 0.35; stroke: var(--_series-2); }
  .server.down { fill: var(--_danger); fill-opacity: 0.2; stroke: var(--_danger); stroke-dasharray: 2 2; }
`;

const createArray = <T>(length: number, createItem: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => createItem(index));

/** Returns a phrase for each state other than busy that any unit is in, such as "1 blocked". */
const describeStoppedUnits = ({ unitCounts }: NetworkNode): string[] =>
  STATES.filter((state) => state !== 'busy' && unitCounts[state] > 0).map(
    (state) => `${formatCompact(unitCounts[state])} ${STATE_LABELS[state]}`,
  );

/** Returns the text alternative of a node. */
export function describeNode(node: NetworkNode): string {
  const { kind, serverCount, unitCounts, queueLength, customerCount, resourceUse = [] } = node;
  if (kind === 'source' || kind === 'exit')
    return `${formatCount(customerCount)} ${kind === 'source' ? 'arrived' : 'completed'}`;
  const busyText = `${unitCounts.busy} ${serverCount === Infinity ? '' : `of ${serverCount} `}busy`;
  const phrases = [`${queueLength} waiting`, busyText, ...describeStoppedUnits(node), `${customerCount} served`];
  return [...phrases, ...resourceUse].join(', ');
}

/** Draws each server in the style of its state, or one gauge above `MAX_SERVER_COUNT` servers. */
function renderServers({ serverCount, unitCounts }: NetworkNode): TemplateResult[] {
  let occupiedCount = 0;
  const ranges = STATES.map((state) => {
    occupiedCount += unitCounts[state];
    return { state, start: occupiedCount - unitCounts[state], end: occupiedCount };
  });
  const count = Math.ceil(Math.max(serverCount === Infinity ? 0 : serverCount, occupiedCount));
  if (count > MAX_SERVER_COUNT) {
    const scale = GAUGE_WIDTH / count;
    return [{ state: '', start: 0, end: count }, ...ranges].map(
      ({ state, start, end }) =>
        svg`<rect class="server ${state}" x=${108 + scale * start} y="44" width=${scale * (end - start)} height="14" rx="3" />`,
    );
  }
  const topY = count > 5 ? 37 : 45;
  return createArray(count, (index) => {
    const [x, y] = [108 + (index % 5) * 16, topY + Math.floor(index / 5) * 16];
    const state = ranges.find(({ end }) => index < end)?.state ?? '';
    return svg`<rect class="server ${state}" x=${x} y=${y} width="12" height="12" rx="3" />`;
  });
}

function renderPool(node: NetworkNode): TemplateResult {
  const { name, serverCount, unitCounts, queueLength, customerCount } = node;
  const renderCustomer = (index: number) => svg`<circle class="customer" cx=${93 - index * 10} cy="51" r="4" />`;
  const renderLine = (text: string, index: number) =>
    svg`<text x="12" y=${87 + LINE_HEIGHT * (index + 1)}>${shortenLabel(text)}</text>`;
  const busyText = `${formatCompact(unitCounts.busy)}${serverCount === Infinity ? '' : ` of ${formatCompact(serverCount)}`} busy`;
  return svg`<text class="name" x="12" y="22">${truncateText(name, 15)}</text>
    <text x="184" y="22" text-anchor="end">${formatCompact(customerCount)} done</text>
    <path class="queue" d="M12,42H100V60H12" />
    ${createArray(Math.min(queueLength, MAX_CUSTOMER_COUNT), renderCustomer)}
    ${queueLength > MAX_CUSTOMER_COUNT ? svg`<text x="13" y="55" text-anchor="middle">+</text>` : nothing}
    ${renderServers(node)}
    <text x="12" y="85">${formatCompact(queueLength)} waiting</text>
    <text x="108" y="85">${describeStoppedUnits(node).at(-1) ?? busyText}</text>
    ${getResourceLines(node).map(renderLine)}`;
}

/** Draws `node` with its top left corner at the origin. */
export function renderNode(node: NetworkNode): TemplateResult {
  const { kind, name, customerCount } = node;
  const { width, height } = getNodeSize(node);
  if (kind === 'station' || kind === 'resource')
    return svg`<rect class="box" width=${width} height=${height} rx="8" />${renderPool(node)}`;
  return svg`<rect class="box" width=${width} height=${height} rx=${height / 2} />
    <text class="name" x=${width / 2} y="21" text-anchor="middle">${truncateText(name, 14)}</text>
    <text x=${width / 2} y="37" text-anchor="middle">${formatCompact(customerCount)} ${kind === 'source' ? 'arrived' : 'done'}</text>`;
}
