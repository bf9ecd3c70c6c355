import { logFiles, parseModel } from 'tickless/network';
import { formatCount, truncateText } from '../elements/format.ts';
import { appState } from './app-state.ts';
import { createDocument, getBaseName, type Log, type ModelDocument } from './document/document.ts';
import { runController } from './run-controller.ts';
import { findStartError } from './sandbox/sandboxed-run.ts';
import { readArchive } from './storage/archive.ts';
import { readStoredData } from './storage/stored-format.ts';
import { confirmClose } from './url-routing.ts';
import { readSnapshotFile } from './what-if/snapshot-file.ts';

const MAX_FILE_MEGABYTES = 20;

const isArchive = ({ name }: File): boolean => /\.zip$/i.test(name);
const isSnapshot = ({ name }: File): boolean => /\.snapshot$/i.test(name);
const isDocument = (file: File): boolean => isArchive(file) || isSnapshot(file) || /\.(m?js|json)$/i.test(file.name);
const readBytes = async (file: File) => new Uint8Array(await file.arrayBuffer());

/** Returns the paths of the logs that a network names. Throws if the network is not valid. */
export const getLogPaths = ({ language, text, name }: ModelDocument): string[] =>
  language === 'json' ? logFiles(parseModel(text, name)) : [];

/** Makes the whole page a drop target, and marks the body while files are dragged over it. */
export function acceptDroppedFiles(): void {
  const handleDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    // Stopped in the capture phase, or the editor would insert the file's text.
    event.stopPropagation();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop') void appState.runAction(() => importFiles(files));
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handleDrag, { capture: true });
}

/** Opens the model among `files`, and imports the other files as logs or events. Rejects at the first invalid file. */
export async function importFiles(files: File[]): Promise<void> {
  const largeFile = files.find((file) => !isArchive(file) && file.size > MAX_FILE_MEGABYTES * 2 ** 20);
  if (largeFile) throw new Error(`${largeFile.name} exceeds ${MAX_FILE_MEGABYTES} MB. Use the command line.`);
  const [modelFile, otherModelFile] = files.filter(isDocument);
  if (otherModelFile) throw new Error(`Import one model at a time; got ${modelFile.name} and ${otherModelFile.name}.`);
  if (modelFile) {
    const { document, isModified } = isArchive(modelFile)
      ? await readStoredData(modelFile.name, async () => readArchive(await readBytes(modelFile)))
      : { document: await readModelFile(modelFile), isModified: false };
    if (!(await confirmClose())) return;
    history.pushState(null, '');
    appState.openDocument(document, false);
    appState.updateDocument({});
    const text = `The model or a log in ${modelFile.name} changed after the export, so its run and results are omitted.`;
    if (isModified) appState.setNotice('import', { kind: 'info', text });
  }
  const logs: Log[] = [];
  for (const file of files.filter((file) => !isDocument(file))) {
    const csv = { fileName: file.name, bytes: await readBytes(file) };
    const paths = getLogPaths(appState.document);
    const matchingPaths = paths.filter((path) => getBaseName(path) === file.name);
    if (matchingPaths.length === 1) logs.push({ ...csv, path: matchingPaths[0] });
    else if (paths.length > 0) promptLogImport(csv, paths);
    else await scheduleRows(csv);
  }
  if (logs.length > 0) await loadLogs(logs);
}

const readModelFile = async (file: File): Promise<ModelDocument> =>
  isSnapshot(file) ? readSnapshotFile(file.name, await readBytes(file)) : createDocument(file.name, await file.text());

/** Prompts for the use of a file whose name matches none of the network's logs. */
function promptLogImport(csv: Omit<Log, 'path'>, paths: string[]): void {
  const loadActions = paths.map((path) => [`Use as ${path}`, () => loadLogs([{ ...csv, path }])]);
  appState.setNotice(`file ${csv.fileName}`, {
    kind: 'info',
    text: `${csv.fileName} is not loaded yet: its name does not identify one of the network’s logs.`,
    actions: { ...Object.fromEntries(loadActions), 'Schedule its rows as events': () => scheduleRows(csv) },
  });
}

/** Adds `newLogs` to the document and restarts the run. An invalid log never replaces a loaded log. */
async function loadLogs(newLogs: Log[]): Promise<void> {
  const { document, autosave } = appState;
  const isReplaced = ({ path }: Log) => newLogs.some((log) => log.path === path);
  // Reads the current document, because another file may be loaded while `newLogs` are validated.
  const mergeLogs = () => [...newLogs, ...appState.document.logs.filter((log) => !isReplaced(log))];
  const error = document.logs.some(isReplaced) && (await findStartError({ ...document, logs: mergeLogs() }));
  // An error that the old logs cause too, and that names no new log, does not reject `newLogs`.
  if (error && (newLogs.some(({ path }) => error.includes(path)) || error !== (await findStartError(document)))) {
    throw new Error(`${newLogs.map((log) => log.fileName).join(', ')} was rejected, and no log was replaced. ${error}`);
  }
  const names = newLogs.map(({ fileName, path }) => (fileName === path ? path : `${fileName} as ${path}`));
  const description = `Loaded ${names.join(', ')}.`;
  if (autosave === appState.autosave) await runController.restartRun({ logs: mergeLogs() }, description);
}

async function scheduleRows({ fileName, bytes }: Omit<Log, 'path'>): Promise<void> {
  const guest = runController.activeRun?.sandbox.guest;
  const isNetwork = appState.document.language === 'json';
  const hint = isNetwork ? ` To use a log, name the file in the network: { "file": "${fileName}", "column": … }.` : '';
  if (!guest) throw new Error(`Run a model first, and ${fileName} can add events to it.${hint}`);
  appState.setNotice('action', { kind: 'info', text: `Reading ${fileName}…` });
  const { count, origin, ignoredColumns } = await guest
    .scheduleRows(bytes, fileName)
    .catch(({ message }: Error) => Promise.reject(new Error(`${message.replace(/[^.?]$/, '$&.')}${hint}`)));
  await runController.flushRun();
  appState.updateDocument({});
  const sentences = [
    `Scheduled ${formatCount(count)} ${count === 1 ? 'event' : 'events'} from ${fileName}.`,
    origin && `The earliest, ${origin}, is due now.`,
    ignoredColumns.length > 0 &&
      `Only time, label and priority are read, and not ${truncateText(ignoredColumns.join(', '), 120)}.`,
    isNetwork && `They are not customers of the network.${hint}`,
  ];
  appState.setNotice('action', { kind: 'info', text: sentences.filter(Boolean).join(' ') });
}
