import * as Plot from '@observablehq/plot';
import { type ChartOptions, createChart, createTimeAxis, createValueAxis } from './charts.ts';
import { getSeriesColor } from './flow-charts.ts';

/** Futures of one run. Each has a value for each of `times`. */
export interface Fan {
  times: number[];
  futures: number[][];
  /** The futures whose median is drawn for comparison. */
  baseline: number[][];
  /** The axis includes this value, so that two fans can have equal axes. */
  maxValue: number;
  seriesIndex: number;
}

const FAN_CHART_HEIGHT = 220;

/** Plots each future as a thin line, with their median and the band from the 10th to the 90th percentile. */
export function createFanChart(
  { times, futures, baseline, maxValue, seriesIndex }: Fan,
  options: ChartOptions,
): Element {
  const toPoints = (series: number[][]) =>
    series.flatMap((values, future) => values.map((value, index) => ({ future, time: times[index], value })));
  const [points, color] = [toPoints(futures), getSeriesColor(seriesIndex)];
  const channels = { x: 'time', y: 'value' };
  const medianChannels = Plot.groupX({ y: 'median' }, channels);
  return createChart({
    ...options,
    height: FAN_CHART_HEIGHT,
    x: { type: 'linear', ...createTimeAxis(times[0], times[times.length - 1]) },
    y: createValueAxis([maxValue], FAN_CHART_HEIGHT),
    marks: [
      Plot.areaY(points, { ...Plot.groupX({ y1: 'p10', y2: 'p90' }, channels), fill: color, fillOpacity: 0.2 }),
      Plot.line(points, {
        ...channels,
        z: 'future',
        stroke: color,
        strokeWidth: 0.75,
        strokeOpacity: 0.22,
        className: 'future',
      }),
      Plot.line(toPoints(baseline), { ...medianChannels, stroke: getSeriesColor(0), strokeDasharray: '5 4' }),
      Plot.line(points, { ...medianChannels, stroke: color, strokeWidth: 2.5 }),
    ],
  });
}
