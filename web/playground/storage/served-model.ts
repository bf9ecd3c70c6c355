import type { ModelDocument } from '../document/document.ts';
import { checkVersion, migrateVersion1, readStoredData } from './stored-format.ts';

/** Fetches the model that was passed to `tickless serve`, if any. Among the static files, served.json holds `null`. */
export async function fetchServedModel(): Promise<ModelDocument | undefined> {
  const response = await fetch('./served.json', { cache: 'no-store' });
  const json = await response.text();
  if (response.status === 500) throw new Error(json);
  if (!response.ok || json.trim() === 'null') return undefined;
  return readStoredData('The served model', () => {
    const record = JSON.parse(json);
    checkVersion(record, 1);
    return migrateVersion1(record);
  });
}
