// The charts of a flow model. They use the CSS properties of charts.ts, and --_series-1 to --_series-6.
import * as Plot from '@observablehq/plot';
import { type ChartOptions, createChart, createValueAxis, type Estimate } from './charts.ts';
import { DUTY_STATES, type DutyBar, type DutyState } from './duty-states.ts';

/** The estimates of one metric in consecutive intervals. */
export interface Series {
  label: string;
  points: (Estimate & { start: number; end: number })[];
}

const SERIES_CHART_HEIGHT = 190;
const MAX_TICK_COUNT = 7;
const SERIES_INDEX_BY_STATE = { busy: 0, setup: 2, blocked: 1, down: 5 };

export const getSeriesColor = (index: number): string => `var(--_series-${index + 1})`;

export const getStateColor = (state: DutyState): string =>
  state === 'idle' ? 'var(--_border)' : getSeriesColor(SERIES_INDEX_BY_STATE[state]);

/** Plots a stacked bar for each station or resource, and labels the bottleneck. */
export function createDutyChart(bars: DutyBar[], options: ChartOptions): Element {
  const marginLeft = Math.min(12 + 7 * Math.max(...bars.map(({ label }) => label.length)), 0.35 * options.width);
  const y = bars.map((_, index) => index);
  const segments = bars.flatMap(({ fractions }, y) =>
    DUTY_STATES.map((state) => ({ y, x: fractions[state], color: getStateColor(state) })),
  );
  const label = { y, fill: 'var(--_text)', frameAnchor: 'left', textAnchor: 'end', dx: -8 } as const;
  const bottleneckLabel = { y, filter: 'isBottleneck', frameAnchor: 'right', textAnchor: 'start', dx: 8 } as const;
  return createChart({
    ...options,
    ...{ height: 24 * bars.length + 22, marginTop: 0, marginLeft, marginRight: 76 },
    x: { domain: [0, 1], clamp: true, ticks: [0, 0.5, 1], tickSize: 0, tickPadding: 6, tickFormat: '.0%' },
    y: { type: 'band', domain: y, padding: 0.2, axis: null },
    color: { type: 'identity' },
    marks: [
      Plot.barX(segments, { x: 'x', y: 'y', fill: 'color' }),
      Plot.text(bars, { ...label, text: 'label', textOverflow: 'ellipsis-middle', lineWidth: (marginLeft - 8) / 12 }),
      Plot.text(bars, { ...bottleneckLabel, text: () => 'bottleneck', fill: 'var(--_danger)', fontWeight: 600 }),
    ],
  });
}

/** Plots each series as a step function over its confidence band. An interval with no value is a gap. */
export function createSeriesChart(
  { series, isFraction, formatTime }: { series: Series[]; isFraction: boolean; formatTime: (time: number) => string },
  options: ChartOptions,
): Element {
  const allPoints = series.flatMap(({ points }) => points);
  const [{ start, end }] = allPoints;
  const endTime = allPoints.reduce((max, point) => Math.max(max, point.end), end);
  const tickStep = (end - start) * Math.ceil((endTime - start) / (end - start) / (MAX_TICK_COUNT - 1) - 1e-9);
  const ticks = Array.from({ length: MAX_TICK_COUNT }, (_, index) => start + index * tickStep);
  const minFraction = allPoints.reduce((min, { mean, low }) => Math.min(min, low ?? mean ?? 1), 0.95);
  const maxValue = allPoints.reduce((max, { mean, high }) => Math.max(max, high ?? mean ?? 0), 0);
  const fractionAxis = { domain: [Math.max(minFraction, 0), 1], nice: 4, ticks: 4, grid: true, tickFormat: '.0%' };
  const marks = series.flatMap(({ points }, index) => {
    const corners = points.flatMap((point) => [point.start, point.end].map((x) => ({ ...point, x })));
    const color = getSeriesColor(index);
    return [
      Plot.areaY(corners, { x: 'x', y1: 'low', y2: 'high', fill: color, fillOpacity: 0.18 }),
      Plot.line(corners, { x: 'x', y: 'mean', stroke: color, strokeWidth: 1.75 }),
    ];
  });
  const timeTicks = { ticks: ticks.filter((time) => time <= endTime * (1 + 1e-9)), tickFormat: formatTime };
  return createChart({
    ...options,
    ...{ height: SERIES_CHART_HEIGHT, marginRight: 26, marks },
    x: { type: 'linear', domain: [start, endTime], tickSize: 0, tickPadding: 8, ...timeTicks },
    y: { ...(isFraction ? fractionAxis : createValueAxis([maxValue], SERIES_CHART_HEIGHT)), clamp: true, tickSize: 0 },
  });
}
