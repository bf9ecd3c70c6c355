import { Graph, layout } from '@dagrejs/dagre';
import type { NetworkNode, NetworkView } from '../driver/protocol.ts';
import { truncateText } from '../format.ts';

type Point = { x: number; y: number };

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each node. */
  nodePositions: Point[];
  routes: { path: string; label: Point }[];
  /** The translation of `routes`. */
  routeOffset?: Point;
}

const NODE_SIZES: Record<NetworkNode['kind'], { width: number; height: number }> = {
  source: { width: 116, height: 48 },
  station: { width: 196, height: 98 },
  resource: { width: 196, height: 98 },
  exit: { width: 96, height: 48 },
};

/** The height of each line that names the resources of a station. */
export const LINE_HEIGHT = 16;
const MAX_LINE_COUNT = 6;
const MAX_LABEL_LENGTH = 26;

/** Returns the lines that name the resources of a station. Its tooltip has any that are omitted. */
export const getResourceLines = ({ resourceUse = [] }: NetworkNode): string[] =>
  resourceUse.length > MAX_LINE_COUNT ? [...resourceUse.slice(0, MAX_LINE_COUNT - 1), '…'] : resourceUse;

export function getNodeSize(node: NetworkNode): { width: number; height: number } {
  const { width, height } = NODE_SIZES[node.kind];
  return { width, height: height + LINE_HEIGHT * getResourceLines(node).length };
}

export const shortenLabel = (label: string): string => truncateText(label, MAX_LABEL_LENGTH);

const GAP_PIXELS = 16;

/** Returns a smooth SVG path from the first point to the last, with the others as control points. */
function createCurve(points: Point[]): string {
  const segments = points.slice(1, -1).map(({ x, y }, index) => {
    const nextPoint = points[index + 2];
    return `Q${x},${y} ${index + 3 === points.length ? `${nextPoint.x},${nextPoint.y}` : `${(x + nextPoint.x) / 2},${(y + nextPoint.y) / 2}`}`;
  });
  return `M${points[0].x},${points[0].y}${segments.join('') || `L${points[1].x},${points[1].y}`}`;
}

/** Lays out nodes that have no routes in a grid. */
function computeGridLayout(nodeCount: number, maxWidth: number): Layout {
  const { width, height } = NODE_SIZES.station;
  const columnCount = Math.max(1, Math.min(nodeCount, Math.floor((maxWidth + GAP_PIXELS) / (width + GAP_PIXELS))));
  const nodePositions = Array.from({ length: nodeCount }, (_, index) => ({
    x: 1 + (index % columnCount) * (width + GAP_PIXELS),
    y: 1 + Math.floor(index / columnCount) * (height + GAP_PIXELS),
  }));
  const rowCount = Math.ceil(nodeCount / columnCount);
  return {
    width: columnCount * (width + GAP_PIXELS) - GAP_PIXELS + 2,
    height: rowCount * (height + GAP_PIXELS) - GAP_PIXELS + 2,
    nodePositions,
    routes: [],
  };
}

function computeLayeredLayout({ nodes, routes }: NetworkView, rankdir: 'LR' | 'TB'): Layout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 18, edgesep: 14, ranksep: 44, marginx: 2, marginy: 6 });
  for (const [index, node] of nodes.entries())
    if (node.kind !== 'resource') graph.setNode(String(index), getNodeSize(node));
  for (const [index, { from, to, label }] of routes.entries()) {
    const labelBox = { width: shortenLabel(label).length * 6.5, height: label ? 14 : 0, labelpos: 'c' } as const;
    graph.setEdge(String(from), String(to), labelBox, String(index));
  }
  layout(graph);
  const { width, height } = graph.graph();
  return {
    width,
    height,
    nodePositions: nodes.map((_, index) => {
      const node = graph.node(String(index));
      if (!node) return { x: 0, y: 0 };
      return { x: node.x - node.width / 2, y: node.y - node.height / 2 };
    }),
    routes: routes.map(({ from, to }, index) => {
      const { points, x = 0, y = 0 } = graph.edge(String(from), String(to), String(index));
      return { path: createCurve(points), label: { x, y } };
    }),
  };
}

/** Lays out the routes from left to right if they nearly fit `maxWidth` pixels, and otherwise from top to bottom. */
function computeRouteLayout(network: NetworkView, maxWidth: number): Layout {
  const rowLayout = computeLayeredLayout(network, 'LR');
  if (rowLayout.width * 0.8 <= maxWidth) return rowLayout;
  const columnLayout = computeLayeredLayout(network, 'TB');
  return columnLayout.width < rowLayout.width ? columnLayout : rowLayout;
}

/** Lays out `network` for a width of `maxWidth` pixels. Shared resources form a grid above the routes. */
export function computeLayout(network: NetworkView, maxWidth: number): Layout {
  if (network.routes.length === 0) return computeGridLayout(network.nodes.length, maxWidth);
  const routeLayout = computeRouteLayout(network, maxWidth);
  const resourceIndices = network.nodes.flatMap(({ kind }, index) => (kind === 'resource' ? index : []));
  if (resourceIndices.length === 0) return routeLayout;
  const grid = computeGridLayout(resourceIndices.length, Math.max(routeLayout.width, maxWidth));
  const width = Math.max(grid.width, routeLayout.width);
  const routeOffset = { x: (width - routeLayout.width) / 2, y: grid.height + GAP_PIXELS };
  const nodePositions = routeLayout.nodePositions.map(({ x, y }) => ({ x: x + routeOffset.x, y: y + routeOffset.y }));
  for (const [gridIndex, { x, y }] of grid.nodePositions.entries())
    nodePositions[resourceIndices[gridIndex]] = { x: x + (width - grid.width) / 2, y };
  return { width, height: routeOffset.y + routeLayout.height, nodePositions, routes: routeLayout.routes, routeOffset };
}
