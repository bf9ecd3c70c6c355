import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { isRecord } from '../../experiment/errors.ts';
import type { Params } from '../../experiment/types.ts';
import { type Model, parseModel } from '../../network/index.ts';
import { applyParams } from '../../network/model/params.ts';
import { findLogColumns } from '../../network/model/traversal.ts';
import { readInputFile } from '../files.ts';

const MAX_LINE_LENGTH = 100;

/** Returns `value` as JSON, with each object or array on one line if it fits there. */
function formatJson(value: unknown, indent = '', keyLength = 0): string {
  if (!isRecord(value)) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) => {
    const prefix = isArray ? '' : `${JSON.stringify(key)}: `;
    return prefix + formatJson(item, `${indent}  `, prefix.length);
  });
  const line = isArray ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
  if (!line.includes('\n') && indent.length + keyLength + line.length <= MAX_LINE_LENGTH) return line;
  return `${line[0]}\n${items.map((item) => `${indent}  ${item}`).join(',\n')}\n${indent}${line.at(-1)}`;
}

/**
 * Reads the network in `modelPath`, and returns a function that formats it with `params` applied, for a file at
 * `outputPath`. Its logs stay references, whose relative paths are adjusted to that file.
 */
export function createModelFormatter(modelPath: string, outputPath: string): (params: Params) => string {
  const model: Model = structuredClone(parseModel(readInputFile(modelPath), modelPath));
  for (const column of new Set(findLogColumns(model).map(({ value }) => value))) {
    if (isAbsolute(column.file)) continue;
    column.file = relative(dirname(outputPath), resolve(dirname(modelPath), column.file)).replaceAll(sep, '/');
  }
  return (params) => `${formatJson(applyParams(model, params))}\n`;
}
