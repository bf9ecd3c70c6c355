import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { rootDirectory } from '../../bindings/toolchain/entries.js';
import { getCodeBlocks, markdownFiles, trimOutput } from './markdown.js';
import { runProgram, useTempDirectory } from './project.js';

const COMPLETE_API_HEADER = '<tickless/tickless.hpp>';
const tempDirectory = useTempDirectory();

/** The manual's C++ blocks that have a `main` function. */
const programs = markdownFiles.flatMap((page) =>
  getCodeBlocks(page)
    .filter(({ language, code }) => language === 'cpp' && code.includes('int main('))
    .map((block) => ({ ...block, name: `${page}-${block.line}`.replace(/\W/g, '-') })),
);

/**
 * Builds `selectedPrograms` in a separate project that imports the engine with `importCommand`, and returns the build
 * directory.
 */
function buildConsumerProject(selectedPrograms, importCommand, ...definitions) {
  const projectDirectory = join(tempDirectory, importCommand.split('(')[0]);
  const buildDirectory = join(projectDirectory, 'build');
  mkdirSync(projectDirectory);
  const lines = ['cmake_minimum_required(VERSION 3.21)', 'project(consumer CXX)', importCommand];
  for (const { name, code } of selectedPrograms) {
    writeFileSync(join(projectDirectory, `${name}.cpp`), code);
    lines.push(`add_executable(${name} ${name}.cpp)`, `target_link_libraries(${name} PRIVATE tickless::engine)`);
  }
  // The programs that include the complete API share one precompiled header.
  const completeApiPrograms = selectedPrograms.filter(({ code }) => code.includes(COMPLETE_API_HEADER));
  for (const [index, { name }] of completeApiPrograms.length > 1 ? completeApiPrograms.entries() : []) {
    const header = index === 0 ? `PRIVATE ${COMPLETE_API_HEADER}` : `REUSE_FROM ${completeApiPrograms[0].name}`;
    lines.push(`target_precompile_headers(${name} ${header})`);
  }
  writeFileSync(join(projectDirectory, 'CMakeLists.txt'), lines.join('\n'));
  runProgram('cmake', ['-S', projectDirectory, '-B', buildDirectory, '-G', 'Ninja', ...definitions]);
  runProgram('cmake', ['--build', buildDirectory, '--parallel', String(availableParallelism())]);
  return buildDirectory;
}

function expectDocumentedOutput(selectedPrograms, buildDirectory) {
  expect(selectedPrograms).not.toEqual([]);
  for (const { name, output } of selectedPrograms) {
    expect({ name, output: trimOutput(runProgram(join(buildDirectory, name), [])) }).toEqual({
      name,
      output: trimOutput(output || ''),
    });
  }
}

// The engine is compiled once: the second test installs it from the build directory of the first.
const [firstProgram, ...otherPrograms] = programs;
let subdirectoryBuildDirectory;
beforeAll(() => {
  subdirectoryBuildDirectory = buildConsumerProject([firstProgram], `add_subdirectory("${rootDirectory}" tickless)`);
}, 600_000);

test("the manual's first C++ program prints the documented output, with the engine as a subdirectory", () => {
  expectDocumentedOutput([firstProgram], subdirectoryBuildDirectory);
});

test("the manual's other C++ programs print the documented output, with the installed engine", () => {
  const prefix = join(tempDirectory, 'prefix');
  runProgram('cmake', ['--install', subdirectoryBuildDirectory, '--prefix', prefix]);
  const importCommand = 'find_package(tickless 0.1 REQUIRED)';
  expectDocumentedOutput(
    otherPrograms,
    buildConsumerProject(otherPrograms, importCommand, `-DCMAKE_PREFIX_PATH=${prefix}`),
  );
}, 600_000);
