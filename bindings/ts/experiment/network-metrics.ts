// Converts a network's packed report into the result of a replication, with no object for any of its sections.
import type { MainModule } from '../../wasm/generated/network.js';
import type { PackedReport, ReportLayout } from '../network/packed-report.ts';
import type { PackedRun } from '../network/simulate.ts';
import { getSummaryPath, indexPaths, type RunSamples, WEIGHT_SUFFIX } from './metric-extraction.ts';
import type { BlockWriter } from './result-block.ts';

/** The metrics of a run: `now`, `events`, the values of its report, and the denominators of its service levels. */
interface MetricLayout {
  paths: string[];
  /** By the index of a summary's `count` in the report. */
  summaryPaths: string[];
  /** Scratch space, with one element for each of `paths`. */
  values: Float64Array;
}

/** The metrics that a job's `overrides.paths` selects from one `MetricLayout`. */
interface MetricSelection {
  layout: MetricLayout;
  /** -1 for a metric that the report lacks. */
  valueIndices: number[];
  summaryPaths: Set<string | undefined>;
  values: Float64Array;
}

const metricLayouts = new WeakMap<ReportLayout, MetricLayout>();
const selections = new WeakMap<string[], MetricSelection>();

function getMetricLayout({ layout, ratios }: PackedReport): MetricLayout {
  let metricLayout = metricLayouts.get(layout);
  if (metricLayout) return metricLayout;
  const paths = ['now', 'events', ...layout.paths];
  for (let offset = 0; offset < ratios.length; offset += 2) paths.push(layout.paths[ratios[offset]] + WEIGHT_SUFFIX);
  metricLayout = { paths, summaryPaths: [], values: new Float64Array(paths.length) };
  metricLayouts.set(layout, metricLayout);
  return metricLayout;
}

function getSketchPath(layout: MetricLayout, countIndex: number): string {
  layout.summaryPaths[countIndex] ??= layout.paths[2 + countIndex].slice(0, -'.count'.length);
  return layout.summaryPaths[countIndex];
}

function selectValues(layout: MetricLayout, row: Float64Array, paths: string[]): MetricSelection {
  let selection = selections.get(paths);
  if (selection?.layout !== layout) {
    const indices = indexPaths(layout.paths);
    const valueIndices = paths.map((path) => indices.get(path) ?? -1);
    const summaryPaths = new Set(paths.map(getSummaryPath));
    selection = { layout, valueIndices, summaryPaths, values: new Float64Array(paths.length) };
    selections.set(paths, selection);
  }
  const { valueIndices, values } = selection;
  for (let index = 0; index < values.length; index++)
    values[index] = valueIndices[index] < 0 ? Number.NaN : row[valueIndices[index]];
  return selection;
}

/** Appends the metrics of `run` to `writer`: all of them, or only `selectedPaths` and their sketches. */
export function appendNetworkRun(writer: BlockWriter, run: PackedRun, isRandom: boolean, selectedPaths?: string[]) {
  const { values, ratios, warnings, sketches } = run.report;
  const layout = getMetricLayout(run.report);
  layout.values[0] = run.now;
  layout.values[1] = run.events;
  layout.values.set(values, 2);
  for (let index = 0; 2 * index < ratios.length; index++)
    layout.values[2 + values.length + index] = ratios[2 * index + 1];
  const selection = selectedPaths && selectValues(layout, layout.values, selectedPaths);
  writer.appendValues(selectedPaths ?? layout.paths, (selection ?? layout).values, warnings, isRandom);
  for (const [countIndex, bytes] of sketches) {
    const path = getSketchPath(layout, countIndex);
    if (!selection || selection.summaryPaths.has(path)) writer.appendSketch(path, bytes);
  }
}

/** Appends the rows of `runReplications`, which have the layout of `report`, like `appendNetworkRun`. Returns their count. */
export function appendNetworkRows(
  writer: BlockWriter,
  report: PackedReport,
  [values, sketchTable, sketchBytes]: ReturnType<MainModule['runReplications']>,
  isRandom: boolean,
  selectedPaths?: string[],
): number {
  const layout = getMetricLayout(report);
  const rowLength = layout.paths.length;
  const rowCount = values.length / rowLength;
  for (let rowIndex = 0, offset = 0; rowIndex < rowCount; rowIndex++) {
    const row = values.subarray(rowIndex * rowLength, (rowIndex + 1) * rowLength);
    const selection = selectedPaths && selectValues(layout, row, selectedPaths);
    writer.appendValues(selectedPaths ?? layout.paths, selection?.values ?? row, [], isRandom);
    for (; offset < sketchTable.length && sketchTable[offset] === rowIndex; offset += 3) {
      const path = getSketchPath(layout, sketchTable[offset + 1]);
      if (selection && !selection.summaryPaths.has(path)) continue;
      writer.appendSketch(
        path,
        sketchBytes.subarray(offset > 0 ? sketchTable[offset - 1] : 0, sketchTable[offset + 2]),
      );
    }
  }
  return rowCount;
}

/** Adds the sketches and the denominators of an attached network's `report` to `samples`, under `prefix`. */
export function collectNetworkSamples(report: PackedReport, prefix: string, samples: RunSamples): void {
  const { layout, ratios, sketches } = report;
  const metricLayout = getMetricLayout(report);
  for (const [countIndex, bytes] of sketches)
    samples.sketches[prefix + getSketchPath(metricLayout, countIndex)] = bytes;
  for (let offset = 0; offset < ratios.length; offset += 2)
    samples.weights[prefix + layout.paths[ratios[offset]] + WEIGHT_SUFFIX] = ratios[offset + 1];
}
