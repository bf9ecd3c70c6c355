import { formatNumber } from './format.js';

const PANEL = { width: 400, labels: 150, bars: 190, row: 22, heading: 34 };

function renderPanel(size, bars, x, y) {
  const minCost = Math.min(...bars.map((bar) => bar.cost));
  const rows = bars.map(({ label, cost, isSubject }, index) => {
    const top = PANEL.heading + index * PANEL.row;
    const length = Math.round((PANEL.bars * minCost) / cost);
    return `
    <text x="${PANEL.labels - 8}" y="${top + 12}" text-anchor="end">${label}</text>
    <rect x="${PANEL.labels}" y="${top}" width="${length}" height="16" rx="2" fill="${isSubject ? '#2563eb' : '#a8b0bd'}"/>
    <text x="${PANEL.labels + length + 6}" y="${top + 12}">${formatNumber(1000 / cost)}</text>`;
  });
  return `
  <g transform="translate(${x} ${y})">
    <text x="${PANEL.labels}" y="24" font-weight="600">${formatNumber(size)} pending</text>${rows.join('')}
  </g>`;
}

/** Returns an SVG of events per second, with a panel for each size in `rows` and a bar for each engine. */
export function renderChart(rows) {
  const barsBySize = new Map();
  for (const row of rows) {
    const bars = barsBySize.get(row.size) ?? new Map();
    for (const variant of [row, ...row.peers]) bars.set(variant.label, { ...variant, isSubject: variant === row });
    barsBySize.set(row.size, bars);
  }
  const maxBarCount = Math.max(...[...barsBySize.values()].map((bars) => bars.size));
  const panelHeight = PANEL.heading + PANEL.row * maxBarCount;
  const panels = [...barsBySize].map(([size, bars], index) =>
    renderPanel(
      size,
      [...bars.values()].sort((a, b) => a.cost - b.cost),
      (index % 2) * PANEL.width,
      36 + (index >> 1) * panelHeight,
    ),
  );
  const title = 'Millions of events a second: hold workload, exponential delays';
  const [width, height] = [2 * PANEL.width, 48 + Math.ceil(panels.length / 2) * panelHeight];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2937">
  <title>${title}</title>
  <rect width="100%" height="100%" rx="8" fill="#fff"/>
  <text x="16" y="26" font-size="15" font-weight="600">${title}</text>${panels.join('')}
</svg>
`;
}
