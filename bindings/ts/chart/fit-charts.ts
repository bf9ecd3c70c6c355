// The charts that compare data with a fit. They use the colours of charts.ts.
import * as Plot from '@observablehq/plot';
import { type ChartOptions, createChart, createValueAxis } from './charts.ts';

const HEIGHT = 190;
const BAR_STYLE = { x1: 'from', x2: 'to', y1: 0, fill: 'var(--_accent)' };
const FIT_STYLE = { stroke: 'var(--_danger)', strokeWidth: 2, clip: true };
const AXIS_STYLE = { tickSize: 0, tickPadding: 8, ticks: 5 };

/** Plots a histogram, and the density curve through `points`. */
export function createDensityChart(
  bins: Record<'from' | 'to' | 'density', number>[],
  points: [x: number, density: number][],
  options: ChartOptions,
): Element {
  const densities = bins.map(({ density }) => 1.1 * density);
  return createChart({
    ...options,
    height: HEIGHT,
    marginLeft: 56,
    x: AXIS_STYLE,
    y: createValueAxis(densities, HEIGHT),
    marks: [Plot.rect(bins, { ...BAR_STYLE, y2: 'density', insetRight: 1 }), Plot.line(points, FIT_STYLE)],
  });
}

/** Plots observed values against the fitted or simulated ones, with the diagonal on which they would agree. */
export function createAgreementChart(
  points: { fitted: number; observed: number; title?: string }[],
  options: ChartOptions,
): Element {
  const max = Math.max(...points.flatMap(({ fitted, observed }) => [fitted, observed])) || 1;
  const domain = [0, max];
  return createChart({
    ...options,
    height: HEIGHT,
    marginLeft: 56,
    x: { ...AXIS_STYLE, domain },
    y: { ...AXIS_STYLE, domain, grid: true, ticks: 4 },
    marks: [
      Plot.line(domain, { x: domain, y: domain, ...FIT_STYLE, strokeWidth: 1 }),
      Plot.dot(points, { x: 'fitted', y: 'observed', title: 'title', r: 2.5, fill: 'var(--_text)' }),
    ],
  });
}

/** Plots the observed rate of each interval as a bar, and the fitted rate as a step line. */
export function createRateChart(
  bins: Record<'from' | 'to' | 'observed' | 'fitted', number>[],
  options: ChartOptions,
): Element {
  const steps = bins.flatMap(({ from, to, fitted }) => [from, to].map((time) => [time, fitted]));
  const rates = bins.flatMap(({ observed, fitted }) => [observed, fitted]);
  return createChart({
    ...options,
    height: HEIGHT,
    marginLeft: 56,
    x: {
      ...AXIS_STYLE,
      ticks:
        bins.length % 24 === 0
          ? bins.filter((_, index) => index % (bins.length > 48 ? 24 : 6) === 0).map(({ from }) => from)
          : 5,
    },
    y: createValueAxis(rates, HEIGHT),
    marks: [Plot.rect(bins, { ...BAR_STYLE, y2: 'observed' }), Plot.line(steps, FIT_STYLE)],
  });
}
