import { createArgumentError } from '../core/validation.ts';

/** The contents of a file: a string, or UTF-8 bytes. */
export type Contents = string | ArrayBuffer | ArrayBufferView;

export const NOT_UTF8_MESSAGE = 'is not UTF-8 text (it may be UTF-16, a Windows code page or a workbook)';

export const formatSizeLimitMessage = (limit: number): string => `is larger than the limit of ${limit / 1e6} MB`;

/** Returns the length of a string or the size of a buffer. Throws `INVALID_ARGUMENT` for any other value. */
export function getContentSize(contents: Contents): number {
  const size = typeof contents === 'string' ? contents.length : contents?.byteLength;
  if (typeof size !== 'number') throw createArgumentError("A file's contents must be text or bytes", contents);
  return size;
}

/** Decodes UTF-8. An invalid byte becomes U+FFFD. */
export const decodeText = (contents: Contents): string =>
  typeof contents === 'string' ? contents : new TextDecoder().decode(contents);
