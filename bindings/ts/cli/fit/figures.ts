// The charts of `tickless fit` and `tickless discover`.

import { createBarChart } from '../../chart/charts.ts';
import { createAgreementChart, createDensityChart, createRateChart } from '../../chart/fit-charts.ts';
import type { TimeUnit } from '../../csv/timestamps.ts';
import { getDayLength } from '../../fit/arrivals.ts';
import type { ArrivalFit, MetricValidation, SamplePlot } from '../../fit/types.ts';
import { chartDocument } from '../report/chart.ts';
import { html, type Markup, serializeNode } from '../report/markup.ts';
import { formatNumber } from './fit-output.ts';

const MAX_WAIT_FIGURE_COUNT = 30;

function renderFigure(
  title: string,
  subtitle: string,
  createChart: (options: Parameters<typeof createRateChart>[1]) => Element,
): Markup {
  const chart = serializeNode(
    createChart({ width: 380, description: `${title}: ${subtitle}`, document: chartDocument }),
  );
  return html`<figure><figcaption>${title} <small>${subtitle}</small></figcaption>${chart}</figure>`;
}

/** Returns a histogram with the density, and a Q-Q plot, for each of the first curves of `plot`, which `names` name. */
export function renderSampleFigures(
  { histogram, densityPoints, quantiles, curves }: SamplePlot,
  names: string[],
): Markup[] {
  if (histogram.length === 0) return [];
  return names.flatMap((name, index) => {
    const curve = curves[index];
    const densities = densityPoints.map((x, position): [number, number] => [x, curve.densities[position]]);
    const points = quantiles.map((observed, position) => ({ observed, fitted: curve.quantiles[position] }));
    return [
      renderFigure(name, 'histogram and fitted density', (options) =>
        createDensityChart(histogram, densities, options),
      ),
      renderFigure(name, 'Q-Q plot: observed against fitted quantiles', (options) =>
        createAgreementChart(points, options),
      ),
    ];
  });
}

/** Returns the observed and the fitted arrival rate, by hour if the unit is known and the profile covers several. */
export function renderArrivalFigure(name: string, { profile }: ArrivalFit, timeUnit: TimeUnit | undefined): Markup[] {
  if (profile.length === 0) return [];
  const hour = getDayLength(timeUnit) / 24;
  const isHourly = hour > 0 && profile[profile.length - 1].to >= 4 * hour;
  const scale = isHourly ? hour : 1;
  const bins = profile.map(({ from, to, observed, fitted }) => ({
    from: from / scale,
    to: to / scale,
    observed: observed * scale,
    fitted: fitted * scale,
  }));
  const subtitle = `arrivals ${isHourly ? 'by hour' : `per ${timeUnit ?? 'unit of time'}`}: observed (bars) and fitted (line)`;
  return [renderFigure(name, subtitle, (options) => createRateChart(bins, options))];
}

/** Returns the observed against the simulated mean waits, and the bars of each station's waits and of the time in the system. */
export function renderValidationFigures(validation: MetricValidation[]): Markup[] {
  const rowsBySummary = new Map<string, MetricValidation[]>();
  for (const row of validation) {
    const [, summary] = /^(?:stations\.)?(.*\.wait|system\.time)\.\w+$/s.exec(row.metric) ?? [];
    if (summary) rowsBySummary.set(summary, [...(rowsBySummary.get(summary) ?? []), row]);
  }
  const barFigures = [...rowsBySummary].slice(0, MAX_WAIT_FIGURE_COUNT).map(([summary, rows]) => {
    const bars = rows.flatMap(({ metric, observed, mean, low, high, verdict }) => {
      const [key, isFlagged] = [metric.split('.').at(-1), verdict === 'failed'];
      return [
        { label: `${key}, observed`, mean: observed, low: null, high: null, text: formatNumber(observed), isFlagged },
        { label: `${key}, simulated`, mean, low, high, text: formatNumber(mean), isFlagged },
      ];
    });
    return renderFigure(summary, 'observed and simulated', (options) => createBarChart(bars, 0, options));
  });
  const points = validation
    .filter(({ metric, mean }) => metric.endsWith('.wait.mean') && mean !== null)
    .map(({ metric, observed, mean }) => ({ title: metric, observed, fitted: mean ?? 0 }));
  if (points.length < 3) return barFigures;
  const subtitle = 'observed against simulated, by station';
  return [renderFigure('Mean waits', subtitle, (options) => createAgreementChart(points, options)), ...barFigures];
}
