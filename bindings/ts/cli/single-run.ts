import { loadRunnableModel } from '../experiment/load-model.ts';
import { MetricExtractor } from '../experiment/metric-extraction.ts';
import { createDeadlockFailure, type LoadedModel } from '../experiment/model.ts';
import type { WorkerConfig } from '../experiment/protocol.ts';
import { ResultAggregator } from '../experiment/result-aggregator.ts';
import { formatCount } from '../messages/message-format.ts';
import { streamCsv } from './atomic-write.ts';
import type { LoadedModelFile } from './model-file.ts';
import { showProgress } from './progress-bar.ts';
import { printMessage } from './terminal.ts';

function reportPrematureExit(): void {
  printMessage('error: the model ended the program, or awaits a promise that never settles');
  process.exitCode = 1;
}

/** Runs one replication in this thread, so that an error from the model keeps its stack, and returns the report data. */
export async function runOnce(
  file: LoadedModelFile,
  config: WorkerConfig,
  replication: number,
  visitLogPath?: string,
  loadedModel?: Pick<LoadedModel, 'settings' | 'runJob'>,
) {
  process.once('exit', reportPrematureExit);
  try {
    const model = loadedModel ?? (await loadRunnableModel(config));
    const { until } = model.settings;
    let time = 0;
    const getStatus = () => {
      const text = `at time ${formatCount(Math.floor(time))}`;
      return { fraction: until ? time / until : undefined, text, isUnbounded: until === null && !file.isNetwork };
    };
    const runModel = (visitLog?: (csv: string) => void) =>
      showProgress(getStatus, (refreshProgress) => {
        const onProgress = (now: number) => {
          time = now;
          refreshProgress();
        };
        return model.runJob({ scenario: 0, replication }, { visitLog, onProgress });
      });
    const report = await (visitLogPath === undefined ? runModel() : streamCsv(visitLogPath, runModel));
    const aggregator = new ResultAggregator(config.scenarios, { replications: 1, precision: null });
    aggregator.recordResult({ scenario: 0, replication: 0 }, new MetricExtractor().extractMetrics(report));
    const result = aggregator.takeResult(model.settings);
    // The metrics up to a deadlock are still reported, with the failure.
    if (report.deadlock) result.failures.push({ scenario: 0, replication, ...createDeadlockFailure(report) });
    result.scenarios[0].failures = result.failures;
    return { name: file.name, report, replication, result };
  } finally {
    process.off('exit', reportPrematureExit);
  }
}
