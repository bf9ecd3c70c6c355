import { createDocument, getBaseName, type Log, type ModelDocument } from './document/document.ts';
import type { ModelMetadata } from './sandbox/model-metadata.ts';

export interface Example extends ModelMetadata {
  document: ModelDocument;
}

const textsByPath = import.meta.glob<string>(['./cafe.js', '../examples/*.{js,json,csv}'], {
  query: '?raw',
  import: 'default',
  eager: true,
});
const metadata = import.meta.glob<ModelMetadata>(['./cafe.js', '../examples/*.js'], { import: 'about', eager: true });

const logs: Log[] = Object.entries(textsByPath)
  .filter(([path]) => path.endsWith('.csv'))
  .map(([path, text]) => ({ path: getBaseName(path), fileName: 'the example', bytes: new TextEncoder().encode(text) }));

/** The default example, followed by every model in web/examples. */
export const examples: Example[] = Object.entries(textsByPath)
  .filter(([path]) => !path.endsWith('.csv'))
  .sort(([a], [b]) => Number(b.startsWith('./')) - Number(a.startsWith('./')))
  .map(([path, text]) => {
    const { title, summary, description } = { ...metadata[path], ...(path.endsWith('.json') && JSON.parse(text)) };
    const namedLogs = logs.filter((log) => text.includes(`"${log.path}"`));
    return { title, summary: summary ?? description, document: createDocument(getBaseName(path), text, namedLogs) };
  });
