import { COLUMN_ROLES } from '../../fit/column-mapping.ts';
import { discoverModel } from '../../fit/discover.ts';
import type { DiscoverOptions, Discovery, EventLogColumns, MetricValidation } from '../../fit/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { writeAtomically } from '../atomic-write.ts';
import { checkOutputPath, isStream } from '../files.ts';
import { checkOutputFlags, resolveFormat } from '../output.ts';
import { showProgress } from '../progress-bar.ts';
import { type DocumentSection, renderDocumentText } from '../report/document.ts';
import { printResult } from '../terminal.ts';
import { type FitOutput, formatJson, formatNumber, writeFitOutput } from './fit-output.ts';
import { describeArrivals } from './fit-reports.ts';
import { type LogFlags, readLogFile, rethrowWithFlags } from './log-file.ts';

type DiscoverFlags = LogFlags &
  Pick<DiscoverOptions, 'outcomes' | 'replications' | 'seed'> &
  Partial<Record<keyof EventLogColumns, string>> & { saveModel?: string };

const MAX_LISTED_FAILURE_COUNT = 8;
const CSV_KEYS = ['metric', 'observed', 'mean', 'low', 'high', 'verdict'] as const;

/** Returns sentences that state where the model fails, the largest relative errors first. */
function describeValidation(validation: MetricValidation[]): string[] {
  if (validation.length === 0) return ['The model was not validated.'];
  const [reproducedRows, inconclusiveRows, failedRows] = ['reproduced', 'inconclusive', 'failed'].map((name) =>
    validation.filter(({ verdict }) => verdict === name),
  );
  if (reproducedRows.length === validation.length)
    return [`The model reproduces all ${validation.length} metrics of the log.`];
  const computeError = ({ metric, observed, mean }: MetricValidation) =>
    Number(metric.startsWith('system.')) + Math.abs(observed - (mean ?? 0)) / Math.max(observed, mean ?? 0);
  const failureLines = failedRows
    .sort((a, b) => computeError(b) - computeError(a))
    .slice(0, MAX_LISTED_FAILURE_COUNT)
    .map(
      ({ metric, observed, mean }) =>
        `  ${metric} is ${formatNumber(observed)} in the log and ${formatNumber(mean)} in the model`,
    );
  if (failedRows.length > failureLines.length)
    failureLines.push(`  and ${failedRows.length - failureLines.length} more`);
  return [
    `The model reproduces ${reproducedRows.length} of ${validation.length} metrics of the log.`,
    ...(inconclusiveRows.length > 0 ? [`For ${inconclusiveRows.length}, its runs vary too much to tell.`] : []),
    ...(failedRows.length > 0 ? [`It fails to reproduce ${failedRows.length}:`, ...failureLines] : []),
  ];
}

function createValidationSection({ validation, replications }: Discovery): DocumentSection {
  const createNumberColumn = (title: string, key: 'observed' | 'mean' | 'low' | 'high') => ({
    title,
    cells: validation.map((row) => formatNumber(row[key], 3)),
    isNumeric: true,
  });
  const columns = [
    { title: 'metric', cells: validation.map(({ metric }) => metric) },
    ...[createNumberColumn('observed', 'observed'), createNumberColumn('simulated', 'mean')],
    ...[createNumberColumn('2.5%', 'low'), createNumberColumn('97.5%', 'high')],
    { title: 'verdict', cells: validation.map(({ verdict }) => (verdict === 'failed' ? 'FAILED' : verdict)) },
  ];
  return { title: `Validation, with ${formatCount(replications)} replications`, columns };
}

function createOutput(file: string, discovery: Discovery): FitOutput {
  const { model, validation, warnings, arrivals, columns, rowCount, caseCount } = discovery;
  const { timeUnit } = model;
  const json = formatJson(model);
  const summaryLines = [
    `${formatCount(rowCount)} rows of ${formatCount(caseCount)} cases${timeUnit ? `, with times in ${timeUnit}` : ''}`,
    `Columns: ${Object.entries(columns)
      .map(([role, name]) => `${role} = ${name}`)
      .join(', ')}`,
  ];
  const arrivalColumns = [
    { title: 'source', cells: Object.keys(arrivals) },
    { title: 'process', cells: Object.values(arrivals).map((fit) => describeArrivals(fit, timeUnit)) },
  ];
  const validationSection = createValidationSection(discovery);
  const sections = [
    { title: 'Model', code: json },
    { title: 'Arrivals', columns: arrivalColumns },
    ...(validation.length > 0 ? [validationSection] : []),
  ];
  const notes = [...warnings.map(({ message }) => message), ...describeValidation(validation)];
  return {
    report: { title: file, summaryLines, sections, notes },
    json,
    csvRows: [[...CSV_KEYS], ...validation.map((row) => CSV_KEYS.map((key) => row[key]))],
    async renderFigures() {
      const { renderArrivalFigure, renderValidationFigures } = await import('./figures.ts');
      return {
        Arrivals: Object.entries(arrivals).flatMap(([name, fit]) => renderArrivalFigure(name, fit, timeUnit)),
        [validationSection.title]: renderValidationFigures(validation),
      };
    },
  };
}

/** `tickless discover`: writes the model of an event log, and its validation. */
export async function discoverLog(path: string, flags: DiscoverFlags): Promise<void> {
  const { format, out, saveModel, ...otherFlags } = flags;
  checkOutputFlags(flags, [path].concat(saveModel ?? []));
  if (saveModel !== undefined) checkOutputPath(saveModel, [path]);
  const isRole = ([key]: [string, unknown]) => COLUMN_ROLES.some((role) => role === key);
  const entries = Object.entries(otherFlags);
  const columns = Object.fromEntries(entries.filter(isRole).map(([role, name]) => [role, name || null]));
  const options: DiscoverOptions = { ...Object.fromEntries(entries.filter((entry) => !isRole(entry))), columns };
  const { file, contents } = readLogFile(path);

  let progress = { done: 0, total: 0 };
  const getStatus = () => ({
    fraction: progress.done / progress.total || 0,
    text: `validating: ${progress.done} of ${progress.total} replications`,
    isUnbounded: false,
  });
  const discovery = await showProgress(getStatus, (redraw) => {
    const onProgress = (counts: typeof progress) => {
      progress = counts;
      redraw();
    };
    return discoverModel(contents, { ...options, file, onProgress });
  }).catch(rethrowWithFlags);

  const output = createOutput(file, discovery);
  if (saveModel !== undefined) await writeAtomically(saveModel, `${output.json}\n`);
  const isModelSaved = out !== undefined && !isStream(out) && resolveFormat(flags) === 'json';
  await writeFitOutput(output, { format, out }, !isModelSaved);
  if (isModelSaved)
    await printResult(renderDocumentText({ ...output.report, sections: output.report.sections.slice(1) }));
}
