import { createDocument, type ModelDocument } from '../document/document.ts';
import { runController } from '../run-controller.ts';
import { withForkHost } from './futures.ts';

/** A longer model contains a log, whose indented form would have a line for each value. */
const MAX_INDENTED_LENGTH = 50_000;

/** Pauses the network's run, and returns its snapshot. */
export async function saveSnapshotFile(): Promise<Uint8Array<ArrayBuffer>> {
  const { network, sandbox } = runController.activeRun ?? {};
  if (!network || !sandbox) throw new Error('Only a running JSON network has a snapshot. Export the document instead.');
  const forkPoint = await sandbox.guest.pauseAtForkPoint();
  return new Uint8Array(await withForkHost((host) => host.saveSnapshot(network, forkPoint)));
}

/** Returns a document whose run is paused where the snapshot `bytes` was saved. */
export async function readSnapshotFile(fileName: string, bytes: Uint8Array): Promise<ModelDocument> {
  const { model, recording } = await withForkHost((host) => host.readSnapshot(bytes)).catch(({ message }: Error) => {
    throw new Error(`${fileName} cannot be opened: ${message}.`);
  });
  const text = JSON.stringify(model, null, JSON.stringify(model).length > MAX_INDENTED_LENGTH ? 0 : 2);
  const { seed, position } = recording;
  const run = { text, seed, recording, position, hasWarmupEvent: false };
  return { ...createDocument(fileName.replace(/\.\w+$/, '.json'), text), seed, run };
}
