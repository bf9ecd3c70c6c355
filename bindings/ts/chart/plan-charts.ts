// The charts of an optimized plan. They use the same CSS properties as charts.ts.
import * as Plot from '@observablehq/plot';
import { type ChartOptions, createChart, createTimeAxis, createValueAxis, type Estimate } from './charts.ts';

/** Pairs of a time and a value. */
type Steps = readonly (readonly number[])[];

const BASELINE_STYLE = { stroke: 'currentColor', strokeWidth: 1, strokeDasharray: '3 3', strokeOpacity: 0.7 } as const;
const FREE_AXIS = { type: 'linear', nice: true, tickSize: 0, inset: 6 } as const;

const getStatusColor = (isValid: boolean) => (isValid ? 'var(--_text)' : 'var(--_danger)');

/** Plots the capacity of a plan and of a baseline over the demand, as step functions from time 0 to `endTime`. */
export function createStaffingChart(
  series: Record<'plan' | 'baseline' | 'demand', Steps>,
  endTime: number,
  options: ChartOptions,
): Element {
  const [plan, baseline, demand] = [series.plan, series.baseline, series.demand].map((steps) => {
    const points = steps.filter(([time]) => time < endTime).map(([x, y]) => ({ x, y }));
    return points.concat(points.slice(-1).map(({ y }) => ({ x: endTime, y })));
  });
  const channels = { x: 'x', y: 'y', curve: 'step-after' } as const;
  const maxValue = [...plan, ...baseline, ...demand].reduce((max, { y }) => Math.max(max, y), 0);
  return createChart({
    ...options,
    x: createTimeAxis(0, endTime),
    y: createValueAxis([Math.ceil(maxValue)], options.height ?? 240),
    marks: [
      Plot.areaY(demand, { ...channels, fill: 'var(--_accent)', fillOpacity: 0.6 }),
      Plot.line(baseline, { ...channels, ...BASELINE_STYLE }),
      Plot.line(plan, { ...channels, stroke: 'var(--_text)', strokeWidth: 2 }),
    ],
  });
}

/** Plots consecutive estimates with their bounds, and the values of a baseline. */
export function createThresholdChart(
  points: (Estimate & { bound: number | null; baseline: number | null; satisfied: boolean })[],
  options: ChartOptions,
): Element {
  const x = points.map((_, index) => index);
  const colors = points.map(({ satisfied }) => getStatusColor(satisfied));
  return createChart({
    ...options,
    x: { ...FREE_AXIS, nice: false, ticks: Math.min(points.length - 1, 8), tickFormat: 'd', tickPadding: 8 },
    y: { ...FREE_AXIS, grid: true },
    marks: [
      Plot.line(points, { x, y: 'baseline', ...BASELINE_STYLE }),
      Plot.line(points, { x, y: 'bound', stroke: 'var(--_danger)', strokeWidth: 1 }),
      Plot.ruleX(points, { x, y1: 'low', y2: 'high', stroke: colors }),
      Plot.dot(points, { x, y: 'mean', r: 2.5, fill: colors }),
    ],
  });
}

/** Plots plans by a constrained value and their objective, with a vertical line at `bound`. */
export function createScatterChart(
  points: { x: number; y: number; isFeasible: boolean; isSelected: boolean }[],
  bound: number | null,
  options: ChartOptions,
): Element {
  const fill = points.map(({ isFeasible }) => getStatusColor(isFeasible));
  return createChart({
    ...options,
    marginLeft: 56,
    x: { ...FREE_AXIS, tickPadding: 8 },
    y: { ...FREE_AXIS, grid: true },
    marks: [
      Plot.ruleX([bound], { stroke: 'var(--_danger)' }),
      Plot.dot(points, { x: 'x', y: 'y', r: 2.5, fill, fillOpacity: 0.6 }),
      Plot.dot(points, { x: 'x', y: 'y', r: 7, filter: 'isSelected', stroke: 'var(--_text)', strokeWidth: 2 }),
    ],
  });
}
