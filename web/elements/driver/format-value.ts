const MAX_ITEM_COUNT = 12;
const MAX_STRING_LENGTH = 300;
const MAX_DEPTH = 3;

/** Formats any value as a few lines of text. Calls no getter, and bounds its output for large or cyclic values. */
export function formatData(value: unknown, indent = ''): string {
  if (typeof value === 'string')
    return JSON.stringify(value.slice(0, MAX_STRING_LENGTH)) + (value.length > MAX_STRING_LENGTH ? '…' : '');
  if (typeof value === 'function') return `function ${value.name}`.trim();
  if (typeof value !== 'object' || value === null || value instanceof Date || value instanceof Error)
    return String(value);

  const isList = Array.isArray(value) || value instanceof Set || value instanceof Map || ArrayBuffer.isView(value);
  const [openBracket, closeBracket] = isList ? ['[', ']'] : ['{', '}'];
  const typeName =
    Array.isArray(value) || value.constructor === Object ? '' : `${value.constructor?.name ?? ''} `.trimStart();
  if (indent.length >= 2 * MAX_DEPTH) return `${typeName}${openBracket}…${closeBracket}`;

  const innerIndent = `${indent}  `;
  const formatProperty = (key: string) => {
    const descriptor = Object.getOwnPropertyDescriptor(value, key);
    return `${key}: ${descriptor?.get ? '(getter)' : formatData(descriptor?.value, innerIndent)}`;
  };
  const parts: string[] = [];
  for (const item of isList && Symbol.iterator in value ? (value as Iterable<unknown>) : Object.keys(value)) {
    if (parts.length === MAX_ITEM_COUNT) {
      parts.push('…');
      break;
    }
    parts.push(isList ? formatData(item, innerIndent) : formatProperty(item as string));
  }
  const line = parts.join(', ');
  if (line.length > 32 || line.includes('\n'))
    return `${typeName}${openBracket}\n${innerIndent}${parts.join(`,\n${innerIndent}`)}\n${indent}${closeBracket}`;
  return isList || !line ? `${typeName}${openBracket}${line}${closeBracket}` : `${typeName}{ ${line} }`;
}
