import { formatCount } from '../elements/format.ts';
import { appState } from './app-state.ts';
import { runController } from './run-controller.ts';
import type { HistoryFormat } from './sandbox/history-formats.ts';
import { writeArchive } from './storage/archive.ts';
import { saveSnapshotFile } from './what-if/snapshot-file.ts';

const HISTORY_SUFFIXES: Record<HistoryFormat, string> = { csv: '-history.csv', trace: '-trace.json' };

const getFileName = (suffix: string): string => appState.document.name.replace(/\.\w+$/, '') + suffix;

export async function exportDocument(): Promise<void> {
  await runController.flushRun();
  downloadFile(getFileName('.zip'), writeArchive(appState.document, 6));
}

export const exportSnapshot = async (): Promise<void> =>
  downloadFile(getFileName('.snapshot'), await saveSnapshotFile());

export const exportModelText = (): void => downloadFile(appState.document.name, appState.document.text);

/** Downloads the events that have run, and shows a notice if the earliest ones are omitted. */
export async function exportHistory(format: HistoryFormat): Promise<void> {
  const guest = runController.activeRun?.sandbox.guest;
  if (!guest) throw new Error('Run the model first: the event history is empty.');
  const { text, exportedCount, eventCount } = await guest.formatHistory(format);
  // Without a byte-order mark, Excel decodes a CSV file in the system's legacy code page.
  downloadFile(getFileName(HISTORY_SUFFIXES[format]), format === 'csv' ? `\ufeff${text}` : text);
  if (exportedCount === eventCount) return;
  const countText = `${formatCount(exportedCount)} of ${formatCount(eventCount)}`;
  appState.setNotice('action', { kind: 'info', text: `The file holds the last ${countText} events.` });
}

function downloadFile(fileName: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
