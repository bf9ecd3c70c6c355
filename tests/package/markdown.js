import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';

/** The paths of the manual's pages, relative to the checkout. */
export const markdownFiles = [
  ...readdirSync(rootDirectory),
  ...readdirSync(join(rootDirectory, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((page) => page.endsWith('.md'));

/**
 * Returns a page's fenced code blocks. `file` is the name after the language in the fence, and `output` is the
 * content of the next block if its language is `text`.
 */
export function getCodeBlocks(page) {
  const text = readFileSync(join(rootDirectory, page), 'utf8');
  const blocks = [...text.matchAll(/^```(\w*) *(\S*)\n(.*?)^```$/gms)].map((match) => ({
    language: match[1],
    file: match[2],
    code: match[3],
    line: text.slice(0, match.index).split('\n').length,
  }));
  return blocks.map((block, i) => ({ ...block, output: blocks[i + 1]?.language === 'text' && blocks[i + 1].code }));
}

/** Removes trailing whitespace, which a Markdown page does not preserve. */
export const trimOutput = (text) => text.replace(/ +$/gm, '').trimEnd();
