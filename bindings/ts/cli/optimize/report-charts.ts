// The charts of an optimization: staffing against demand, each group of constraints, and cost against service.
import type { ChartOptions } from '../../chart/charts.ts';
import { createScatterChart, createStaffingChart, createThresholdChart } from '../../chart/plan-charts.ts';
import { experiment } from '../../experiment/experiment.ts';
import { getBaselineNetwork } from '../../experiment/optimize/problem.ts';
import type { Model } from '../../network/index.ts';
import { applyParams } from '../../network/model/params.ts';
import { chartDocument } from '../report/chart.ts';
import { html, type Markup, serializeNode } from '../report/markup.ts';
import { formatNumber, type OptimizationReport } from './report-tables.ts';

const DEMAND_REPLICATION_COUNT = 20;
const MAX_CHART_COUNT = 8;

function renderFigure(title: string, legend: string, createChart: (options: ChartOptions) => Element): Markup {
  const chart = createChart({ width: 430, height: 240, description: `${title}. ${legend}`, document: chartDocument });
  return html`<figure><figcaption>${title}<br><small>${legend}</small></figcaption>${serializeNode(chart)}</figure>`;
}

/** Returns the schedule of each resource and station that has one, by the path of its report. */
function listSchedules({ resources = {}, stations }: Model) {
  const pools = [
    ...Object.entries(resources).map(([name, { capacity }]) => [`resources.${name}`, capacity] as const),
    ...Object.entries(stations).map(([name, { servers }]) => [`stations.${name}`, servers] as const),
  ];
  return new Map(
    pools.flatMap(([path, capacity]) => (typeof capacity === 'object' ? [[path, capacity] as const] : [])),
  );
}

/** Plots each searched schedule of a network. The demand comes from a short experiment with the selected plan. */
async function renderStaffingCharts({ optimization: { experimentOptions }, result }: OptimizationReport) {
  const baseline = getBaselineNetwork(experimentOptions);
  if (!baseline) return [];
  const model = applyParams(baseline, result.params);
  const isSearched = (path: string) => Object.keys(result.params).some((key) => key.startsWith(`${path}.`));
  const schedules = [...listSchedules(model)].filter(([path]) => isSearched(path)).slice(0, MAX_CHART_COUNT);
  if (schedules.length === 0) return [];
  const { steps, repeat } = schedules[0][1];
  const until = result.until ?? undefined;
  const endTime = Math.min(repeat ?? Infinity, until ?? repeat ?? 1.1 * steps[steps.length - 1][0]) || 1;
  const report = model.report?.interval ? model.report : { interval: endTime / 48, period: endTime };
  const options = { seed: result.seed, until, warmup: result.warmup, workers: experimentOptions.workers };
  const { scenarios } = await experiment({
    model: { ...model, report },
    ...options,
    replications: DEMAND_REPLICATION_COUNT,
  });
  const getMean = (path: string) => scenarios[0].metrics[path]?.mean ?? 0;
  return schedules.map(([path, schedule]) => {
    const demand: [number, number][] = [];
    for (let index = 0; `intervals.${index}.${path}.meanInUse` in scenarios[0].metrics; index++) {
      const prefix = `intervals.${index}.${path}`;
      demand.push([
        index * (report.interval as number),
        getMean(`${prefix}.meanInUse`) + getMean(`${prefix}.meanQueue`),
      ]);
    }
    const series = { plan: schedule.steps, baseline: listSchedules(baseline).get(path)?.steps ?? [], demand };
    const legend = `Line: the plan. Dashed: as given. Area: mean number in service or waiting. Time${result.timeUnit ? ` in ${result.timeUnit}` : ''}.`;
    return renderFigure(`Staffing against demand: ${path}`, legend, (chart) =>
      createStaffingChart(series, endTime, chart),
    );
  });
}

function renderConstraintCharts({ optimization, result }: OptimizationReport): Markup[] {
  return optimization.constraints.slice(0, MAX_CHART_COUNT).flatMap((expression, sourceIndex) => {
    const points = result.constraints.flatMap((constraint, position) => {
      const baseline = result.baseline?.constraints[position].mean ?? null;
      return constraint.index === sourceIndex ? [{ ...constraint, baseline }] : [];
    });
    if (points.length < 2 || points.every(({ count }) => count === 0)) return [];
    const legend = 'By match of *, from 0. Dots: the plan, with 95% intervals. Dashed: as given. Line: the bound.';
    return renderFigure(expression, legend, (options) => createThresholdChart(points, options));
  });
}

/** Plots the plans of the search for which the same constraint, or a match of the same one, was the tightest. */
function renderTradeoffChart({ optimization, result }: OptimizationReport): Markup[] {
  const constraints = new Map(result.constraints.map((constraint) => [constraint.expression, constraint]));
  const isSelected = ({ params }: { params: unknown }) => JSON.stringify(params) === JSON.stringify(result.params);
  const reference = constraints.get(result.history.find(isSelected)?.tightestConstraint?.expression ?? '');
  const points = result.history.flatMap((plan) => {
    const { objective, tightestConstraint, feasible } = plan;
    const value = tightestConstraint?.value ?? null;
    const isComparable = constraints.get(tightestConstraint?.expression ?? '')?.index === reference?.index;
    if (!isComparable || value === null || objective === null) return [];
    return { x: value, y: objective, isFeasible: feasible, isSelected: isSelected(plan) };
  });
  if (!reference || points.length < 2) return [];
  const title = `${optimization.objective} against ${optimization.constraints[reference.index]}`;
  const legend = `One dot for each plan compared, at its worst value. Ring: the plan, at ${formatNumber(result.objective.mean)}. Line: the bound.`;
  return [renderFigure(title, legend, (options) => createScatterChart(points, reference.bound, options))];
}

export async function renderPlanCharts(report: OptimizationReport): Promise<Markup[]> {
  return [...(await renderStaffingCharts(report)), ...renderConstraintCharts(report), ...renderTradeoffChart(report)];
}
