// The charts of the elements, the playground and the HTML report, as SVG elements. The colours are the CSS properties
// --_accent, --_text and --_danger, and `currentColor` for axes. The host's style sheet defines those, and `.chart`.
import * as Plot from '@observablehq/plot';

export interface ChartOptions {
  width: number;
  height?: number;
  /** The text alternative. */
  description: string;
  /** Creates the nodes where there is no global `document`. */
  document?: Document;
}

/** A mean with its confidence interval. A null value is not drawn. */
export type Estimate = Record<'mean' | 'low' | 'high', number | null>;

const AXIS_HEIGHT = 16;
const MIN_BIN_COUNT = 10;
const compactFormat = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Returns a horizontal axis. Three significant digits distinguish its ticks only if it starts near 0. */
export function createTimeAxis(start: number, end: number): Plot.ScaleOptions {
  const tickFormat = end >= 1e4 && Math.abs(start) < end / 2 ? compactFormat.format : undefined;
  const tickSpacing = Math.abs(start) < 1e6 ? 80 : 180;
  return { domain: [start, end > start ? end : start + 1], tickSize: 0, tickPadding: 8, tickFormat, tickSpacing };
}

/** Returns a chart that is one image to assistive technology, and that requires no `<style>` element. */
export function createChart({ width, description, ...options }: ChartOptions & Plot.PlotOptions): Element {
  const margins = { marginLeft: 42, marginRight: 16, marginTop: 7, marginBottom: 6 + AXIS_HEIGHT };
  const chart = Plot.plot({ ...margins, ...options, width: Math.max(width, 100), label: null, className: 'chart' });
  chart.querySelector('style')?.remove();
  for (const group of chart.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  const attributes = { role: 'img', 'aria-label': description, 'font-family': 'inherit', 'font-size': '12' };
  for (const [name, value] of Object.entries(attributes)) chart.setAttribute(name, value);
  return chart;
}

/** Returns a vertical axis with grid lines that includes 0 and `values`, and has integer ticks if they are integers. */
export function createValueAxis(values: number[], height: number): Plot.ScaleOptions {
  const [min, max] = [Math.min(0, ...values), Math.max(0, ...values)];
  const range = values.every(Number.isInteger) ? max - min : Infinity;
  const ticks = Math.max(1, Math.min(range, Math.floor(height / 40)));
  const domain = [min, max > min ? max : 1];
  return { domain, nice: ticks, ticks, grid: true, tickSize: 0, tickFormat: compactFormat.format };
}

/** Plots a step function. Where `min` and `max` of a point differ, the range between them is filled. */
export function createTimeSeriesChart(
  points: Record<'time' | 'min' | 'max', number>[],
  { startTime, color, hasTimeAxis }: { startTime: number; color: string; hasTimeAxis: boolean },
  { height, ...options }: ChartOptions & { height: number },
): Element {
  const extremes = points.flatMap(({ min, max }) => [min, max]);
  const area = { x: 'time', y1: 'min', curve: 'step-after', fill: color } as const;
  return createChart({
    ...options,
    ...(hasTimeAxis ? { height: height + AXIS_HEIGHT } : { height, marginBottom: 6 }),
    x: { ...createTimeAxis(startTime, points[points.length - 1].time), axis: hasTimeAxis && 'bottom' },
    y: createValueAxis(extremes, height),
    marks: [
      Plot.areaY(points, { ...area, y2: 0, fillOpacity: 0.16 }),
      Plot.areaY(points, { ...area, y2: 'max', fillOpacity: 0.5, stroke: color, strokeLinejoin: 'round' }),
    ],
  });
}

/** Plots the count of each bin. The axis spans at least `MIN_BIN_COUNT` bins, so that one or two do not fill it. */
export function createHistogram(
  bins: { from: number; to: number; count: number; title: string }[],
  { height, ...options }: ChartOptions & { height: number },
): Element {
  const end = bins.length > 0 ? Math.max(bins[bins.length - 1].to, MIN_BIN_COUNT * (bins[0].to - bins[0].from)) : 1;
  const counts = bins.map(({ count }) => count);
  const channels = { x1: 'from', x2: 'to', y1: 0, y2: 'count', title: 'title' };
  return createChart({
    ...options,
    height: height + AXIS_HEIGHT,
    x: createTimeAxis(0, end),
    y: createValueAxis(counts, height),
    marks: [Plot.rect(bins, { ...channels, fill: 'var(--_accent)', insetRight: 1 })],
  });
}

/** Plots estimates against a parameter's ascending values. The trend line has a gap where there is no mean. */
export function createIntervalChart(
  points: (Estimate & { value: number; label: string })[],
  options: ChartOptions,
): Element {
  const bounds = points.flatMap(({ mean, low, high }) => (mean === null ? [] : [low ?? mean, high ?? mean]));
  const [min, max] = [Math.min(...bounds), Math.max(...bounds)];
  const labels = new Map(points.map(({ value, label }) => [value, label]));
  const valueTicks = { ticks: [...labels.keys()], tickFormat: (value: number) => labels.get(value) };
  const accentColor = 'var(--_accent)';
  const whisker = { x: 'value', y1: 'low', y2: 'high', stroke: accentColor, strokeWidth: 1.5, marker: 'tick' } as const;
  return createChart({
    ...options,
    marginLeft: 56,
    x: { type: 'linear', inset: 32, tickSize: 0, tickPadding: 8, ...(points.length <= 6 && valueTicks) },
    // The axis includes 0 only if `min` is below half of `max`, so that overlapping intervals stay distinguishable.
    y: { type: 'linear', zero: min < max / 2 || min === max, nice: true, grid: true, tickSize: 0 },
    marks: [
      Plot.line(points, { x: 'value', y: 'mean', strokeDasharray: '3 4', strokeWidth: 1 }),
      Plot.ruleX(points, { ...whisker, className: 'whisker' }),
      Plot.dot(points, { x: 'value', y: 'mean', r: 4, fill: accentColor }),
    ],
  });
}

/** Plots a horizontal bar from 0 and a whisker for each estimate. The axis extends at least to `minAxisEnd`. */
export function createBarChart(
  bars: (Estimate & { label: string; text: string; isFlagged: boolean })[],
  minAxisEnd: number,
  options: ChartOptions,
): Element {
  const bounds = bars.flatMap(({ mean, low, high }) => [mean ?? 0, low ?? 0, high ?? 0]);
  const start = bars.some(({ mean }) => (mean ?? 0) < 0) ? Math.min(...bounds) : 0;
  const domain = [start, Math.max(...bounds, minAxisEnd) || Number(start === 0)];
  const getMargin = (key: 'label' | 'text') => 12 + 7 * Math.max(...bars.map((bar) => bar[key].length));
  const [marginLeft, marginRight] = [Math.min(getMargin('label'), 0.35 * options.width), getMargin('text')];
  const y = bars.map((_, index) => index);
  const fill = bars.map(({ isFlagged }) => (isFlagged ? 'var(--_danger)' : 'var(--_text)'));
  const label = { frameAnchor: 'left', textAnchor: 'end', textOverflow: 'ellipsis-middle', dx: -8 } as const;
  const whisker = { x1: 'low', x2: 'high', filter: ({ low, high }: Estimate) => low !== high, marker: 'tick' } as const;
  return createChart({
    ...options,
    ...{ height: 24 * bars.length, marginTop: 0, marginBottom: 0, marginLeft, marginRight },
    x: { domain, clamp: true, axis: null },
    y: { type: 'band', domain: y, padding: 0.2, axis: null },
    marks: [
      Plot.barX(bars, { y, x1: domain[0], x2: domain[1], fillOpacity: 0.05 }),
      Plot.barX(bars, { y, x1: 0, x2: 'mean', fill: 'var(--_accent)' }),
      Plot.ruleY(bars, { y, ...whisker, stroke: 'var(--_text)' }),
      Plot.text(bars, { y, text: 'label', fill, ...label, lineWidth: (marginLeft - 8) / 12 }),
      Plot.text(bars, { y, text: 'text', fill, frameAnchor: 'right', textAnchor: 'start', dx: 8 }),
    ],
  });
}
