import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { ensureBuild } from './ensure-build.js';
import { getCodeBlocks, markdownFiles, trimOutput } from './markdown.js';

beforeAll(() => ensureBuild('library'));

describe.each(markdownFiles)('%s', (page) => {
  const blocks = getCodeBlocks(page);
  // Inside the checkout, 'tickless' resolves to the built package.
  const snippetDirectory = join(rootDirectory, 'build/snippets', page);

  beforeAll(() => {
    rmSync(snippetDirectory, { recursive: true, force: true });
    mkdirSync(snippetDirectory, { recursive: true });
    for (const { file, code } of blocks.filter((block) => block.file))
      writeFileSync(join(snippetDirectory, file), code);
  });

  for (const { language, code, output, line } of blocks) {
    if (language !== 'js') continue;
    test(`the program at line ${line} ${output ? 'prints the documented output' : 'runs'}`, () => {
      const programPath = join(snippetDirectory, `line-${line}.js`);
      writeFileSync(programPath, code);
      const result = spawnSync(process.execPath, [programPath], {
        cwd: snippetDirectory,
        encoding: 'utf8',
        timeout: 100_000,
      });
      expect({ status: result.status, stderr: result.stderr }).toEqual({ status: 0, stderr: '' });
      if (output) expect(trimOutput(result.stdout)).toBe(trimOutput(output));
    });
  }

  test('every relative link resolves to an existing file', () => {
    const proseText = readFileSync(join(rootDirectory, page), 'utf8').replace(/```.*?```|`[^`\n]*`/gs, '');
    const linkTargets = [...proseText.matchAll(/\]\((?!\w+:)([^)#]+)[^)]*\)/g)].map((match) => match[1]);
    expect(linkTargets.filter((target) => !existsSync(join(rootDirectory, dirname(page), target)))).toEqual([]);
  });
});
