// Formats results for the terminal and for the Markdown report.

const THREE_DIGIT_FORMAT = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export const formatNumber = (value) => THREE_DIGIT_FORMAT.format(value);
export const formatRatio = (ratio) => `${formatNumber(ratio)}×`;

/** A cost is in nanoseconds unless its group specifies `unit`. */
export function formatCost(value, unit) {
  if (unit) return `${formatNumber(value)} ${unit}`;
  if (value >= 1e6) return `${formatNumber(value / 1e6)} ms`;
  return value >= 1e4 ? `${formatNumber(value / 1e3)} µs` : `${formatNumber(value)} ns`;
}

const formatTarget = (targetText, isTargetMissed) => `target ${targetText}${isTargetMissed ? ', MISSED' : ''}`;

/** Formats the subject's cost, with the limit and the theoretical value if the case has them. */
export function formatSubject(row, unit) {
  const notes = [];
  if (row.limit) notes.push(formatTarget(formatCost(row.limit, unit), row.isTargetMissed));
  if (row.theory) notes.push(`answer ${formatNumber(row.checkValue)}, theory ${formatNumber(row.theory)}`);
  return formatCost(row.cost, unit) + (notes.length > 0 ? ` (${notes.join('; ')})` : '');
}

/** Formats the speed-up over `peer`, the peer's cost and the target ratio. */
export function formatPeer(peer, unit) {
  const targetText = peer.target ? `; ${formatTarget(formatRatio(peer.target), peer.isTargetMissed)}` : '';
  return `${formatRatio(peer.ratio)} ${peer.label} (${formatCost(peer.cost, unit)}${targetText})`;
}

export function formatTerminalLine(row, unit) {
  const growth = row.growth ? `grew ${formatRatio(row.growth)}` : '';
  return [
    row.name.padEnd(32),
    formatNumber(row.size).padStart(10),
    formatSubject(row, unit).padStart(9),
    growth.padEnd(11),
    ...row.peers.map((peer) => formatPeer(peer, unit)),
  ]
    .join('  ')
    .trimEnd();
}
